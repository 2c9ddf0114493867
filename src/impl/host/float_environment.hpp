// The floating-point modes that the contract assumes, whatever the application has set.
#pragma once

#include <cfenv>
#include <cstdint>

namespace reprosparse::impl {

/// While it lives, this thread rounds to nearest, keeps subnormals and traps nothing. The caller's
/// modes and exception flags come back afterwards.
///
/// The compiler does not know that arithmetic depends on the modes. Operands must be read from
/// memory, and results stored, inside the scope.
class FloatEnvironment {
 public:
  FloatEnvironment() : saved_(read()) { write(standard()); }
  ~FloatEnvironment() { write(saved_); }
  FloatEnvironment(const FloatEnvironment&) = delete;
  FloatEnvironment& operator=(const FloatEnvironment&) = delete;
  FloatEnvironment(FloatEnvironment&&) = delete;
  FloatEnvironment& operator=(FloatEnvironment&&) = delete;

 private:
#if defined(__x86_64__)
  using State = std::uint32_t;

  static State read() {
    State mxcsr = 0;
    asm volatile("stmxcsr %0" : "=m"(mxcsr) : : "memory");
    return mxcsr;
  }
  static void write(State mxcsr) { asm volatile("ldmxcsr %0" : : "m"(mxcsr) : "memory"); }
  /// The flags stay as they are, since changing them stalls the pipeline.
  State standard() const {
    constexpr State flags = 0x3f;
    constexpr State all_traps_masked = 0x1f80;
    return (saved_ & flags) | all_traps_masked;
  }
#elif defined(__aarch64__)
  struct State {
    std::uint64_t control;
    std::uint64_t status;
  };

  static State read() {
    State state{};
    asm volatile("mrs %0, fpcr\n\tmrs %1, fpsr"
                 : "=r"(state.control), "=r"(state.status)
                 :
                 : "memory");
    return state;
  }
  static void write(State state) {
    asm volatile("msr fpcr, %0\n\tmsr fpsr, %1"
                 :
                 : "r"(state.control), "r"(state.status)
                 : "memory");
  }
  State standard() const { return {0, saved_.status}; }
#else
  struct State {
    std::fenv_t environment;
    bool is_default;
  };

  static State read() {
    State state{};
    std::fegetenv(&state.environment);
    return state;
  }
  static void write(const State& state) {
    std::fesetenv(state.is_default ? FE_DFL_ENV : &state.environment);
  }
  static State standard() { return {{}, true}; }
#endif

  State saved_;
};

}  // namespace reprosparse::impl
