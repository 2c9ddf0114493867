// The functions that an application calls inside its own kernels, such as a team's `dot`.
//
// A GPU can neither count nor throw there, so they are reported once, when a program that holds
// such a call starts. Each name gets an overload that fits nothing. The compiler must still look at
// it, which instantiates a variable whose initialiser makes the report.
#pragma once

#include <Kokkos_Core.hpp>
#include <type_traits>

#include "reprosparse/kokkos_kernels/runtime.hpp"

namespace reprosparse::kokkos_kernels::detail {

template <class Function>
inline const bool is_reported = (static_cast<void>(Bypass(Function::name)), true);

/// Kokkos Kernels' own triangular solve writes to RandomAccess Views in this way. It is compiled
/// into programs that never run it, and reported when one does.
template <class Argument>
constexpr bool may_round() {
  if constexpr (Kokkos::is_view_v<Argument>) {
    return !std::is_integral_v<typename Argument::value_type> &&
           !Argument::memory_traits::is_random_access;
  } else {
    return false;
  }
}

template <class Function, class... Arguments>
constexpr bool never_fits() {
  if constexpr ((may_round<Arguments>() || ...)) {
    static_cast<void>(&is_reported<Function>);
  }
  return false;
}

/// A team's calls share their names with the others.
template <class First, class = void>
constexpr bool is_team = false;
template <class First>
constexpr bool is_team<First, std::void_t<decltype(&First::team_rank)>> = true;

}  // namespace reprosparse::kokkos_kernels::detail

#define REPROSPARSE_IN_KERNELS(space, function, needs_team)                                       \
  namespace space {                                                                               \
  struct ReproSparse_##function {                                                                 \
    static constexpr const char* name = #space "::" #function;                                    \
  };                                                                                              \
  template <class..., class First, class... Rest,                                                 \
            std::enable_if_t<                                                                     \
                !(needs_team) || ::reprosparse::kokkos_kernels::detail::is_team<First>, int> = 0, \
            std::enable_if_t<::reprosparse::kokkos_kernels::detail::never_fits<                   \
                                 ReproSparse_##function, First, Rest...>(),                       \
                             int> = 0>                                                            \
  void function(const First&, const Rest&...);                                                    \
  }

// A team's `axpy` and `team_vector_gemv` call two of these.
REPROSPARSE_IN_KERNELS(KokkosBlas, serial_axpy, false)
REPROSPARSE_IN_KERNELS(KokkosBlas, serial_nrm2, false)
REPROSPARSE_IN_KERNELS(KokkosBlas::Experimental, abs, true)
REPROSPARSE_IN_KERNELS(KokkosBlas::Experimental, axpby, true)
REPROSPARSE_IN_KERNELS(KokkosBlas::Experimental, dot, true)
REPROSPARSE_IN_KERNELS(KokkosBlas::Experimental, mult, true)
REPROSPARSE_IN_KERNELS(KokkosBlas::Experimental, nrm2, true)
REPROSPARSE_IN_KERNELS(KokkosBlas::Experimental, scal, true)
REPROSPARSE_IN_KERNELS(KokkosBlas::Experimental, serial_gemv, false)
REPROSPARSE_IN_KERNELS(KokkosBlas::Experimental, team_gemv, true)
REPROSPARSE_IN_KERNELS(KokkosBlas::Experimental, teamvector_gemv, true)
REPROSPARSE_IN_KERNELS(KokkosBlas::Experimental, update, true)
REPROSPARSE_IN_KERNELS(KokkosSparse::Experimental, team_spmv, true)
REPROSPARSE_IN_KERNELS(KokkosSparse::Experimental, team_vector_spmv, true)

#undef REPROSPARSE_IN_KERNELS
