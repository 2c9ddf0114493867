#include "selftest/distributed/partition.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "selftest/inputs.hpp"
#include "selftest/reference.hpp"

namespace reprosparse::checking {

Owners::Owners(const Partition& partition, Index size, Index per_node)
    : own_(partition.ranks), addresses_(size) {
  std::vector<Index> nodes(size / per_node);
  std::iota(nodes.begin(), nodes.end(), 0);
  if (partition.scatters) {
    Inputs(ScalarKind::real64, nodes.size()).shuffle(nodes);
  }
  for (Index k = 0; k < size; ++k) {
    auto rank = static_cast<int>(k / per_node * partition.ranks / length(nodes));
    rank = partition.ranks > 3 && rank == 2 ? 1 : rank;
    const Index number = nodes[k / per_node] * per_node + k % per_node;
    addresses_[number] = {number, rank, static_cast<int>(own_[rank].size())};
    own_[rank].push_back(number);
  }
}

detail::Overlap Owners::overlap(int rank, const std::vector<Index>& list) const {
  const std::vector<Index>& own = own_[rank];
  detail::Overlap result{std::make_shared<std::vector<Index>>(own)};
  result.leading =
      std::mismatch(list.begin(), list.end(), own.begin(), own.end()).first - list.begin();
  for (Index k = result.leading; k < length(list); ++k) {
    result.rest.push_back(addresses_[list[k]]);
  }
  return result;
}

std::vector<Index> Owners::in_map_order(int rank, std::vector<Index> numbers) const {
  const auto key = [&](Index number) {
    const detail::Address& at = addresses_[number];
    return at.owner == rank ? std::pair(-1, Index{at.place}) : std::pair(at.owner, number);
  };
  std::sort(numbers.begin(), numbers.end(), [&](Index p, Index q) { return key(p) < key(q); });
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
  return numbers;
}

Vectors Owners::share(int rank, const Vectors& whole) const {
  Vectors part;
  for (const Vector& column : whole) {
    Vector& own = part.emplace_back();
    for (const Index number : own_[rank]) {
      own.push_back(column[number]);
    }
  }
  return part;
}

DealtMatrix::DealtMatrix(const Target& target, const Partition& partition, int rank,
                         const HostMatrix& a, const Owners& rows, const Owners& columns) {
  std::vector<Index> row_list = rows.of(rank);
  if (partition.splits_rows) {
    row_list.resize(a.rows.size());
    std::iota(row_list.rbegin(), row_list.rend(), 0);
  }
  HostMatrix local;
  std::vector<Index> column_list;
  for (const Index i : row_list) {
    Row& row = local.rows.emplace_back();
    for (const Entry& entry : a.rows[i]) {
      if (!partition.splits_rows ||
          static_cast<int>(splitmix(i * a.cols + entry.column) % partition.ranks) == rank) {
        row.push_back(entry);
        column_list.push_back(entry.column);
      }
    }
  }
  column_list = columns.in_map_order(rank, column_list);
  std::map<Index, Index> places;
  for (const Index number : column_list) {
    places.emplace(number, local.cols++);
  }
  for (Row& row : local.rows) {
    for (Entry& entry : row) {
      entry.column = places[entry.column];
    }
    std::stable_sort(row.begin(), row.end(),
                     [](const Entry& p, const Entry& q) { return p.column < q.column; });
  }
  operand = {arrays.emplace(target, local, Storage{true}).raw(), rows.overlap(rank, row_list),
             columns.overlap(rank, column_list)};
}

}  // namespace reprosparse::checking
