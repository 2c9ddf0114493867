// The two ways in which a call of Kokkos Kernels reaches ReproSparse.
//
// Most pass through one of its structs, which Shadows.cmake redirects to `dispatch`. Any signature
// that no `take` fits is reported there, and then runs as it did before.
//
// Some can avoid their struct, or have none. For those, a hook declares an overload that is more
// specialised, because one parameter is a `Kokkos::View<...>` where Kokkos Kernels takes any type.
// It begins with the same template parameters, so that it also gets the calls that name them.
#pragma once

#include <Kokkos_Core.hpp>
#include <type_traits>
#include <utility>

#include "reprosparse/kokkos_kernels/runtime.hpp"

namespace reprosparse::kokkos_kernels::detail {

/// Stands for Kokkos Kernels' traits that say whether a vendor has a kernel.
template <class...>
struct Always : std::true_type {};

/// `Name` is the struct in namespace `calls` with the name of the member that was called.
template <class Name, auto... Format>
struct Call {};

/// What a `take` returns if it only learns when it runs whether it can. Others return nothing.
enum class Outcome { taken, declined };

/// What a `take` returns, and does nothing, if Kokkos Kernels' own bits cannot vary.
struct Harmless {};

struct NoTake {};

template <class Tag, class... Arguments>
auto result_of_take(int, Tag tag, Arguments&... arguments) -> decltype(take(tag, arguments...));
template <class Tag, class... Arguments>
NoTake result_of_take(long, Tag tag, Arguments&... arguments);

template <class Stock, class Tag, class... Arguments>
decltype(auto) dispatch(const char* name, Tag /*tag*/, Arguments&... arguments) {
  using Result = decltype(result_of_take(0, Tag{}, arguments...));
  if constexpr (std::is_void_v<Result>) {
    take(Tag{}, arguments...);
  } else if constexpr (std::is_same_v<Result, Harmless>) {
    return Stock::run(arguments...);
  } else {
    if constexpr (std::is_same_v<Result, Outcome>) {
      if (take(Tag{}, arguments...) == Outcome::taken) {
        return;
      }
    }
    const Bypass bypass(name);
    return Stock::run(arguments...);
  }
}

/// An argument that converts to a `T`, and so fits Kokkos Kernels' overload but not ours. It also
/// leads argument-dependent lookup to the namespace of `Neighbour`, where that is declared later.
template <class Neighbour, class T>
struct Disguised {
  const T& value;
  // NOLINTNEXTLINE(google-explicit-constructor): the conversion is its purpose
  operator const T&() const { return value; }
};

template <class Neighbour, class T>
Disguised<Neighbour, T> disguised(const T& value) {
  return {value};
}

}  // namespace reprosparse::kokkos_kernels::detail

/// A member of a redirected struct, in which `Stock` is the struct that Kokkos Kernels would use.
#define REPROSPARSE_DISPATCHED(member, name, ...)                                         \
  struct Stock_##member {                                                                 \
    template <class... Arguments>                                                         \
    static decltype(auto) run(Arguments&... arguments) {                                  \
      return Stock::member(arguments...);                                                 \
    }                                                                                     \
  };                                                                                      \
  template <class... Arguments>                                                           \
  static decltype(auto) member(Arguments&&... arguments) {                                \
    namespace hook = ::reprosparse::kokkos_kernels::detail;                               \
    namespace calls = hook::calls;                                                        \
    return hook::dispatch<Stock_##member>(name, hook::Call<__VA_ARGS__>{}, arguments...); \
  }

// The neighbours.
namespace KokkosBlas {
struct ReproSparseBlas;
}
namespace KokkosSparse {
struct ReproSparseSparse;
namespace Experimental {
struct ReproSparseExperimental;
}
namespace Impl {
struct ReproSparseImpl;
}
}  // namespace KokkosSparse
namespace KokkosGraph {
struct ReproSparseGraph;
namespace Experimental {
struct ReproSparseExperimental;
}
}  // namespace KokkosGraph
