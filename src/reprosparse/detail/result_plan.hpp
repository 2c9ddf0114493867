// What the plans of all operations that make a matrix have in common.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <limits>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>

#include "reprosparse/detail/core.hpp"
#include "reprosparse/detail/retry.hpp"
#include "reprosparse/detail/unwrap.hpp"

namespace reprosparse::detail {

template <class View>
using managed = Kokkos::View<typename View::non_const_value_type*, typename View::array_layout,
                             typename View::device_type>;

template <class Sparse>
using managed_csr =
    Csr<managed<decltype(csr_of<Sparse>::offsets)>, managed<decltype(csr_of<Sparse>::columns)>,
        managed<decltype(csr_of<Sparse>::values)>>;

/// `Result`, or by default a `Csr` of managed Views with the types of `Like`.
template <class Result, class Like>
using result_or = std::conditional_t<
    std::is_void_v<Result>,
    CsrMatrix<scalar_of<Like>, typename decltype(csr_of<Like>::values)::device_type,
              typename decltype(csr_of<Like>::columns)::non_const_value_type,
              typename decltype(csr_of<Like>::offsets)::non_const_value_type>,
    Result>;

template <class Plain>
using bsr_of = Bsr<decltype(Plain::offsets), decltype(Plain::columns), decltype(Plain::values)>;

/// The same, but by default a `Bsr` if `Like` has blocks.
template <class Result, class Like>
using result_like = std::conditional_t<std::is_void_v<Result> && BlockSize<Like>::exists,
                                       bsr_of<result_or<void, Like>>, result_or<Result, Like>>;

template <class View, class Exec>
void allocate_view(const Exec& exec, View& view, const std::string& label, std::int64_t size) {
  const auto count = static_cast<std::size_t>(size);
  constexpr std::size_t most_bytes = std::numeric_limits<std::ptrdiff_t>::max();
  if (count > most_bytes / sizeof(typename View::value_type)) {
    throw OutOfMemory(label, most_bytes);
  }
  try {
    if constexpr (std::is_same_v<typename Exec::memory_space, Kokkos::HostSpace>) {
      view = View(Kokkos::view_alloc(Kokkos::WithoutInitializing, label), count);
    } else {
      view = View(Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, label), count);
    }
  } catch (const std::exception&) {
    throw OutOfMemory(label, count * sizeof(typename View::value_type));
  }
}

/// The operands `In`, whose first members are these matrices.
template <class In, class Exec, class... Sparse>
In operands(const Exec& /*exec*/, const Sparse&... sparse) {
  return {raw_matrix<Exec>(sparse)...};
}

template <class In>
class ResultPlan {
 public:
  /// The result's shape, known once the plan is built. If it has blocks, `nnz` counts those.
  std::int64_t rows() const { return state_of(state_).rows(); }
  std::int64_t cols() const { return state_of(state_).cols(); }
  std::int64_t nnz() const { return state_of(state_).nnz(); }
  int block_rows() const { return state_of(state_).block_rows(); }
  int block_cols() const { return state_of(state_).block_cols(); }

  /// Bytes that the plan holds in the execution space's memory.
  std::size_t memory_bytes() const { return state_ ? state_->memory_bytes() : 0; }

  /// Writes the result's `rows() / block_rows() + 1` row offsets.
  template <class Exec, class Offsets>
  void write_offsets(const Exec& exec, const Offsets& offsets) {
    static_assert(is_writable<Offsets>, "ReproSparse: the offsets must not be const");
    const ProfilingRegion region(In::label, "::write_offsets");
    state_of(state_).write_offsets(space_of(exec), raw_indices<Exec>(offsets));
  }

 protected:
  ResultPlan() = default;

  template <class Exec, class Options>
  ResultPlan(const Exec& exec, const In& in, const Options& options, Owner owner,
             Lifetime lifetime = Lifetime::plan) {
    const ProfilingRegion region(In::label, "::symbolic");
    state_ = plan_result(space_of(exec), in, options, std::move(owner), lifetime);
  }

  template <class Exec, class... Sparse>
  static In operands(const Exec& exec, const Sparse&... sparse) {
    return detail::operands<In>(exec, sparse...);
  }

  template <class Result, class Exec>
  Result create(const Exec& exec, const In& in) {
    constexpr bool is_csr = std::is_same_v<Result, csr_of<Result>>;
    constexpr bool is_bsr = std::is_same_v<Result, bsr_of<csr_of<Result>>>;
    bsr_of<managed_csr<Result>> c{rows(), cols(), block_rows(), block_cols(), {}, {}, {}};
    state_->require_fits(raw_indices<Exec>(c.offsets), raw_indices<Exec>(c.columns));
    if (!is_bsr &&
        (c.block_rows != c.block_cols || (c.block_rows > 1 && !BlockSize<Result>::exists))) {
      throw Error("the result has blocks of " + std::to_string(c.block_rows) + " x " +
                  std::to_string(c.block_cols) + ": ask for a reprosparse::BsrMatrix");
    }
    const std::int64_t row_count = c.rows / c.block_rows;
    const std::int64_t column_count = c.cols / c.block_cols;
    if constexpr (!is_csr && !is_bsr) {
      if (sizeof(typename Result::ordinal_type) < 8 && (row_count | column_count) >> 31 != 0) {
        throw Error("the result has 2^31 rows or columns, or more: use a 64-bit ordinal type");
      }
    }
    allocate_view(exec, c.offsets, "ReproSparse::result::offsets", row_count + 1);
    allocate_view(exec, c.columns, "ReproSparse::result::columns", nnz());
    allocate_view(exec, c.values, "ReproSparse::result::values",
                  nnz() * c.block_rows * c.block_cols);
    fill(exec, in, c);
    if constexpr (is_csr) {
      return Result{c.rows, c.cols, c.offsets, c.columns, c.values};
    } else if constexpr (is_bsr) {
      return Result{c.rows, c.cols, c.block_rows, c.block_cols, c.offsets, c.columns, c.values};
    } else {
      using Ordinal = typename Result::ordinal_type;
      const auto made = [&](auto... block) {
        return Result("ReproSparse::result", static_cast<Ordinal>(row_count),
                      static_cast<Ordinal>(column_count),
                      static_cast<typename Result::size_type>(nnz()), c.values, c.offsets,
                      c.columns, block...);
      };
      if constexpr (BlockSize<Result>::exists) {
        return made(static_cast<Ordinal>(c.block_rows));
      } else {
        return made();
      }
    }
  }

  template <class Exec, class C>
  void fill(const Exec& exec, const In& in, const C& c) {
    static_assert(is_writable<decltype(csr_of<C>::offsets)> &&
                      is_writable<decltype(csr_of<C>::columns)> &&
                      is_writable<decltype(csr_of<C>::values)>,
                  "ReproSparse: numeric_into needs three writable Views");
    const ProfilingRegion region(In::label, "::numeric");
    state_of(state_).fill(space_of(exec), in, raw_matrix<Exec>(c), own_patterns(c));
  }

  template <class Exec, class C>
  void refresh(const Exec& exec, const In& in, const C& c) {
    static_assert(is_writable<decltype(csr_of<C>::values)>,
                  "ReproSparse: the result's values must not be const");
    const ProfilingRegion region(In::label, "::numeric");
    state_of(state_).refresh(space_of(exec), in, raw_matrix<Exec>(c));
  }

 private:
  ResultPointer<In> state_;
};

/// A plan that serves a single call.
template <class In>
struct OneShot : ResultPlan<In> {
  template <class Exec, class Options>
  OneShot(const Exec& exec, const In& in, const Options& options)
      : ResultPlan<In>(exec, in, options, {}, Lifetime::call) {}
  using ResultPlan<In>::create;
};

template <class Result, class Exec, class In, class Options>
Result one_shot(const Exec& exec, const In& in, const Options& options) {
  const ProfilingRegion region(In::label);
  return OneShot<In>(exec, in, options).template create<Result>(exec, in);
}

template <class Result, class Exec, class In>
Result one_shot(const Exec& exec, const In& in, const SpgemmOptions& options) {
  const ProfilingRegion region(In::label);
  return with_less_memory_if_needed(options, [&](const SpgemmOptions& tried) {
    return OneShot<In>(exec, in, tried).template create<Result>(exec, in);
  });
}

}  // namespace reprosparse::detail
