// Runs a kernel that is written once on any back end.
//
// A kernel is a body: a trivially copyable struct with a `label`, whose REPROSPARSE_INLINE members
// each function below describes. Work is queued on the instance; only `reduce` waits for it.
//
// A launcher has the same functions for one kind of back end: `host::Launcher` for CPU threads,
// `gpu::Launcher` for CUDA, HIP and the simulator, and `kokkos::Launcher` for any other space. To
// tune an operation for one of them, overload a function on that type and call `with_launcher`.
#pragma once

#include "device_launcher.hpp"  // The build takes it from gpu/, kokkos/ or host/.
#include "impl/launch/host/launcher.hpp"
#include "impl/launch/indices.hpp"

namespace reprosparse::impl {

template <class Visit>
auto with_launcher(Space space, const Visit& visit) {
  if (space.backend->is_host()) {
    return visit(host::Launcher{space});
  }
  return visit(DeviceLauncher{space});
}

/// Calls `body(i)` for every i below `count`, in any order. A host chooses its threads by `count`
/// and any further `work`, in entries.
template <class Body>
void for_each(Space space, Index count, const Body& body, Index work = 0) {
  if (count > 0) {
    with_launcher(space, [&](auto launcher) { launcher.for_each(count, body, work); });
  }
}

/// Calls `body(row, k)` for every entry k of a pattern whose offsets start at 0.
template <class Body>
void for_each_entry(Space space, const Pattern& a, const Body& body) {
  if (a.nnz > 0) {
    with_launcher(space, [&](auto launcher) { launcher.for_each_entry(a, body); });
  }
}

/// An entry-wise loop. With `c = body.column(j)`, it calls `c.store(i, c.load(i))` for each row and
/// column. A GPU thread starts several loads before its first store.
template <class Body>
void transform(Space space, Index rows, Index columns, const Body& body) {
  if (rows > 0 && columns > 0) {
    with_launcher(space, [&](auto launcher) { launcher.transform(rows, columns, body); });
  }
}

/// Calls `body(i, totals)` for every i below `count`, and returns all totals joined.
template <class Body>
Totals reduce(Space space, Index count, const Body& body) {
  return count == 0
             ? Totals{}
             : with_launcher(space, [&](auto launcher) { return launcher.reduce(count, body); });
}

/// The contract's sum of each row: `body.store(row, vector, sum)`, where the sum is a
/// `Body::Scalar` and adds `body.terms(row, vector)(k)` for every k in `body.entries(row)`.
template <Summation How, class Body>
void sum_rows(Space space, const RowCounts& counts, const Body& body) {
  if (counts.rows > 0 && counts.vectors > 0) {
    with_launcher(space, [&](auto launcher) { launcher.template sum_rows<How>(counts, body); });
  }
}

/// With `r = body.row(i)`, calls `r.store(joined)` for each row. That is a `Body::Partial{}` that
/// has `join`ed `r.term(k)` for every k in `r.entries`, in any order, so joining must not round.
template <class Body>
void fold_rows(Space space, const Pattern& a, const Body& body) {
  if (a.rows > 0) {
    with_launcher(space, [&](auto launcher) { fold_rows(launcher, a.rows, a.nnz, body); });
  }
}

/// For each of the `columns`, adds `body.column(j)(i)` for every i below `rows` exactly to `sums`,
/// which has one for each column and part of a `Body::Scalar`. Where `body.skips(j)`, a column may
/// be left out.
template <class Body>
void add_exactly(Space space, Index rows, Index columns, const Body& body, LongAccumulator* sums) {
  if (rows > 0 && columns > 0) {
    with_launcher(space, [&](auto launcher) { launcher.add_exactly(rows, columns, body, sums); });
  }
}

/// Like `add_exactly`, but it raises `maxima[j]` to the largest of the column's 64-bit terms.
template <class Body>
void raise_maxima(Space space, Index rows, Index columns, const Body& body, std::uint64_t* maxima) {
  if (rows > 0 && columns > 0) {
    with_launcher(space,
                  [&](auto launcher) { launcher.raise_maxima(rows, columns, body, maxima); });
  }
}

}  // namespace reprosparse::impl
