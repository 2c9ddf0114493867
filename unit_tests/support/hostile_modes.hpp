#pragma once

#include <cfenv>
#include <cstdint>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

#include "impl/numerics/float_environment.hpp"

namespace reprosparse::test {

/// Makes this thread round upward and, where the CPU can, flush subnormal inputs and results.
inline void set_hostile_modes() {
  std::fesetround(FE_UPWARD);
#if defined(__x86_64__)
  constexpr unsigned flush_results_and_inputs = 0x8040;
  _mm_setcsr(_mm_getcsr() | flush_results_and_inputs);
#elif defined(__aarch64__)
  std::uint64_t control = 0;
  asm volatile("mrs %0, fpcr" : "=r"(control));
  asm volatile("msr fpcr, %0" : : "r"(control | std::uint64_t{1} << 24));
#endif
}

/// Those modes, with this thread's left as they are.
inline impl::FloatModes hostile_modes() {
  std::fenv_t before{};
  std::fegetenv(&before);
  set_hostile_modes();
  const impl::FloatModes modes = impl::FloatModes::current();
  std::fesetenv(&before);
  return modes;
}

}  // namespace reprosparse::test
