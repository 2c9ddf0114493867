// A back end made of the GPU kernels, short of what needs the vendor's runtime.
#pragma once

#include <cstdint>
#include <memory>
#include <variant>

#include "impl/backend.hpp"
#include "impl/core/reorder.hpp"
#include "impl/gpu/entry_points.hpp"
#include "impl/gpu/primitives.hpp"
#include "impl/gpu/radix_sort.hpp"

namespace reprosparse::impl::gpu {

template <class Gpu>
class Backend : public impl::Backend {
 public:
  bool is_synchronous() const override { return false; }

  void for_each(Space space, Index count, const Step& step) const override {
    std::visit([&](const auto& body) { gpu::for_each<Gpu>(space, count, body); }, step);
  }

  Totals total(Space space, Index count, const Tally& tally) const override {
    return std::visit(
        [&](const auto& body) {
          return gpu::total<Gpu>(space, count, body, resident_teams(space));
        },
        tally);
  }

  Index prefix_sums(Space space, Indices numbers, Index count) const override {
    queue_prefix_sums<Gpu>(space, numbers, count);
    return read(space, numbers, count);
  }

  Sorted sort(Space space, Indices keys, Index count, Index bound,
              Lifetime lifetime) const override {
    const Stretches stretches{count, divide_up<Index>(count, Stretch::most_keys), nullptr};
    return radix_sort<Gpu>(space, keys, stretches, bound, lifetime);
  }

  IndexBuffer transpose(Space space, const TransposeCall& call, Lifetime lifetime) const override {
    return transpose_by_sorting(space, call, lifetime);
  }

  void spmv(Space space, const SpmvCall& call) const override {
    visit_scalar(call.x.scalar, [&](auto zero) { gpu::spmv<Gpu, decltype(zero)>(space, call); });
  }

  std::unique_ptr<SpmvKernel> plan_spmv(Space space, const Pattern& a,
                                        const SpmvSetup& setup) const override {
    return visit_scalar(setup.scalar, [&](auto zero) {
      return gpu::plan_spmv<Gpu, decltype(zero)>(space, a, setup);
    });
  }

  std::unique_ptr<SpgemmKernel> plan_spgemm(Space space, const Pattern& a, const Pattern& b,
                                            const SpgemmSetup& setup) const override {
    return visit_scalar(setup.scalar, [&](auto zero) {
      return gpu::plan_spgemm<Gpu, decltype(zero)>(space, a, b, setup);
    });
  }

  bool forms_smoother(Index /*longest_a_row*/, Index /*longest_b_row*/) const override {
    return false;
  }

  void dot(Space space, const Dense& x, const Dense& y, std::int64_t* words) const override {
    visit_scalar(x.scalar, [&](auto zero) {
      gpu::dot<Gpu, decltype(zero)>(space, x, y, words, resident_teams(space));
    });
  }

 protected:
  /// Teams of 256 threads that the device holds at once: the grid of the reductions.
  virtual Index resident_teams(Space /*space*/) const { return 3; }
};

}  // namespace reprosparse::impl::gpu
