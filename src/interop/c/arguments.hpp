// The C interface's plain arguments, checked and in the library's types.
#pragma once

#include <cstddef>

#include "impl/checks/arguments.hpp"
#include "reprosparse.h"

namespace reprosparse::c {

using detail::Dense;
using detail::IndexArray;
using detail::Lifetime;
using detail::Matrix;
using detail::Number;
using detail::ScalarKind;
using detail::Space;
using impl::fail;
using impl::Index;

template <class T>
T& required(const char* name, T* pointer) {
  if (pointer == nullptr) {
    fail(name, " is a null pointer");
  }
  return *pointer;
}

template <class Options>
Options or_zeros(const Options* options) {
  return options != nullptr ? *options : Options{};
}

/// For C's constants that number an enumeration from 0 to `last`.
template <class Enum>
Enum choice(const char* name, int value, Enum last) {
  if (value < 0 || value > static_cast<int>(last)) {
    fail(name, " is ", value, ", which is none of its constants");
  }
  return static_cast<Enum>(value);
}

inline Mode mode_from(int mode) { return choice("the mode", mode, Mode::conjugate_transpose); }
inline Summation summation_from(int exact) {
  return exact != 0 ? Summation::exact : Summation::ordered;
}

ScalarKind scalar_from(const char* name, int scalar);
inline int constant_of(ScalarKind scalar) { return static_cast<int>(scalar) + REPROSPARSE_FLOAT; }
Number number_from(const char* name, const reprosparse_number& number, ScalarKind scalar);

/// Unless it is empty, the array has an address that suits elements of this alignment.
void check_address(const char* name, const char* array, const void* address, bool is_empty,
                   std::size_t alignment);
void check_readable(Space space, const char* name, const char* array, const void* address);
Dense dense_from(Space space, const char* name, const reprosparse_dense& x);

}  // namespace reprosparse::c
