// A back end that passes all work on to another, counts its memory and waits, and can refuse an
// allocation.
#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "impl/runtime/backend.hpp"

namespace reprosparse::test {

struct Meter {
  int allocations = 0;
  int waits = 0;
  std::size_t bytes = 0;
  std::size_t peak_bytes = 0;
  /// The number of the allocation that fails, and the size that it asked for.
  int refuse = -1;
  std::size_t refused_bytes = 0;
  std::vector<std::string> labels;
};

class MeteredBackend : public impl::Backend {
 public:
  using Space = impl::Space;
  using Index = impl::Index;

  explicit MeteredBackend(Space inner) : inner_(*inner.backend), space_(inner) {
    space_.backend = this;
  }

  Space space() const { return space_; }
  Meter& meter() const { return *meter_; }

  impl::Buffer allocate(Space space, const char* label, std::size_t bytes,
                        impl::Lifetime lifetime) const override {
    meter_->labels.emplace_back(label);
    if (meter_->allocations++ == meter_->refuse) {
      meter_->refused_bytes = bytes;
      throw OutOfMemory(label, bytes);
    }
    const impl::Buffer buffer = inner_.allocate(space, label, bytes, lifetime);
    meter_->bytes += bytes;
    meter_->peak_bytes = std::max(meter_->peak_bytes, meter_->bytes);
    const auto release = [buffer, bytes, meter = meter_](void*) { meter->bytes -= bytes; };
    return {{buffer.memory.get(), release}, buffer.bytes};
  }
  void upload(Space space, void* to, const void* from, std::size_t bytes) const override {
    ++meter_->waits;
    inner_.upload(space, to, from, bytes);
  }
  void download(Space space, void* to, const void* from, std::size_t bytes) const override {
    ++meter_->waits;
    inner_.download(space, to, from, bytes);
  }
  void fence(Space space) const override {
    ++meter_->waits;
    inner_.fence(space);
  }

  const char* name() const override { return inner_.name(); }
  impl::BackendInfo info(Space space) const override { return inner_.info(space); }
  bool is_host() const override { return inner_.is_host(); }
  int concurrency(Space space) const override { return inner_.concurrency(space); }
  std::unique_ptr<impl::CallChain> call_chain(Space space) const override {
    return inner_.call_chain(space);
  }
  void run_workers(Space space, const char* label, int workers, impl::Job job) const override {
    inner_.run_workers(space, label, workers, job);
  }

 private:
  const impl::Backend& inner_;
  Space space_;
  std::shared_ptr<Meter> meter_ = std::make_shared<Meter>();
};

}  // namespace reprosparse::test
