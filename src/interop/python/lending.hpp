// DLPack's C exchange API, by which a library describes an array without making a capsule.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <optional>

namespace reprosparse::python {

namespace nb = nanobind;

/// Lets `lent` take arrays of exactly this type, in place of an earlier one. Returns whether the
/// type has that API.
bool borrow_from(nb::handle type);

/// Describes an array of that type, and no other object. The shape and strides are good until
/// Python runs again.
std::optional<nb::dlpack::dltensor> lent(nb::handle object);

}  // namespace reprosparse::python
