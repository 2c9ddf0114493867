// Long rows (tiles.hpp) whose columns are scattered.
//
// A tile of such a row has a few products from each of many rows of B, and fetching those would
// miss the cache every time. So the products themselves are dealt to the tiles, in one pass through
// A and B. The plan knows each product's place in its tile, and its entry of C, from a sort of the
// tile's columns that stays in the cache.
#pragma once

#include <cstddef>
#include <vector>

#include "impl/ops/spgemm/host/tiles.hpp"

namespace reprosparse::impl::host {

class ExpandedRows {
 public:
  /// It counts the tiles too. B's columns have 32 bits, and there are fewer than 2^31 products.
  ExpandedRows(Space space, const Pattern& a, const Pattern& b, std::vector<LongRow> rows,
               const SpgemmSetup& setup);

  const Tiles& tiles() const { return tiles_; }
  /// Allocates nothing.
  void write(Space space, const SpgemmCall& call, bool columns_are_known) const;

  std::size_t memory_bytes() const;

 private:
  void deal_columns(Space space, const Pattern& a, const Pattern& b, Lifetime lifetime);
  void rank_columns(Space space) const;
  template <class Scalar>
  void deal_products(Space space, const SpgemmCall& call) const;
  template <class Scalar>
  void add_products(Space space, const SpgemmCall& call, bool columns_are_known) const;

  Tiles tiles_;
  /// Each chunk's first product, and their end.
  std::vector<Index> first_products_;
  /// For each product, in the contract's order: its place in the next two arrays.
  Buffer places_;
  /// For each place: its entry of C, counted from the tile's first, and room for the product.
  Buffer ranks_;
  Buffer products_;
  /// Each tile's columns of C, from its first place on.
  Buffer columns_;
};

}  // namespace reprosparse::impl::host
