// Scratch files and shell commands for the tests of files and of the program.
#pragma once

#include <gtest/gtest.h>
#include <sys/wait.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>

namespace reprosparse::test {

/// A fixture with a folder of its own.
class Scratch : public testing::Test {
 protected:
  void SetUp() override { ASSERT_NE(mkdtemp(folder_.data()), nullptr); }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  const std::string& folder() const { return folder_; }
  std::string path(const std::string& name) const { return folder_ + "/" + name; }

  /// Writes a file and returns its path.
  std::string file(const std::string& text, const std::string& name = "a.mtx") const {
    std::ofstream(path(name), std::ios::binary) << text;
    return path(name);
  }

  static std::string contents(const std::string& path) {
    std::ostringstream text;
    text << std::ifstream(path, std::ios::binary).rdbuf();
    return text.str();
  }

 private:
  std::string folder_ = testing::TempDir() + "reprosparse-XXXXXX";
};

struct Outcome {
  /// -1 if a signal ended the command.
  int status = 0;
  std::string output;
};

inline Outcome shell(const std::string& command) {
  std::FILE* pipe = popen(command.c_str(), "r");
  if (pipe == nullptr) {
    throw std::runtime_error("cannot run " + command);
  }
  Outcome outcome;
  for (int c = 0; (c = std::fgetc(pipe)) != EOF;) {
    outcome.output += static_cast<char>(c);
  }
  const int status = pclose(pipe);
  outcome.status = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  return outcome;
}

/// The message of what `action` throws.
template <class Action>
std::string error_of(Action action) {
  try {
    action();
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace reprosparse::test
