#include "interop/python/calls.hpp"

#include <chrono>
#include <optional>
#include <thread>

namespace reprosparse::python {
namespace {

// The GIL guards both.
int running_calls = 0;
std::optional<std::thread::id> exiting_thread;

}  // namespace

void check(int status) {
  if (status != REPROSPARSE_SUCCESS) {
    raise(status == REPROSPARSE_INVALID_ARGUMENT ? PyExc_ValueError
          : status == REPROSPARSE_OUT_OF_MEMORY  ? PyExc_MemoryError
                                                 : PyExc_RuntimeError,
          reprosparse_last_error());
  }
}

RunningCall::RunningCall() {
  if (exiting_thread && *exiting_thread != std::this_thread::get_id()) {
    raise(PyExc_SystemExit, "the interpreter is exiting");
  }
  ++running_calls;
}

RunningCall::~RunningCall() { --running_calls; }

void RunningCall::close() {
  exiting_thread = std::this_thread::get_id();
  while (running_calls > 0) {
    const nb::gil_scoped_release unlocked;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

void RunningCall::forget_after_fork() { running_calls = 0; }

}  // namespace reprosparse::python
