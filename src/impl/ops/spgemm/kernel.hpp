// What computes a product of two plain factors. product.hpp brings any others into that form.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include "impl/launch/host/launcher.hpp"
#include "impl/launch/indices.hpp"
#include "impl/ops/spgemm/smoother.hpp"

namespace reprosparse::impl {

/// C = A * B. Neither factor is empty, B's rows are sorted, and B has fewer than 2^31 columns.
/// C's offsets are those of the kernel.
struct SpgemmCall {
  ScalarKind scalar = ScalarKind::real64;
  Pattern a;
  Pattern b;
  Pattern c;
  const void* a_values = nullptr;
  const void* b_values = nullptr;
  void* c_values = nullptr;
  /// If the setup `smooths`.
  Smoother smoother = {};
};

struct SpgemmSetup {
  ScalarKind scalar = ScalarKind::real64;
  bool b_has_duplicates = false;
  Index longest_a_row = 0;
  Index longest_b_row = 0;
  Lifetime lifetime = Lifetime::plan;
  /// The left factor is not A, but the Jacobi smoother of A.
  bool smooths = false;
  /// See `PatternStats`.
  Index similar_a_rows = 0;
  /// The caller's limit on what is kept to go faster.
  std::optional<std::size_t> budget = {};
  /// `fill` follows within the same call, though a plan is kept.
  bool fills_at_once = false;
};

/// A back end's symbolic phase. `fill` and `refresh` allocate all they need before they write.
class SpgemmKernel {
 public:
  virtual ~SpgemmKernel() = default;
  virtual Index nnz() const = 0;
  virtual Indices offsets() const = 0;
  /// Writes C's columns and values.
  virtual void fill(Space space, const SpgemmCall& call) = 0;
  /// Writes C's values, given its columns. It may keep up to `budget` bytes to go faster next time.
  virtual void refresh(Space space, const SpgemmCall& call, std::size_t budget) = 0;
  virtual std::size_t memory_bytes() const = 0;
};

namespace host {
std::unique_ptr<SpgemmKernel> plan_spgemm(const Launcher& launcher, const Pattern& a,
                                          const Pattern& b, const SpgemmSetup& setup);
/// Whether that takes a setup that `smooths`, for an A of these sizes.
bool forms_smoother(Index a_cols, Index longest_a_row);
}  // namespace host

namespace gpu {
template <class Gpu>
struct Launcher;

template <class Any>
constexpr bool is_launcher = false;
template <class Gpu>
inline constexpr bool is_launcher<Launcher<Gpu>> = true;

template <class Gpu, class Scalar>
std::unique_ptr<SpgemmKernel> plan_typed_spgemm(Space space, const Pattern& a, const Pattern& b,
                                                const SpgemmSetup& setup);

template <class Gpu>
std::unique_ptr<SpgemmKernel> plan_spgemm(const Launcher<Gpu>& launcher, const Pattern& a,
                                          const Pattern& b, const SpgemmSetup& setup) {
  return visit_scalar(setup.scalar, [&](auto zero) {
    return plan_typed_spgemm<Gpu, decltype(zero)>(launcher.space, a, b, setup);
  });
}
}  // namespace gpu

}  // namespace reprosparse::impl
