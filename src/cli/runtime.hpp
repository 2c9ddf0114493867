// Starts and stops Kokkos for the program.
#pragma once

#include <vector>

#include "impl/runtime/backend.hpp"

namespace reprosparse::cli {

class Runtime {
 public:
  /// With threads as in `impl::start_kokkos`.
  explicit Runtime(int least_threads = 1);
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  ~Runtime();

  /// The back ends that were built, the fastest last.
  const std::vector<detail::Space>& spaces() const { return spaces_; }
  /// The threads that the environment asks for.
  int usual_threads() const { return usual_threads_; }

 private:
  std::vector<detail::Space> spaces_;
  int usual_threads_ = 1;
};

}  // namespace reprosparse::cli
