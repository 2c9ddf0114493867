// Sums the rows of one tile, for both tile kernels.
//
// The tile's rows, times the vectors, are dealt to groups of 1, 2, 4 or 8 lanes.
// Rows too long for those, and the chunks of long rows, are put off and dealt again.
#pragma once

#include <cstdint>

#include "impl/launch/gpu/collectives.hpp"
#include "impl/launch/gpu/sums.hpp"
#include "impl/ops/spmv/gpu/product.hpp"
#include "impl/ops/spmv/gpu/tiles.hpp"

namespace reprosparse::impl::gpu {

/// A row or a chunk, by its place in a tile.
struct alignas(16) Segment {
  enum Kind { row_itself, first_chunk, later_chunk };
  int row;
  int begin;
  int end;
  Kind kind;
};

/// The segments that a team has put off. `count` must be 0 before the sums start.
struct PutOff {
  int count;
  Segment segments[tuning::tile_size / tuning::terms_per_lane + 2];
};

template <class Gpu, class Scalar, class Sum, Calls For>
struct TiledProduct {
  SpmvProduct<Scalar, Sum, For> product;
  NarrowColumns columns;
  const Tile* tiles;
  /// If absent, no tile counts as packed.
  const PackedTile::Unit* packed;
  LongRows long_rows;
  UnprovedRows<Scalar> unproved;
  int vectors;

  REPROSPARSE_DEVICE bool is_packed(const Tile& tile) const {
    return packed != nullptr && tile.packed != Tile::not_packed;
  }

  REPROSPARSE_DEVICE const Scalar* address_in(const Scalar* x, int column) const {
    return element_of(x, product.x.row_stride, column);
  }

  /// Where the tile's rows start, cut to the tile.
  template <int TeamSize>
  REPROSPARSE_DEVICE void load_starts(int rank, const Tile& tile, std::uint16_t* starts) const {
    const auto start = [&](int r) {
      if (is_packed(tile)) {
        return PackedTile::at(packed, tile.packed).items[tile.entries + r];
      }
      const auto own =
          static_cast<std::uint16_t>(product.a.offsets[tile.first_row + r] - tile.first_entry);
      const std::uint16_t from_start = r == 0 ? std::uint16_t{0} : own;
      return r == tile.rows ? tile.entries : from_start;
    };
    if (tile.rows < TeamSize) {
      if (rank <= tile.rows) {
        starts[rank] = start(rank);
      }
      return;
    }
    constexpr int batch = 3;
    REPROSPARSE_NO_UNROLL
    for (int first = rank; first <= tile.rows; first += batch * TeamSize) {
      std::uint16_t own[batch];
      REPROSPARSE_UNROLL
      for (int j = 0; j < batch; ++j) {
        own[j] = start(smaller(first + j * TeamSize, int{tile.rows}));
      }
      REPROSPARSE_UNROLL
      for (int j = 0; j < batch; ++j) {
        if (first + j * TeamSize <= tile.rows) {
          starts[first + j * TeamSize] = own[j];
        }
      }
    }
  }
};

/// `terms_of(vector)` gives a function from a position in the tile to its term.
template <class Gpu, class Scalar, class Sum, Calls For, int TeamSize, Source From, class TermsOf>
class TileSums {
 public:
  REPROSPARSE_DEVICE TileSums(const TiledProduct<Gpu, Scalar, Sum, For>& tiled, const Tile& tile,
                              int vectors, const std::uint16_t* starts, PutOff& put_off,
                              const TermsOf& terms_of)
      : tiled_(tiled),
        tile_(tile),
        vectors_(vectors),
        starts_(starts),
        put_off_(put_off),
        terms_of_(terms_of) {}

  template <class Team>
  REPROSPARSE_DEVICE void run(const Team& team) const {
    const int width = width_for(tile_.rows);
    // Where adjacent lanes read a row of x, they gain less from sharing a row of A.
    const int patience = vectors_adjacent() ? divide_up(vectors_, 4) : 1;
    const int limit = smaller(width * patience * tuning::terms_per_lane, int{chunk_terms});
    sum_with_width<true>(team, width, tile_.rows, limit);
    if (tile_.longest_row > limit) {
      team.barrier();
      const int count = put_off_.count;
      if constexpr (From == Source::scratch) {
        sum_segments<false, sum_lanes>(team, count, chunk_terms);
      } else {
        sum_with_width<false>(team, vectors_adjacent() ? width_for(count) : sum_lanes, count,
                              chunk_terms);
      }
    }
  }

 private:
  REPROSPARSE_DEVICE bool vectors_adjacent() const {
    return vectors_ > 1 && tiled_.product.x.col_stride < tiled_.product.x.row_stride;
  }

  REPROSPARSE_DEVICE int width_for(int segments) const {
    int width = 1;
    REPROSPARSE_UNROLL
    for (int wider = 2; wider <= sum_lanes; wider *= 2) {
      const bool fits = segments * vectors_ * wider <= TeamSize;
      const bool pays = From == Source::memory ||
                        tile_.entries > segments * (wider / 2) * tuning::aimed_terms_per_lane;
      width = fits && pays ? wider : width;
    }
    return width;
  }

  template <bool FirstPass, class Team>
  REPROSPARSE_DEVICE void sum_with_width(const Team& team, int width, int segments,
                                         int limit) const {
    if (width == 1) {
      sum_segments<FirstPass, 1>(team, segments, limit);
    } else if (width == 2) {
      sum_segments<FirstPass, 2>(team, segments, limit);
    } else if (width == 4) {
      sum_segments<FirstPass, 4>(team, segments, limit);
    } else {
      sum_segments<FirstPass, 8>(team, segments, limit);
    }
  }

  struct Item {
    int segment;
    int vector;
  };

  /// Adjacent items read adjacent elements of x: along a row of it, or down a column.
  REPROSPARSE_DEVICE Item item(int i, int segments) const {
    if (vectors_ == 1) {
      return {i, 0};
    }
    if (vectors_adjacent()) {
      return {i / vectors_, i % vectors_};
    }
    return {i % segments, i / segments};
  }

  /// The first pass takes the tile's rows, and puts off those beyond `limit` for the second.
  template <bool FirstPass, int Width, class Team>
  REPROSPARSE_DEVICE void sum_segments(const Team& team, int segments, int limit) const {
    const auto group = team.template group<Width>();
    REPROSPARSE_NO_UNROLL
    for (int i = team.rank() / Width; i < segments * vectors_; i += TeamSize / Width) {
      const Item own = item(i, segments);
      const Segment segment = FirstPass ? Segment{own.segment, starts_[own.segment],
                                                  starts_[own.segment + 1], Segment::row_itself}
                                        : put_off_.segments[own.segment];
      const int length = segment.end - segment.begin;
      if (!FirstPass || (length <= limit && !is_cut(segment.row))) {
        const auto term = terms_of_(own.vector);
        const auto sum =
            chunk_sum<Sum, From>(group, length, [&](int k) { return term(segment.begin + k); });
        if (group.lane() == 0) {
          store(segment, own.vector, sum);
        }
      } else if (group.lane() == 0 && own.vector == 0) {
        put_off(segment.row, segment.begin, segment.end);
      }
      if constexpr (FirstPass && Width > 1) {
        break;  // These groups cover the rows at once.
      }
    }
  }

  REPROSPARSE_DEVICE void store(const Segment& segment, int vector,
                                const typename Sum::Partial& sum) const {
    const Index row = tile_.first_row + segment.row;
    const Index begin = tile_.first_entry + segment.begin;
    if (segment.kind == Segment::row_itself) {
      return tiled_.product.finish(row, vector, sum, begin, tile_.first_entry + segment.end);
    }
    const LongRows& list = tiled_.long_rows;
    const bool first = segment.kind == Segment::first_chunk;
    static_cast<typename Sum::Partial*>(list.chunk_sums)[list.slot(begin, first, vector)] = sum;
    if (first && vector == 0 && list.unlisted) {
      list.append<Gpu>(row);
    }
    if (!Sum::ordered && first) {
      tiled_.unproved.clear();  // On the way, which saves a launch.
    }
  }

  REPROSPARSE_DEVICE bool is_continued(int row) const {
    return row == 0 && (tile_.cuts & Tile::cut_at_start) != 0;
  }

  REPROSPARSE_DEVICE bool is_cut(int row) const {
    return is_continued(row) || (row == tile_.rows - 1 && (tile_.cuts & Tile::cut_at_end) != 0);
  }

  REPROSPARSE_DEVICE void put_off(int row, int begin, int end) const {
    auto kind = Segment::row_itself;
    if (end - begin > chunk_terms || is_cut(row)) {
      kind = is_continued(row) ? Segment::later_chunk : Segment::first_chunk;
    }
    REPROSPARSE_NO_UNROLL
    for (; begin < end; begin += chunk_terms, kind = Segment::later_chunk) {
      put_off_.segments[Gpu::atomic_add(&put_off_.count, 1)] = {
          row, begin, smaller(begin + chunk_terms, end), kind};
    }
  }

  const TiledProduct<Gpu, Scalar, Sum, For>& tiled_;
  const Tile& tile_;
  int vectors_;
  const std::uint16_t* starts_;
  PutOff& put_off_;
  const TermsOf& terms_of_;
};

}  // namespace reprosparse::impl::gpu
