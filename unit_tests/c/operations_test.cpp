// Each operation of the C interface has the reference's bits, from either base.
#include "c/fixture.hpp"
#include "selftest/solvers/systems.hpp"
#include "selftest/sweeps/problem.hpp"

namespace reprosparse::test {
namespace {

class COperations : public CInterface {
 protected:
  static Storage widths(Draw& draw) { return {draw.coin(), draw.coin(), draw.coin()}; }

  /// `numeric(c)` fills arrays, and then refreshes their values.
  template <class Numeric>
  void expect_planned(const CPlan& plan, const HostMatrix& expected, const Numeric& numeric) {
    reprosparse_arrays described{};
    must(reprosparse_plan_result(plan.get(), &described));
    for (const int base : {described.base, 1 - described.base}) {
      described.base = base;
      const CMatrix c = room(described);
      for (int pass = 0; pass < 2; ++pass) {
        c.stored().spoil_values();
        must(numeric(c.get()));
        EXPECT_TRUE(same_bits(c.download(), expected)) << "base " << base << ", pass " << pass;
      }
      std::uint64_t hash = 1;
      must(reprosparse_matrix_fingerprint(on, c.get(), &hash));
      EXPECT_EQ(hash, reference.fingerprint(expected));
    }
  }
};

REPROSPARSE_SUITE(C, COperations, true);

TEST_P(C, MultipliesVectors) {
  for (int seed = 0; seed < 24; ++seed) {
    SCOPED_TRACE(seed);
    SpmvProblem p = Draw(target.scalar, seed).spmv(10);
    p.storage.unsigned_indices = false;
    const Vectors expected = reference_result(target.scalar, p);
    const CMatrix a = matrix(p.a, seed % 2, p.storage);
    const DeviceVectors x(target, p.x, p.storage);
    const DeviceVectors y(target, p.y, p.storage);
    const reprosparse_spmv_options options{
        c_mode(p.options.mode), p.options.summation == Summation::exact, seed % 4 / 2, 0, 0, 0};
    must(reprosparse_spmv(on, c_number(p.alpha), a.get(), c_dense(x), c_number(p.beta), c_dense(y),
                          &options));
    EXPECT_TRUE(same_bits(y.download(), expected));

    a.stored().spoil_values();
    const CPlan plan =
        c_plan([&](auto made) { return reprosparse_spmv_plan(on, a.get(), &options, made); });
    const DeviceMatrix other(target, p.a, p.storage);
    must(reprosparse_matrix_set_values(a.get(), other.raw().values));
    must(reprosparse_plan_update_values(on, plan.get(), a.get()));
    const DeviceVectors z(target, p.y, p.storage);
    must(reprosparse_spmv_apply(on, plan.get(), c_number(p.alpha), a.get(), c_dense(x),
                                c_number(p.beta), c_dense(z)));
    EXPECT_TRUE(same_bits(z.download(), expected));
  }
}

TEST_P(C, MultipliesAndAddsMatrices) {
  for (int seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(seed);
    Draw draw(target.scalar, seed);
    const Index n = draw.size(6);
    const SpgemmProblem product{draw.matrix(n, n, draw.size(9)),
                                draw.matrix(n, n, draw.size(9)),
                                {draw.mode(), draw.mode(), {}}};
    const SpaddProblem sum{
        product.a, product.b, draw.factor(), draw.factor(), {draw.mode(), draw.mode()}};
    const CMatrix first = matrix(product.a, seed % 2, widths(draw));
    const CMatrix second = matrix(product.b, seed % 4 / 2, widths(draw));
    const reprosparse_matrix* const a = first.get();
    const reprosparse_matrix* const b = second.get();

    const reprosparse_spgemm_options times{c_mode(product.options.mode_a),
                                           c_mode(product.options.mode_b), seed % 3, 0};
    EXPECT_TRUE(same_bits(one_shot([&](auto allocate, auto user) {
                            return reprosparse_spgemm(on, a, b, &times, allocate, user);
                          }),
                          product.reference(reference)));
    EXPECT_EQ(allocated->arrays().base, first.arrays().base);
    CPlan plan = c_plan([&](auto made) { return reprosparse_spgemm_plan(on, a, b, &times, made); });
    expect_planned(plan, product.reference(reference),
                   [&](auto c) { return reprosparse_spgemm_numeric(on, plan.get(), a, b, c); });

    const reprosparse_spadd_options plus{c_mode(sum.options.mode_a), c_mode(sum.options.mode_b)};
    const reprosparse_number alpha = c_number(sum.alpha);
    const reprosparse_number beta = c_number(sum.beta);
    EXPECT_TRUE(same_bits(one_shot([&](auto allocate, auto user) {
                            return reprosparse_spadd(on, alpha, a, beta, b, &plus, allocate, user);
                          }),
                          sum.reference(reference)));
    plan = c_plan([&](auto made) { return reprosparse_spadd_plan(on, a, b, &plus, made); });
    expect_planned(plan, sum.reference(reference), [&](auto c) {
      return reprosparse_spadd_numeric(on, plan.get(), alpha, a, beta, b, c);
    });
  }
}

TEST_P(C, AssemblesAndTransposes) {
  for (int seed = 0; seed < 8; ++seed) {
    SCOPED_TRACE(seed);
    Draw draw(target.scalar, seed);
    AssemblyProblem p{inputs.coo(9, 14, 1 + draw.size(9)), {true, draw.summation()}};
    p.a.entries.front().row = -1;
    const HostMatrix expected = p.reference(reference);
    const CMatrix coo(space, DeviceMatrix(target, p.a, widths(draw)), seed % 2, REPROSPARSE_COO);
    const reprosparse_assembly_options options{1, p.options.summation == Summation::exact};
    EXPECT_TRUE(same_bits(one_shot([&](auto allocate, auto user) {
                            return reprosparse_assemble(on, coo.get(), &options, allocate, user);
                          }),
                          expected));
    const CPlan plan =
        c_plan([&](auto made) { return reprosparse_assembly_plan(on, coo.get(), &options, made); });
    expect_planned(plan, expected, [&](auto c) {
      return reprosparse_assembly_numeric(on, plan.get(), coo.get(), c);
    });

    const CMatrix a = matrix(expected, seed % 2);
    EXPECT_TRUE(same_bits(
        one_shot([&](auto allocate, auto user) {
          return reprosparse_transpose_matrix(on, a.get(), seed / 4, allocate, user);
        }),
        reference.apply(seed < 4 ? Mode::transpose : Mode::conjugate_transpose, expected)));
  }
}

TEST_P(C, SolvesWithTriangles) {
  for (int seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(seed);
    Draw draw(target.scalar, seed);
    const TriangularProblem p{
        with_strong_diagonal(inputs, target.scalar, random_matrix(40, 40, 7)),
        inputs.vectors(40, 1 + seed % 3),
        {draw.coin() ? Triangle::upper : Triangle::lower, draw.coin(), draw.mode()}};
    const Vectors expected = reference_result(target.scalar, p);
    const CMatrix a = matrix(p.a, seed % 2, widths(draw));
    const reprosparse_triangular_options options{p.options.triangle == Triangle::upper,
                                                 p.options.unit_diagonal, c_mode(p.options.mode),
                                                 draw.coin(), 0};
    const DeviceVectors b(target, p.b);
    const DeviceVectors x(target, p.b);
    must(reprosparse_triangular_solve(on, a.get(), c_dense(b), c_dense(x), &options));
    EXPECT_TRUE(same_bits(x.download(), expected));
    const CPlan plan =
        c_plan([&](auto made) { return reprosparse_triangular_plan(on, a.get(), &options, made); });
    must(reprosparse_triangular_apply(on, plan.get(), a.get(), c_dense(b), c_dense(b)));
    EXPECT_TRUE(same_bits(b.download(), expected));
  }
}

TEST_P(C, ReducesToTheHostAndToTheSpace) {
  const Vectors host_x = inputs.vectors(700, 2);
  const Vectors host_y = inputs.vectors(700, 2);
  const DeviceVectors x(target, host_x, {false, false, false, Layout::strided});
  const DeviceVectors y(target, host_y);
  for (int kind = 0; kind <= REPROSPARSE_NORM_INF; ++kind) {
    const ScalarKind scalar =
        kind <= REPROSPARSE_SUM ? target.scalar : impl::real_kind(target.scalar);
    Vector expected;
    for (const int j : {0, 1}) {
      expected.push_back(reference_result(target.scalar, static_cast<detail::Reduction>(kind),
                                          host_x[j], host_y[j]));
    }
    for (const Space results_in : {impl::default_spaces().front(), space}) {
      const DeviceVectors found({results_in, scalar}, {Vector(2, -7)});
      const int memory =
          results_in.backend->is_host() ? REPROSPARSE_ON_HOST : REPROSPARSE_ON_DEVICE;
      if (where.memory == REPROSPARSE_ON_HOST && memory != REPROSPARSE_ON_HOST) {
        continue;
      }
      must(kind == 0 ? reprosparse_dot(on, c_dense(x), c_dense(y), found.raw().data, memory)
                     : reprosparse_reduce(on, kind, c_dense(x), found.raw().data, memory));
      EXPECT_TRUE(same_bits(found.download(), {expected})) << "reduction " << kind;
    }
  }
  std::uint64_t hash = 0;
  must(reprosparse_dense_fingerprint(on, c_dense(x), &hash));
  EXPECT_EQ(hash, reference.fingerprint(host_x));
}

TEST_P(C, SolvesWithEachPreconditioner) {
  MultigridOptions multigrid{{}, 0.25, 3, false};
  const detail::PreconditionerSetup setups[] = {
      detail::MultigridSetup{multigrid}, JacobiOptions{}, ChebyshevOptions{},
      GaussSeidelOptions{Ordering::colours}, IluOptions{1, Ordering::colours, true}};
  for (int method = 0; method <= REPROSPARSE_ILU; ++method) {
    SCOPED_TRACE(method);
    SolveProblem p = method == 0 ? truss_system(inputs, target.scalar, 12, 9, 1)
                                 : diffusion_system(inputs, target.scalar, {16, 14});
    p.preconditioner = setups[method];
    p.options = {all_solvers[method % 4], 1e-3, 25, 4};
    const ReferenceSolve expected = reference_result(target.scalar, p);

    reprosparse_preconditioner_options setup = reprosparse_preconditioner_defaults();
    setup.method = method;
    setup.colours = setup.level = setup.symmetric = 1;
    std::optional<DeviceVectors> coordinates;
    if (method == REPROSPARSE_MULTIGRID) {
      setup.degree = multigrid.smoother_degree;
      setup.strength_threshold = multigrid.strength_threshold;
      setup.single_precision = 0;
      setup.coordinates = c_dense(coordinates.emplace(Target{space}, p.coordinates));
    }
    const CMatrix a = matrix(p.a, method % 2);
    const CPlan m =
        c_plan([&](auto made) { return reprosparse_preconditioner(on, a.get(), &setup, made); });

    // Once with the handles, and once with functions that apply them.
    struct Operators {
      const reprosparse_space* on;
      const reprosparse_matrix* a;
      reprosparse_plan* m;
      reprosparse_dense like;
      int monitored = 0;

      reprosparse_dense at(const void* data) const {
        return reprosparse_vector(like.scalar, like.rows, data);
      }
    };
    for (const bool by_functions : {false, true}) {
      const DeviceVectors b(target, {p.b});
      const DeviceVectors x(target, {Vector(p.b.size())});
      Operators operators{on, a.get(), m.get(), c_dense(b)};
      reprosparse_solve_options options{method % 4, 25,      4,       1e-3,
                                        nullptr,    nullptr, nullptr, &operators};
      if (by_functions) {
        options.apply_matrix = [](void* user, const void* from, void* to) {
          const auto& o = *static_cast<Operators*>(user);
          return reprosparse_spmv(o.on, {1, 0}, o.a, o.at(from), {0, 0}, o.at(to), nullptr);
        };
        options.apply_preconditioner = [](void* user, const void* from, void* to) {
          const auto& o = *static_cast<Operators*>(user);
          return reprosparse_preconditioner_apply(o.on, o.m, o.at(from), o.at(to));
        };
        options.monitor = [](void* user, int iteration, double /*residual*/) {
          static_cast<Operators*>(user)->monitored = iteration;
          return 0;
        };
      }
      reprosparse_solve_report report{};
      const int status =
          reprosparse_solve(on, by_functions ? nullptr : a.get(), by_functions ? nullptr : m.get(),
                            c_dense(b), c_dense(x), &options, &report);
      EXPECT_EQ(status, expected.result.converged() ? 0 : REPROSPARSE_NOT_CONVERGED)
          << reprosparse_last_error();
      EXPECT_TRUE(same_bits(x.download(), {expected.x}));
      EXPECT_EQ(report.reason, static_cast<int>(expected.result.reason));
      EXPECT_EQ(report.residual, expected.result.residual);
      EXPECT_EQ(std::vector(report.history, report.history + report.history_length),
                expected.result.history);
      EXPECT_EQ(operators.monitored, by_functions ? report.iterations : 0);
    }
  }
}

}  // namespace
}  // namespace reprosparse::test
