// Access to the columns of a Tpetra::MultiVector, which need not be neighbours in memory.
#pragma once

#include <Tpetra_MultiVector.hpp>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>

#include "reprosparse/detail/unwrap.hpp"
#include "reprosparse/error.hpp"

namespace reprosparse::tpetra::detail {

/// Column j of x, given one of x's local Views.
template <class MultiVector, class View>
auto column(const MultiVector& x, const View& local, std::size_t j) {
  const std::size_t stored = x.isConstantStride() ? j : Tpetra::getMultiVectorWhichVectors(x)[j];
  using Column =
      Kokkos::View<typename View::value_type*, typename View::device_type, Kokkos::MemoryUnmanaged>;
  const std::size_t rows = x.getLocalLength();
  return Column(rows == 0 ? nullptr : local.data() + stored * local.stride(1), rows);
}

/// Calls `visit(first, block)` on Views of adjacent columns that together are all of x's.
template <class MultiVector, class View, class Visit>
void for_each_block(const MultiVector& x, const View& local, const Visit& visit) {
  const Kokkos::pair<std::size_t, std::size_t> rows(0, x.getLocalLength());
  const std::size_t width = x.isConstantStride() ? x.getNumVectors() : 1;
  for (std::size_t j = 0; j < x.getNumVectors(); j += width) {
    const std::size_t stored = x.isConstantStride() ? j : Tpetra::getMultiVectorWhichVectors(x)[j];
    visit(j, Kokkos::subview(local, rows, Kokkos::make_pair(stored, stored + width)));
  }
}

/// All columns of a multivector with a constant stride, given one of its local Views.
template <class MultiVector, class View>
reprosparse::detail::Dense dense_of(const MultiVector& x, const View& local) {
  using Value = typename MultiVector::impl_scalar_type;
  // Coordinates may be of a real type that was not built.
  auto scalar = reprosparse::detail::real_kind<Value>();
  if constexpr (!std::is_floating_point_v<Value>) {
    scalar = reprosparse::detail::scalar_kind<Value>();
  }
  return {const_cast<Value*>(local.data()),
          static_cast<std::int64_t>(x.getLocalLength()),
          static_cast<std::int64_t>(x.getNumVectors()),
          1,
          static_cast<std::int64_t>(local.stride(1)),
          scalar};
}

/// A multivector's entries on the device. It copies them only if the columns are scattered.
template <class MultiVector>
class Input {
 public:
  explicit Input(const MultiVector& x) {
    const MultiVector& packed = x.isConstantStride() ? x : copy_.emplace(x, Teuchos::Copy);
    dense_ = dense_of(packed, packed.getLocalViewDevice(Tpetra::Access::ReadOnly));
  }

  const reprosparse::detail::Dense& dense() const { return dense_; }

 private:
  std::optional<MultiVector> copy_;
  reprosparse::detail::Dense dense_;
};

/// The same for entries that change. `finish` copies them back.
template <class MultiVector>
class Output {
 public:
  explicit Output(MultiVector& y) : y_(y) {
    MultiVector& packed = y.isConstantStride() ? y : copy_.emplace(y, Teuchos::Copy);
    dense_ = dense_of(packed, packed.getLocalViewDevice(Tpetra::Access::ReadWrite));
  }

  const reprosparse::detail::Dense& dense() const { return dense_; }
  void finish() {
    if (copy_) {
      Tpetra::deep_copy(y_, *copy_);
    }
  }

 private:
  MultiVector& y_;
  std::optional<MultiVector> copy_;
  reprosparse::detail::Dense dense_;
};

/// Throws, on this rank, unless x has the rows of `map`.
template <class MultiVector, class Map>
void require_map(const MultiVector& x, const char* x_name, const Map& map, const char* map_name) {
  if (!x.getMap()->locallySameAs(map)) {
    const auto sizes = [](const Map& of) {
      return std::to_string(of.getLocalNumElements()) + " of " +
             std::to_string(of.getGlobalNumElements());
    };
    throw Error(std::string(x_name) + " is not distributed by " + map_name + ": this rank has " +
                sizes(*x.getMap()) + " rows in one and " + sizes(map) + " in the other");
  }
}

/// Throws, on this rank, unless the two counts are equal.
inline void require_count(const char* what, std::size_t given, std::size_t needed) {
  if (given != needed) {
    throw Error(std::string(what) + " is " + std::to_string(given) + " but must be " +
                std::to_string(needed));
  }
}

}  // namespace reprosparse::tpetra::detail
