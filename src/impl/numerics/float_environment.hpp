// The floating-point modes that the contract assumes, whatever the application has set.
#pragma once

#include <cfenv>
#include <cstdint>

namespace reprosparse::impl {

/// A thread's rounding, flushing and trapping modes, with its exception flags.
struct FloatModes {
#if defined(__x86_64__)
  std::uint32_t mxcsr = 0;

  static FloatModes current() {
    FloatModes modes;
    asm volatile("stmxcsr %0" : "=m"(modes.mxcsr) : : "memory");
    return modes;
  }
  void set() const { asm volatile("ldmxcsr %0" : : "m"(mxcsr) : "memory"); }
  /// The flags stay as they are, since changing them stalls the pipeline.
  FloatModes standard() const {
    constexpr std::uint32_t flags = 0x3f;
    constexpr std::uint32_t all_traps_masked = 0x1f80;
    return {(mxcsr & flags) | all_traps_masked};
  }
#elif defined(__aarch64__)
  std::uint64_t control = 0;
  std::uint64_t status = 0;

  static FloatModes current() {
    FloatModes modes;
    asm volatile("mrs %0, fpcr\n\tmrs %1, fpsr"
                 : "=r"(modes.control), "=r"(modes.status)
                 :
                 : "memory");
    return modes;
  }
  void set() const {
    asm volatile("msr fpcr, %0\n\tmsr fpsr, %1" : : "r"(control), "r"(status) : "memory");
  }
  FloatModes standard() const { return {0, status}; }
#else
  std::fenv_t environment{};
  bool is_default = false;

  static FloatModes current() {
    FloatModes modes;
    std::fegetenv(&modes.environment);
    return modes;
  }
  void set() const { std::fesetenv(is_default ? FE_DFL_ENV : &environment); }
  FloatModes standard() const { return {environment, true}; }
#endif
};

/// While it lives, this thread rounds to nearest, keeps subnormals and traps nothing, or else has
/// the modes that are given. The caller's modes and exception flags come back afterwards.
///
/// The compiler does not know that arithmetic depends on the modes. Operands must be read from
/// memory, and results stored, inside the scope.
class FloatEnvironment {
 public:
  FloatEnvironment() { before_.standard().set(); }
  explicit FloatEnvironment(const FloatModes& modes) { modes.set(); }
  ~FloatEnvironment() { before_.set(); }
  FloatEnvironment(const FloatEnvironment&) = delete;
  FloatEnvironment& operator=(const FloatEnvironment&) = delete;

  const FloatModes& before() const { return before_; }

 private:
  FloatModes before_ = FloatModes::current();
};

}  // namespace reprosparse::impl
