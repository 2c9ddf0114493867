// The product of two Tpetra matrices, or of three.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "reprosparse/tpetra/detail/operands.hpp"

namespace reprosparse::tpetra::detail {

template <class Crs>
class Chain {
 public:
  using Factors = std::vector<const Crs*>;

  /// `mode_a` is that of the first factor, and `mode_b` that of the second of two.
  Chain(const Factors& factors, const SpgemmOptions& options, core::Lifetime lifetime)
      : network_(network_of(*factors[0])) {
    const core::ProfilingRegion region("ReproSparse::tpetra::product");
    const std::vector<Mode> modes{options.mode_a, options.mode_b, Mode::normal};
    const auto rows_of = [&](std::size_t k, bool other_side = false) {
      return transposes(modes[k]) != other_side ? factors[k]->getDomainMap()
                                                : factors[k]->getRangeMap();
    };
    ResultArrays<Crs> arrays;
    Teuchos::RCP<const typename Crs::crs_graph_type> graph;
    network_->together([&] {
      check(factors, options);
      std::vector<core::RankFactor> operands;
      KnownNumbers numbers;
      for (std::size_t k = 0; k < factors.size(); ++k) {
        // A factor's rows go where the one before it has its columns.
        const auto rows = k == 0 ? rows_of(0) : rows_of(k - 1, true);
        const auto columns = rows_of(k, true);
        if (rows->getGlobalNumElements() != rows_of(k)->getGlobalNumElements()) {
          throw Error("the left factor has " + std::to_string(rows->getGlobalNumElements()) +
                      " columns but the right factor has " +
                      std::to_string(rows_of(k)->getGlobalNumElements()) + " rows");
        }
        operands.push_back({transposes(modes[k])
                                ? operand_of(*network_, *factors[k], *columns, *rows, numbers)
                                : operand_of(*network_, *factors[k], *rows, *columns, numbers),
                            modes[k]});
        if (lifetime == core::Lifetime::plan) {
          patterns_.emplace_back(*factors[k]);
        }
      }
      const Exec exec;
      auto state = core::multiply_over_ranks(core::space_of(exec), network_, operands,
                                             options.memory_budget, lifetime, std::ref(arrays));
      graph =
          arrays.graph(*network_, rows_of(0), rows_of(factors.size() - 1, true), state->ghosts());
      if (lifetime == core::Lifetime::plan) {
        state_ = std::move(state);
      }
    });
    result_ = matrix_on<Crs>(graph, arrays.values);
  }

  const Teuchos::RCP<Crs>& result() const { return result_; }

  void refresh(const Factors& factors) {
    const core::ProfilingRegion region("ReproSparse::tpetra::product");
    network_->together([&] {
      std::vector<core::Matrix> operands;
      for (std::size_t k = 0; k < factors.size(); ++k) {
        patterns_[k].require(*factors[k]);
        operands.push_back(local_matrix(*factors[k]));
      }
      const Exec exec;
      state_->refresh(core::space_of(exec), operands,
                      result_->getLocalValuesDevice(Tpetra::Access::ReadWrite).data());
    });
  }

 private:
  using Exec = typename Crs::execution_space;

  void check(const Factors& factors, const SpgemmOptions& options) const {
    for (const Crs* factor : factors) {
      if (factor->getComm()->getSize() != network_->size() ||
          factor->getComm()->getRank() != network_->rank()) {
        throw Error("the factors live on different communicators");
      }
    }
    if (factors.size() > 2 && options.mode_b != Mode::normal) {
      throw Error("a Galerkin product takes no mode_b");
    }
    network_->agree(nullptr, {"mode_a", static_cast<std::int64_t>(options.mode_a)},
                    {"mode_b", static_cast<std::int64_t>(options.mode_b)});
    for (const Crs* factor : factors) {
      require_operand(*network_, *factor);
    }
  }

  NetworkPointer network_;
  std::vector<KnownPattern<Crs>> patterns_;
  std::shared_ptr<core::RankProductState> state_;
  Teuchos::RCP<Crs> result_;
};

}  // namespace reprosparse::tpetra::detail
