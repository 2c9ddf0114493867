// The plain host containers that the reference works on.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "impl/runtime/operands.hpp"

namespace reprosparse::checking {

using detail::ScalarKind;
using detail::Space;
using impl::Index;
using impl::is_single;
using impl::Lifetime;

/// A value of any kind. A double holds every float, and a real value's `im` is +0.
struct Value {
  double re;
  double im;

  // NOLINTNEXTLINE(google-explicit-constructor): lets small matrices be written as literals
  constexpr Value(double real = 0, double imaginary = 0) : re(real), im(imaginary) {}
};

using Vector = std::vector<Value>;
/// The columns of a multivector.
using Vectors = std::vector<Vector>;

struct Entry {
  Index column = 0;
  Value value;
};

using Row = std::vector<Entry>;

struct HostMatrix {
  Index cols = 0;
  std::vector<Row> rows;
};

struct Triplet {
  Index row = 0;
  Index column = 0;
  Value value;
};

struct HostCoo {
  Index rows = 0;
  Index cols = 0;
  std::vector<Triplet> entries;
};

template <class T>
Index length(const std::vector<T>& items) {
  return static_cast<Index>(items.size());
}

constexpr bool is_complex(ScalarKind scalar) { return impl::parts_of(scalar) == 2; }

}  // namespace reprosparse::checking
