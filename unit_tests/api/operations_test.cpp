// The public templates: each passes its arguments on rightly, for every kind of View.
#include <gtest/gtest.h>

#include <utility>

#include "api/views.hpp"
#include "reprosparse/reprosparse.hpp"
#include "selftest/reference.hpp"
#include "support/backend_test.hpp"

namespace reprosparse::test {
namespace {

template <class Plan>
auto arrays_for(const Plan& plan) {
  return Csr{plan.rows(), plan.cols(), Kokkos::View<int*>("offsets", plan.rows() + 1),
             Kokkos::View<int*>("columns", plan.nnz()), Kokkos::View<Usual*>("values", plan.nnz())};
}

class Api : public testing::Test {
 protected:
  template <class Object>
  std::uint64_t bits(const Object& object) const {
    return reprosparse::fingerprint(exec, object);
  }
  std::uint64_t bits_of(const HostMatrix& matrix) const { return reference.fingerprint(matrix); }
  std::uint64_t bits_of_product(const Vectors& vectors, Mode mode = Mode::normal) const {
    return reference.fingerprint(reference_result(
        reference.scalar(), SpmvProblem{host_a, vectors, vectors, 1, 0, {mode}, {}}));
  }

  /// Gives A new values, in place.
  void change_a() {
    host_a = inputs.revalued(host_a);
    Kokkos::deep_copy(a.values, csr_of<Usual>(host_a).values);
  }

  Exec exec;
  Reference reference{detail::scalar_kind<Usual>()};
  Inputs inputs{detail::scalar_kind<Usual>(), 1};
  HostMatrix host_a = inputs.matrix(inputs.lengths(30, 0, 12), 30, Columns::repeated);
  HostMatrix host_p = inputs.matrix(inputs.lengths(30, 0, 3), 7);
  CsrMatrix<Usual> a = csr_of<Usual>(host_a);
  CsrMatrix<Usual> p = csr_of<Usual>(host_p);
};

template <class Scalar, class Ordinal, class Offset, class Space = Exec>
void expect_types_work() {
  const Space exec;
  const ScalarKind kind = detail::scalar_kind<Scalar>();
  const Reference reference(kind);
  Inputs inputs(kind, 2);
  const HostMatrix host_a = inputs.matrix(inputs.lengths(20, 0, 12), 20, Columns::repeated);
  SpmvProblem problem = spmv_problem(inputs, host_a, {Mode::conjugate_transpose});
  problem.alpha = inputs.value();
  problem.beta = inputs.value();
  const auto a = csr_of<Scalar, Ordinal, Offset, Space>(host_a);
  const auto x = vector_view<Scalar, Space>(problem.x[0]);
  const auto y = vector_view<Scalar, Space>(problem.y[0]);

  EXPECT_EQ(reprosparse::dot(exec, x, y),
            scalar_from<Scalar>(reference_dot(reference.scalar(), problem.x[0], problem.y[0])));
  EXPECT_EQ(reprosparse::norm2(exec, x), reference_norm2(reference.scalar(), problem.x[0]));
  spmv(exec, scalar_from<Scalar>(problem.alpha), a, x, scalar_from<Scalar>(problem.beta), y,
       problem.options);
  EXPECT_EQ(fingerprint(exec, y), reference.fingerprint(reference_result(kind, problem)));
  EXPECT_EQ(fingerprint(exec, spgemm(exec, a, a)),
            reference.fingerprint(reference_product(reference, host_a, host_a)));
}

TEST(ApiTypes, EveryValueAndIndexTypeWorks) {
  expect_types_work<Usual, int, int, Kokkos::DefaultHostExecutionSpace>();
  expect_types_work<Usual, int, std::size_t>();
  expect_types_work<Usual, std::int64_t, int>();
  expect_types_work<Usual, unsigned, unsigned>();
#if REPROSPARSE_HAS_FLOAT
  expect_types_work<float, int, int>();
#endif
#if REPROSPARSE_HAS_COMPLEX_FLOAT
  expect_types_work<Kokkos::complex<float>, int, std::int64_t>();
#endif
#if REPROSPARSE_HAS_COMPLEX_DOUBLE
  expect_types_work<Kokkos::complex<double>, std::int64_t, std::int64_t>();
#endif
}

template <class T, class Device>
auto borrowed(const Kokkos::View<T*, Device>& view) {
  return Kokkos::View<const T*, Exec, Kokkos::MemoryTraits<Kokkos::Unmanaged>>(view);
}

TEST_F(Api, TakesConstAndUnmanagedViews) {
  const Csr view{a.rows, a.cols, borrowed(a.offsets), borrowed(a.columns), borrowed(a.values)};
  const Vector x = inputs.vector(30);
  const auto owned_x = vector_view<Usual>(x);
  const Kokkos::View<Usual*> y("y", 30);
  validate(view);
  SpmvPlan(exec, view).apply(exec, view, borrowed(owned_x), y);
  EXPECT_EQ(bits(y), bits_of_product({x}));
  EXPECT_EQ(bits(spgemm(exec, view, p)), bits_of(reference_product(reference, host_a, host_p)));
}

template <class View>
void fill(const View& view, const Vectors& x) {
  const auto host = Kokkos::create_mirror_view(view);
  for (std::size_t v = 0; v < x.size(); ++v) {
    for (std::size_t i = 0; i < x[v].size(); ++i) {
      host(i, v) = scalar_from<Usual>(x[v][i]);
    }
  }
  Kokkos::deep_copy(view, host);
}

TEST_F(Api, MixesLayoutsAndSubviews) {
  const Vectors x = inputs.vectors(30, 3);
  const Kokkos::View<Usual**, Kokkos::LayoutLeft> left("left", 30, 3);
  const Kokkos::View<Usual**, Kokkos::LayoutRight> right("right", 30, 3);
  const Kokkos::View<Usual***, Kokkos::LayoutRight> cube("cube", 31, 4, 2);
  const auto strided = Kokkos::subview(cube, std::pair{1, 31}, std::pair{0, 3}, 1);
  fill(left, x);
  fill(right, x);
  spmv(exec, a, left, strided);
  EXPECT_EQ(bits(strided), bits_of_product(x));
  spmv(exec, a, right, left, {Mode::transpose});
  EXPECT_EQ(bits(left), bits_of_product(x, Mode::transpose));
  // Two columns of one View interleave, but do not overlap.
  spmv(exec, a, Kokkos::subview(right, Kokkos::ALL, 0), Kokkos::subview(right, Kokkos::ALL, 2));
  EXPECT_EQ(bits(Kokkos::subview(right, Kokkos::ALL, 2)), bits_of_product({x[0]}));
}

TEST_F(Api, WritesToAMisalignedColumn) {
  const SpmvProblem problem = spmv_problem(inputs, inputs.revalued(filled(3, 3, 0)));
  const Kokkos::View<Usual**, Kokkos::LayoutLeft> both("both", 3, 2);
  const auto y = Kokkos::subview(both, Kokkos::ALL, 1);
  spmv(exec, csr_of<Usual>(problem.a), vector_view<Usual>(problem.x[0]), y);
  EXPECT_EQ(bits(y),
            reference.fingerprint(reference_result(detail::scalar_kind<Usual>(), problem)));
  EXPECT_EQ(bits(Kokkos::subview(both, Kokkos::ALL, 0)), reference.fingerprint({Vector(3)}));
}

TEST_F(Api, AnSpmvPlanMovesAndUpdatesItsValues) {
  const Vector x = inputs.vector(30);
  const Kokkos::View<Usual*> y("y", 30);
  SpmvPlan plan;
  EXPECT_TRUE(refuses([&] { plan.update_values(exec, a); }, {"plan is empty"}));
  plan = SpmvPlan(exec, a, {Mode::transpose, Summation::ordered, true});
  EXPECT_GT(plan.memory_bytes(), 0U);
  change_a();
  plan.update_values(exec, a);
  plan.apply(exec, a, vector_view<Usual>(x), y);
  EXPECT_EQ(bits(y), bits_of_product({x}, Mode::transpose));
}

TEST_F(Api, SpgemmPlansCreateFillAndRefresh) {
  SpgemmPlan plan(exec, p, a, {Mode::transpose, Mode::normal, {}});
  const auto expected = [&] {
    return bits_of(reference_product(reference, reference.apply(Mode::transpose, host_p), host_a));
  };
  using Wide = CsrMatrix<Usual, Exec, std::int64_t, std::size_t>;
  const Wide c = plan.numeric<Wide>(exec, p, a);
  EXPECT_EQ(bits(c), expected());
  change_a();
  plan.numeric(exec, p, a, c);
  EXPECT_EQ(bits(c), expected());
  const auto mine = arrays_for(plan);
  plan.numeric_into(exec, p, a, mine);
  EXPECT_EQ(bits(mine), expected());
}

TEST_F(Api, GalerkinProductsAreReusable) {
  const SpgemmOptions options{Mode::transpose, Mode::normal, {}};
  const auto expected = [&] {
    return bits_of(reference_product(reference, reference.apply(Mode::transpose, host_p),
                                     reference_product(reference, host_a, host_p)));
  };
  EXPECT_EQ(bits(galerkin(exec, p, a, p, options)), expected());
  GalerkinPlan plan(exec, p, a, p, options);
  const auto c = plan.numeric(exec, p, a, p);
  change_a();
  plan.numeric(exec, p, a, p, c);
  EXPECT_EQ(bits(c), expected());
  change_a();
  plan.numeric_into(exec, p, a, p, c);
  EXPECT_EQ(bits(c), expected());
}

TEST_F(Api, JacobiProductsAreReusable) {
  const Vector host_d = inputs.vector(30);
  const auto d = vector_view<Usual>(host_d);
  const auto expected = [&](double omega) {
    return bits_of(JacobiProblem{host_a, host_p, omega, host_d}.reference(reference));
  };
  EXPECT_EQ(bits(jacobi(exec, 0.75, d, a, p)), expected(0.75));
  JacobiPlan plan(exec, a, p);
  const auto c = plan.numeric(exec, 0.75, d, a, p);
  plan.numeric(exec, 0.625, d, a, p, c);
  EXPECT_EQ(bits(c), expected(0.625));
  plan.numeric_into(exec, 1.5, d, a, p, c);
  EXPECT_EQ(bits(c), expected(1.5));
}

TEST_F(Api, SumsOfMatricesAreReusable) {
  const SpaddOptions options{Mode::normal, Mode::transpose};
  const auto expected = [&](double beta) {
    return bits_of(SpaddProblem{host_a, host_a, 2, beta, options}.reference(reference));
  };
  EXPECT_EQ(bits(spadd(exec, 2, a, 1, a, options)), expected(1));
  SpaddPlan plan(exec, a, a, options);
  const auto c = plan.numeric(exec, 2, a, -1, a);
  EXPECT_EQ(bits(c), expected(-1));
  change_a();
  plan.numeric(exec, 2, a, 3, a, c);
  EXPECT_EQ(bits(c), expected(3));
  const auto own = arrays_for(plan);
  plan.numeric_into(exec, 2, a, 0, a, own);
  EXPECT_EQ(bits(own), expected(0));
}

TEST_F(Api, SortsAndScalesInPlace) {
  const auto m = csr_of<Usual>({3, {{{2, 1}, {0, 2}, {0, 3}}, {{1, 4}}}});
  const Kokkos::View<Usual*> d("d", 2);
  diagonal(exec, m, d);
  scale_rows(exec, d, m);
  scale_columns(exec, m, vector_view<Usual>({1, 2, 3}));
  sort_rows(exec, m);
  const HostMatrix expected{3, {{{0, 10}, {0, 15}, {2, 15}}, {{1, 32}}}};
  EXPECT_EQ(bits(m.values), bits(csr_of<Usual>(expected).values));
  EXPECT_EQ(bits(m), bits_of(expected));
}

TEST_F(Api, TransposesAreReusable) {
  EXPECT_EQ(bits(transpose(exec, p)), bits_of(reference.apply(Mode::transpose, host_p)));
  TransposePlan plan(exec, a, Mode::conjugate_transpose);
  const auto t = plan.numeric(exec, a);
  change_a();
  plan.numeric(exec, a, t);
  EXPECT_EQ(bits(t), bits_of(reference.apply(Mode::conjugate_transpose, host_a)));
  const auto mine = arrays_for(plan);
  plan.numeric_into(exec, a, mine);
  EXPECT_EQ(bits(mine), bits(t));
}

TEST_F(Api, AssemblyIsReusable) {
  const Coo coo{2, 3, view_of<int>({1, 0, 1}), view_of<int>({2, 1, 2}),
                vector_view<Usual>({1, 2, 4})};
  EXPECT_EQ(bits(assemble(exec, coo)), bits_of({3, {{{1, 2}}, {{2, 5}}}}));
  AssemblyPlan plan(exec, coo);
  const auto c = plan.numeric(exec, coo);
  Kokkos::deep_copy(coo.values, 3);
  plan.numeric(exec, coo, c);
  EXPECT_EQ(bits(c), bits_of({3, {{{1, 3}}, {{2, 6}}}}));
  const auto mine = arrays_for(plan);
  plan.numeric_into(exec, coo, mine);
  EXPECT_EQ(bits(mine), bits(c));
}

TEST_F(Api, AssemblySkipsConstrainedUnknownsIfAsked) {
  const Coo coo{2, 3, view_of<int>({1, -1, 0, 1}), view_of<int>({2, 1, -1, 2}),
                vector_view<Usual>({1, 2, 4, 8})};
  const std::uint64_t expected = bits_of({3, {{}, {{2, 9}}}});
  EXPECT_TRUE(refuses([&] { assemble(exec, coo); }, {"skip_negative_indices"}));
  EXPECT_EQ(bits(assemble(exec, coo, {true})), expected);
  EXPECT_EQ(bits(AssemblyPlan(exec, coo, {true}).numeric(exec, coo)), expected);
}

TEST_F(Api, TakesABlockOfRowsOverTheWholeArrays) {
  const Csr block{10, a.cols, Kokkos::subview(a.offsets, std::pair{7, 18}), a.columns, a.values};
  const HostMatrix trimmed{30, {host_a.rows.begin() + 7, host_a.rows.begin() + 17}};
  validate(block);
  EXPECT_EQ(bits(block), bits_of(trimmed));
  EXPECT_EQ(bits(spgemm(exec, block, p)), bits_of(reference_product(reference, trimmed, host_p)));
  EXPECT_EQ(bits(transpose(exec, block)), bits_of(reference.apply(Mode::transpose, trimmed)));
}

TEST_F(Api, ReducesEachColumnOfAMultivector) {
  const Vectors host_x = inputs.vectors(30, 3);
  const Vectors host_y = inputs.vectors(30, 3);
  const Kokkos::View<Usual**, Kokkos::LayoutLeft> x("x", 30, 3);
  const Kokkos::View<Usual**, Kokkos::LayoutRight> y("y", 30, 3);
  fill(x, host_x);
  fill(y, host_y);
  const Kokkos::View<Usual*> dots("dots", 3);
  const Kokkos::View<detail::real_of<Usual>*, Kokkos::HostSpace> norms("norms", 3);
  dot(exec, x, y, dots);
  norm2(exec, y, norms);
  Vector expected;
  for (int j = 0; j < 3; ++j) {
    expected.push_back(reference_dot(reference.scalar(), host_x[j], host_y[j]));
    EXPECT_EQ(norms(j), reference_norm2(reference.scalar(), host_y[j]));
  }
  EXPECT_EQ(bits(dots), reference.fingerprint({expected}));
  EXPECT_TRUE(refuses([&] { norm2(exec, x); }, {"one for each column"}));
  EXPECT_TRUE(refuses([&] { dot(exec, x, y, Kokkos::View<Usual*>("few", 2)); }, {"room for 2"}));
}

TEST_F(Api, EntrySharesAddUpToTheFingerprint) {
  EXPECT_EQ(fingerprint_entry(0, 0, Usual(2)) + fingerprint_entry(1, 0, Usual(3)),
            bits(vector_view<Usual>({2, 3})));
}

TEST_F(Api, RefusesBrokenAndStridedMatrices) {
  const Kokkos::View<Usual**, Kokkos::LayoutRight> pairs("pairs", a.values.size(), 2);
  const Csr strided{a.rows, a.cols, a.offsets, a.columns, Kokkos::subview(pairs, Kokkos::ALL, 0)};
  EXPECT_TRUE(refuses([&] { validate(strided); }, {"contiguous"}));
  EXPECT_TRUE(refuses([&] { validate(csr_of<Usual>({2, {{}, {{2, 1}}}})); }, {"row 1"}));
}

// The sanitizers' allocator ends the program instead of failing.
#if !defined(REPROSPARSE_SANITIZED)
TEST_F(Api, RealLackOfMemoryNamesTheSize) {
  const auto wide = csr_of<Usual, std::int64_t>({std::int64_t{1} << 46, {{{5, 1}}}});
  EXPECT_TRUE(refuses([&] { transpose(exec, wide); }, {"out of memory", "281474976710660 bytes"}));
  EXPECT_EQ(bits(transpose(exec, p)), bits_of(reference.apply(Mode::transpose, host_p)));
}
#endif

}  // namespace
}  // namespace reprosparse::test
