#include "simulator/device.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <memory>

#include "impl/numerics/arithmetic.hpp"

namespace reprosparse::simulator {

std::uint64_t Device::begin_launch(const std::string& kernel) const {
  const std::lock_guard lock(mutex_);
  launched_.insert(kernel);
  return seed_ = impl::mix(seed_);
}

std::set<std::string> Device::idle_kernels() const {
  const std::lock_guard lock(mutex_);
  const std::set<std::string>& compiled = compiled_kernels();
  std::set<std::string> idle;
  std::set_difference(compiled.begin(), compiled.end(), launched_.begin(), launched_.end(),
                      std::inserter(idle, idle.end()));
  return idle;
}

std::set<std::string>& compiled_kernels() {
  static std::set<std::string> kernels;
  return kernels;
}

const std::string* register_kernel(const char* mangled_type) {
  const std::unique_ptr<char, void (*)(void*)> name(
      abi::__cxa_demangle(mangled_type, nullptr, nullptr, nullptr), std::free);
  return &*compiled_kernels().insert(name ? name.get() : mangled_type).first;
}

}  // namespace reprosparse::simulator
