// The compiled side of reprosparse/preconditioner.hpp and reprosparse/solve.hpp.
#pragma once

#include <functional>
#include <variant>
#include <vector>

#include "reprosparse/detail/core.hpp"
#include "reprosparse/solver_options.hpp"

namespace reprosparse::detail {

struct MultigridSetup {
  MultigridOptions options;
  /// At most one of these is present.
  std::optional<Dense> coordinates = {};
  std::optional<Dense> near_null_space = {};
};

using PreconditionerSetup =
    std::variant<JacobiOptions, ChebyshevOptions, GaussSeidelOptions, IluOptions, MultigridSetup>;

class PreconditionerState {
 public:
  virtual ~PreconditionerState() = default;
  virtual void apply(Space space, const Dense& b, const Dense& x) = 0;
  virtual void update_values(Space space, const Matrix& a, Owner of_values) = 0;
  virtual std::vector<LevelSize> levels() const = 0;
  virtual std::size_t memory_bytes() const = 0;
};

std::unique_ptr<PreconditionerState> plan_preconditioner(Space space, const Matrix& a,
                                                         Owner of_pattern, Owner of_values,
                                                         const PreconditionerSetup& setup);

/// A caller's y = f(x), on contiguous vectors.
using Callback = std::function<void(const void* x, void* y)>;

struct SolveOperands {
  std::variant<Matrix, Callback> a;
  std::variant<std::monostate, PreconditionerState*, Callback> preconditioner;
  Dense b;
  Dense x;
};

SolveResult solve(Space space, const SolveOperands& in, const SolveOptions& options);

}  // namespace reprosparse::detail
