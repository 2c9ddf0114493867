#pragma once

#include "impl/runtime/backend.hpp"

namespace reprosparse::impl {

/// z = (alpha * x + beta * y) + gamma * z in one pass, with the bits of two calls of `axpby`.
void update_from_two(Space space, const Number& alpha, const Dense& x, const Number& beta,
                     const Dense& y, const Number& gamma, const Dense& z);

}  // namespace reprosparse::impl
