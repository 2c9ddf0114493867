// The SpMV kernels that give a node to a lane group, and use no scratch and no barrier.
//
// A lane loads a column and its elements of x once, for all rows of the node. It starts a batch of
// loads at a time; those past the end of a row are zeros, whose products change no sum.
#pragma once

#include <cstdint>
#include <type_traits>

#include "impl/launch/gpu/sums.hpp"
#include "impl/ops/spmv/gpu/nodes.hpp"
#include "impl/ops/spmv/gpu/tiles.hpp"

namespace reprosparse::impl::gpu {

/// A lane's work in each `Shape` of tuning.hpp, cut down to what its registers hold.
template <class Shape, class Scalar, class Stored>
struct LaneWork {
  /// Floats leave registers free, and need more loads in flight.
  static constexpr int spare =
      std::is_same_v<Shape, tuning::Nodes> && sizeof(Stored) == sizeof(float) ? 1 : 0;
  static constexpr int teams_per_unit =
      larger(1, is_complex<Scalar> ? Shape::teams_per_unit * 2 / 3 : Shape::teams_per_unit + spare);
  static constexpr int shrink = sizeof(Scalar) > sizeof(double) ? 2 : 1;
  static constexpr int own_sums = sum_lanes / Shape::width;
  static constexpr int batch = larger(own_sums, Shape::batch / shrink + spare);
  static constexpr int vectors = larger(1, Shape::vectors / shrink);
  static constexpr int group_size = Shape::width * Shape::vector_lanes;
  /// Each sum of a node ends in one lane.
  static constexpr int results = divide_up(Shape::rows * vectors, Shape::width);
};

/// The sum of a whole row takes the last step. That of a long row's chunk waits for the others.
template <class Scalar>
REPROSPARSE_DEVICE void store_chunk(const Node& chunk, int vector, Scalar sum,
                                    const LongRows& long_rows, const LastStep<Scalar>& last) {
  if (chunk.run_length == Node::whole_row) {
    last(chunk.first_row, vector, sum);
  } else {
    static_cast<Scalar*>(long_rows.chunk_sums)[long_rows.slot(
        chunk.first_value, chunk.run_length == Node::first_chunk, vector)] = sum;
  }
}

/// `Stored` is the type of the matrix's values.
template <class Gpu, class Scalar, class Stored, class Shape>
struct MultiplyNodes {
  using Work = LaneWork<Shape, Scalar, Stored>;
  static constexpr const char* label = Shape::label;
  static constexpr int team_size = Shape::team_size;
  static constexpr int teams_per_unit = Work::teams_per_unit;
  static constexpr int nodes_per_team = team_size / Work::group_size;
  static constexpr int vectors_per_team = Work::vectors * Shape::vector_lanes;
  using Scratch = NoScratch;

  NodeList list;
  const Stored* values;
  bool conjugate;
  Strided<const Scalar> x;
  int vectors;
  /// Neighbouring teams take the same nodes for different vectors.
  int teams_per_node;
  LastStep<Scalar> last;
  /// Only where the nodes are chunks.
  LongRows long_rows;

  static MultiplyNodes of(const SpmvCall& call, const FoundNodes& found,
                          const LongRows& long_rows = {}) {
    const auto vectors = static_cast<int>(call.x.cols);
    return {NodeList(call, found),
            static_cast<const Stored*>(call.values),
            call.conjugate,
            Strided<const Scalar>(call.x),
            vectors,
            divide_up(vectors, int{vectors_per_team}),
            LastStep<Scalar>(call),
            long_rows};
  }

  static void launch(Space space, const SpmvCall& call, const FoundNodes& found,
                     const LongRows& long_rows) {
    const MultiplyNodes kernel = of(call, found, long_rows);
    Gpu::launch(space, divide_up<Index>(kernel.list.count, nodes_per_team) * kernel.teams_per_node,
                kernel);
  }

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& /*scratch*/) const {
    const auto group = lockstep_group<Gpu, Work::group_size>(team);
    const auto index = static_cast<unsigned>(team.index());
    const auto share = static_cast<int>(vectors_per_team == 1 ? index : index / teams_per_node);
    const int own = share * nodes_per_team + team.rank() / Work::group_size;
    const Node node = node_at(own);
    Lane lane{group.lane() / Shape::vector_lanes, 0};
    if constexpr (vectors_per_team > 1) {
      lane.first_vector = static_cast<int>(index - share * teams_per_node) * vectors_per_team +
                          group.lane() % Shape::vector_lanes;
    }
    if (Shape::rows > 1 && group.lane() == 0) {
      list.prefetch<Gpu>(own, node);
    }
    if (Shape::rows > 1 && !last.only_stores()) {
      for_each_result(node, lane, [&](int /*i*/, int row, int vector) {
        last.for_each_input(row, vector, [](const Scalar* input) { Gpu::prefetch(input); });
      });
    }
    // The sum of four chunks is (c0 + c2) + (c1 + c3).
    Scalar latest[Work::results] = {};
    Scalar other[Work::results] = {};
    const Reader reader = reader_of(node, lane);
    int first = 0;
    do {
      Scalar chunk[Work::results] = {};
      sum_chunk(group, reader, lane, first, chunk);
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

  /// Past the end, a node has no rows.
  REPROSPARSE_DEVICE Node node_at(int i) const {
    if (i >= list.count) {
      return {0, 0, 0, 0, 0, 1};
    }
    if constexpr (Shape::rows == 1) {
      return Shape::has_chunks ? list.found[i] : list.row(i);
    } else {
      return list.found != nullptr ? list.found[i] : list.part_of_block_row(i);
    }
  }

  /// The sum of one row's chunk that starts at term `first`, in its group's first lane.
  template <class Team>
  REPROSPARSE_DEVICE Scalar sum_of_chunk(const Team& team, const Node& row, int first) const {
    static_assert(Shape::rows == 1 && vectors_per_team == 1);
    const auto group = lockstep_group<Gpu, Work::group_size>(team);
    const Lane lane{group.lane(), 0};
    Scalar sum[1] = {};
    sum_chunk(group, reader_of(row, lane), lane, first, sum);
    return sum[0];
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
    if constexpr (Shape::has_chunks) {
      store_chunk(node, vector, sum, long_rows, last);
    } else {
      last(row, vector, sum);
    }
  }

  /// Chunks leave the cache to x. Other nodes' neighbours come for the rest of each line.
  static constexpr Reuse reuse = Shape::has_chunks ? Reuse::none : Reuse::of_neighbours;

  using Sums = Scalar[Shape::rows][Work::vectors][Work::own_sums];

  /// What does not change from one batch to the next.
  struct Reader {
    Node node;
    NarrowColumns runs;
    /// Where each row's values start.
    unsigned rows[Shape::rows];
    const Scalar* x[Work::vectors];
    unsigned reciprocal;

    static constexpr int shift = 20;
    static_assert(longest_node * longest_run < 1 << shift);

    REPROSPARSE_DEVICE unsigned run_of(unsigned k) const {
      return Shape::rows == 1 ? k : k * reciprocal >> shift;
    }
    REPROSPARSE_DEVICE unsigned place_in_run(unsigned k) const {
      return Shape::rows == 1 ? 0 : k - run_of(k) * node.run_length;
    }
  };

  /// The rows that a node lacks are its first again.
  REPROSPARSE_DEVICE Reader reader_of(const Node& node, Lane lane) const {
    Reader reader{node, list.runs.from(node.first_run), {}, {x.data}, 0};
    if constexpr (vectors_per_team > 1) {
      REPROSPARSE_UNROLL
      for (int v = 0; v < Work::vectors; ++v) {
        reader.x[v] = &x(0, smaller(lane.first_vector + v * Shape::vector_lanes, vectors - 1));
      }
    }
    if constexpr (Shape::rows > 1) {
      reader.reciprocal = (1U << Reader::shift) / node.run_length + 1;
    }
    const int first = list.order != nullptr && list.block_entries == 1 ? 0 : node.first_value;
    const int step = list.row_step != 0 ? list.row_step : node.length;
    REPROSPARSE_UNROLL
    for (int r = 0; r < Shape::rows; ++r) {
      reader.rows[r] = first + (r < node.rows ? r * step : 0);
    }
    return reader;
  }

  /// Where each term's value lies in a row. Loops stay apart, so that their loads overlap.
  REPROSPARSE_DEVICE void find_places(const Reader& reader, unsigned first, unsigned end,
                                      unsigned (&places)[Work::batch]) const {
    if (list.order == nullptr) {
      REPROSPARSE_UNROLL
      for (int j = 0; j < Work::batch; ++j) {
        const unsigned k = first + j * Shape::width;
        places[j] = Shape::rows == 1 ? k : k + reader.run_of(k) * list.run_gap;
      }
      return;
    }
    const bool has_blocks = Shape::rows > 1 && list.block_entries > 1;
    const int* const order =
        list.order + (has_blocks ? reader.node.first_run : reader.node.first_value);
    REPROSPARSE_UNROLL
    for (int j = 0; j < Work::batch; ++j) {
      const unsigned k = smaller(first + j * Shape::width, end - 1);
      places[j] = order[has_blocks ? reader.run_of(k) : k];
    }
    if (has_blocks) {
      REPROSPARSE_UNROLL
      for (int j = 0; j < Work::batch; ++j) {
        places[j] = places[j] * list.block_entries +
                    reader.place_in_run(first + j * Shape::width) * list.blocks.rows;
      }
    }
  }

  REPROSPARSE_DEVICE void add_batch(const Reader& reader, unsigned first, unsigned end,
                                    Sums& sums) const {
    int columns[Work::batch];
    REPROSPARSE_UNROLL
    for (int j = 0; j < Work::batch; ++j) {
      const unsigned k = first + j * Shape::width;
      columns[j] = Gpu::template load_if<reuse>(k < end, reader.runs.address(reader.run_of(k)));
    }
    unsigned places[Work::batch];
    find_places(reader, first, end, places);
    Stored own[Work::batch][Shape::rows];
    REPROSPARSE_UNROLL
    for (int j = 0; j < Work::batch; ++j) {
      REPROSPARSE_UNROLL
      for (int r = 0; r < Shape::rows; ++r) {
        own[j][r] = Gpu::template load_if<reuse>(first + j * Shape::width < end,
                                                 values + (reader.rows[r] + places[j]));
      }
    }
    if constexpr (Shape::rows > 1) {
      REPROSPARSE_UNROLL
      for (int j = 0; j < Work::batch; ++j) {
        columns[j] = columns[j] * list.blocks.cols +
                     static_cast<int>(reader.place_in_run(first + j * Shape::width));
      }
    }
    Scalar xs[Work::batch][Work::vectors];
    REPROSPARSE_UNROLL
    for (int v = 0; v < Work::vectors; ++v) {
      REPROSPARSE_UNROLL
      for (int j = 0; j < Work::batch; ++j) {
        xs[j][v] = Gpu::template load_if<Reuse::of_itself>(
            first + j * Shape::width < end, element_of(reader.x[v], x.row_stride, columns[j]));
      }
    }
    REPROSPARSE_UNROLL
    for (int j = 0; j < Work::batch; ++j) {
      REPROSPARSE_UNROLL
      for (int r = 0; r < Shape::rows; ++r) {
        REPROSPARSE_UNROLL
        for (int v = 0; v < Work::vectors; ++v) {
          Scalar& sum = sums[r][v][j % Work::own_sums];
          sum =
              add(sum, multiply(conjugate_if(conjugate, widened_to<Scalar>(own[j][r])), xs[j][v]));
        }
      }
    }
  }

  template <class Group>
  REPROSPARSE_DEVICE void sum_chunk(const Group& group, const Reader& reader, Lane lane, int first,
                                    Scalar (&results)[Work::results]) const {
    static_assert(Work::batch % Work::own_sums == 0);
    const int end = smaller(first + chunk_terms, int{reader.node.length});
    Sums sums = {};
    REPROSPARSE_NO_UNROLL
    for (first += lane.place; first < end; first += Work::batch * Shape::width) {
      add_batch(reader, first, end, sums);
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
