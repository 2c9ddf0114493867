#include "impl/ops/spmv/staging.hpp"

#include "impl/launch/launch.hpp"

namespace reprosparse::impl {
namespace {

// Shares of the cache, measured on an H100's 50 MiB.

/// Windows of values of 4 MiB were fastest, and those of 256 KiB up to 1.4 times slower.
constexpr Index value_windows_in_cache = 12;
/// Half of the cache mirrors the other half, and the matrix streams through it too.
constexpr Index x_window_percent = 40;
/// Neighbouring rows of a mesh mostly read less than 1 MiB apart.
constexpr Index far_distances_in_cache = 48;

/// The first sum counts the entries of rows that read far from where the row before does.
struct CountFarEntries {
  static constexpr const char* label = "ReproSparse::spmv::count_far_entries";
  Indices offsets;
  Indices reads;
  Index far;

  REPROSPARSE_INLINE void operator()(Index i, Totals& totals) const {
    const Index begin = offsets[i + 1];
    const Index length = offsets[i + 2] - begin;
    if (length > 0 && begin > 0) {
      const Index before = smaller((offsets[i] + begin) / 2, begin - 1);
      const Index distance = reads[begin + length / 2] - reads[before];
      totals.sums[0] += larger(distance, -distance) > far ? length : 0;
    }
  }
};

/// The first sum counts the entries of the first window.
struct WindowsOfEntries {
  static constexpr const char* label = "ReproSparse::spmv::windows_of_entries";
  Indices out;
  Indices reads;
  Index window;

  REPROSPARSE_INLINE void operator()(Index k, Totals& totals) const {
    out.set(k, reads[k] / window);
    totals.sums[0] += reads[k] < window ? 1 : 0;
  }
};

/// Over the entries, sorted by window. The first `unlisted` of them read a plain copy of the first
/// `copied` elements, which the lists follow.
struct PlaceEntries {
  static constexpr const char* label = "ReproSparse::spmv::place_entries";
  Indices by_window;
  Indices columns;
  Index unlisted;
  Index copied;
  Indices places;
  Indices listed_columns;

  REPROSPARSE_INLINE void operator()(Index i) const {
    const Index column = columns[by_window[i]];
    places.set(by_window[i], i < unlisted ? column : copied + i - unlisted);
    if (i >= unlisted) {
      listed_columns.set(copied + i - unlisted, column);
    }
    if (i < copied) {
      listed_columns.set(i, i);
    }
  }
};

template <class Real, class Stored>
struct FillLists {
  static constexpr const char* label = "ReproSparse::spmv::fill_lists";
  const int* sources;
  const int* columns;
  const Stored* values;
  Strided<const Real> x;
  Real* lists;

  REPROSPARSE_INLINE void operator()(Index i) const {
    if (sources == nullptr) {
      lists[i] = x(columns[i], 0);
    } else {
      lists[i] = multiply(widened_to<Real>(values[sources[i]]), x(columns[i], 0));
    }
  }
};

/// The doubles that the cache holds, or 0 where nothing is staged. Blocks and complex values fill
/// much of a sector, as do several vectors.
Index cache_for(Space space, const Operator& op, const Pattern& a, ScalarKind scalar) {
  const bool suits = larger(a.nnz, a.cols) <= largest_int32 / 2 && !op.blocks.exist() &&
                     parts_of(scalar) == 1 && op.options.vectors == 1;
  return suits ? static_cast<Index>(space.backend->info(space).cache_bytes / sizeof(double)) : 0;
}

bool is_scattered(Space space, const Pattern& a, Indices reads, Index cache) {
  const Totals far =
      reduce(space, a.rows - 1, CountFarEntries{a.offsets, reads, cache / far_distances_in_cache});
  return 3 * static_cast<Index>(far.sums[0]) > 2 * a.nnz;
}

IndexBuffer plan_indices(Space space, Index count) {
  return allocate_indices(space, "ReproSparse::spmv::staging", count, largest_int32,
                          Lifetime::plan);
}

}  // namespace

std::optional<Staging> Staging::of_values(Space space, const Operator& op, ScalarKind scalar) {
  const Pattern a = op.transpose.view();
  const Indices order = op.transpose.order.view();
  const Index cache = cache_for(space, op, a, scalar);
  if (cache == 0 || a.nnz < cache || !is_scattered(space, a, order, cache)) {
    return {};
  }
  const Index window = cache / value_windows_in_cache;
  Staging staging;
  staging.count_ = a.nnz;
  staging.places_ = plan_indices(space, a.nnz);
  staging.columns_ = plan_indices(space, a.nnz);
  const Indices places = staging.places_.view();
  reduce(space, a.nnz, WindowsOfEntries{places, order, window});
  const IndexBuffer by_window =
      sort(space, places, a.nnz, divide_up(a.nnz, window), Lifetime::call).order;
  for_each(space, a.nnz,
           PlaceEntries{by_window.view(), a.columns, 0, 0, places, staging.columns_.view()});
  staging.sources_ = gathered(space, order, by_window.view(), a.nnz, a.nnz, Lifetime::plan);
  staging.lists_ = allocate<double>(space, "ReproSparse::spmv::lists", a.nnz, Lifetime::plan);
  return staging;
}

std::optional<Staging> Staging::of_x(Space space, const Operator& op, const Pattern& a,
                                     ScalarKind scalar) {
  const Index cache = op.options.memory_budget > 0 ? cache_for(space, op, a, scalar) : 0;
  if (cache == 0 ||
      static_cast<std::size_t>(2 * a.cols) * size_of(scalar) < cache * sizeof(double) ||
      a.nnz < 2 * a.cols || !is_scattered(space, a, a.columns, cache)) {
    return {};
  }
  const auto window =
      static_cast<Index>(cache * x_window_percent / 100 * sizeof(double) / size_of(scalar));
  Staging staging;
  staging.places_ = plan_indices(space, a.nnz);
  const Indices places = staging.places_.view();
  const auto unlisted =
      static_cast<Index>(reduce(space, a.nnz, WindowsOfEntries{places, a.columns, window}).sums[0]);
  staging.count_ = window + a.nnz - unlisted;
  if (staging.bytes() + staging.count_ * (sizeof(int) + sizeof(double)) >
      op.options.memory_budget) {
    return {};
  }
  staging.columns_ = plan_indices(space, staging.count_);
  const IndexBuffer by_window =
      sort(space, places, a.nnz, divide_up(a.cols, window), Lifetime::call).order;
  for_each(
      space, a.nnz,
      PlaceEntries{by_window.view(), a.columns, unlisted, window, places, staging.columns_.view()});
  staging.lists_ =
      allocate<double>(space, "ReproSparse::spmv::lists", staging.count_, Lifetime::plan);
  return staging;
}

SpmvCall Staging::stage(Space space, SpmvCall call) const {
  visit_scalar(call.x.scalar, [&](auto zero) {
    using Real = RealOf<decltype(zero)>;
    const auto fill = [&](auto stored) {
      using Stored = decltype(stored);
      for_each(space, count_,
               FillLists<Real, Stored>{sources_.buffer.as<int>(), columns_.buffer.as<int>(),
                                       static_cast<const Stored*>(call.values),
                                       Strided<const Real>(call.x), lists_.as<Real>()});
    };
    if constexpr (!is_complex<decltype(zero)>) {
      call.is_mixed ? fill(float{}) : fill(zero);
    }
  });
  call.a = pattern(call.a);
  call.x = {lists_.memory.get(), count_, 1, 1, 0, call.x.scalar};
  if (lists_products()) {
    call.values = nullptr;
    call.has_one_value = true;
    call.value_order = {};
  }
  return call;
}

}  // namespace reprosparse::impl
