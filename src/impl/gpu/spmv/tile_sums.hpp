// Sums the rows of one tile, for both tile kernels.
//
// The tile's rows, times the vectors, are dealt to the widest lane groups that cover them at
// once. Rows too long for those, and the chunks of long rows, are put off to groups of eight.
#pragma once

#include <cstdint>

#include "impl/gpu/collectives.hpp"
#include "impl/gpu/spmv/product.hpp"
#include "impl/gpu/spmv/tiles.hpp"
#include "impl/gpu/sums.hpp"

namespace reprosparse::impl::gpu {

/// The segments that a team has put off. `count` must be 0 before the sums start.
struct PutOff {
  enum class Kind : std::uint16_t { row, first_chunk, later_chunk };
  struct Segment {
    std::uint16_t row;
    std::uint16_t begin;
    std::uint16_t end;
    Kind kind;
  };

  int count;
  Segment segments[tuning::tile_size / tuning::terms_per_lane + 2];
};

template <class Gpu, class Scalar, class Sum>
struct TiledProduct {
  SpmvProduct<Scalar, Sum> product;
  NarrowColumns columns;
  const Tile* tiles;
  /// If absent, no tile counts as packed.
  const PackedTile* packed;
  LongRows long_rows;
  int vectors;

  REPROSPARSE_DEVICE bool is_packed(const Tile& tile) const {
    return packed != nullptr && tile.packed != Tile::not_packed;
  }

  /// The byte stride fits 32 bits, which makes the address one instruction.
  REPROSPARSE_DEVICE Scalar gather(const Scalar* x, int column) const {
    const auto stride = static_cast<unsigned>(product.x.row_stride * Index{sizeof(Scalar)});
    return *reinterpret_cast<const Scalar*>(reinterpret_cast<const char*>(x) +
                                            std::uint64_t{static_cast<unsigned>(column)} * stride);
  }

  /// Where the rows of a tile that is not packed start, cut to the tile.
  template <int TeamSize>
  REPROSPARSE_DEVICE void load_starts(int rank, const Tile& tile, std::uint16_t* starts) const {
    for (int r = rank; r <= tile.rows; r += TeamSize) {
      const Index start = product.a.offsets[tile.first_row + r] - tile.first_entry;
      starts[r] = static_cast<std::uint16_t>(smaller<Index>(larger<Index>(start, 0), tile.entries));
    }
  }
};

/// `terms_of(vector)` gives a function from a position in the tile to its term.
template <class Gpu, class Scalar, class Sum, int TeamSize, Source From, class TermsOf>
class TileSums {
 public:
  REPROSPARSE_DEVICE TileSums(const TiledProduct<Gpu, Scalar, Sum>& tiled, const Tile& tile,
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
    const int items = tile_.rows * vectors_;
    int width = 1;
    if (items * 8 <= TeamSize) {
      width = 8;
      sum_rows<8>(team);
    } else if (items * 4 <= TeamSize) {
      width = 4;
      sum_rows<4>(team);
    } else if (items * 2 <= TeamSize) {
      width = 2;
      sum_rows<2>(team);
    } else {
      sum_rows<1>(team);
    }
    if (tile_.longest_row > width * tuning::terms_per_lane) {
      team.barrier();
      sum_put_off(team);
    }
  }

 private:
  struct Item {
    int segment;
    int vector;
  };

  /// Adjacent items read adjacent elements of x: along a row of it, or down a column.
  REPROSPARSE_DEVICE Item item(int i, int segments) const {
    if (vectors_ == 1) {
      return {i, 0};
    }
    if (tiled_.product.x.col_stride < tiled_.product.x.row_stride) {
      return {i / vectors_, i % vectors_};
    }
    return {i % segments, i / segments};
  }

  template <class Group>
  REPROSPARSE_DEVICE typename Sum::Partial sum(const Group& group, int vector, int begin,
                                               int end) const {
    const auto term = terms_of_(vector);
    return chunk_sum<Sum, From>(group, end - begin, [&](int k) { return term(begin + k); });
  }

  REPROSPARSE_DEVICE void store(int row, int vector, const typename Sum::Partial& sum, int begin,
                                int end) const {
    tiled_.product.store(tile_.first_row + row, vector, sum, tile_.first_entry + begin,
                         tile_.first_entry + end);
  }

  template <int Width, class Team>
  REPROSPARSE_DEVICE void sum_rows(const Team& team) const {
    const auto group = team.template group<Width>();
    for (int i = team.rank() / Width; i < tile_.rows * vectors_; i += TeamSize / Width) {
      const Item own = item(i, tile_.rows);
      const int row = own.segment;
      const int begin = starts_[row];
      const int end = starts_[row + 1];
      if (end - begin <= Width * tuning::terms_per_lane && !is_cut(row)) {
        const auto total = sum(group, own.vector, begin, end);
        if (group.lane() == 0) {
          store(row, own.vector, total, begin, end);
        }
      } else if (group.lane() == 0 && own.vector == 0) {
        put_off(row, begin, end);
      }
      if constexpr (Width > 1) {
        break;  // These groups cover the tile at once.
      }
    }
  }

  REPROSPARSE_DEVICE bool is_continued(int row) const {
    return row == 0 && tile_.starts_inside_row;
  }

  REPROSPARSE_DEVICE bool is_cut(int row) const {
    return is_continued(row) || (row == tile_.rows - 1 && tile_.ends_inside_row);
  }

  REPROSPARSE_DEVICE void put_off(int row, int begin, int end) const {
    auto kind = PutOff::Kind::row;
    if (end - begin > chunk_terms || is_cut(row)) {
      kind = is_continued(row) ? PutOff::Kind::later_chunk : PutOff::Kind::first_chunk;
    }
    REPROSPARSE_NO_UNROLL
    for (; begin < end; begin += chunk_terms, kind = PutOff::Kind::later_chunk) {
      put_off_.segments[Gpu::atomic_add(&put_off_.count, 1)] = {
          static_cast<std::uint16_t>(row), static_cast<std::uint16_t>(begin),
          static_cast<std::uint16_t>(smaller(begin + chunk_terms, end)), kind};
    }
  }

  template <class Team>
  REPROSPARSE_DEVICE void sum_put_off(const Team& team) const {
    const auto group = team.template group<sum_lanes>();
    const int count = put_off_.count;
    for (int i = team.rank() / sum_lanes; i < count * vectors_; i += TeamSize / sum_lanes) {
      const Item own = item(i, count);
      const PutOff::Segment segment = put_off_.segments[own.segment];
      const auto total = sum(group, own.vector, segment.begin, segment.end);
      if (group.lane() != 0) {
        continue;
      }
      if (segment.kind == PutOff::Kind::row) {
        store(segment.row, own.vector, total, segment.begin, segment.end);
        continue;
      }
      const LongRows& list = tiled_.long_rows;
      const bool first = segment.kind == PutOff::Kind::first_chunk;
      static_cast<typename Sum::Partial*>(
          list.chunk_sums)[list.slot(tile_.first_entry + segment.begin, first, own.vector)] = total;
      if (first && own.vector == 0 && list.unlisted) {
        list.append<Gpu>(tile_.first_row + segment.row);
      }
    }
  }

  const TiledProduct<Gpu, Scalar, Sum>& tiled_;
  const Tile& tile_;
  int vectors_;
  const std::uint16_t* starts_;
  PutOff& put_off_;
  const TermsOf& terms_of_;
};

}  // namespace reprosparse::impl::gpu
