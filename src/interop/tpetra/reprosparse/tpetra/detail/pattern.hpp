// Reads the pattern of a Tpetra::CrsMatrix in global indices, and recognises it later.
#pragma once

#include <Tpetra_CrsMatrix.hpp>
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

#include "reprosparse/error.hpp"

namespace reprosparse::tpetra::detail {

template <class Crs>
void require_fill_complete(const Crs& a) {
  if (!a.isFillComplete()) {
    throw Error("the matrix is not fill complete: call fillComplete() first");
  }
}

/// This rank's, less `base`.
template <class Map>
std::vector<std::int64_t> global_indices(const Map& map, std::int64_t base = 0) {
  std::vector<std::int64_t> ids(map.getLocalNumElements());
  if (map.isContiguous()) {
    std::iota(ids.begin(), ids.end(), ids.empty() ? 0 : map.getMinGlobalIndex() - base);
  } else {
    const auto list = map.getLocalElementList();
    std::transform(list.begin(), list.end(), ids.begin(), [base](auto id) { return id - base; });
  }
  return ids;
}

/// Calls `visit(entry, local row, local column)` for this rank's entries, in stored order.
template <class Crs, class Visit>
void for_each_entry(const Crs& a, const Visit& visit) {
  const auto graph = a.getCrsGraph()->getLocalGraphHost();
  for (std::size_t row = 0, rows = a.getLocalNumRows(); row < rows; ++row) {
    const auto end = static_cast<std::size_t>(graph.row_map(row + 1));
    for (auto entry = static_cast<std::size_t>(graph.row_map(row)); entry < end; ++entry) {
      visit(entry, row, static_cast<std::size_t>(graph.entries(entry)));
    }
  }
}

/// Remembers a rank's part of a pattern.
template <class Crs>
class KnownPattern {
 public:
  KnownPattern() = default;
  explicit KnownPattern(const Crs& a)
      : graph_(a.getCrsGraph()),
        column_map_(a.getColMap()),
        entries_(a.getLocalNumEntries()),
        hash_(hash(a)) {}

  /// Throws, on this rank, if `a` has another pattern. A matrix on the same graph is not read.
  void require(const Crs& a) const {
    require_fill_complete(a);
    const bool same_graph =
        a.getCrsGraph().get() == graph_.get() && a.getColMap().get() == column_map_.get();
    if (a.getLocalNumEntries() != entries_ || (!same_graph && hash(a) != hash_)) {
      throw Error("the matrix does not have the pattern and distribution that were planned for");
    }
  }

 private:
  static std::uint64_t hash(const Crs& a) {
    const auto mixed = [](std::uint64_t word) {
      word = (word ^ word >> 29) * 0xbf58476d1ce4e5b9 + 1;
      return (word ^ word >> 32) * 0x94d049bb133111eb;
    };
    const std::vector<std::int64_t> rows = global_indices(*a.getRowMap());
    std::vector<std::int64_t> keys = global_indices(*a.getColMap());
    std::transform(keys.begin(), keys.end(), keys.begin(), mixed);
    const auto graph = a.getCrsGraph()->getLocalGraphHost();
    std::uint64_t state = 0;
    for (std::size_t row = 0; row < rows.size(); ++row) {
      std::uint64_t sum = 0;
      for (std::uint64_t k = graph.row_map(row), end = graph.row_map(row + 1); k < end; ++k) {
        sum += (2 * k + 1) * keys[graph.entries(k)];
      }
      state += sum == 0 ? 0 : mixed(sum + mixed(rows[row]));
    }
    return state;
  }

  Teuchos::RCP<const typename Crs::crs_graph_type> graph_;
  Teuchos::RCP<const typename Crs::map_type> column_map_;
  std::size_t entries_ = 0;
  std::uint64_t hash_ = 0;
};

}  // namespace reprosparse::tpetra::detail
