// Calls the C interface without the GIL, and turns its failures into Python's exceptions.
#pragma once

#include <nanobind/nanobind.h>

#include <complex>
#include <cstdint>
#include <exception>
#include <sstream>

#include "interop/c/runtime.hpp"
#include "interop/c/status.hpp"

namespace reprosparse::python {

namespace nb = nanobind;

/// The address of a GPU's stream, or 0.
using Stream = std::uintptr_t;
using Factor = std::complex<double>;

inline reprosparse_number number_of(Factor factor) { return {factor.real(), factor.imag()}; }

template <class... Pieces>
[[noreturn]] void raise(PyObject* type, const Pieces&... pieces) {
  std::ostringstream message;
  (message << ... << pieces);
  PyErr_SetString(type, message.str().c_str());
  throw nb::python_error();
}

void check(int status);

/// The most threads that a call on the host gives work to, or 0 for all. The GIL guards it.
inline int thread_limit = 0;

/// Counts the calls that are running.
///
/// Once the interpreter is finalising, it ends any thread that asks for the GIL by unwinding its
/// stack, which aborts the process if that crosses a C++ destructor. So `close` waits for the calls
/// of daemon threads before then, and their next call raises `SystemExit`.
class RunningCall {
 public:
  RunningCall();
  ~RunningCall();
  RunningCall(const RunningCall&) = delete;
  RunningCall& operator=(const RunningCall&) = delete;

  static void close();
  static void forget_after_fork();
};

class Call {
 public:
  Call(int device, Stream stream)
      : device_(device),
        space_{device < 0 ? REPROSPARSE_ON_HOST : REPROSPARSE_ON_DEVICE, thread_limit,
               device < 0 ? nullptr : reinterpret_cast<void*>(stream)} {}

  /// Runs `work(space)`, which returns a status, without the GIL. Returns whether that is success,
  /// if it is that or a solve's failure to converge.
  template <class Work>
  bool run(const Work& work) {
    int status = REPROSPARSE_SUCCESS;
    {
      const RunningCall running;
      const nb::gil_scoped_release unlocked;
      const c::DeviceScope scope(device_);
      status = work(&space_);
    }
    if (failure_) {
      std::rethrow_exception(failure_);
    }
    if (status != REPROSPARSE_NOT_CONVERGED) {
      check(status);
    }
    return status == REPROSPARSE_SUCCESS;
  }

  /// Within `run`: calls `work()` with the GIL. What it throws, `run` throws later.
  template <class Work>
  int call_back(const Work& work) {
    const nb::gil_scoped_acquire locked;
    try {
      work();
      return 0;
    } catch (const std::exception&) {
      failure_ = std::current_exception();
      return 1;
    }
  }

  void forget_failure() { failure_ = nullptr; }

 private:
  int device_;
  reprosparse_space space_;
  std::exception_ptr failure_;
};

}  // namespace reprosparse::python
