// Products of a Tpetra::CrsMatrix with vectors, planned for its pattern alone.
#pragma once

#include <Tpetra_CrsMatrix.hpp>
#include <array>
#include <cstdint>
#include <exception>
#include <memory>
#include <optional>
#include <tuple>
#include <utility>

#include "reprosparse/tpetra/detail/columns.hpp"
#include "reprosparse/tpetra/detail/operands.hpp"

namespace reprosparse::tpetra::detail {

/// Each call brings the matrix. If that has other arrays of indices or other maps by now, the plan
/// is made anew. All calls are collective.
template <class Crs>
class Multiplier {
 public:
  using MultiVector = like<Tpetra::MultiVector, Crs>;
  using Value = typename Crs::impl_scalar_type;

  explicit Multiplier(Summation summation = Summation::ordered, bool collective_errors = true)
      : summation_(summation), collective_errors_(collective_errors) {}

  /// Makes it ready for `multiply`.
  void prepare(const Crs& a, bool transposed = false, std::int64_t vectors = 1) {
    const NetworkPointer network = network_of(a);
    network->together([&] {
      const Exec exec;
      const core::Space space = core::space_of(exec);
      require_fill_complete(a);
      if (network->agree(nullptr, {}, {}, !knows(a))) {
        auto state = core::plan_rank_operator(space, network, operand_of(*network, a), summation_);
        state_ = std::move(state);
        known_ = identity_of(a);
        kept_ = {a.getLocalRowPtrsDevice(), a.getRowMap(), a.getColMap(), a.getDomainMap(),
                 a.getRangeMap()};
      }
      if (transposed && !state_->has_transpose(vectors)) {
        state_->plan_transpose(space, local_matrix(a), vectors);
      }
      state_->reserve(space, transposed, vectors);
    });
  }

  void multiply(const Crs& a, Mode mode, const Value& alpha, const core::Dense& x,
                const Value& beta, const core::Dense& y) const {
    const Exec exec;
    state_->apply(core::space_of(exec), mode, core::to_number(alpha), local_matrix(a), x,
                  core::to_number(beta), y);
  }

  /// `check()` throws if this rank's arguments are wrong.
  template <class Check>
  void apply(const Crs& a, const MultiVector& x, MultiVector& y, Teuchos::ETransp letter,
             const Value& alpha, const Value& beta, const Check& check) {
    const core::ProfilingRegion region("ReproSparse::tpetra::apply");
    const bool transposed = letter != Teuchos::NO_TRANS;
    const auto vectors = static_cast<std::int64_t>(x.getNumVectors());
    std::optional<Input<MultiVector>> in;
    std::optional<Output<MultiVector>> out;
    bool needs_plan = false;
    const std::exception_ptr failure = attempt([&] {
      require_fill_complete(a);
      check();
      require_count("the number of Y's columns", y.getNumVectors(), x.getNumVectors());
      if (!collective_errors_ && !knows(a)) {
        throw Error("the matrix has a new pattern or new maps: call update_values() first");
      }
      in.emplace(x);
      out.emplace(y);
      needs_plan = !knows(a) || (transposed && !state_->has_transpose(vectors));
      if (!needs_plan) {
        const Exec exec;
        state_->reserve(core::space_of(exec), transposed, vectors);
      }
    });
    if (collective_errors_) {
      needs_plan = network_of(a)->agree(failure, {"the mode", letter},
                                        {"the number of X's columns", vectors}, needs_plan);
    } else if (failure) {
      std::rethrow_exception(failure);
    }
    if (needs_plan) {
      prepare(a, transposed, vectors);
    }
    const Mode mode = letter == Teuchos::TRANS ? Mode::transpose : Mode::conjugate_transpose;
    multiply(a, transposed ? mode : Mode::normal, alpha, in->dense(), beta, out->dense());
    out->finish();
  }

 private:
  using Exec = typename Crs::execution_space;
  using MapPointer = Teuchos::RCP<const typename Crs::map_type>;
  using Identity = std::pair<std::array<const void*, 6>, std::size_t>;

  static Identity identity_of(const Crs& a) {
    return {
        {a.getLocalRowPtrsDevice().data(), a.getLocalIndicesDevice().data(), a.getRowMap().get(),
         a.getColMap().get(), a.getDomainMap().get(), a.getRangeMap().get()},
        a.getLocalNumEntries()};
  }

  bool knows(const Crs& a) const { return state_ && known_ == identity_of(a); }

  Summation summation_;
  bool collective_errors_;
  std::unique_ptr<core::RankOperatorState> state_;
  Identity known_;
  /// So that nothing else can come to lie at their addresses.
  std::tuple<typename Crs::row_ptrs_device_view_type, MapPointer, MapPointer, MapPointer,
             MapPointer>
      kept_;
};

}  // namespace reprosparse::tpetra::detail
