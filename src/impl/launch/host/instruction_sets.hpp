// The run-time choice among the host kernels. All of them give the same bits.
#pragma once

#include <string>
#include <type_traits>
#include <vector>

namespace reprosparse::impl::host {

enum class InstructionSet { portable, avx2, avx512 };

/// Some CPUs run AVX-512 well, except for its gathers.
enum class Gathers { yes, no };

/// Those of "portable", "avx2" and "avx512" that this CPU runs, the widest last.
std::vector<std::string> instruction_sets();

/// The one in use: the fastest, unless the variable REPROSPARSE_CPU_ISA names another.
/// Throws if that name is unknown or the CPU lacks the instructions.
std::string instruction_set();
InstructionSet current_instruction_set(Gathers gathers = Gathers::yes);

/// Switches the whole process, existing plans included. Throws like `instruction_set`.
void use_instruction_set(const std::string& name);

/// Calls `visit` with the set in use, as a `std::integral_constant`.
template <class Visit>
auto with_instruction_set(const Visit& visit, Gathers gathers = Gathers::yes) {
  [[maybe_unused]] const InstructionSet set = current_instruction_set(gathers);
#if defined(__x86_64__)
  if (set == InstructionSet::avx512) {
    return visit(std::integral_constant<InstructionSet, InstructionSet::avx512>{});
  }
  if (set == InstructionSet::avx2) {
    return visit(std::integral_constant<InstructionSet, InstructionSet::avx2>{});
  }
#endif
  return visit(std::integral_constant<InstructionSet, InstructionSet::portable>{});
}

}  // namespace reprosparse::impl::host
