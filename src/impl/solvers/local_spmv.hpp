// The planned product of one rank's rows, which may be none or empty, with vectors.
#pragma once

#include <memory>

#include "impl/ops/spmv/kernel.hpp"
#include "impl/solvers/ranks.hpp"

namespace reprosparse::impl {

class LocalSpmv final : public RankSpmv {
 public:
  LocalSpmv(Space space, const Pattern& a, const SpmvSetup& setup);

  void apply(Space space, const SpmvCall& call) override;
  std::size_t memory_bytes() const override { return kernel_ ? kernel_->memory_bytes() : 0; }

 private:
  std::unique_ptr<SpmvKernel> kernel_;
};

}  // namespace reprosparse::impl
