#include "interop/c/results.hpp"

#include <type_traits>

namespace reprosparse::c {
namespace {

int type_for(Index largest, int preferred) {
  return largest > impl::largest_int32 ? REPROSPARSE_INT64 : preferred;
}

template <class State>
constexpr bool makes_matrix = false;
template <class In>
constexpr bool makes_matrix<detail::ResultPointer<In>> = true;

}  // namespace

reprosparse_arrays describe_result(const impl::Shape& shape, const reprosparse_arrays& like) {
  reprosparse_arrays result{};
  result.rows = shape.rows;
  result.cols = shape.cols;
  result.entries = shape.nnz;
  result.offset_type = type_for(shape.nnz + like.base, like.offset_type);
  result.column_type = type_for(shape.cols - 1 + like.base, like.column_type);
  result.scalar = like.scalar;
  result.base = like.base;
  return result;
}

void check_room_for_base(const impl::Shape& shape, const Matrix& c, int base) {
  if (base != 0 && ((!c.offsets.wide && shape.nnz >= impl::largest_int32) ||
                    (!c.columns.wide && shape.cols > impl::largest_int32))) {
    fail("the result has ", shape.cols, " columns and ", shape.nnz,
         " entries, too many for one-based 32-bit indices: use 64-bit ones");
  }
}

Destination::Destination(reprosparse_allocator allocate, void* user, const reprosparse_matrix& like)
    : allocate_(&required("the allocator", allocate)),
      user_(user),
      arrays_(like.pattern->arrays()) {}

const Matrix& Destination::provide(Space space, const impl::Shape& shape) {
  if (matrix_) {
    return *matrix_;
  }
  reprosparse_arrays arrays = describe_result(shape, arrays_);
  if (allocate_(user_, &arrays) != 0) {
    throw OutOfMemory("the caller's allocator, for the result's values alone,",
                      shape.nnz * impl::size_of(scalar_from("the result", arrays_.scalar)));
  }
  const Matrix c = matrix_from("the result", arrays);
  check_readable(space, "the result", "offsets", c.offsets.data);
  check_readable(space, "the result", "columns", c.columns.data);
  check_readable(space, "the result", "values", c.values);
  check_room_for_base(shape, c, arrays.base);
  arrays_ = arrays;
  return matrix_.emplace(c);
}

}  // namespace reprosparse::c

namespace rc = reprosparse::c;

int reprosparse_plan_result(reprosparse_plan* plan, reprosparse_arrays* result) {
  return rc::guarded([&] {
    reprosparse_arrays& described = rc::required("the place for the description", result);
    std::visit(
        [&](const auto& state) {
          if constexpr (rc::makes_matrix<std::decay_t<decltype(state)>>) {
            described = rc::describe_result({state->rows(), state->cols(), state->nnz()},
                                            plan->patterns.front()->arrays());
          } else {
            rc::fail("the plan is not of an operation that makes a matrix");
          }
        },
        rc::required("the plan", plan).state);
  });
}
