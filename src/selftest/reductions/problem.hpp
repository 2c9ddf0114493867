#pragma once

#include "reprosparse/detail/ops/reductions.hpp"
#include "selftest/device_data.hpp"

namespace reprosparse::checking {

Value reference_dot(ScalarKind scalar, const Vector& x, const Vector& y);
double reference_norm2(ScalarKind scalar, const Vector& x);

/// Only a dot reads y.
Value reference_result(ScalarKind scalar, detail::Reduction kind, const Vector& x, const Vector& y);

/// Checks every reduction of x's columns, rounded on the host and on the device. y has as many
/// columns, or one.
void verify_reductions(const Target& target, const Vectors& x, const Vectors& y,
                       const Storage& storage = {});
Value device_dot(const Target& target, const Vector& x, const Vector& y,
                 const Storage& storage = {});
double device_norm2(const Target& target, const Vector& x, const Storage& storage = {});

}  // namespace reprosparse::checking
