// The run-time choice among the host kernels. All of them give the same bits.
#pragma once

#include <string>
#include <vector>

namespace reprosparse::impl::host {

/// Those of "portable", "avx2" and "avx512" that this CPU runs, the widest last.
std::vector<std::string> instruction_sets();

/// The one in use: the fastest, unless the variable REPROSPARSE_CPU_ISA names another.
/// Throws if that name is unknown or the CPU lacks the instructions.
std::string instruction_set();

/// Switches the whole process, existing plans included. Throws like `instruction_set`.
void use_instruction_set(const std::string& name);

}  // namespace reprosparse::impl::host
