// A simulated GPU, as the tests see it.
#pragma once

#include <cstdint>
#include <mutex>
#include <set>
#include <string>
#include <utility>

#include "reprosparse/detail/raw.hpp"

namespace reprosparse::simulator {

/// The execution-space instance of the simulator.
class Device {
 public:
  /// Calls of `sync` from the function that `ignored_syncs` names do nothing.
  explicit Device(std::uint64_t seed = 1, std::string ignored_syncs = {})
      : seed_(seed), ignored_syncs_(std::move(ignored_syncs)) {}

  const std::string& ignored_syncs() const { return ignored_syncs_; }

  /// Notes a launch, and returns the seed of its schedule.
  std::uint64_t begin_launch(const std::string& kernel) const;
  /// The kernels that were compiled, but never launched on this device.
  std::set<std::string> idle_kernels() const;

 private:
  mutable std::uint64_t seed_;
  std::string ignored_syncs_;
  mutable std::set<std::string> launched_;
  mutable std::mutex mutex_;
};

/// Defined by backend.cpp, for the lane width of the program.
detail::Space space_of(const Device& device);

/// Every kernel type that the program can launch.
std::set<std::string>& compiled_kernels();
/// Adds to `compiled_kernels`, and returns the kernel's name there.
const std::string* register_kernel(const char* mangled_type);

}  // namespace reprosparse::simulator
