// The program's types, and how it prints a result.
#pragma once

#include <KokkosKernels_Handle.hpp>
#include <KokkosSparse_BsrMatrix.hpp>
#include <KokkosSparse_CrsMatrix.hpp>
#include <Kokkos_Core.hpp>
#include <cinttypes>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <type_traits>

#include "common/grid.hpp"

// Release 4.6 moved many calls out of Experimental.
#if KOKKOSKERNELS_VERSION < 40600
namespace sparse = KokkosSparse::Experimental;
#else
namespace sparse = KokkosSparse;
#endif

#ifdef EXAMPLE_WIDE_OFFSETS
using Offset = std::size_t;
#else
using Offset = int;
#endif

using Exec = Kokkos::DefaultExecutionSpace;
using Memory = Exec::memory_space;
using Device = Kokkos::Device<Exec, Memory>;
using Matrix = KokkosSparse::CrsMatrix<double, int, Device, void, Offset>;
using BlockMatrix = KokkosSparse::Experimental::BsrMatrix<double, int, Device, void, Offset>;
using Offsets = Matrix::row_map_type::non_const_type;
using Vector = Kokkos::View<double*, Kokkos::LayoutLeft, Device>;
using Multivector = Kokkos::View<double**, Kokkos::LayoutLeft, Device>;
using Handle =
    KokkosKernels::Experimental::KokkosKernelsHandle<Offset, int, double, Exec, Memory, Memory>;

inline Vector irregular_vector(std::size_t size) {
  return grid::to_view<Vector>(grid::irregular_vector(static_cast<int>(size)));
}

inline Multivector irregular_multivector(int rows, int columns) {
  Multivector x("x", rows, columns);
  Kokkos::deep_copy(Vector(x.data(), x.size()), irregular_vector(x.size()));
  return x;
}

/// Hashes the bits of numbers and of contiguous Views. Indices count by their values.
class Fingerprint {
 public:
  template <class Object>
  Fingerprint& operator<<(const Object& object) {
    if constexpr (Kokkos::is_view_v<Object>) {
      const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), object);
      for (std::size_t i = 0; i < host.size(); ++i) {
        *this << host.data()[i];
      }
    } else {
      const auto value = static_cast<double>(object);
      std::uint64_t bits = 0;
      std::memcpy(&bits, &value, sizeof(bits));
      hash_ = (hash_ + bits) * 0x9e3779b97f4a7c15U;
      hash_ ^= hash_ >> 32;
    }
    return *this;
  }

  void print(const char* name) const { std::printf("%-18s %016" PRIx64 "\n", name, hash_); }

 private:
  std::uint64_t hash_ = 0;
};

template <class... Objects>
void print(const char* name, const Objects&... objects) {
  (Fingerprint() << ... << objects).print(name);
}

template <class Sparse>
void print_matrix(const char* name, const Sparse& a) {
  print(name, a.graph.row_map, a.graph.entries, a.values);
}
