// Instantiates the inner loops for one instruction set.
//
// `Isa` gives `vector_bytes` and the few operations that the compiler cannot find itself.
// Every function below this header is a template on it, so each set's
// machine code has names of its own and the linker cannot mix them up.
#pragma once

#include "impl/host/loops.hpp"
#include "impl/host/spgemm/count_rows.hpp"
#include "impl/host/spgemm/fill_rows.hpp"
#include "impl/host/spmv/rows.hpp"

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

  ExactSum dot(const Dense& x, const Dense& y, Range range) const override {
    Tile<Isa> tile;
    Products<Isa, Scalar> products;
    ExactSum sum{};
    for (Index begin = range.begin; begin < range.end; begin += tile_entries) {
      tile.cut_into_chunks({begin, range.end});
      products.of_vectors(x, y, begin, tile.entries);
      add_exactly(tile, products, sum);
    }
    sum.carry();
    return sum;
  }
};

template <class Isa, class Scalar>
class SpgemmLoopsFor final : public SpgemmLoops {
 public:
  RowCensus count_rows(const SpgemmTask& task) const override {
    return RowCounter<Isa>(task).run();
  }

  void fill_rows(const SpgemmTask& task, bool columns_are_known) const override {
    RowFiller<Isa, Scalar>(task, columns_are_known).run();
  }
};

template <class Isa>
struct AllLoops {
  template <class Scalar>
  Loops operator()(Scalar /*zero*/) const {
    static constexpr SpmvLoopsFor<Isa, Scalar> spmv{};
    static constexpr SpgemmLoopsFor<Isa, Scalar> spgemm{};
    return {&spmv, &spgemm};
  }
};

}  // namespace reprosparse::impl::host
