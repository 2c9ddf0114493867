// KokkosSparse::Experimental::gmres, as `reprosparse::solve`.
#pragma once

#include <algorithm>
#include <cstdint>
#include <iostream>
#include <limits>
#include <type_traits>

#include "reprosparse/kokkos_kernels/dispatch.hpp"
#include "reprosparse/kokkos_kernels/operands.hpp"
#include "reprosparse/solve.hpp"

namespace reprosparse::kokkos_kernels::detail {

namespace calls {
struct gmres;
}

template <class Settings>
SolveOptions gmres_options(const Settings& settings) {
  const auto limited = [](auto count) {
    return static_cast<int>(std::min<std::uint64_t>(count, std::numeric_limits<int>::max()));
  };
  SolveOptions options;
  options.solver = Solver::gmres;
  options.tolerance = settings.get_tol();
  options.restart = limited(settings.get_m());
  options.max_iterations =
      limited((std::int64_t{1} + limited(settings.get_max_restart())) * options.restart);
  if (settings.get_verbose()) {
    options.monitor = [](const Iteration& iteration) {
      std::cout << "GMRES iteration " << iteration.number << ": " << iteration.residual << '\n';
    };
  }
  return options;
}

template <class Handle, class A, class B, class X, class Preconditioner>
std::enable_if_t<takes_handle<Handle, typename A::values_type, B, X>> take(
    Call<calls::gmres>, Handle* handle, const A& matrix, const B& b, const X& x,
    Preconditioner* preconditioner) {
  auto& settings = *handle->get_gmres_handle();
  using Flag = decltype(settings.get_conv_flag_val());
  const auto exec = default_instance<typename Handle::HandleExecSpace>();
  const auto a = factor(matrix, matrix.values);
  const SolveOptions options = gmres_options(settings);
  const auto precondition = [&](const auto& in, const auto& out) {
    using Device = typename A::device_type;
    preconditioner->apply(Kokkos::View<const element_of<X>*, Device>(in.data(), in.extent(0)),
                          Kokkos::View<element_of<X>*, Device>(out.data(), out.extent(0)));
  };
  const SolveResult result = preconditioner != nullptr
                                 ? reprosparse::solve(exec, a, precondition, b, x, options)
                                 : reprosparse::solve(exec, a, b, x, options);
  count("gmres");
  if (settings.get_verbose()) {
    std::cout << "GMRES: " << result.message << '\n';
  }
  if (result.reason == StopReason::not_finite || result.reason == StopReason::breakdown) {
    throw Error("KokkosSparse::gmres: " + result.message);
  }
  // Its "loss of accuracy": the recurrence met the tolerance, and the true residual did not.
  const Flag failure = result.history.back() <= settings.get_tol() ? Flag::LOA : Flag::NoConv;
  settings.set_stats(result.iterations, static_cast<decltype(settings.get_tol())>(result.residual),
                     result.converged() ? Flag::Conv : failure);
}

}  // namespace reprosparse::kokkos_kernels::detail
