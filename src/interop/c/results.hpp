// What the operations that make a matrix have in common: the result goes to the caller's arrays.
#pragma once

#include <optional>

#include "interop/c/plan.hpp"

namespace reprosparse::c {

/// With the types and the base of `like`, but with wider indices where those would not do.
reprosparse_arrays describe_result(const impl::Shape& shape, const reprosparse_arrays& like);

/// The arrays that a caller's allocator gives to a one-shot call. It succeeds once at most.
class Destination {
 public:
  Destination(reprosparse_allocator allocate, void* user, const reprosparse_matrix& like);

  template <class In, class Options>
  void compute(Space space, const In& in, const Options& options) {
    const auto state = detail::plan_result(space, in, options, {}, Lifetime::call);
    const Matrix& c = provide(space, {state->rows(), state->cols(), state->nnz()});
    state->fill(space, in, c, {});
    if (arrays_.base != 0) {
      add_base(space, c, arrays_.base, c);
    }
  }

 private:
  const Matrix& provide(Space space, const impl::Shape& shape);

  reprosparse_allocator allocate_;
  void* user_;
  reprosparse_arrays arrays_;
  std::optional<Matrix> matrix_;
};

/// Throws unless indices of these types can count from `base`.
void check_room_for_base(const impl::Shape& shape, const Matrix& c, int base);

/// A plan's numeric phase.
template <class In>
void write_result(Call& call, reprosparse_plan* plan, const char* wanted, Operands operands,
                  const In& in, reprosparse_matrix* c) {
  constexpr const char* name = "the result";
  const Space space = call.space();
  const HeldPlan held(space, plan);
  auto& state = held.as<detail::ResultState<In>>(wanted, operands);
  if (required(name, c).pattern == plan->result) {
    return state.refresh(space, in, call.matrix(name, c));
  }
  // Nothing that was known of the arrays will hold.
  reprosparse_matrix written{std::make_shared<Pattern>(space, name, *c->pattern), c->values};
  const Matrix out = call.matrix(name, &written);
  const Matrix& given = written.pattern->given();
  const int base = written.pattern->arrays().base;
  check_room_for_base({state.rows(), state.cols(), state.nnz()}, given, base);
  state.fill(space, in, out, written.pattern);
  if (base != 0) {
    Matrix filled = out;
    filled.columns.size = state.nnz();
    add_base(space, filled, base, given);
  }
  plan->result = c->pattern = written.pattern;
}

}  // namespace reprosparse::c
