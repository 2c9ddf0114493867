// Where a check runs, and how it fails.
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "impl/numerics/float_environment.hpp"
#include "selftest/host_data.hpp"

namespace reprosparse::checking {

using impl::FloatEnvironment;
using impl::FloatModes;

struct Target {
  Space space;
  ScalarKind scalar = ScalarKind::real64;
  /// The application's modes. The library is called under these, the reference under the default.
  FloatModes modes = FloatModes::current().standard();
};

/// The library's result is not the contract's.
class Mismatch : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Throws a `Mismatch` that names `kernel` and the first entry whose bits or position differ.
void require_same(const std::string& kernel, const Vectors& got, const Vectors& expected);
void require_same(const std::string& kernel, const HostMatrix& got, const HostMatrix& expected);
void require_same_fingerprint(const std::string& kernel, std::uint64_t got, std::uint64_t expected);

/// The value types that the library was built for.
std::vector<ScalarKind> built_scalars();
/// Double, if that was built.
ScalarKind usual_scalar();
/// As in the CMake option REPROSPARSE_SCALARS.
const char* name_of(ScalarKind scalar);

}  // namespace reprosparse::checking
