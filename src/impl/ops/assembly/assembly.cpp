// Assembly from COO: a stable sort of the entries, then a sum over each run of equal coordinates.
#include "impl/checks/matrix_operation.hpp"
#include "impl/launch/launch.hpp"
#include "impl/ops/assembly/coordinates.hpp"
#include "impl/ops/reorder/reorder.hpp"

namespace reprosparse {
namespace impl {
namespace {

/// out[i] = 1 where neither coordinate is negative, else 0.
struct MarkCoordinates {
  static constexpr const char* label = "ReproSparse::mark_coordinates";
  Indices out;
  Indices rows;
  Indices columns;

  REPROSPARSE_INLINE void operator()(Index i) const {
    out.set(i, rows[i] >= 0 && columns[i] >= 0 ? 1 : 0);
  }
};

/// out[i] = the sum of run i of in[order[...]]: one after another for `for_each`, and exactly for
/// `sum_rows`. A lone value is not a sum, so -0 stays -0.
template <class Value>
struct SumRuns {
  static constexpr const char* label = "ReproSparse::assemble::sum_runs";
  using Scalar = Value;
  Scalar* out;
  const Scalar* in;
  Indices order;
  Indices starts;

  REPROSPARSE_INLINE Range entries(Index i) const { return {starts[i], starts[i + 1]}; }
  REPROSPARSE_INLINE auto terms(Index /*i*/, Index /*vector*/) const {
    return [values = in, places = order](Index k) { return values[places[k]]; };
  }
  REPROSPARSE_INLINE void store(Index i, Index /*vector*/, Scalar sum) const {
    out[i] = canonical(starts[i + 1] - starts[i] == 1 ? in[order[starts[i]]] : sum);
  }

  REPROSPARSE_INLINE void operator()(Index i) const {
    Scalar sum{};
    for (Index k = starts[i], end = starts[i + 1]; k < end; ++k) {
      sum = add(sum, in[order[k]]);
    }
    store(i, 0, sum);
  }
};

class Assembly {
 public:
  using In = detail::Triplets;

  static OperandList list(const In& in) {
    return {
        in.values.scalar,
        {},
        {region_of("A", in.row_indices), region_of("A", in.columns), region_of("A", in.values)}};
  }

  Assembly(Space space, const In& in, const Inputs& /*inputs*/, const AssemblyOptions& options,
           Lifetime lifetime)
      : coo_(space, in, options.skip_negative_indices, lifetime,
             lifetime == Lifetime::plan ? Depth::hash : Depth::columns),
        summation_(options.summation) {
    const Shape all = coo_.shape();
    if (coo_.skipped() == 0) {
      sort_and_merge(space, all, coo_.rows(), coo_.columns(), lifetime);
      return;
    }
    const IndexBuffer marks = allocate_indices(space, "ReproSparse::assemble::kept", all.nnz + 1,
                                               all.nnz, Lifetime::call);
    for_each(space, all.nnz, MarkCoordinates{marks.view(), coo_.rows(), coo_.columns()});
    const Runs kept = marked_runs(space, marks, all.nnz, Lifetime::call);
    const Indices places = kept.starts.view();
    const IndexBuffer rows =
        gathered(space, coo_.rows(), places, kept.count, all.rows, Lifetime::call);
    const IndexBuffer columns =
        gathered(space, coo_.columns(), places, kept.count, all.cols, Lifetime::call);
    sort_and_merge(space, {all.rows, all.cols, kept.count}, rows.view(), columns.view(), lifetime);
    pattern_.order = gathered(space, places, pattern_.order.view(), kept.count, all.nnz, lifetime);
  }

  Shape shape() const { return pattern_.view().shape(); }
  static BlockSize block() { return {}; }
  std::size_t memory_bytes() const {
    return coo_.bytes() + pattern_.bytes() + run_starts_.buffer.bytes;
  }
  void write_offsets(Space space, Indices offsets) const {
    gather_indices(space, offsets, pattern_.rows + 1, pattern_.offsets.view());
  }

  void compute(Space space, Pass pass, const In& in, const Inputs& /*inputs*/,
               const Factor& out) const {
    coo_.check(space, in);
    if (pass == Pass::fill) {
      pattern_.write(space, out.pattern);
    }
    visit_scalar(in.values.scalar, [&](auto zero) {
      using Scalar = decltype(zero);
      const SumRuns<Scalar> body{static_cast<Scalar*>(out.values),
                                 static_cast<const Scalar*>(in.values.data), pattern_.order.view(),
                                 run_starts_.view()};
      summation_ == Summation::exact
          ? sum_rows<Summation::exact>(space, {pattern_.nnz, in.values.rows}, body)
          : for_each(space, pattern_.nnz, body);
    });
  }

 private:
  void sort_and_merge(Space space, const Shape& coo, Indices rows, Indices columns,
                      Lifetime lifetime) {
    if (coo.nnz == 0) {
      pattern_ = DerivedPattern::with_shape(space, coo, lifetime);
      return;
    }
    const auto [order, runs] = runs_of_entries(space, coo, rows, columns, lifetime);
    pattern_ = DerivedPattern::with_shape(space, {coo.rows, coo.cols, runs.count}, lifetime);
    pattern_.order = order;
    run_starts_ = runs.starts;
    const IndexBuffer firsts =
        gathered(space, order.view(), runs.starts.view(), runs.count, coo.nnz, Lifetime::call);
    gather_indices(space, pattern_.columns.view(), runs.count, columns, firsts.view());
    offsets_of_rows(
        space, pattern_.view(),
        gathered(space, rows, firsts.view(), runs.count, coo.rows, Lifetime::call).view());
  }

  Coordinates coo_;
  Summation summation_;
  /// Its `order` sorts the input. Entry k is made of the inputs from `run_starts_[k]` to
  /// `run_starts_[k + 1]` in that order.
  DerivedPattern pattern_;
  IndexBuffer run_starts_;
};

}  // namespace
}  // namespace impl

detail::ResultPointer<detail::Triplets> detail::plan_result(Space space, const Triplets& in,
                                                            const AssemblyOptions& options,
                                                            Owner owner, Lifetime lifetime) {
  return std::make_unique<impl::MatrixOperation<impl::Assembly, Triplets>>(
      space, in, options, std::move(owner), lifetime);
}

}  // namespace reprosparse
