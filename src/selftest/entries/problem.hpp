#pragma once

#include "reprosparse/detail/ops/entries.hpp"
#include "selftest/device_data.hpp"

namespace reprosparse::checking {

/// Checks the diagonal, then scales the rows by `left` and the columns by `right`, and sorts the
/// rows.
void verify_entry_kernels(const Target& target, HostMatrix a, const Vector& left,
                          const Vector& right, const Storage& storage = {});

}  // namespace reprosparse::checking
