#include "impl/solvers/precision.hpp"

#include "impl/launch/launch.hpp"

namespace reprosparse::impl {
namespace {

/// Passes each number through a float.
template <class From, class To>
struct ConvertParts {
  static constexpr const char* label = "ReproSparse::multigrid::convert";
  const From* from;
  To* to;

  REPROSPARSE_INLINE ConvertParts column(Index /*only*/) const { return *this; }
  REPROSPARSE_INLINE float load(Index k) const {
    if constexpr (has_double_parts<From>) {
      return narrow(from[k]);
    } else {
      return from[k];
    }
  }
  REPROSPARSE_INLINE void store(Index k, float part) const { to[k] = widened_to<To>(part); }
};

template <class From, class To>
void convert(Space space, const RankMatrix& from, const RankMatrix& to) {
  transform(
      space, from.pattern.nnz * parts_of(from.scalar), 1,
      ConvertParts<From, To>{static_cast<const From*>(from.values), static_cast<To*>(to.values)});
}

}  // namespace

RankMatrix in_precision(Space space, const RankMatrix& a, ScalarKind scalar, Lifetime lifetime) {
  if (a.scalar == scalar) {
    return a;
  }
  RankMatrix result = a.with_values(
      allocate_values(space, "ReproSparse::multigrid::values", a.pattern.nnz, scalar, lifetime),
      scalar);
  is_single(scalar) ? convert<double, float>(space, a, result)
                    : convert<float, double>(space, a, result);
  return result;
}

void round_to_single(Space space, const RankMatrix& a) {
  if (!is_single(a.scalar)) {
    convert<double, double>(space, a, a);
  }
}

}  // namespace reprosparse::impl
