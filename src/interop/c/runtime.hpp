// What the C interface needs of Kokkos and of a GPU's runtime. It spares other files their headers.
#pragma once

#include "reprosparse.h"
#include "reprosparse/detail/raw.hpp"

namespace reprosparse::c {

/// Starts Kokkos, unless the application has. Null is the host.
detail::Space space_from(const reprosparse_space* space);

/// The Python module has a copy of the library to itself, and knows where each array is.
inline bool checks_addresses = true;

/// False only where the runtime knows that the space cannot read this address.
bool can_read(detail::Space space, const void* address);

/// While it lives, a GPU is this thread's current one. A negative number changes nothing.
class DeviceScope {
 public:
  explicit DeviceScope(int device);
  ~DeviceScope();
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;

 private:
  int before_ = -1;
};

}  // namespace reprosparse::c
