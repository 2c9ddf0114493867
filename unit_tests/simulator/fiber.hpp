// Cooperative threads of execution, each with a stack of its own.
#pragma once

#include <cstddef>

#if !defined(__x86_64__)
#include <ucontext.h>
#endif

namespace reprosparse::simulator {

class Fiber {
 public:
  /// Stands for the calling thread.
  Fiber() = default;
  /// Starts in `entry` when first switched to. `entry` must not return.
  explicit Fiber(void (*entry)());
  ~Fiber();
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;
  Fiber(Fiber&&) = delete;
  Fiber& operator=(Fiber&&) = delete;

  /// Suspends this fiber, which must be the running one.
  void switch_to(Fiber& next);

 private:
  static void start();
  void resumed();

  void (*entry_)() = nullptr;
  void* mapping_ = nullptr;
  const void* stack_ = nullptr;
  std::size_t stack_bytes_ = 0;
  void* sanitizer_state_ = nullptr;
#if defined(__x86_64__)
  void* stack_pointer_ = nullptr;
#else
  ucontext_t context_{};
#endif
};

}  // namespace reprosparse::simulator
