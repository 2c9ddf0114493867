#include "impl/ops/spmv/staged_terms.hpp"

#include "impl/launch/launch.hpp"

namespace reprosparse::impl {
namespace {

/// Windows in the cache. On an H100, 4 MiB were fastest, and 256 KiB up to 1.4 times slower.
constexpr Index windows_in_cache = 12;

/// The first sum counts the entries of rows whose values lie far from those of the row before.
struct CountFarEntries {
  static constexpr const char* label = "ReproSparse::spmv::count_far_entries";
  Indices offsets;
  Indices order;
  Index far;

  REPROSPARSE_INLINE void operator()(Index i, Totals& totals) const {
    const Index begin = offsets[i + 1];
    const Index length = offsets[i + 2] - begin;
    if (length > 0 && begin > 0) {
      const Index before = smaller((offsets[i] + begin) / 2, begin - 1);
      const Index distance = order[begin + length / 2] - order[before];
      totals.sums[0] += larger(distance, -distance) > far ? length : 0;
    }
  }
};

struct WindowsOfEntries {
  static constexpr const char* label = "ReproSparse::spmv::windows_of_entries";
  Indices out;
  Indices order;
  Index window;

  REPROSPARSE_INLINE void operator()(Index k) const { out.set(k, order[k] / window); }
};

struct InvertOrder {
  static constexpr const char* label = "ReproSparse::spmv::invert_order";
  Indices out;
  Indices order;

  REPROSPARSE_INLINE void operator()(Index i) const { out.set(order[i], i); }
};

template <class Real>
struct FormTerms {
  static constexpr const char* label = "ReproSparse::spmv::form_terms";
  typename SpmvBody<Real>::Terms terms;
  Real* out;

  REPROSPARSE_INLINE const FormTerms& column(Index /*j*/) const { return *this; }
  REPROSPARSE_INLINE Real load(Index i) const { return terms(i); }
  REPROSPARSE_INLINE void store(Index i, Real term) const { out[i] = term; }
};

}  // namespace

std::optional<StagedTerms> StagedTerms::plan(Space space, const Operator& op, ScalarKind scalar) {
  const Pattern a = op.transpose.view();
  const auto cache = static_cast<Index>(space.backend->info(space).cache_bytes / sizeof(double));
  // Blocks and complex values fill much of a sector, and several vectors share each value.
  if (cache == 0 || a.nnz < cache || a.nnz > largest_int32 || op.blocks.exist() ||
      parts_of(scalar) > 1 || op.options.vectors > 1) {
    return {};
  }
  const Index window = cache / windows_in_cache;
  const Indices order = op.transpose.order.view();
  const Totals far = reduce(space, a.rows - 1, CountFarEntries{a.offsets, order, cache / 48});
  if (3 * static_cast<Index>(far.sums[0]) < 2 * a.nnz) {
    return {};
  }
  StagedTerms staged;
  staged.places_ =
      allocate_indices(space, "ReproSparse::spmv::places", a.nnz, a.nnz, Lifetime::plan);
  for_each(space, a.nnz, WindowsOfEntries{staged.places_.view(), order, window});
  const IndexBuffer by_window =
      sort(space, staged.places_.view(), a.nnz, divide_up(a.nnz, window), Lifetime::call).order;
  for_each(space, a.nnz, InvertOrder{staged.places_.view(), by_window.view()});
  staged.sources_ = gathered(space, order, by_window.view(), a.nnz, a.nnz, Lifetime::plan);
  staged.columns_ = gathered(space, a.columns, by_window.view(), a.nnz, a.cols, Lifetime::plan);
  staged.terms_ = allocate<double>(space, "ReproSparse::spmv::terms", a.nnz, Lifetime::plan);
  return staged;
}

SpmvCall StagedTerms::stage(Space space, SpmvCall call) const {
  call.a.columns = columns_.view();
  call.value_order = sources_.view();
  visit_scalar(call.x.scalar, [&](auto zero) {
    using Scalar = decltype(zero);
    if constexpr (!is_complex<Scalar>) {
      transform(space, call.a.nnz, 1,
                FormTerms<Scalar>{SpmvBody<Scalar>(call).terms(0, 0), terms_.as<Scalar>()});
    }
  });
  call.a = pattern(call.a);
  call.values = nullptr;
  call.value_order = {};
  call.x = {terms_.memory.get(), call.a.nnz, 1, 1, 0, call.x.scalar};
  return call;
}

}  // namespace reprosparse::impl
