#pragma once

#include <filesystem>

namespace reprosparse::test {

/// The folder of public test data, named by the CMake option REPROSPARSE_DATA_DIR.
inline std::filesystem::path data_dir() { return REPROSPARSE_DATA_DIR; }

/// Tests that need the data skip themselves without it.
inline bool has_data() {
  return !data_dir().empty() && std::filesystem::is_directory(data_dir() / "matrices");
}

}  // namespace reprosparse::test
