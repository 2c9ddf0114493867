// Greedy algorithms on the graph of A + A^T. A result is a function of the pattern and of the rows'
// global numbers, which are 0, 1, 2, ... unless a View of distinct ones is given. Both calls fence.
#pragma once

#include <cstdint>
#include <optional>

#include "reprosparse/detail/ops/graph.hpp"
#include "reprosparse/detail/unwrap.hpp"

namespace reprosparse {
namespace detail {

template <class Exec, class View>
IndexArray raw_labels(const View& labels) {
  static_assert(is_writable<View>, "ReproSparse: the View for the result must not be const");
  return raw_indices<Exec>(labels);
}

template <class Exec, class... View>
std::optional<IndexArray> raw_global_rows(const View&... global_rows) {
  static_assert(sizeof...(View) <= 1, "ReproSparse: the global numbers are one View");
  return {raw_indices<Exec>(global_rows)...};
}

}  // namespace detail

/// Gives each row a colour, from 0 up, that none of its neighbours has. Returns the number of
/// colours.
template <class Exec, class A, class Colours, class... GlobalRows>
std::int64_t colour_rows(const Exec& exec, const A& a, const Colours& colours,
                         const GlobalRows&... global_rows) {
  const detail::ProfilingRegion region("ReproSparse::colour_rows");
  return detail::colour_rows(detail::space_of(exec), detail::raw_matrix<Exec>(a),
                             detail::raw_labels<Exec>(colours),
                             detail::raw_global_rows<Exec>(global_rows...));
}

/// Writes 1 for the rows of a maximal set of which no two are within two steps of each other, and 0
/// for the rest. Returns the number of members.
template <class Exec, class A, class Members, class... GlobalRows>
std::int64_t distance2_independent_set(const Exec& exec, const A& a, const Members& members,
                                       const GlobalRows&... global_rows) {
  const detail::ProfilingRegion region("ReproSparse::distance2_independent_set");
  return detail::distance2_independent_set(detail::space_of(exec), detail::raw_matrix<Exec>(a),
                                           detail::raw_labels<Exec>(members),
                                           detail::raw_global_rows<Exec>(global_rows...));
}

}  // namespace reprosparse
