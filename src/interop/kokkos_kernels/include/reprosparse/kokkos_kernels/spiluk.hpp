// KokkosSparse::spiluk_symbolic, spiluk_numeric and spiluk_numeric_streams.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <vector>

#include "reprosparse/kokkos_kernels/attachment.hpp"
#include "reprosparse/kokkos_kernels/compiled.hpp"
#include "reprosparse/kokkos_kernels/dispatch.hpp"
#include "reprosparse/kokkos_kernels/operands.hpp"

namespace reprosparse::kokkos_kernels::detail {

namespace calls {
struct spiluk_numeric;
struct spiluk_numeric_streams;
struct spiluk_symbolic;
}  // namespace calls

template <class Handle>
IncompleteLu& factorisation_of(Handle& handle) {
  return Companions::of<IncompleteLu>(handle.get_spiluk_handle()->get_level_ptr());
}

template <class Handle, class AOffsets, class AColumns, class LOffsets, class LColumns,
          class UOffsets, class UColumns>
std::enable_if_t<takes_handle<Handle>> take(Call<calls::spiluk_symbolic>, Handle* handle,
                                            std::int64_t level, const AOffsets& a_offsets,
                                            const AColumns& a_columns, const LOffsets& l_offsets,
                                            const LColumns& l_columns, const UOffsets& u_offsets,
                                            const UColumns& u_columns, int /*streams*/ = 1) {
  using Exec = typename Handle::HandleExecSpace;
  const core::ProfilingRegion region("ReproSparse::spiluk::symbolic");
  auto& settings = *handle->get_spiluk_handle();
  const auto matrix = [&](const auto& offsets, const auto& columns) {
    return raw_matrix<Exec>(pattern<typename Handle::nnz_scalar_t>(
        static_cast<std::int64_t>(settings.get_nrows()), any_columns<AColumns>, offsets, columns));
  };
  const IncompleteLu::Sizes sizes = factorisation_of(*handle).symbolic(
      space_of(default_instance<Exec>()), matrix(a_offsets, a_columns), static_cast<int>(level),
      matrix(l_offsets, l_columns), matrix(u_offsets, u_columns));
  settings.set_nnzL(static_cast<typename Handle::size_type>(sizes.lower));
  settings.set_nnzU(static_cast<typename Handle::size_type>(sizes.upper));
  settings.set_symbolic_complete();
  count("spiluk_symbolic");
}

template <class Exec, class Handle, class AOffsets, class AColumns, class AValues, class LOffsets,
          class LColumns, class LValues, class UOffsets, class UColumns, class UValues>
void factorise(const Exec& exec, Handle& handle, std::int64_t level, const AOffsets& a_offsets,
               const AColumns& a_columns, const AValues& a_values, const LOffsets& l_offsets,
               const LColumns& l_columns, const LValues& l_values, const UOffsets& u_offsets,
               const UColumns& u_columns, const UValues& u_values) {
  const core::ProfilingRegion region("ReproSparse::spiluk::numeric");
  const auto& settings = *handle.get_spiluk_handle();
  const auto matrix = [&](const auto& offsets, const auto& columns, const auto& values) {
    return raw_matrix<Exec>(factor(static_cast<std::int64_t>(settings.get_nrows()),
                                   any_columns<AColumns>, offsets, columns, values,
                                   Kokkos::max(1, static_cast<int>(settings.get_block_size()))));
  };
  factorisation_of(handle).numeric(space_of(exec), matrix(a_offsets, a_columns, a_values),
                                   static_cast<int>(level), matrix(l_offsets, l_columns, l_values),
                                   matrix(u_offsets, u_columns, u_values));
  count("spiluk_numeric");
}

/// The offsets, columns and values of A, L and U.
template <class... Views>
constexpr bool are_three_matrices = sizeof...(Views) == 9 && (Kokkos::is_view_v<Views> && ...);

template <class Handle, class... Views>
std::enable_if_t<takes_handle<Handle> && are_three_matrices<Views...>> take(
    Call<calls::spiluk_numeric>, Handle* handle, std::int64_t level, const Views&... views) {
  factorise(default_instance<typename Handle::HandleExecSpace>(), *handle, level, views...);
}

template <class Exec, class Handle, class... Views>
std::enable_if_t<takes_space<Exec> && takes_handle<Handle> && are_three_matrices<Views...>> take(
    Call<calls::spiluk_numeric_streams>, const std::vector<Exec>& execs,
    std::vector<Handle>& handles, const std::vector<Views>&... views) {
  for (std::size_t i = 0; i < execs.size(); ++i) {
    factorise(execs[i], handles[i], 0, views[i]...);
  }
}

}  // namespace reprosparse::kokkos_kernels::detail
