// Bad input to the C interface gets a status and its cause, and nothing is lost.
#include <gmock/gmock.h>

#include <thread>

#include "c/fixture.hpp"

namespace reprosparse::test {
namespace {

testing::AssertionResult fails(int status, const char* phrase,
                               int wanted = REPROSPARSE_INVALID_ARGUMENT) {
  const std::string message = reprosparse_last_error();
  if (status == wanted && message.find(phrase) != std::string::npos) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "status " << status << ": " << message;
}

class CFailures : public CInterface {
 protected:
  int multiply(const reprosparse_matrix* by, reprosparse_dense from) const {
    return reprosparse_spmv(on, {1, 0}, by, from, {0, 0}, c_dense(y), nullptr);
  }
  int apply(const CPlan& plan, const reprosparse_matrix* by) const {
    return reprosparse_spmv_apply(on, plan.get(), {1, 0}, by, c_dense(x), {0, 0}, c_dense(y));
  }
  CPlan plan_of(const CMatrix& m) const {
    return c_plan([&](auto made) { return reprosparse_spmv_plan(on, m.get(), nullptr, made); });
  }
  bool y_is(const Vector& expected) const { return same_bits(y.download(), {expected}); }

  const HostMatrix host_a{2, {{{1, 2}, {0, 1}}, {{1, 3}}}};
  const CMatrix a = matrix(host_a);
  const DeviceVectors x{target, {{1, 10}}};
  const DeviceVectors y{target, {{-7, -7}}};
};

REPROSPARSE_SUITE(CErrors, CFailures, false);

TEST_P(CErrors, DescriptionsAreChecked) {
  const auto create = [&](const auto& spoil) {
    reprosparse_arrays arrays = a.arrays();
    spoil(arrays);
    reprosparse_matrix* made = nullptr;
    const int status = reprosparse_matrix_create(&arrays, &made);
    EXPECT_EQ(made, nullptr);
    return status;
  };
  EXPECT_TRUE(fails(create([](auto& m) { m.rows = -1; }), "negative size"));
  EXPECT_TRUE(fails(create([](auto& m) { m.rows = INT64_MAX; }), "cannot have"));
  EXPECT_TRUE(fails(create([](auto& m) { m.entries = -1; }), "-1 entries"));
  EXPECT_TRUE(fails(create([](auto& m) { m.base = 2; }), "base 2"));
  EXPECT_TRUE(fails(create([](auto& m) { m.format = 5; }), "format 5"));
  EXPECT_TRUE(fails(create([](auto& m) { m.scalar = 0; }), "value type 0"));
  EXPECT_TRUE(fails(create([](auto& m) { m.column_type = 0; }), "type 0 for its columns"));
  EXPECT_TRUE(fails(create([](auto& m) { m.offsets = nullptr; }), "null pointer for its offsets"));
  EXPECT_TRUE(
      fails(create([](auto& m) { m.values = static_cast<char*>(m.values) + 1; }), "multiple"));
  EXPECT_TRUE(fails(reprosparse_matrix_create(nullptr, nullptr), "null pointer"));
  EXPECT_TRUE(
      fails(reprosparse_matrix_set_values(a.get(), nullptr), "null pointer for its values"));
}

TEST_P(CErrors, ArgumentsAreChecked) {
  reprosparse_dense v = c_dense(x);
  EXPECT_TRUE(fails(multiply(nullptr, v), "A is a null pointer"));
  EXPECT_TRUE(fails(multiply(a.get(), c_dense(y)), "overlaps"));
  v.rows = 1;
  EXPECT_TRUE(fails(multiply(a.get(), v), "sizes do not match"));
  v = c_dense(x), v.row_stride = -1;
  EXPECT_TRUE(fails(multiply(a.get(), v), "negative stride"));
  v = c_dense(x), v.data = nullptr;
  EXPECT_TRUE(fails(multiply(a.get(), v), "x has a null pointer"));
  const reprosparse_spmv_options options{9, 0, 0, 0, 0, 0};
  EXPECT_TRUE(fails(reprosparse_spmv(on, {1, 0}, a.get(), c_dense(x), {}, c_dense(y), &options),
                    "mode is 9"));
  EXPECT_TRUE(fails(reprosparse_reduce(on, 0, c_dense(x), &v, 0), "reduction is 0"));
  EXPECT_TRUE(fails(reprosparse_dot(on, c_dense(x), c_dense(x), nullptr, 0), "null pointer"));
  EXPECT_TRUE(
      fails(reprosparse_spgemm(on, a.get(), a.get(), nullptr, nullptr, nullptr), "allocator"));
  EXPECT_TRUE(
      fails(reprosparse_assemble(on, a.get(), nullptr, nullptr, nullptr), "must be in COO"));
  if (!is_complex(target.scalar)) {
    EXPECT_TRUE(fails(reprosparse_spmv(on, {1, 1}, a.get(), c_dense(x), {}, c_dense(y), nullptr),
                      "alpha has an imaginary part"));
  }
  EXPECT_TRUE(y_is({-7, -7}));
  reprosparse_matrix_destroy(nullptr);
  reprosparse_plan_destroy(nullptr);
}

TEST_P(CErrors, SpacesAreChecked) {
  reprosparse_space other{7, 0, nullptr};
  EXPECT_TRUE(fails(reprosparse_validate(&other, a.get()), "memory is 7"));
  other = {REPROSPARSE_ON_HOST, 0, &other};
  EXPECT_TRUE(fails(reprosparse_validate(&other, a.get()), "has a stream"));
  other = {REPROSPARSE_ON_DEVICE, 0, nullptr};
  if (*reprosparse_device_backend() == '\0') {
    EXPECT_TRUE(fails(reprosparse_validate(&other, a.get()), "no GPU", REPROSPARSE_UNAVAILABLE));
  } else if (space.backend->info(space).lanes > 0) {
    EXPECT_TRUE(fails(reprosparse_validate(nullptr, a.get()), "cannot read"));
  }
}

TEST_P(CErrors, IndicesAreValidatedFromEitherBase) {
  CMatrix zero_based = matrix(host_a);
  write_indices(space, zero_based.stored().raw().columns, {1, 0, 2});
  EXPECT_TRUE(fails(multiply(zero_based.get(), c_dense(x)), "row 1 has column 2"));
  CMatrix one_based = matrix(host_a, 1);
  write_indices(space, one_based.stored().raw().columns, {2, 0, 2});
  EXPECT_TRUE(fails(multiply(one_based.get(), c_dense(x)), "1 less than in one-based arrays"));
  std::uint64_t hash = 5;
  EXPECT_TRUE(fails(reprosparse_matrix_fingerprint(on, one_based.get(), &hash), "column -1"));
  EXPECT_EQ(hash, 5U);
  EXPECT_TRUE(y_is({-7, -7}));

  // The matrix stays usable once its arrays are mended.
  write_indices(space, one_based.stored().raw().columns, {2, 1, 2});
  must(multiply(one_based.get(), c_dense(x)));
  EXPECT_TRUE(y_is({21, 30}));
}

TEST_P(CErrors, APlanKnowsItsKindAndItsPattern) {
  CMatrix changed = matrix(host_a);
  const CPlan plan = plan_of(changed);
  EXPECT_TRUE(fails(reprosparse_triangular_apply(on, plan.get(), a.get(), c_dense(x), c_dense(y)),
                    "is an SpMV plan, where a triangular plan is needed"));
  reprosparse_arrays result{};
  EXPECT_TRUE(fails(reprosparse_plan_result(plan.get(), &result), "makes a matrix"));
  EXPECT_TRUE(fails(apply({}, a.get()), "the plan is a null pointer"));
  write_indices(space, changed.stored().raw().columns, {0, 1, 1});
  changed.renew();
  EXPECT_TRUE(fails(apply(plan, changed.get()), "the planned arrays have changed"));
  EXPECT_TRUE(y_is({-7, -7}));

  write_indices(space, changed.stored().raw().columns, {1, 0, 1});
  must(apply(plan, matrix(host_a, 1).get()));
  EXPECT_TRUE(y_is({21, 30}));
}

TEST_P(CErrors, AResultNeedsRoom) {
  const auto refuse = [](void* /*user*/, reprosparse_arrays* /*c*/) { return 1; };
  EXPECT_TRUE(fails(reprosparse_spgemm(on, a.get(), a.get(), nullptr, refuse, nullptr), "allocator",
                    REPROSPARSE_OUT_OF_MEMORY));
  const auto forget = [](void* /*user*/, reprosparse_arrays* /*c*/) { return 0; };
  EXPECT_TRUE(fails(reprosparse_transpose_matrix(on, a.get(), 0, forget, nullptr), "null pointer"));

  const CPlan plan = c_plan(
      [&](auto made) { return reprosparse_spgemm_plan(on, a.get(), a.get(), nullptr, made); });
  reprosparse_arrays described{};
  must(reprosparse_plan_result(plan.get(), &described));
  described.entries -= 1;
  described.base = 1;
  const CMatrix c = room(described);
  const auto before = c.stored().bytes();
  EXPECT_TRUE(fails(reprosparse_spgemm_numeric(on, plan.get(), a.get(), a.get(), c.get()),
                    "sizes do not match"));
  EXPECT_EQ(c.stored().bytes(), before);
}

TEST_P(CErrors, ACallbackEndsASolveAndNoExceptionCrosses) {
  reprosparse_solve_options options = reprosparse_solve_defaults();
  const auto solve = [&] {
    return reprosparse_solve(on, a.get(), nullptr, c_dense(x), c_dense(y), &options, nullptr);
  };
  options.solver = REPROSPARSE_GMRES;
  options.apply_preconditioner = [](void*, const void*, void*) { return 42; };
  EXPECT_TRUE(fails(solve(), "apply_preconditioner returned 42", REPROSPARSE_CALLBACK_FAILURE));
  options.apply_preconditioner = [](void*, const void*, void*) -> int { throw 1; };
  EXPECT_TRUE(fails(solve(), "unknown type", REPROSPARSE_INTERNAL_ERROR));
  options.apply_preconditioner = nullptr;
  options.max_iterations = 0;
  EXPECT_TRUE(fails(solve(), "iteration", REPROSPARSE_NOT_CONVERGED));
}

TEST_P(CErrors, EachThreadHasItsOwnMessage) {
  EXPECT_TRUE(fails(multiply(nullptr, c_dense(x)), "null pointer"));
  std::thread([] { EXPECT_STREQ(reprosparse_last_error(), ""); }).join();
}

}  // namespace
}  // namespace reprosparse::test
