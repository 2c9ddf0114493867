// The SpMV kernels that give a node to a lane group, and use no scratch and no barrier.
//
// A lane loads a column and its elements of x once, for all rows of the node. It starts a batch of
// loads at a time; those past the end of a row are zeros, whose products change no sum.
#pragma once

#include <cstdint>
#include <type_traits>

#include "impl/launch/gpu/sums.hpp"
#include "impl/ops/spmv/gpu/fused_dot.hpp"
#include "impl/ops/spmv/gpu/nodes.hpp"
#include "impl/ops/spmv/gpu/tiles.hpp"

namespace reprosparse::impl::gpu {

/// A lane's work in each `Shape` of tuning.hpp, cut down to what its registers hold.
template <class Shape, class Scalar>
struct LaneWork : Shape {
  static constexpr int shrink = sizeof(Scalar) > sizeof(double) ? 2 : 1;
  static constexpr int own_sums = sum_lanes / Shape::width;
  static constexpr int batch = larger(own_sums, Shape::batch / shrink);
  static constexpr int vectors = larger(1, Shape::vectors / shrink);
  static constexpr int group_size = Shape::width * Shape::vector_lanes;
  /// Each sum of a node ends in one lane.
  static constexpr int results = divide_up(Shape::rows * vectors, Shape::width);
};

/// `Stored` is the type of the matrix's values.
template <class Gpu, class Scalar, class Stored, class Shape>
struct MultiplyNodes {
  using Work = LaneWork<Shape, Scalar>;
  static constexpr const char* label = Shape::label;
  static constexpr int team_size = Shape::team_size;
  static constexpr int teams_per_unit =
      larger(1, is_complex<Scalar> ? Shape::teams_per_unit * 2 / 3 : Shape::teams_per_unit);
  static constexpr int nodes_per_team = team_size / Work::group_size;
  static constexpr int vectors_per_team = Work::vectors * Shape::vector_lanes;
  using Scratch = NoScratch;

  NodeList list;
  const Stored* values;
  bool conjugate;
  Strided<const Scalar> x;
  int vectors;
  /// Neighbouring teams take the same nodes for different vectors.
  Divisor teams_per_node;
  LastStep<Scalar> last;
  DotTerms<Gpu, Scalar> dot;
  /// Only where the nodes are chunks.
  LongRows long_rows;

  static void launch(Space space, const SpmvCall& call, const FoundNodes& found,
                     const LongRows& long_rows = {}) {
    const NodeList list(call, found);
    const auto vectors = static_cast<int>(call.x.cols);
    const int teams_per_node = divide_up(vectors, int{vectors_per_team});
    Gpu::launch(space, divide_up<Index>(list.count, nodes_per_team) * teams_per_node,
                MultiplyNodes{list, static_cast<const Stored*>(call.values), call.conjugate,
                              Strided<const Scalar>(call.x), vectors, Divisor(teams_per_node),
                              LastStep<Scalar>(call), DotTerms<Gpu, Scalar>(call), long_rows});
  }

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& /*scratch*/) const {
    const auto group = lockstep_group<Gpu, Work::group_size>(team);
    const Index share =
        vectors_per_team == 1 ? team.index() : teams_per_node.quotient(team.index());
    const Node node =
        list[static_cast<int>(share) * nodes_per_team + team.rank() / Work::group_size];
    Lane lane{group.lane() / Shape::vector_lanes, 0};
    if constexpr (vectors_per_team > 1) {
      lane.first_vector =
          static_cast<int>(team.index() - share * teams_per_node.value()) * vectors_per_team +
          group.lane() % Shape::vector_lanes;
    }
    if (!last.only_stores()) {
      for_each_result(node, lane, [&](int /*i*/, int row, int vector) {
        last.for_each_input(row, vector, [](const Scalar* input) { Gpu::prefetch(input); });
      });
    }
    // The sum of four chunks is (c0 + c2) + (c1 + c3).
    Scalar latest[Work::results] = {};
    Scalar other[Work::results] = {};
    int first = 0;
    do {
      Scalar chunk[Work::results] = {};
      sum_chunk(group, node, lane, first, chunk);
      REPROSPARSE_UNROLL
      for (int i = 0; i < Work::results; ++i) {
        const Scalar sum = Shape::rows == 1 ? chunk[i] : add(other[i], chunk[i]);
        other[i] = latest[i];
        latest[i] = sum;
      }
      first += chunk_terms;
    } while (Shape::rows > 1 && group.anywhere(first < node.length));
    for_each_result(node, lane, [&](int i, int row, int vector) {
      store(node, row, vector, add(latest[i], other[i]));
    });
  }

 private:
  struct Lane {
    /// Among the lanes that share a row's terms.
    int place;
    int first_vector;
  };

  /// Calls `visit(i, row, vector)` for this lane's results.
  template <class Visit>
  REPROSPARSE_DEVICE void for_each_result(const Node& node, Lane lane, const Visit& visit) const {
    REPROSPARSE_UNROLL
    for (int i = 0; i < Work::results; ++i) {
      const int result = i * Shape::width + lane.place;
      const int vector = lane.first_vector + result / Shape::rows * Shape::vector_lanes;
      if (result < Shape::rows * Work::vectors && result % Shape::rows < node.rows &&
          vector < vectors) {
        visit(i, node.first_row + result % Shape::rows, vector);
      }
    }
  }

  REPROSPARSE_DEVICE void store(const Node& node, int row, int vector, Scalar sum) const {
    if constexpr (Shape::rows > 1 && vectors_per_team == 1) {
      dot.add_one(row, last(row, vector, sum));
    } else if constexpr (Shape::has_chunks) {
      const Index begin = list.offsets[row];
      if (list.offsets[row + 1] - begin > chunk_terms) {
        static_cast<Scalar*>(long_rows.chunk_sums)[long_rows.slot(
            node.first_value, node.first_value == begin, vector)] = sum;
      } else {
        last(row, vector, sum);
      }
    } else {
      last(row, vector, sum);
    }
  }

  /// The indices of a batch of terms.
  struct Batch {
    int columns[Work::batch];
    /// Of the first row's values.
    int places[Work::batch];
  };

  REPROSPARSE_DEVICE Batch load_indices(const Node& node, int first, int end) const {
    constexpr int shift = 20;
    static_assert(longest_node * longest_run < 1 << shift);
    const unsigned reciprocal = Shape::rows == 1 ? 0 : (1U << shift) / node.run_length + 1;
    const Blocks& blocks = list.blocks;
    const bool has_blocks = Shape::rows > 1 && blocks.exist();
    const int block_entries = blocks.rows * blocks.cols;
    Batch batch;
    REPROSPARSE_UNROLL
    for (int j = 0; j < Work::batch; ++j) {
      const int k = first + j * Shape::width;
      const int run = Shape::rows == 1 ? k : static_cast<int>(k * reciprocal >> shift);
      const int within = Shape::rows == 1 ? 0 : k - run * node.run_length;
      const int column = k < end ? load(list.runs.address(node.first_run + run)) : 0;
      batch.columns[j] = Shape::rows == 1 ? column : column * blocks.cols + within;
      if (list.order == nullptr) {
        batch.places[j] = node.first_value + (has_blocks ? run * block_entries + within : k);
      } else {
        const int source =
            k < end ? list.order[has_blocks ? node.first_run + run : node.first_value + k] : 0;
        batch.places[j] =
            has_blocks ? source * block_entries + node.first_value + within * blocks.rows : source;
      }
    }
    return batch;
  }

  /// Chunks leave the cache to x. Other nodes' neighbours come for the rest of each line.
  template <class T>
  static REPROSPARSE_DEVICE T load(const T* address) {
    return Shape::has_chunks ? Gpu::load_once(address) : Gpu::load_ahead(address);
  }

  REPROSPARSE_DEVICE Scalar widened(Stored value) const {
    if constexpr (std::is_same_v<Stored, Scalar>) {
      return conjugate_if(conjugate, value);
    } else {
      return conjugate_if(conjugate, widen(value));
    }
  }

  using Sums = Scalar[Shape::rows][Work::vectors][Work::own_sums];

  REPROSPARSE_DEVICE void add_batch(const Node& node, Lane lane, int first, int end,
                                    Sums& sums) const {
    const Batch batch = load_indices(node, first, end);
    const int row_step = list.order != nullptr ? 1
                         : list.blocks.exist() ? list.blocks.cols
                                               : node.length;
    Stored own[Work::batch][Shape::rows];
    REPROSPARSE_UNROLL
    for (int j = 0; j < Work::batch; ++j) {
      REPROSPARSE_UNROLL
      for (int r = 0; r < Shape::rows; ++r) {
        const bool exists = first + j * Shape::width < end && (r == 0 || r < node.rows);
        own[j][r] = exists ? load(values + static_cast<unsigned>(batch.places[j] + r * row_step))
                           : Stored{};
      }
    }
    Scalar xs[Work::batch][Work::vectors];
    REPROSPARSE_UNROLL
    for (int v = 0; v < Work::vectors; ++v) {
      const Scalar* const vector =
          vectors_per_team == 1
              ? x.data
              : &x(0, smaller(lane.first_vector + v * Shape::vector_lanes, vectors - 1));
      REPROSPARSE_UNROLL
      for (int j = 0; j < Work::batch; ++j) {
        xs[j][v] = first + j * Shape::width < end
                       ? *element_of(vector, x.row_stride, batch.columns[j])
                       : Scalar{};
      }
    }
    REPROSPARSE_UNROLL
    for (int j = 0; j < Work::batch; ++j) {
      REPROSPARSE_UNROLL
      for (int r = 0; r < Shape::rows; ++r) {
        REPROSPARSE_UNROLL
        for (int v = 0; v < Work::vectors; ++v) {
          Scalar& sum = sums[r][v][j % Work::own_sums];
          sum = add(sum, multiply(widened(own[j][r]), xs[j][v]));
        }
      }
    }
  }

  template <class Group>
  REPROSPARSE_DEVICE void sum_chunk(const Group& group, const Node& node, Lane lane, int first,
                                    Scalar (&results)[Work::results]) const {
    static_assert(Work::batch % Work::own_sums == 0);
    const int end = smaller(first + chunk_terms, int{node.length});
    Sums sums = {};
    REPROSPARSE_NO_UNROLL
    for (first += lane.place; first < end; first += Work::batch * Shape::width) {
      add_batch(node, lane, first, end, sums);
    }
    REPROSPARSE_UNROLL
    for (int i = 0; i < Shape::rows * Work::vectors; ++i) {
      const Scalar sum = join_sums<OrderedSum<Scalar>, Shape::width, Shape::vector_lanes>(
          group, sums[i % Shape::rows][i / Shape::rows]);
      if (i % Shape::width == lane.place) {
        results[i / Shape::width] = sum;
      }
    }
  }
};

}  // namespace reprosparse::impl::gpu
