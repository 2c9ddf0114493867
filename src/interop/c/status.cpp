#include "interop/c/status.hpp"

#include <array>
#include <cstdio>
#include <new>
#include <string_view>

#include "impl/runtime/backend.hpp"
#include "reprosparse/config.hpp"

namespace reprosparse::c {
namespace {

/// Of fixed size, so that a lack of memory can be reported too.
thread_local std::array<char, 1024> last_error{};

int keep(int status, const char* message, const char* note = "") {
  std::snprintf(last_error.data(), last_error.size(), "%s%s", message, note);
  return status;
}

bool names_an_index(std::string_view message) {
  return message.find("row ") != std::string_view::npos ||
         message.find("column ") != std::string_view::npos;
}

}  // namespace

int status_of_exception(bool has_one_based_operand) noexcept {
  try {
    throw;
  } catch (const Failure& failure) {
    return keep(failure.status(), failure.what());
  } catch (const OutOfMemory& error) {
    return keep(REPROSPARSE_OUT_OF_MEMORY, error.what());
  } catch (const impl::DeviceError& error) {
    return keep(REPROSPARSE_DEVICE_FAILURE, error.what());
  } catch (const Error& error) {
    return keep(REPROSPARSE_INVALID_ARGUMENT, error.what(),
                has_one_based_operand && names_an_index(error.what())
                    ? " [any row, column or offset named here is 1 less than in one-based arrays]"
                    : "");
  } catch (const std::bad_alloc&) {
    return keep(REPROSPARSE_OUT_OF_MEMORY, "out of memory on the host");
  } catch (const std::exception& error) {
    return keep(REPROSPARSE_INTERNAL_ERROR, error.what());
  } catch (...) {
    return keep(REPROSPARSE_INTERNAL_ERROR, "an exception of unknown type was thrown");
  }
}

}  // namespace reprosparse::c

const char* reprosparse_last_error() { return reprosparse::c::last_error.data(); }

const char* reprosparse_version() { return REPROSPARSE_VERSION; }
