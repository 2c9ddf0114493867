// A back end that passes all work on to another, counts its memory and waits, and can refuse an
// allocation.
#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "impl/host/backend.hpp"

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

/// Host kernels find their threads through `Space::backend`, hence the base class.
class MeteredBackend : public impl::host::HostBackend {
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
  void copy(Space space, void* to, const void* from, std::size_t bytes) const override {
    ++meter_->waits;
    inner_.copy(space, to, from, bytes);
  }
  void fence(Space space) const override {
    ++meter_->waits;
    inner_.fence(space);
  }
  impl::Totals total(Space space, Index count, const impl::Tally& tally) const override {
    ++meter_->waits;
    return inner_.total(space, count, tally);
  }

  const char* name() const override { return inner_.name(); }
  impl::BackendInfo info(Space space) const override { return inner_.info(space); }
  bool is_synchronous() const override { return inner_.is_synchronous(); }
  bool forms_smoother(Index longest_a_row, Index longest_b_row) const override {
    return inner_.forms_smoother(longest_a_row, longest_b_row);
  }
  impl::IndexBuffer transpose(Space space, const impl::TransposeCall& call,
                              impl::Lifetime lifetime) const override {
    return inner_.transpose(space, call, lifetime);
  }
  void for_each(Space space, Index count, const impl::Step& step) const override {
    inner_.for_each(space, count, step);
  }
  Index prefix_sums(Space space, impl::Indices numbers, Index count) const override {
    return inner_.prefix_sums(space, numbers, count);
  }
  impl::Sorted sort(Space space, impl::Indices keys, Index count, Index bound,
                    impl::Lifetime lifetime) const override {
    return inner_.sort(space, keys, count, bound, lifetime);
  }
  void spmv(Space space, const impl::SpmvCall& call) const override { inner_.spmv(space, call); }
  std::unique_ptr<impl::SpmvKernel> plan_spmv(Space space, const impl::Pattern& a,
                                              const impl::SpmvSetup& setup) const override {
    return inner_.plan_spmv(space, a, setup);
  }
  std::unique_ptr<impl::SpgemmKernel> plan_spgemm(Space space, const impl::Pattern& a,
                                                  const impl::Pattern& b,
                                                  const impl::SpgemmSetup& setup) const override {
    return inner_.plan_spgemm(space, a, b, setup);
  }
  void dot(Space space, const impl::Dense& x, const impl::Dense& y,
           std::int64_t* words) const override {
    inner_.dot(space, x, y, words);
  }
  int concurrency(Space space) const override { return host().concurrency(space); }
  void launch(Space space, const std::string& label, int workers,
              impl::host::Job job) const override {
    host().launch(space, label, workers, job);
  }

 private:
  const HostBackend& host() const { return dynamic_cast<const HostBackend&>(inner_); }

  const impl::Backend& inner_;
  Space space_;
  std::shared_ptr<Meter> meter_ = std::make_shared<Meter>();
};

}  // namespace reprosparse::test
