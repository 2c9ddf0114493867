#pragma once

#include <cstdlib>
#include <filesystem>

#include "reprosparse_data_dir.h"

namespace reprosparse::test {

/// The folder of public test data: REPROSPARSE_DATA_DIR, from the environment or else from CMake.
inline std::filesystem::path data_dir() {
  const char* const chosen = std::getenv("REPROSPARSE_DATA_DIR");
  return chosen != nullptr ? chosen : REPROSPARSE_DATA_DIR;
}

/// Tests that need the data skip themselves without it.
inline bool has_data() {
  return !data_dir().empty() && std::filesystem::is_directory(data_dir() / "matrices");
}

}  // namespace reprosparse::test
