// Instantiates the inner loops for one instruction set.
// clang-format off
#include "impl/ops/spmv/host/loops.hpp"
#include "impl/launch/host/isa.hpp"
#include "impl/ops/spmv/host/rows.hpp"
#include "impl/ops/spmv/host/run_scatter_sums.hpp"
#include "impl/ops/spmv/host/scatter_sums.hpp"
// clang-format on

namespace reprosparse::impl::host {

template <class Isa, class Scalar>
class SpmvLoopsFor final : public SpmvLoops {
 public:
  void spmv(const SpmvCall& call, Range rows, const std::byte* code,
            SharedRows& shared) const override {
    SpmvRows<Isa, Scalar> worker(call);
    if (code == nullptr) {
      worker.run_plain(rows, shared);
    } else {
      worker.run_encoded(rows, code, shared);
    }
  }

  Number ordered_sum(const SpmvCall& call, Range entries, Index column) const override {
    const Scalar sum = SpmvRows<Isa, Scalar>(call).ordered_sum(entries, column);
    Number number;
    std::memcpy(number.bytes, &sum, sizeof(sum));
    return number;
  }

  ExactSum exact_sum(const SpmvCall& call, Range entries, Index column) const override {
    return SpmvRows<Isa, Scalar>(call).exact_sum(entries, column);
  }

  bool scatter(const SpmvCall& call, const Scatter& plan, Index column) const override {
    return call.is_mixed ? ScatterSums<Isa, Scalar, SingleOf<Scalar>>::run(call, plan, column)
                         : ScatterSums<Isa, Scalar, Scalar>::run(call, plan, column);
  }

  void scatter(const SpmvCall& call, const RunScatter& plan) const override {
    RunScatterSums<Isa, Scalar>::run(call, plan);
  }
};

template <class Isa>
struct SpmvLoopsOfType {
  template <class Scalar>
  const SpmvLoops* operator()(Scalar /*zero*/) const {
    if constexpr (Isa::set == InstructionSet::avx512 && is_complex<Scalar>) {
      return nullptr;
    } else {
      static constexpr SpmvLoopsFor<Isa, Scalar> loops{};
      return &loops;
    }
  }
};

template <InstructionSet Set>
const SpmvLoops* spmv_loops(ScalarKind scalar) {
  return visit_scalar(scalar, SpmvLoopsOfType<ThisIsa>{});
}

template const SpmvLoops* spmv_loops<ThisIsa::set>(ScalarKind);

}  // namespace reprosparse::impl::host

REPROSPARSE_END_TARGET
