// Products of distributed sparse matrices. They have the bits of the one-node products of
// spgemm.hpp and multigrid.hpp on operands whose rows are in global column order.
//
// `Crs` is a Tpetra::CrsMatrix, and operands may be derived from it. They must be fill complete and
// share a communicator, but their maps need not match. Every call is collective.
#pragma once

#include <Tpetra_CrsMatrix.hpp>
#include <cstdint>
#include <string>

#include "reprosparse/spgemm.hpp"
#include "reprosparse/tpetra/detail/local_rows.hpp"

namespace reprosparse::tpetra {

/// Repeated products op(A) * op(B) of two patterns. Building the plan computes the first.
template <class Matrix = Tpetra::CrsMatrix<>>
class SpgemmPlan {
  using Crs = detail::crs_of<Matrix>;

 public:
  SpgemmPlan(const Crs& a, const Crs& b, const SpgemmOptions& options = {}) : comm_(a.getComm()) {
    check(a, b, options);
    const bool a_transposed = detail::transposes(options.mode_a);
    const bool b_transposed = detail::transposes(options.mode_b);
    const auto range = detail::range_map(a, a_transposed);
    const auto domain = detail::range_map(b, !b_transposed);
    // Only the order of A's entries reaches the bits. B's is the one that Tpetra wants of C.
    a_ = Rows(a, a_transposed, *range, detail::ColumnOrder::global);
    b_ = Rows(b, b_transposed, *a_.column_map(), detail::ColumnOrder::local);

    SpgemmOptions local = options;
    local.mode_a = detail::without_transpose(options.mode_a);
    local.mode_b = detail::without_transpose(options.mode_b);
    typename Crs::local_graph_device_type pattern;
    typename Crs::local_matrix_device_type::values_type values;
    detail::together(*comm_, [&] {
      plan_ = reprosparse::SpgemmPlan(Exec(), a_.matrix(), b_.matrix(), local);
      c_ = plan_.numeric(Exec(), a_.matrix(), b_.matrix());
      // Tpetra gets copies: it refuses host access while anyone else holds its device Views.
      pattern = decltype(pattern)(copy_of(c_.columns), copy_of(c_.offsets));
      values = copy_of(c_.values);
    });
    using Graph = typename Crs::crs_graph_type;
    const Teuchos::RCP<const Graph> graph =
        Teuchos::rcp(new Graph(pattern, range, b_.column_map(), domain, range));
    result_ = Teuchos::rcp(new Crs(graph, values));
    result_->fillComplete(domain, range);
  }

  /// The product: fill complete, and with its rows distributed by op(A)'s range map.
  const Teuchos::RCP<Crs>& result() const { return result_; }

  /// Recomputes the values of `result()` from matrices with the planned patterns.
  void numeric(const Crs& a, const Crs& b) {
    detail::together(*comm_, [&] {
      a_.require_pattern(a);
      b_.require_pattern(b);
    });
    a_.copy_values(a);
    b_.copy_values(b);
    detail::together(*comm_, [&] { plan_.numeric(Exec(), a_.matrix(), b_.matrix(), c_); });
    Kokkos::deep_copy(result_->getLocalValuesDevice(Tpetra::Access::OverwriteAll), c_.values);
  }

 private:
  using Exec = typename Crs::execution_space;
  using Rows = detail::LocalRows<Crs>;

  void check(const Crs& a, const Crs& b, const SpgemmOptions& options) const {
    const auto same_ranks = [&] {
      if (b.getComm()->getSize() != comm_->getSize() ||
          b.getComm()->getRank() != comm_->getRank()) {
        throw Error("the factors live on different communicators");
      }
    };
    detail::agree(*comm_, detail::attempt(same_ranks),
                  {{"mode_a", static_cast<std::int64_t>(options.mode_a)},
                   {"mode_b", static_cast<std::int64_t>(options.mode_b)}});
    detail::require_operand(a);
    detail::require_operand(b);
    const auto columns =
        detail::range_map(a, !detail::transposes(options.mode_a))->getGlobalNumElements();
    const auto rows =
        detail::range_map(b, detail::transposes(options.mode_b))->getGlobalNumElements();
    if (columns != rows) {
      throw Error("the left factor has " + std::to_string(columns) +
                  " columns but the right factor has " + std::to_string(rows) + " rows");
    }
  }

  template <class View>
  static View copy_of(const View& view) {
    auto copy = detail::allocate<View>("ReproSparse::tpetra::result", view.extent(0));
    Kokkos::deep_copy(copy, view);
    return copy;
  }

  Teuchos::RCP<const detail::Comm> comm_;
  Rows a_;
  Rows b_;
  reprosparse::SpgemmPlan plan_;
  typename Rows::Local c_;
  Teuchos::RCP<Crs> result_;
};

/// Repeated products op(R) * (A * P), with op from `options.mode_a`. For P^T * A * P, pass P as R
/// and `Mode::transpose`. Building the plan computes the first.
template <class Matrix = Tpetra::CrsMatrix<>>
class GalerkinPlan {
  using Crs = detail::crs_of<Matrix>;

 public:
  GalerkinPlan(const Crs& r, const Crs& a, const Crs& p, const SpgemmOptions& options = {})
      : ap_(a, p, inner_options(a, options)), rap_(r, *ap_.result(), halve_budget(options)) {}

  const Teuchos::RCP<Crs>& result() const { return rap_.result(); }

  /// Recomputes the values of `result()` from matrices with the planned patterns.
  void numeric(const Crs& r, const Crs& a, const Crs& p) {
    ap_.numeric(a, p);
    rap_.numeric(r, *ap_.result());
  }

 private:
  static SpgemmOptions halve_budget(SpgemmOptions options) {
    if (options.memory_budget) {
      *options.memory_budget /= 2;
    }
    return options;
  }

  static SpgemmOptions inner_options(const Crs& a, SpgemmOptions options) {
    detail::together(*a.getComm(), [&] {
      if (options.mode_b != Mode::normal) {
        throw Error("a Galerkin product takes no mode_b");
      }
    });
    options.mode_a = Mode::normal;
    return halve_budget(options);
  }

  SpgemmPlan<Crs> ap_;
  SpgemmPlan<Crs> rap_;
};

template <class A, class B>
SpgemmPlan(const A&, const B&, const SpgemmOptions& = {}) -> SpgemmPlan<detail::crs_of<A>>;

template <class R, class A, class P>
GalerkinPlan(const R&, const A&, const P&, const SpgemmOptions& = {})
    -> GalerkinPlan<detail::crs_of<R>>;

/// Returns op(A) * op(B).
template <class A>
Teuchos::RCP<detail::crs_of<A>> spgemm(const A& a, const detail::crs_of<A>& b,
                                       const SpgemmOptions& options = {}) {
  return SpgemmPlan<detail::crs_of<A>>(a, b, options).result();
}

/// Returns op(R) * (A * P).
template <class R>
Teuchos::RCP<detail::crs_of<R>> galerkin(const R& r, const detail::crs_of<R>& a,
                                         const detail::crs_of<R>& p,
                                         const SpgemmOptions& options = {}) {
  return GalerkinPlan<detail::crs_of<R>>(r, a, p, options).result();
}

}  // namespace reprosparse::tpetra
