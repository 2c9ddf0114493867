// Turns exceptions into the C interface's status codes.
#pragma once

#include <string>

#include "reprosparse.h"
#include "reprosparse/error.hpp"

namespace reprosparse::c {

/// A failure other than a bad argument.
class Failure : public Error {
 public:
  Failure(int status, const std::string& message) : Error(message), status_(status) {}
  int status() const { return status_; }

 private:
  int status_;
};

/// Within a handler: keeps the exception's message for this thread, and returns its status.
int status_of_exception(bool has_one_based_operand = false) noexcept;

template <class Work>
int guarded(const Work& work) {
  try {
    work();
    return REPROSPARSE_SUCCESS;
  } catch (...) {
    return status_of_exception();
  }
}

}  // namespace reprosparse::c
