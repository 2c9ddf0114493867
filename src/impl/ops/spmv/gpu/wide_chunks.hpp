// The SpMV kernel for long rows and a multivector with wide, contiguous rows.
//
// Requests to the last-level cache bound it, so it makes as few as it can. A chunk goes to 32
// lanes, which load 32 entries at once and pass them around, and read a row of x in one request.
#pragma once

#include "impl/ops/spmv/gpu/node_kernels.hpp"

namespace reprosparse::impl::gpu {

template <class Gpu, class Scalar>
struct MultiplyWideChunks {
  static constexpr const char* label = "ReproSparse::spmv::by_wide_chunks";
  static constexpr int team_size = 128;
  static constexpr int teams_per_unit = sizeof(Scalar) > sizeof(double) ? 6 : 8;
  static constexpr int group_size = 32;
  static constexpr int chunks_per_team = team_size / group_size;
  /// One a lane. Two adjacent ones a lane, in one load, were no faster.
  static constexpr int vectors_per_team = 16;
  /// Lanes that share the terms of one sum.
  static constexpr int width = group_size / vectors_per_team;
  static constexpr int own_sums = sum_lanes / width;
  /// Batches of 16, or more teams, spill registers.
  static constexpr int batch = sizeof(Scalar) > sizeof(double) ? 4 : 8;
  using Scratch = NoScratch;

  const Node* chunks;
  Index count;
  SpmvBody<Scalar, Calls::any> product;
  NarrowColumns columns;
  int vectors;
  LongRows long_rows;

  static void launch(Space space, const SpmvCall& call, const FoundNodes& chunks,
                     const LongRows& long_rows) {
    const auto vectors = static_cast<int>(call.x.cols);
    Gpu::launch(
        space,
        divide_up<Index>(chunks.count, chunks_per_team) * divide_up(vectors, int{vectors_per_team}),
        MultiplyWideChunks{chunks.nodes.as<Node>(), chunks.count,
                           SpmvBody<Scalar, Calls::any>(call), NarrowColumns(call.a.columns),
                           vectors, long_rows});
  }

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& /*scratch*/) const {
    // Neighbouring teams take the same chunks for different vectors.
    const auto index = static_cast<unsigned>(team.index());
    const auto teams_per_chunk = static_cast<unsigned>(divide_up(vectors, int{vectors_per_team}));
    const Index own = Index{index / teams_per_chunk} * chunks_per_team + team.rank() / group_size;
    if (own >= count) {
      return;
    }
    const auto group = team.template group<group_size>();
    const Node chunk = chunks[own];
    const int vector = static_cast<int>(index % teams_per_chunk) * vectors_per_team +
                       group.lane() % vectors_per_team;
    const Scalar* const x = &product.x(0, smaller(vector, vectors - 1));
    Scalar sums[own_sums] = {};
    Entry entry = entry_at(chunk, group.lane());
    REPROSPARSE_NO_UNROLL
    for (int first = 0; first < chunk.length; first += group_size) {
      const Entry next = entry_at(chunk, first + group_size + group.lane());
      add_terms(group, entry, chunk.length - first, x, sums);
      entry = next;
    }
    const Scalar sum = join_sums<OrderedSum<Scalar>, width, vectors_per_team>(group, sums);
    if (group.lane() < vectors_per_team && vector < vectors) {
      store_chunk(chunk, vector, sum, long_rows, product.last);
    }
  }

 private:
  /// A value of single precision is widened only when it is used, since that waits for its load.
  struct Entry {
    int column;
    Scalar value;
    SingleOf<Scalar> single;
  };

  /// Past the chunk's end, it is zeros.
  REPROSPARSE_DEVICE Entry entry_at(const Node& chunk, int k) const {
    Entry entry{};
    if (k < chunk.length) {
      const Index place = product.value_order.or_identity(chunk.first_value + k);
      entry.column = Gpu::load_once(columns.address(chunk.first_value + k));
      if (product.values.are_single()) {
        entry.single =
            Gpu::load_once(static_cast<const SingleOf<Scalar>*>(product.values.data) + place);
      } else {
        entry.value = Gpu::load_once(static_cast<const Scalar*>(product.values.data) + place);
      }
    }
    return entry;
  }

  /// Adds the products of the lanes' entries. Those from `left` on are zeros, which change no sum.
  template <class Group>
  REPROSPARSE_DEVICE void add_terms(const Group& group, const Entry& entry, int left,
                                    const Scalar* x, Scalar (&sums)[own_sums]) const {
    static_assert(batch % own_sums == 0);
    const Scalar value =
        conjugate_if(product.values.conjugate,
                     product.values.are_single() ? widened_to<Scalar>(entry.single) : entry.value);
    REPROSPARSE_NO_UNROLL
    for (int first = 0; first < group_size; first += batch * width) {
      const int own = first + group.lane() / vectors_per_team;
      Scalar xs[batch];
      REPROSPARSE_UNROLL
      for (int j = 0; j < batch; ++j) {
        const int k = own + j * width;
        const int column = group.shuffle(entry.column, k);
        xs[j] = Gpu::template load_if<Reuse::of_itself>(
            k < left, element_of(x, product.x.row_stride, column));
      }
      REPROSPARSE_UNROLL
      for (int j = 0; j < batch; ++j) {
        sums[j % own_sums] =
            add(sums[j % own_sums], multiply(group.shuffle(value, own + j * width), xs[j]));
      }
    }
  }
};

}  // namespace reprosparse::impl::gpu
