// The symbolic, numeric and apply calls of KokkosSparse's Gauss-Seidel, with and without blocks.
#pragma once

#include <KokkosKernels_Handle.hpp>
#include <KokkosSparse_Utils.hpp>
#include <cstdint>
#include <optional>
#include <type_traits>

#include "reprosparse/kokkos_kernels/attachment.hpp"
#include "reprosparse/kokkos_kernels/compiled.hpp"
#include "reprosparse/kokkos_kernels/dispatch.hpp"
#include "reprosparse/kokkos_kernels/operands.hpp"

namespace reprosparse::kokkos_kernels::detail {

namespace calls {
struct gauss_seidel_apply;
struct gauss_seidel_numeric;
struct gauss_seidel_symbolic;
}  // namespace calls

template <class Exec, class Handle>
using IfSweeps = std::enable_if_t<takes_space<Exec> && takes_handle<Handle>>;

template <class Handle>
GaussSeidel& sweeps_of(Handle& handle) {
  auto slot = handle.get_gs_handle()->get_color_adj();
  auto& sweeps = attachment<GaussSeidel>(slot);
  handle.get_gs_handle()->set_color_adj(slot);
  return sweeps;
}

template <class Handle>
bool has_algorithm(Handle& handle, KokkosSparse::GSAlgorithm algorithm) {
  return handle.get_gs_handle()->get_algorithm_type() == algorithm;
}

template <class Handle>
int block_size_of(Handle& handle) {
  return has_algorithm(handle, KokkosSparse::GS_CLUSTER) ||
                 has_algorithm(handle, KokkosSparse::GS_TWOSTAGE)
             ? 1
             : static_cast<int>(handle.get_point_gs_handle()->get_block_size());
}

template <class Handle>
RelaxationOptions relaxation_options(Handle& handle, KokkosSparse::SparseMatrixFormat format) {
  RelaxationOptions options;
  options.has_values_by_rows =
      format == KokkosSparse::SparseMatrixFormat::CRS && block_size_of(handle) > 1;
  // Clusters are there to come closer to the natural order.
  if (has_algorithm(handle, KokkosSparse::GS_CLUSTER)) {
    options.ordering = Ordering::natural;
  } else if (has_algorithm(handle, KokkosSparse::GS_TWOSTAGE)) {
    auto& settings = *handle.get_twostage_gs_handle();
    options.ordering = Ordering::natural;
    options.is_compact = settings.isCompactForm();
    options.is_two_stage = settings.isTwoStage();
  }
  return options;
}

/// The plan waits for the numeric phase, which alone knows the layout of the values.
template <class Exec, class Handle, class Offsets, class Columns>
IfSweeps<Exec, Handle> take(Call<calls::gauss_seidel_symbolic>, const Exec& /*exec*/,
                            Handle* handle, std::int64_t /*rows*/, std::int64_t /*cols*/,
                            const Offsets& /*offsets*/, const Columns& /*columns*/,
                            bool /*is_symmetric*/) {
  handle->get_gs_handle()->set_call_symbolic();
  handle->get_gs_handle()->set_call_numeric(false);
  count("gauss_seidel_symbolic");
}

template <auto Format, class Exec, class Handle, class Offsets, class Columns, class Values>
void prepare_sweeps(const Exec& exec, Handle& handle, std::int64_t rows, std::int64_t cols,
                    const Offsets& offsets, const Columns& columns, const Values& values,
                    const std::optional<Dense>& inverse_diagonal) {
  const core::ProfilingRegion region("ReproSparse::gauss_seidel::numeric");
  sweeps_of(handle).numeric(
      space_of(exec),
      raw_matrix<Exec>(factor(rows, cols, offsets, columns, values, block_size_of(handle))),
      inverse_diagonal, relaxation_options(handle, Format));
  handle.get_gs_handle()->set_call_symbolic();
  handle.get_gs_handle()->set_call_numeric();
  count("gauss_seidel_numeric");
}

template <auto Format, class Exec, class Handle, class Offsets, class Columns, class Values>
IfSweeps<Exec, Handle> take(Call<calls::gauss_seidel_numeric, Format>, const Exec& exec,
                            Handle* handle, std::int64_t rows, std::int64_t cols,
                            const Offsets& offsets, const Columns& columns, const Values& values,
                            bool /*is_symmetric*/) {
  prepare_sweeps<Format>(exec, *handle, rows, cols, offsets, columns, values, std::nullopt);
}

template <auto Format, class Exec, class Handle, class Offsets, class Columns, class Values>
IfSweeps<Exec, Handle> take(Call<calls::gauss_seidel_numeric, Format>, const Exec& exec,
                            Handle* handle, std::int64_t rows, std::int64_t cols,
                            const Offsets& offsets, const Columns& columns, const Values& values,
                            const Values& inverse_diagonal, bool /*is_symmetric*/) {
  prepare_sweeps<Format>(exec, *handle, rows, cols, offsets, columns, values,
                         raw_dense<Exec>(first(inverse_diagonal, rows * block_size_of(*handle))));
}

template <auto Format, class Exec, class Handle, class Offsets, class Columns, class Values,
          class X, class B>
IfSweeps<Exec, Handle> take(Call<calls::gauss_seidel_apply, Format>, const Exec& exec,
                            Handle* handle, std::int64_t rows, std::int64_t cols,
                            const Offsets& offsets, const Columns& columns, const Values& values,
                            const X& x, const B& b, bool starts_from_zero, bool /*has_new_b*/,
                            const typename Handle::nnz_scalar_t& omega, int sweeps, bool forward,
                            bool backward) {
  const core::ProfilingRegion region("ReproSparse::gauss_seidel::apply");
  if (!handle->get_gs_handle()->is_numeric_called()) {
    prepare_sweeps<Format>(exec, *handle, rows, cols, offsets, columns, values, std::nullopt);
  }
  const Sweep one_way = forward ? Sweep::forward : Sweep::backward;
  Relaxations wanted{forward && backward ? Sweep::symmetric : one_way, Kokkos::max(sweeps, 0),
                     to_number(omega), starts_from_zero};
  if (has_algorithm(*handle, KokkosSparse::GS_TWOSTAGE)) {
    auto& settings = *handle->get_twostage_gs_handle();
    wanted.count = Kokkos::max(wanted.count, settings.getNumOuterSweeps());
    wanted.inner_count = settings.getNumInnerSweeps();
    wanted.inner_damping = to_number(settings.getInnerDampFactor());
  }
  sweeps_of(*handle).apply(
      space_of(exec),
      raw_matrix<Exec>(factor(rows, cols, offsets, columns, values, block_size_of(*handle))),
      raw_dense<Exec>(b), raw_dense<Exec>(x), relaxation_options(*handle, Format), wanted);
  count("gauss_seidel_apply");
}

}  // namespace reprosparse::kokkos_kernels::detail
