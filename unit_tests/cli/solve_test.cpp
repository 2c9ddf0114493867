// The program's command solve.
#include <set>

#include "cli/program.hpp"

namespace reprosparse::test {
namespace {

class ProgramSolve : public Program {
 protected:
  static int iterations_in(const std::string& report) {
    const std::string key = "\niterations: ";
    return std::stoi(report.substr(report.find(key) + key.size()));
  }

  /// What a solve that does not converge says, after its report.
  std::string failure(const std::string& arguments) const {
    const Outcome outcome = run("solve " + arguments + " -o x");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.output, HasSubstr("\nresidual: "));
    EXPECT_FALSE(std::filesystem::exists(path("x")));
    return contents(path("stderr"));
  }
};

TEST_F(ProgramSolve, SolvesForEachColumnOfB) {
  save("m", coordinate, "2 2 2\n1 1 2\n2 2 4\n");
  save("b", real_array, "2 2\n2\n8\n0\n0\n");
  EXPECT_EQ(result("solve m --b b"), "2 2\n1\n2\n0\n0\n");
  EXPECT_THAT(output("solve m --b b"),
              HasSubstr("\niterations: 1 0\nresidual: 0.000e+00 0.000e+00\n"));
  save("bad", real_array, "2 3\n2\n8\nnan\n0\n1\n1\n");
  EXPECT_THAT(failure("m --b bad"), HasSubstr("on column 2 of b"));
}

TEST_F(ProgramSolve, KeepsAGeneratorsCoordinatesWhereTheySuit) {
  const std::string command = "solve tet_elasticity:6";
  EXPECT_EQ(fingerprint(command + " --unknowns-per-node 3"), fingerprint(command));
  EXPECT_NE(fingerprint(command + " --unknowns-per-node 1"), fingerprint(command));
}

TEST_F(ProgramSolve, ReportsTheHierarchyAndChoosesTheSolver) {
  EXPECT_THAT(
      output("solve poisson7:8"),
      ContainsRegex(
          "solver: cg\npreconditioner: multigrid\nlevel 0: 512 rows, 3200 entries\nlevel 1: "));
  save("m", coordinate, "2 2 3\n1 1 2\n1 2 1\n2 2 4\n");
  EXPECT_THAT(output("solve m"), HasSubstr("solver: gmres\n"));
}

TEST_F(ProgramSolve, GivesOneFingerprintOnAnyThreadsAndEachChoiceItsOwn) {
  std::set<std::string> all;
  for (const std::string solver : {"cg", "gmres", "bicgstab"}) {
    for (const char* method : {"none", "jacobi", "chebyshev", "gauss-seidel", "ilu", "multigrid"}) {
      const std::string command = "solve tet:13 --solver " + solver + " --preconditioner " + method;
      const std::string one = fingerprint(command, "OMP_NUM_THREADS=1");
      EXPECT_EQ(fingerprint(command, "OMP_NUM_THREADS=3"), one) << command;
      all.insert(one);
    }
  }
  EXPECT_EQ(all.size(), 18U);
}

TEST_F(ProgramSolve, WritesAHistoryThatEndsInTheSolution) {
  const std::string report = output("solve poisson7:8 --solver gmres --tolerance 1e-4 --history h");
  const std::string history = contents(path("h"));
  EXPECT_THAT(history, HasSubstr("# iteration residual fingerprint\n0 1.0000000000000000e+00 "));
  EXPECT_EQ(std::count(history.begin(), history.end(), '\n'), iterations_in(report) + 2);
  EXPECT_EQ(history.substr(history.size() - 17), report.substr(report.size() - 17));
  EXPECT_EQ(history.substr(history.size() - 17, 16),
            fingerprint("solve poisson7:8 --solver gmres --tolerance 1e-4"));
}

TEST_F(ProgramSolve, EndsWithTheCause) {
  save("indefinite", coordinate, "2 2 4\n1 1 1\n1 2 3\n2 1 3\n2 2 1\n");
  save("rotation", coordinate, "2 2 2\n1 2 1\n2 1 -1\n");
  save("nan", coordinate, "2 2 2\n1 1 1\n2 2 nan\n");
  EXPECT_THAT(failure("indefinite --preconditioner jacobi"), HasSubstr("indefinite"));
  EXPECT_THAT(failure("rotation --solver bicgstab --preconditioner none"), HasSubstr("breakdown"));
  EXPECT_THAT(failure("nan --preconditioner none"), HasSubstr("NaN"));
  EXPECT_THAT(failure("poisson7:8 --tolerance 1e-25"), HasSubstr("stagnation"));
  EXPECT_THAT(failure("poisson7:8 --max-iterations 2"), HasSubstr("limit"));
  EXPECT_THAT(error("solve a"), HasSubstr("2 x 3; it must be square"));
  EXPECT_THAT(error("solve rotation"), HasSubstr("diagonal entry in row 0"));
  EXPECT_THAT(error("solve nan"), HasSubstr("NaN or an infinity in row 1"));
  EXPECT_THAT(error("solve a --tolerance -1"), HasSubstr("--tolerance is '-1'"));
  EXPECT_THAT(error("solve a --solver lu"), HasSubstr("cg, gmres, bicgstab"));
}

TEST_F(ProgramSolve, JoinsACheckWhereTheMatrixAllowsOne) {
  EXPECT_THAT(output("check poisson7:8"),
              AllOf(HasSubstr("solve: cg with multigrid"), HasSubstr("solve time")));
  EXPECT_THAT(output("check a"), HasSubstr("solve: none, since A is 2 x 3"));
}

TEST_F(ProgramSolve, MultigridTakesFewIterationsOnTheModelProblems) {
  for (const auto& [name, most] : {std::pair{"poisson7:24", 10},
                                   {"poisson27:20", 10},
                                   {"anisotropic7:24", 12},
                                   {"tet:24", 12},
                                   {"tet_jumps:26", 15},
                                   {"tet_elasticity:14", 22}}) {
    EXPECT_LE(iterations_in(output(std::string("solve ") + name)), most) << name;
  }
}

TEST_F(ProgramSolve, MultigridBeatsGaussSeidelOnTwoPublicMatrices) {
  if (!has_data()) {
    GTEST_SKIP() << "skipped: there is no folder of public matrices";
  }
  for (const auto& [name, sweeps] : {std::pair{"bodyy6.mtx.gz", 416}, {"bcsstk28.mtx.gz", 1492}}) {
    const std::string file = data_dir() / "matrices" / name;
    EXPECT_LT(iterations_in(output("solve '" + file + "'")), sweeps);
  }
}

}  // namespace
}  // namespace reprosparse::test
