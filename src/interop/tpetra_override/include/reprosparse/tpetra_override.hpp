// This rank's calls, for a program that links ReproSparse::TpetraOverride. It need not include
// this.
#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace reprosparse::tpetra_override {

using Calls = std::map<std::string, std::uint64_t>;

/// Those that ReproSparse ran, under names such as "CrsMatrix::apply".
Calls taken_calls();
/// Those left to Trilinos whose bits may depend on the partition, such as "Ifpack2::RILUK".
Calls bypassed_calls();
void reset_counters();

}  // namespace reprosparse::tpetra_override
