#include "interop/python/lending.hpp"

#include <cstdint>

namespace reprosparse::python {
namespace {

/// The start of the table of functions, as major version 1 of DLPack lays it out.
struct ExchangeApi {
  std::uint32_t major_version;
  std::uint32_t minor_version;
  const void* older_table;
  void (*owning_functions[3])();
  int (*describe)(void* object, nb::dlpack::dltensor* tensor);
};

// The GIL guards both.
nb::handle lender;
const ExchangeApi* api = nullptr;

}  // namespace

bool borrow_from(nb::handle type) {
  constexpr const char* name = "dlpack_exchange_api";
  const nb::object capsule = nb::getattr(type, "__dlpack_c_exchange_api__", nb::none());
  if (PyCapsule_IsValid(capsule.ptr(), name) == 0) {
    return false;
  }
  const auto* const table =
      static_cast<const ExchangeApi*>(PyCapsule_GetPointer(capsule.ptr(), name));
  if (table->major_version != 1 || table->describe == nullptr) {
    return false;
  }
  lender = type.inc_ref();
  api = table;
  return true;
}

std::optional<nb::dlpack::dltensor> lent(nb::handle object) {
  if (!object.type().is(lender)) {
    return std::nullopt;
  }
  nb::dlpack::dltensor tensor;
  if (api->describe(object.ptr(), &tensor) != 0) {
    throw nb::python_error();
  }
  return tensor;
}

}  // namespace reprosparse::python
