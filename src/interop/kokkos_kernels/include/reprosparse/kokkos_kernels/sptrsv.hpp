// KokkosSparse::sptrsv_symbolic, sptrsv_solve and sptrsv_solve_streams.
#pragma once

#include <KokkosKernels_Handle.hpp>
#include <cstddef>
#include <type_traits>
#include <vector>

#include "reprosparse/kokkos_kernels/attachment.hpp"
#include "reprosparse/kokkos_kernels/compiled.hpp"
#include "reprosparse/kokkos_kernels/dispatch.hpp"
#include "reprosparse/kokkos_kernels/operands.hpp"

namespace reprosparse::kokkos_kernels::detail {

namespace calls {
struct sptrsv_solve;
struct sptrsv_solve_streams;
struct sptrsv_symbolic;
}  // namespace calls

/// The calls on one `SPTRSVHandle`.
template <class Handle>
class TriangularCalls {
 public:
  explicit TriangularCalls(Handle& handle) : handle_(handle) {}

  template <class Exec, class Offsets, class Columns>
  void symbolic(const Exec& exec, const Offsets& offsets, const Columns& columns) {
    const core::ProfilingRegion region("ReproSparse::sptrsv::symbolic");
    const auto values = no_values<typename Handle::scalar_t>(columns, block());
    solver().analyse(space_of(exec), matrix<Exec>(offsets, columns, values), triangle());
    handle_.set_nrows(static_cast<typename Handle::size_type>(rows_of(offsets)));
    handle_.set_symbolic_complete();
    count("sptrsv_symbolic");
  }

  template <class Exec, class Offsets, class Columns, class Values, class B, class X>
  void solve(const Exec& exec, const Offsets& offsets, const Columns& columns, const Values& values,
             const B& b, const X& x) {
    const core::ProfilingRegion region("ReproSparse::sptrsv::solve");
    const Matrix a = matrix<Exec>(offsets, columns, values);
    solver().solve(space_of(exec), a, triangle(), raw_dense<Exec>(first(b, a.rows)),
                   raw_dense<Exec>(first(x, a.rows)));
    handle_.set_symbolic_complete();
    count("sptrsv_solve");
  }

  /// A supernodal handle holds a factor of its own kind.
  bool is_supernodal() const {
    return handle_.get_algorithm() >= decltype(handle_.get_algorithm())::SUPERNODAL_NAIVE;
  }

 private:
  int block() const { return Kokkos::max(1, static_cast<int>(handle_.get_block_size())); }
  Triangle triangle() const { return handle_.is_lower_tri() ? Triangle::lower : Triangle::upper; }

  template <class Exec, class Offsets, class Columns, class Values>
  Matrix matrix(const Offsets& offsets, const Columns& columns, const Values& values) const {
    const auto rows = rows_of(offsets);
    return raw_matrix<Exec>(factor(rows, rows, offsets, columns, values, block()));
  }

  TriangularSolver& solver() {
    if (handle_.get_diagonal_offsets().data() == nullptr) {
      // The one View that the handle allocates for every algorithm, if asked.
      const bool stores_diagonal = handle_.is_stored_diagonal();
      const auto rows = handle_.get_nrows();
      handle_.set_stored_diagonal(true);
      handle_.new_init_handle(1);
      handle_.set_stored_diagonal(stores_diagonal);
      handle_.set_nrows(rows);
    }
    return Companions::of<TriangularSolver>(handle_.get_diagonal_offsets());
  }

  Handle& handle_;
};

#ifdef KOKKOSKERNELS_ENABLE_SUPERNODAL_SPTRSV
using TriangularOutcome = Outcome;
#else
using TriangularOutcome = void;
#endif

template <class Exec, class Handle>
using IfTriangular = std::enable_if_t<takes_space<Exec> && takes_handle<Handle>, TriangularOutcome>;

template <class Handle, class Run>
TriangularOutcome unless_supernodal([[maybe_unused]] Handle& handle, const Run& run) {
#ifdef KOKKOSKERNELS_ENABLE_SUPERNODAL_SPTRSV
  if (TriangularCalls(*handle.get_sptrsv_handle()).is_supernodal()) {
    return Outcome::declined;
  }
  run();
  return Outcome::taken;
#else
  run();
#endif
}

template <class Exec, class Handle, class Offsets, class Columns>
IfTriangular<Exec, Handle> take(Call<calls::sptrsv_symbolic>, const Exec& exec, Handle* handle,
                                const Offsets& offsets, const Columns& columns) {
  return unless_supernodal(*handle, [&] {
    TriangularCalls(*handle->get_sptrsv_handle()).symbolic(exec, offsets, columns);
  });
}

template <class Exec, class Handle, class Offsets, class Columns, class Values, class B, class X>
IfTriangular<Exec, Handle> take(Call<calls::sptrsv_solve>, const Exec& exec, Handle* handle,
                                const Offsets& offsets, const Columns& columns,
                                const Values& values, const B& b, const X& x) {
  return unless_supernodal(*handle, [&] {
    TriangularCalls(*handle->get_sptrsv_handle()).solve(exec, offsets, columns, values, b, x);
  });
}

template <class Exec, class Handle, class... Views>
void solve_on_streams(const std::vector<Exec>& execs, std::vector<Handle>& handles,
                      const std::vector<Views>&... views) {
  for (std::size_t i = 0; i < execs.size(); ++i) {
    TriangularCalls(*handles[i].get_sptrsv_handle()).solve(execs[i], views[i]...);
  }
}

template <class Exec, class Handle, class Offsets, class Columns, class Values, class B, class X>
IfTriangular<Exec, Handle> take(Call<calls::sptrsv_solve_streams>, const std::vector<Exec>& execs,
                                std::vector<Handle>& handles, const std::vector<Offsets>& offsets,
                                const std::vector<Columns>& columns,
                                const std::vector<Values>& values, const std::vector<B>& b,
                                const std::vector<X>& x) {
  return unless_supernodal(
      handles.front(), [&] { solve_on_streams(execs, handles, offsets, columns, values, b, x); });
}

}  // namespace reprosparse::kokkos_kernels::detail

#ifdef KOKKOSKERNELS_ENABLE_TPL_CUSPARSE
#include "reprosparse/kokkos_kernels/sptrsv_cusparse.hpp"
#endif
