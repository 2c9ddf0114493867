#include "selftest/graph/problem.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "impl/ops/graph/graph.hpp"
#include "reprosparse/detail/ops/graph.hpp"
#include "selftest/reference.hpp"

namespace reprosparse::checking {
namespace {

using Numbers = std::vector<Index>;

std::vector<Numbers> neighbours_of(const HostMatrix& a) {
  std::vector<Numbers> neighbours(a.rows.size());
  for (Index i = 0; i < length(a.rows); ++i) {
    for (const Entry& entry : a.rows[i]) {
      neighbours[i].push_back(entry.column);
      neighbours[entry.column].push_back(i);
    }
  }
  return neighbours;
}

template <class Key>
Numbers rows_sorted_by(Index count, const Key& key) {
  Numbers rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  std::stable_sort(rows.begin(), rows.end(), [&](Index p, Index q) { return key(p) < key(q); });
  return rows;
}

Numbers greedy_order(const GraphProblem& problem) {
  return rows_sorted_by(length(problem.a.rows), [&](Index row) {
    return ~splitmix(problem.global_rows.empty() ? row : problem.global_rows[row]);
  });
}

void require_same_labels(const std::string& what, const Numbers& got, Index count,
                         const Numbers& expected, Index expected_count) {
  if (const auto first = std::mismatch(got.begin(), got.end(), expected.begin()).first;
      first != got.end()) {
    throw Mismatch(what + " differs in row " + std::to_string(first - got.begin()));
  }
  if (count != expected_count) {
    throw Mismatch(what + " counts " + std::to_string(count) + ", not " +
                   std::to_string(expected_count));
  }
}

/// The colours from 1 up, and the list of the members. `out` has a place for each row.
void verify_other_forms(Space space, const Numbers& colours, const Numbers& members,
                        const detail::IndexArray& out) {
  const Index rows = length(colours);
  const impl::RowLabels labels{
      impl::allocate_indices(space, "ReproSparse::selftest", rows, rows, Lifetime::call)};
  const detail::IndexArray in{labels.of_row.view().data, rows, labels.of_row.view().wide};
  Numbers from_one = colours;
  Numbers given(rows);
  Numbers list;
  for (Index row = 0; row < rows; ++row) {
    given[row] = ++from_one[row] * (row % 2);
    list.insert(list.end(), members[row], row);
  }
  write_indices(space, in, colours);
  for (const bool agrees : {true, false}) {
    given.back() += agrees ? 0 : from_one.back() + 1;
    write_indices(space, out, given);
    const bool is_written = impl::try_write_from_one(space, rows, labels, out);
    require_same_labels("the colouring from 1", read_indices(space, out), is_written ? rows : 0,
                        agrees ? from_one : given, agrees ? rows : 0);
  }
  write_indices(space, in, members);
  impl::list_members(space, rows, labels, out);
  std::copy(list.begin(), list.end(), given.begin());
  require_same_labels("the list of members", read_indices(space, out), 0, given, 0);
}

}  // namespace

Numbers reference_colours(const GraphProblem& problem) {
  const std::vector<Numbers> neighbours = neighbours_of(problem.a);
  Numbers colours(neighbours.size(), -1);
  for (const Index row : greedy_order(problem)) {
    std::set<Index> taken;
    for (const Index other : neighbours[row]) {
      taken.insert(colours[other]);
    }
    do {
      ++colours[row];
    } while (taken.count(colours[row]) > 0);
  }
  return colours;
}

Numbers reference_members(const GraphProblem& problem) {
  const std::vector<Numbers> neighbours = neighbours_of(problem.a);
  Numbers members(neighbours.size());
  std::vector<bool> is_out(neighbours.size());
  for (const Index row : greedy_order(problem)) {
    if (!is_out[row]) {
      members[row] = 1;
      for (const Index near : neighbours[row]) {
        is_out[near] = true;
        for (const Index far : neighbours[near]) {
          is_out[far] = true;
        }
      }
    }
  }
  return members;
}

Numbers reference_colour_order(const HostMatrix& a) {
  const Numbers colours = reference_colours({a});
  return rows_sorted_by(length(colours), [&](Index row) { return colours[row]; });
}

void verify(const Target& target, const GraphProblem& problem) {
  const DeviceMatrix a(target, problem.a, problem.storage);
  impl::OwnedMatrix arrays;
  const auto row_array = [&](bool wide) {
    detail::IndexArray array{nullptr, length(problem.a.rows), wide,
                             problem.storage.unsigned_indices};
    array.data = arrays.place(target.space, nullptr, impl::bytes_of(array));
    return array;
  };
  const detail::IndexArray labels = row_array(problem.storage.wide_columns);
  std::optional<detail::IndexArray> global_rows;
  if (!problem.global_rows.empty()) {
    const Index largest = *std::max_element(problem.global_rows.begin(), problem.global_rows.end());
    global_rows = row_array(largest >> (problem.storage.unsigned_indices ? 32 : 31) != 0);
    write_indices(target.space, *global_rows, problem.global_rows);
  }

  const Numbers colours = reference_colours(problem);
  const Index colour_count = detail::colour_rows(target.space, a.raw(), labels, global_rows);
  require_same_labels("the colouring", read_indices(target.space, labels), colour_count, colours,
                      length(Numbers(std::set(colours.begin(), colours.end()).size())));
  const Numbers members = reference_members(problem);
  const Index member_count =
      detail::distance2_independent_set(target.space, a.raw(), labels, global_rows);
  require_same_labels("the independent set", read_indices(target.space, labels), member_count,
                      members, std::count(members.begin(), members.end(), 1));
  if (!colours.empty()) {
    verify_other_forms(target.space, colours, members, labels);
  }
}

}  // namespace reprosparse::checking
