// Matrices and vectors that own their arrays, on the host or on a back end, of any type.
#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "impl/runtime/backend.hpp"

namespace reprosparse::impl {

/// Copies share the arrays.
template <class View>
struct Owning : View {
  std::vector<std::shared_ptr<void>> owners;

  /// Takes over a host vector, and returns its elements.
  template <class Vector>
  void* keep(Vector vector) {
    const auto owner = std::make_shared<Vector>(std::move(vector));
    owners.push_back(owner);
    return owner->data();
  }

  /// A new array on a back end, with a copy of `host` in it unless that is null. It starts `shift`
  /// bytes past an aligned address. An empty one has no address, like an empty View.
  void* place(Space space, const void* host, std::size_t bytes, std::size_t shift = 0) {
    if (bytes == 0) {
      return nullptr;
    }
    const Buffer buffer =
        space.backend->allocate(space, "ReproSparse::operand", bytes + shift, Lifetime::plan);
    owners.push_back(buffer.memory);
    if (host != nullptr) {
      space.backend->upload(space, buffer.as<char>() + shift, host, bytes);
    }
    return buffer.as<char>() + shift;
  }
};

using OwnedMatrix = Owning<Matrix>;
using OwnedDense = Owning<Dense>;

/// An array that the host lacks is left unwritten. `misaligned` ones start one number late.
inline OwnedMatrix upload(Space space, const Matrix& host, bool misaligned = false) {
  OwnedMatrix a{host, {}};
  for (IndexArray* indices : {&a.offsets, &a.columns}) {
    const std::size_t shift = indices->wide ? 8 : 4;
    indices->data = a.place(space, indices->data, bytes_of(*indices), misaligned ? shift : 0);
  }
  a.values = a.place(space, a.values, a.num_values * size_of(a.scalar),
                     misaligned ? size_of(a.scalar) / parts_of(a.scalar) : 0);
  return a;
}

/// The elements from a multivector's first to its last, padding included.
inline Index span_of(const Dense& x) {
  return x.rows == 0 || x.cols == 0 ? 0
                                    : (x.rows - 1) * x.row_stride + (x.cols - 1) * x.col_stride + 1;
}

inline OwnedDense upload(Space space, const Dense& host, bool misaligned = false) {
  OwnedDense x{host, {}};
  x.data = x.place(space, x.data, span_of(x) * size_of(x.scalar),
                   misaligned ? size_of(x.scalar) / parts_of(x.scalar) : 0);
  return x;
}

template <class T>
std::vector<T> download(Space space, const void* array, Index count) {
  std::vector<T> host(static_cast<std::size_t>(count));
  space.backend->download(space, host.data(), array, host.size() * sizeof(T));
  return host;
}

}  // namespace reprosparse::impl
