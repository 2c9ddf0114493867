// Instantiates the inner loops for one instruction set.
// clang-format off
#include "impl/ops/spgemm/host/loops.hpp"
#include "impl/launch/host/isa.hpp"
#include "impl/ops/spgemm/host/band_rows.hpp"
#include "impl/ops/spgemm/host/block_rows.hpp"
#include "impl/ops/spgemm/host/count_rows.hpp"
#include "impl/ops/spgemm/host/fill_rows.hpp"
#include "impl/ops/spgemm/host/replay_rows.hpp"
#include "impl/ops/spgemm/host/smoother_block.hpp"
// clang-format on

namespace reprosparse::impl::host {

template <class Isa, class Scalar>
class SpgemmLoopsFor final : public SpgemmLoops {
 public:
  RowCensus count_rows(const SpgemmTask& task) const override {
    return RowCounter<Isa>(task).run();
  }

  void fill_rows(const SpgemmTask& task, bool columns_are_known) const override {
    if (task.record.places != nullptr) {
      replay_rows<Isa, Scalar>(task);
    } else {
      RowFiller<Isa, Scalar>(task, columns_are_known).run();
    }
  }

  SpgemmTask form_smoother(SpgemmTask& task, bool with_values) const override {
    const SmootherMemory& memory = task.workspace->smoother;
    return with_values ? SmootherBlock<Isa, Scalar>(memory).take(task)
                       : SmootherBlock<Isa, void>(memory).take(task);
  }

  void sum_blocks(const void* factors, Range rows) const override {
    sum_block_rows<Isa>(*static_cast<const BlockFactors<Scalar>*>(factors), rows);
  }

  void sum_band(const BandTask& task) const override { sum_band_rows<Isa>(task); }
};

template <class Isa>
struct SpgemmLoopsOfType {
  template <class Scalar>
  const SpgemmLoops* operator()(Scalar /*zero*/) const {
    if constexpr (Isa::set == InstructionSet::avx512 && is_complex<Scalar>) {
      return nullptr;
    } else {
      static constexpr SpgemmLoopsFor<Isa, Scalar> loops{};
      return &loops;
    }
  }
};

template <InstructionSet Set>
const SpgemmLoops* spgemm_loops(ScalarKind scalar) {
  return visit_scalar(scalar, SpgemmLoopsOfType<ThisIsa>{});
}

template const SpgemmLoops* spgemm_loops<ThisIsa::set>(ScalarKind);

}  // namespace reprosparse::impl::host

REPROSPARSE_END_TARGET
