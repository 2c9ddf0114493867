// What a rank's column indices stand for: its own unknowns, then the ghosts by owner and number.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "impl/distributed/exchange.hpp"
#include "impl/solvers/ranks.hpp"

namespace reprosparse::impl {

class ColumnMap;
/// All ranks share one, or all make a new one: its halo is made on first use, and collectively.
using ColumnMapPointer = std::shared_ptr<const ColumnMap>;

/// The global number of each of a map's columns.
struct ColumnNumbers {
  Indices own;
  Index own_count;
  Indices ghosts;

  REPROSPARSE_INLINE Index operator[](Index column) const {
    return column < own_count ? own[column] : ghosts[column - own_count];
  }
};

/// A map with more ghosts.
struct WiderMap {
  ColumnMapPointer map;
  /// The column of each address that was added.
  Locals added;
  /// The new column of each old one. Empty if none has moved.
  Locals moved;
};

/// How a row lists its entries: by global number, as its sums need them, or by local column.
enum class ColumnOrder { global, local };

/// The columns by rising global number. Both are absent if that is their order.
struct ColumnRanking {
  IndexBuffer column_at;
  IndexBuffer rank_of;
};

class ColumnMap final : public Ghosts {
 public:
  /// It shares the numbers of its own columns, which have 64 bits.
  ColumnMap(Space space, NetworkPointer network, Index own, Buffer own_numbers,
            std::vector<Address> ghosts = {});

  static ColumnMapPointer of(Space space, const NetworkPointer& network, const Unknowns& own);
  static ColumnMapPointer of(const RankMatrix& a) {
    return std::static_pointer_cast<const ColumnMap>(a.ghosts);
  }

  const NetworkPointer& network() const { return network_; }
  Index own() const { return own_; }
  Index size() const { return own_ + static_cast<Index>(ghosts_.size()); }
  const std::vector<Address>& ghosts() const { return ghosts_; }
  ColumnNumbers numbers() const { return {own_numbers_.view(), own_, ghost_numbers_.view()}; }
  /// In one array, for this call.
  IndexBuffer all_numbers(Space space) const;

  /// Collective.
  const Halo& halo(Space space) const;
  void update(Space space, void* array, std::size_t bytes) const override {
    halo(space).update(space, array, item_at(array, own_, bytes), bytes);
  }

  bool own_numbers_rise(Space space) const;
  ColumnRanking ranking(Space space, Lifetime lifetime) const;
  /// The addresses may repeat, and may be known already.
  WiderMap with(Space space, const std::vector<Address>& addresses) const;
  /// Without the ghosts that a pattern does not name. It writes the pattern's new columns to `out`,
  /// which may be its own. If `column_at` is present, the pattern's columns are positions in it.
  ColumnMapPointer narrowed(Space space, const Pattern& a, Indices column_at, Indices out) const;
  /// A column for each node of so many unknowns. Null unless the ghosts are whole nodes.
  ColumnMapPointer of_nodes(Space space, int per_node) const;
  /// The way back.
  ColumnMapPointer of_unknowns(Space space, int per_node) const;

 private:
  ColumnMapPointer with_ghosts(Space space, std::vector<Address> ghosts) const;

  NetworkPointer network_;
  Index own_;
  std::vector<Address> ghosts_;
  IndexBuffer own_numbers_;
  IndexBuffer ghost_numbers_;
  mutable std::optional<Halo> halo_;
};

/// An `Overlap` as columns of a map.
struct Placement {
  ColumnMapPointer map;
  /// The length of the list.
  Index count = 0;
  /// The column of each of its unknowns. Empty if that is its position.
  Locals columns;

  Placement(Space space, const NetworkPointer& network, const detail::Overlap& overlap);
  /// All columns of a map.
  explicit Placement(ColumnMapPointer whole) : map(std::move(whole)), count(map->size()) {}
};

/// Gives a pattern so many columns, and looks its own up in the table unless that is empty. New
/// arrays go to `storage`.
void renumber_columns(Space space, Pattern& a, DerivedPattern& storage, const Locals& table,
                      Index cols, Lifetime lifetime);

}  // namespace reprosparse::impl
