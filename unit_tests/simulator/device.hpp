// A simulated GPU, as the tests see it.
#pragma once

#include <cstdint>
#include <mutex>
#include <set>
#include <string>
#include <utility>

#include "reprosparse/detail/raw.hpp"

namespace reprosparse::simulator {

template <int Lanes>
const impl::Backend& backend();
template <>
const impl::Backend& backend<32>();
template <>
const impl::Backend& backend<64>();

/// The execution-space instance of the simulator.
class Device {
 public:
  /// Calls of `sync` from the function that `ignored_syncs` names do nothing.
  explicit Device(int lanes, std::uint64_t seed = 1, std::string ignored_syncs = {})
      : lanes_(lanes), seed_(seed), ignored_syncs_(std::move(ignored_syncs)) {}

  detail::Space space() const { return {lanes_ == 32 ? &backend<32>() : &backend<64>(), this}; }
  const std::string& ignored_syncs() const { return ignored_syncs_; }

  /// Notes a launch, and returns the seed of its schedule.
  std::uint64_t begin_launch(const std::string& kernel) const;
  /// The kernels that were compiled for this width, but never launched on this device.
  std::set<std::string> idle_kernels() const;

 private:
  int lanes_;
  mutable std::uint64_t seed_;
  std::string ignored_syncs_;
  mutable std::set<std::string> launched_;
  mutable std::mutex mutex_;
};

/// Every kernel type that the program can launch at a width.
std::set<std::string>& compiled_kernels(int lanes);
/// Adds to `compiled_kernels`, and returns the kernel's name there.
const std::string* register_kernel(int lanes, const char* mangled_type);

}  // namespace reprosparse::simulator
