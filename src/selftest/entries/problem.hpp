#pragma once

#include "reprosparse/detail/ops/entries.hpp"
#include "selftest/device_data.hpp"
#include "selftest/reference.hpp"

namespace reprosparse::checking {

Vector reference_diagonal(const Reference& r, const HostMatrix& a);
HostMatrix reference_scaled(const Reference& r, const Vector& left, HostMatrix a,
                            const Vector& right);
HostMatrix reference_sorted(HostMatrix a);

/// Checks the diagonal, then scales the rows by `left` and the columns by `right`, and sorts the
/// rows.
void verify_entry_kernels(const Target& target, const HostMatrix& a, const Vector& left,
                          const Vector& right, const Storage& storage = {});

}  // namespace reprosparse::checking
