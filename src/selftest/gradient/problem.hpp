#pragma once

#include "reprosparse/detail/ops/gradient.hpp"
#include "selftest/device_data.hpp"
#include "selftest/reference.hpp"

namespace reprosparse::checking {

/// An element for each of A's entries, in stored order.
Vector reference_gradient(const Reference& r, const HostMatrix& a, Mode mode, const Vectors& x,
                          const Vectors& g);

void verify_gradient(const Target& target, const HostMatrix& a, Mode mode, const Vectors& x,
                     const Vectors& g, const Storage& storage = {});

}  // namespace reprosparse::checking
