#include "impl/distributed/columns.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include "impl/launch/launch.hpp"
#include "impl/ops/sweep/packed_rows.hpp"
#include "impl/runtime/host_indices.hpp"

namespace reprosparse::impl {
namespace {

/// Global numbers, made from those of larger or smaller groups of unknowns.
struct RegroupNumbers {
  static constexpr const char* label = "ReproSparse::distributed::numbers";
  /// Absent for 0, 1, 2, ...
  Indices source;
  /// So many of the source's make one, or one makes so many.
  int joined;
  int split;
  Index* out;

  REPROSPARSE_INLINE void operator()(Index i) const {
    out[i] = joined == split ? source.or_identity(i)
                             : source.or_identity(i / split * joined) / joined * split + i % split;
  }
};

Buffer regrouped(Space space, Index count, Indices source, int joined, int split) {
  Buffer numbers = allocate<Index>(space, distributed_label, count, Lifetime::plan);
  for_each(space, count, RegroupNumbers{source, joined, split, numbers.as<Index>()});
  return numbers;
}

/// The sum counts the numbers that are below the one before. The maximum is the largest.
struct CountFallingNumbers {
  static constexpr const char* label = "ReproSparse::distributed::compare_numbers";
  ColumnNumbers numbers;

  REPROSPARSE_INLINE void operator()(Index i, Totals& totals) const {
    totals.sums[0] += i > 0 && numbers[i] < numbers[i - 1] ? 1 : 0;
    totals.raise(0, numbers[i]);
  }
};

/// Threads may store the same 1.
struct MarkColumns {
  static constexpr const char* label = "ReproSparse::distributed::mark_columns";
  Indices columns;
  std::int32_t* marks;

  REPROSPARSE_INLINE void operator()(Index k) const { marks[columns[k]] = 1; }
};

struct ComesFirst {
  bool operator()(const Address& a, const Address& b) const {
    return std::tie(a.owner, a.number) < std::tie(b.owner, b.number);
  }
};

bool counts_up_from(Index first, const Locals& table) {
  return std::all_of(table.begin(), table.end(), [&](Index value) { return value == first++; });
}

}  // namespace

ColumnMap::ColumnMap(Space space, NetworkPointer network, Index own, Buffer own_numbers,
                     std::vector<Address> ghosts)
    : network_(std::move(network)),
      own_(own),
      ghosts_(std::move(ghosts)),
      own_numbers_{std::move(own_numbers), true} {
  if (size() > largest_int32) {
    fail("a rank has ", size(), " columns; the limit is ", largest_int32);
  }
  std::vector<Index> others(ghosts_.size());
  std::transform(ghosts_.begin(), ghosts_.end(), others.begin(),
                 [](const Address& ghost) { return ghost.number; });
  ghost_numbers_ = on_device(space, others, Lifetime::plan);
}

ColumnMapPointer ColumnMap::of(Space space, const NetworkPointer& network, const Unknowns& own) {
  return std::make_shared<ColumnMap>(
      space, network, own.rows(),
      regrouped(space, own.rows(), own.numbers.view(), 1, own.per_node));
}

ColumnMapPointer ColumnMap::with_ghosts(Space space, std::vector<Address> ghosts) const {
  return std::make_shared<ColumnMap>(space, network_, own_, own_numbers_.buffer, std::move(ghosts));
}

IndexBuffer ColumnMap::all_numbers(Space space) const {
  IndexBuffer all{allocate<Index>(space, distributed_label, size(), Lifetime::call), true};
  gather_indices(space, all.view(), own_, own_numbers_.view());
  gather_indices(space, all.view().from(own_), size() - own_, ghost_numbers_.view());
  return all;
}

const Halo& ColumnMap::halo(Space space) const {
  if (!halo_) {
    Halo made(space, network_, ghosts_);
    // If any rank has failed by now, none keeps its halo.
    network_->checkpoint();
    halo_ = std::move(made);
  }
  return *halo_;
}

bool ColumnMap::own_numbers_rise(Space space) const {
  return reduce(space, own_, CountFallingNumbers{numbers()}).sums[0] == 0;
}

ColumnRanking ColumnMap::ranking(Space space, Lifetime lifetime) const {
  const Totals found = reduce(space, size(), CountFallingNumbers{numbers()});
  if (found.sums[0] == 0) {
    return {};
  }
  const Index bound = static_cast<Index>(found.maxima[0]) + 1;
  const IndexBuffer order = sort(space, all_numbers(space).view(), size(), bound, lifetime).order;
  return {order, inverse_of(space, order.view(), size(), lifetime)};
}

WiderMap ColumnMap::with(Space space, const std::vector<Address>& addresses) const {
  const int me = network_->rank();
  std::vector<Address> all = ghosts_;
  std::copy_if(addresses.begin(), addresses.end(), std::back_inserter(all),
               [me](const Address& address) { return address.owner != me; });
  const auto first_new = all.begin() + static_cast<std::ptrdiff_t>(ghosts_.size());
  if (!std::is_sorted(first_new, all.end(), ComesFirst())) {
    std::sort(first_new, all.end(), ComesFirst());
  }
  std::inplace_merge(all.begin(), first_new, all.end(), ComesFirst());
  all.erase(std::unique(all.begin(), all.end(),
                        [](const Address& a, const Address& b) { return a.number == b.number; }),
            all.end());

  std::size_t next = 0;
  const auto column_of = [&](const Address& address) {
    if (address.owner == me) {
      return address.place;
    }
    if (next == all.size() || all[next].number != address.number) {
      next = std::lower_bound(all.begin(), all.end(), address, ComesFirst()) - all.begin();
    }
    return static_cast<std::int32_t>(own_ + next++);
  };
  WiderMap wider{{}, Locals(addresses.size()), {}};
  std::transform(addresses.begin(), addresses.end(), wider.added.begin(), column_of);
  if (!ghosts_.empty() && column_of(ghosts_.back()) != size() - 1) {
    wider.moved.resize(size());
    std::iota(wider.moved.begin(), wider.moved.begin() + own_, 0);
    std::transform(ghosts_.begin(), ghosts_.end(), wider.moved.begin() + own_, column_of);
  }
  wider.map = with_ghosts(space, std::move(all));
  return wider;
}

ColumnMapPointer ColumnMap::narrowed(Space space, const Pattern& a, Indices column_at,
                                     Indices out) const {
  std::vector<Address> kept;
  IndexBuffer table;
  if (!ghosts_.empty()) {
    const Buffer marks = zeroed_items(space, size(), sizeof(std::int32_t));
    for_each(space, a.nnz, MarkColumns{a.columns, marks.as<std::int32_t>()});
    const HostIndices is_named(space, {marks.memory.get(), false}, size());
    const HostIndices old(space, column_at, column_at.data != nullptr ? size() : 0);
    Locals columns(size());
    for (Index j = 0; j < size(); ++j) {
      const Index column = column_at.data != nullptr ? old[j] : j;
      columns[column] = static_cast<std::int32_t>(column < own_ ? column : is_named[j]);
    }
    for (Index column = own_; column < size(); ++column) {
      if (std::exchange(columns[column], own_ + kept.size()) != 0) {
        kept.push_back(ghosts_[column - own_]);
      }
    }
    table = on_device(space, columns, Lifetime::call);
    if (column_at.data != nullptr) {
      table = gathered(space, table.view(), column_at, size(), size(), Lifetime::call);
    }
  }
  look_up(space, out, a.nnz, table.view_or(column_at), a.columns);
  return with_ghosts(space, std::move(kept));
}

ColumnMapPointer ColumnMap::of_nodes(Space space, int per_node) const {
  if (ghosts_.size() % per_node != 0) {
    return nullptr;
  }
  std::vector<Address> nodes;
  for (std::size_t k = 0; k < ghosts_.size(); k += per_node) {
    const Address& first = ghosts_[k];
    // An owner has whole nodes, and its numbers rise here.
    if (first.number % per_node != 0 ||
        ghosts_[k + per_node - 1].number != first.number + per_node - 1) {
      return nullptr;
    }
    nodes.push_back({first.number / per_node, first.owner, first.place / per_node});
  }
  const Index own = own_ / per_node;
  return std::make_shared<ColumnMap>(
      space, network_, own, regrouped(space, own, numbers().own, per_node, 1), std::move(nodes));
}

ColumnMapPointer ColumnMap::of_unknowns(Space space, int per_node) const {
  std::vector<Address> unknowns;
  for (const Address& node : ghosts_) {
    for (int j = 0; j < per_node; ++j) {
      unknowns.push_back({node.number * per_node + j, node.owner, node.place * per_node + j});
    }
  }
  const Index own = own_ * per_node;
  return std::make_shared<ColumnMap>(
      space, network_, own, regrouped(space, own, numbers().own, 1, per_node), std::move(unknowns));
}

Placement::Placement(Space space, const NetworkPointer& network, const detail::Overlap& overlap)
    : count(overlap.leading + static_cast<Index>(overlap.rest.size())) {
  const std::vector<Index>& own = *overlap.own;
  map = std::make_shared<ColumnMap>(
      space, network, static_cast<Index>(own.size()),
      space.backend->is_host()
          ? Buffer{{overlap.own, const_cast<Index*>(own.data())}, own.size() * sizeof(Index)}
          : on_device(space, own, Lifetime::plan).buffer);
  if (overlap.rest.empty()) {
    return;
  }
  WiderMap wider = map->with(space, overlap.rest);
  map = std::move(wider.map);
  if (!counts_up_from(overlap.leading, wider.added)) {
    columns.resize(overlap.leading);
    std::iota(columns.begin(), columns.end(), 0);
    columns.insert(columns.end(), wider.added.begin(), wider.added.end());
  }
}

void renumber_columns(Space space, Pattern& a, DerivedPattern& storage, const Locals& table,
                      Index cols, Lifetime lifetime) {
  a.cols = cols;
  if (!table.empty()) {
    storage.columns = gathered(space, on_device(space, table, Lifetime::call).view(), a.columns,
                               a.nnz, cols, lifetime);
    a.columns = storage.columns.view();
  }
}

}  // namespace reprosparse::impl
