#pragma once

#include "reprosparse/detail/ops/reductions.hpp"
#include "selftest/device_data.hpp"

namespace reprosparse::checking {

Value reference_dot(ScalarKind scalar, const Vector& x, const Vector& y);
double reference_norm2(ScalarKind scalar, const Vector& x);

/// Checks dot(x, y) and norm2(x).
void verify_dot(const Target& target, const Vector& x, const Vector& y,
                const Storage& storage = {});
Value device_dot(const Target& target, const Vector& x, const Vector& y,
                 const Storage& storage = {});
double device_norm2(const Target& target, const Vector& x, const Storage& storage = {});

}  // namespace reprosparse::checking
