#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>

namespace reprosparse {

/// Base of all that the library throws. Outputs are untouched and plans stay usable.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// An allocation failed.
class OutOfMemory : public Error {
 public:
  OutOfMemory(const std::string& purpose, std::size_t bytes)
      : Error("out of memory: " + purpose + " needs " + std::to_string(bytes) + " bytes"),
        bytes_(bytes) {}

  /// The size of the allocation that failed.
  std::size_t bytes() const noexcept { return bytes_; }

 private:
  std::size_t bytes_;
};

}  // namespace reprosparse
