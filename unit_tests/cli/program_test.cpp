// The program, but for its command solve.
#include "cli/program.hpp"
#include "impl/runtime/backend.hpp"

namespace reprosparse::test {
namespace {

TEST_F(Program, SolvesWithATriangleAndFactors) {
  save("s", coordinate, "2 2 4\n1 1 2\n1 2 1\n2 1 4\n2 2 8\n");
  save("b", real_array, "2 2\n2\n20\n4\n16\n");
  EXPECT_EQ(result("trsv s --triangle lower --b b"), "2 2\n1\n2\n2\n1\n");
  EXPECT_EQ(result("trsv s --triangle upper --unit --mode T --b b"), "2 2\n2\n18\n4\n12\n");
  EXPECT_EQ(result("ilu s"), "2 2 4\n1 1 2\n1 2 1\n2 1 2\n2 2 6\n");
  EXPECT_THAT(output("ilu poisson7:3 --level 1"), HasSubstr("LU: 27 x 27, 207 entries"));
  EXPECT_EQ(fingerprint("trsv poisson7:30 --triangle lower", "OMP_NUM_THREADS=1"),
            fingerprint("trsv poisson7:30 --triangle upper --mode T", "OMP_NUM_THREADS=3"));

  save("gap", coordinate, "2 2 2\n1 1 2\n2 1 4\n");
  save("singular", coordinate, "2 2 4\n1 1 2\n1 2 1\n2 1 4\n2 2 2\n");
  EXPECT_THAT(error("trsv gap --triangle lower"), HasSubstr("no diagonal entry in row 1 (rows"));
  EXPECT_THAT(error("ilu singular"), HasSubstr("zero pivot in row 1"));
  EXPECT_THAT(error("trsv s"), HasSubstr("--triangle is required"));
  EXPECT_THAT(error("trsv s --triangle left"), HasSubstr("lower, upper"));
  EXPECT_THAT(error("trsv poisson7:2 --triangle lower --b b"), HasSubstr("must be 8 x 2"));
  EXPECT_THAT(error("ilu s --level 1.5"), HasSubstr("whole number"));
  EXPECT_THAT(error("ilu a"), HasSubstr("must be square"));
}

TEST_F(Program, MultipliesAMultivectorWithAlphaAndBeta) {
  save("x", real_array, "3 2\n1\n2\n3\n4\n5\n6\n");
  save("y", real_array, "2 2\n1\n2\n3\n4\n");
  EXPECT_EQ(result("spmv a --x x"), "2 2\n7\n6\n16\n15\n");
  EXPECT_EQ(result("spmv a --x x --y y --alpha -2 --beta 0.5"), "2 2\n-13.5\n-11\n-30.5\n-28\n");
  EXPECT_EQ(result("spmv a --x y --mode t"), "3 2\n1\n6\n2\n3\n12\n6\n");
}

TEST_F(Program, TurnsComplexIfAnyOperandIs) {
  if (REPROSPARSE_HAS_COMPLEX_DOUBLE == 0) {
    GTEST_SKIP() << "skipped: REPROSPARSE_SCALARS leaves complex_double out";
  }
  save("two", real_array, "1 1\n2\n");
  save("z", complex_array, "1 1\n1 3\n");
  EXPECT_EQ(result("spmv two --x z"), "1 1\n2 6\n");
  EXPECT_EQ(result("spmv z --x two --mode C"), "1 1\n2 -6\n");
  EXPECT_EQ(result("spmv two --x two --y z --beta -1"), "1 1\n3 -3\n");
  EXPECT_EQ(result("spmv two --x two --alpha 1e+1-2.5e-1i"), "1 1\n40 -1\n");
  EXPECT_EQ(result("spmv two --x two --alpha '(1,2)' --y two --beta j"), "1 1\n4 10\n");
  EXPECT_EQ(result("spgemm two z --mode-b H"), "1 1 1\n1 1 2 -6\n");
}

TEST_F(Program, ComputesInSinglePrecision) {
  if (REPROSPARSE_HAS_FLOAT == 0) {
    GTEST_SKIP() << "skipped: REPROSPARSE_SCALARS leaves float out";
  }
  save("x", real_array, "1 1\n4097\n");
  EXPECT_EQ(result("spmv x --x x --precision float"), "1 1\n16785408\n");
}

TEST_F(Program, TakesTheSummationFromTheOptionBeforeTheEnvironment) {
  save("x", real_array, "3 1\n1\n1\n1\n");
  save("lossy", real_array, "1 3\n1e30\n-1e30\n1\n");
  EXPECT_EQ(result("spmv lossy --x x"), "1 1\n0\n");
  EXPECT_EQ(result("spmv lossy --x x --summation exact"), "1 1\n1\n");
  const std::string preset = "REPROSPARSE_SUMMATION=exact";
  EXPECT_EQ(result("spmv lossy --x x", preset), "1 1\n1\n");
  EXPECT_EQ(result("spmv lossy --x x --summation ordered", preset), "1 1\n0\n");
  EXPECT_THAT(error("spmv a", preset + "ly"), HasSubstr("REPROSPARSE_SUMMATION is 'exactly'"));
}

TEST_F(Program, MultipliesMatrices) {
  EXPECT_EQ(result("spgemm a a --mode-b T"), "2 2 2\n1 1 5\n2 2 9\n");
  EXPECT_THAT(output("spgemm a a --mode T"), HasSubstr("C: 3 x 3, 5 entries, double"));
  save("empty", coordinate, "0 2 0\n");
  EXPECT_EQ(result("spgemm empty a"), "0 3 0\n");
}

TEST_F(Program, AddsMatrices) {
  save("b", coordinate, "3 2 2\n1 1 4\n2 1 5\n");
  EXPECT_EQ(result("spadd a a"), "2 3 3\n1 1 2\n1 3 4\n2 2 6\n");
  EXPECT_EQ(result("spadd a b --mode-b T --alpha 4 --beta -1"),
            "2 3 4\n1 1 0\n1 2 -5\n1 3 8\n2 2 12\n");
  EXPECT_THAT(error("spadd a b"), HasSubstr("cannot add 2 x 3 and 3 x 2"));
}

TEST_F(Program, Uses64BitIndicesWhereSizesNeedThem) {
  save("b", coordinate, "3 5000000000 1\n3 5000000000 4\n");
  EXPECT_EQ(result("spgemm a b"), "2 5000000000 1\n1 5000000000 8\n");
}

TEST_F(Program, GivesOneFingerprintOnEveryBackEndAndThreadCount) {
  const std::string expected = fingerprint("spgemm brick27:8 brick27:8", "OMP_NUM_THREADS=1");
  for (const detail::Space space : impl::default_spaces()) {
    const std::string backend = std::string(" --backend ") + space.backend->name();
    EXPECT_EQ(fingerprint("spgemm brick27:8 brick27:8" + backend, "OMP_NUM_THREADS=3"), expected);
    EXPECT_THAT(output(backend + " spmv a"), HasSubstr("backend:" + backend.substr(10)));
  }
}

TEST_F(Program, WritesFilesThatReadBackToTheSameBits) {
  const std::string written = fingerprint("spmv brick27:4 -o y.mtx.gz");
  EXPECT_EQ(fingerprint("spmv brick27:4 --alpha 0 --beta 1 --y y.mtx.gz"), written);
  EXPECT_EQ(output("spmv brick27:4 -o - --x - --alpha 0 --beta 1 --y y.mtx.gz", "cat y.mtx.gz |"),
            real_array + result("spmv brick27:4"));
}

TEST_F(Program, ChecksSeveralThreadCountsWhateverTheEnvironmentSays) {
  const std::string table = output("check brick27:10", "OMP_NUM_THREADS=1");
  EXPECT_THAT(table, HasSubstr(fingerprint("spmv brick27:10")));
  EXPECT_THAT(table, HasSubstr(fingerprint("spgemm brick27:10 brick27:10")));
  for (const detail::Space space : impl::default_spaces()) {
    const std::string name = space.backend->name();
    EXPECT_THAT(table, ContainsRegex(name == "openmp" ? "openmp +1 .* 2 .* 3 .*openmp +7 " : name));
  }
}

TEST_F(Program, RunsOnTheThreadsThatOpenMPGrants) {
  const std::string expected = fingerprint("spmv brick27:8");
  for (const char* limit :
       {"OMP_THREAD_LIMIT=4", "OMP_THREAD_LIMIT=1", "OMP_DYNAMIC=true OMP_NUM_THREADS=64",
        "OMP_THREAD_LIMIT=2 OMP_NUM_THREADS=5", "OMP_THREAD_LIMIT=2 KOKKOS_NUM_THREADS=5",
        "OMP_MAX_ACTIVE_LEVELS=0"}) {
    EXPECT_EQ(fingerprint("spmv brick27:8", limit), expected) << limit;
    EXPECT_THAT(output("check brick27:8", limit), HasSubstr(expected)) << limit;
  }
  EXPECT_THAT(output("check brick27:8", "OMP_THREAD_LIMIT=4"),
              testing::Not(ContainsRegex("openmp +[5-9] ")));
}

TEST_F(Program, TreatsAFileOnAStandardStreamLikeAPipe) {
  const std::string piped = output("spmv brick27:2 -o -");
  std::filesystem::create_symlink("/dev/stdout", path("link"));
  for (const std::string name : {"-", "/dev/stdout", "/dev/fd/1", "link"}) {
    output("spmv brick27:2 -o " + name + " 2>report; echo done; } >f", "{ echo start;");
    EXPECT_THAT(contents(path("f")),
                AllOf(testing::StartsWith("start\n" + piped), testing::EndsWith("\ndone\n")));
  }
  output("spmv brick27:2 -o - >f 2>&1; }", "{");
  EXPECT_THAT(contents(path("f")), testing::StartsWith(piped + "A: 8 x 8"));
  file("title\n" + contents(path("a")), "titled");
  EXPECT_EQ(fingerprint("spmv -; } <titled", "{ read title;"), fingerprint("spmv a"));
}

TEST_F(Program, MultipliesAHypersparseMatrixByItsTranspose) {
  save("x", coordinate, "2 6500000000 3\n1 1 1\n1 6500000000 2\n2 6500000000 3\n");
  EXPECT_EQ(result("spgemm x x --mode-b T"), "2 2 4\n1 1 5\n1 2 6\n2 1 6\n2 2 9\n");
}

TEST_F(Program, ReadsAPublicSampleThatListsBothTriangles) {
  if (!test::has_data() || REPROSPARSE_HAS_COMPLEX_DOUBLE == 0) {
    GTEST_SKIP() << "skipped: it needs the test data and complex_double";
  }
  const auto sample = std::filesystem::absolute(
      test::data_dir() / "matrix-market/valid/russell_ok_complex_hermitian.mtx");
  EXPECT_EQ(fingerprint("spmv '" + sample.string() + "'"), "a43377b724e047ab");
}

TEST_F(Program, ChecksARectangularMatrixAgainstItsTranspose) {
  EXPECT_THAT(output("check a"),
              AllOf(HasSubstr("A * A^T"), HasSubstr(fingerprint("spgemm a a --mode-b T"))));
}

TEST_F(Program, TellsHowMatricesDiffer) {
  EXPECT_EQ(output("diff a a"), "0 of 3 entries differ\n");
  save("b", coordinate, "2 3 3\n1 1 1.0000000000000002\n1 3 1.9999999999999993\n2 1 0\n");
  EXPECT_EQ(difference("a b"),
            "4 of 4 entries differ\nstored only in A: 1\nstored only in B: 1\n"
            "first: row 1, column 1: 1 against 1.0000000000000002, 1 ulp\n"
            "largest: row 1, column 3: 2 against 1.9999999999999993, 3 ulps\n");
}

TEST_F(Program, TellsHowSpecialValuesDiffer) {
  save("x", real_array, "3 1\n0\n1e-45\nnan\n");
  save("y", real_array, "3 1\n-0\n-1e-45\nnan\n");
  save("z", complex_array, "3 1\n0 0\n1e-45 0\n1 2\n");
  EXPECT_THAT(difference("x y --precision float"),
              AllOf(HasSubstr("2 of 3"), HasSubstr("0 against -0, 0 ulps"), HasSubstr("2 ulps")));
  EXPECT_THAT(difference("x z"), HasSubstr("nan+0i against 1+2i, NaN against a number"));
}

TEST_F(Program, DescribesItselfAndArchitectures) {
  EXPECT_THAT(output("info"), AllOf(HasSubstr("\nbackends: "), HasSubstr("\ninstruction set: ")));
  EXPECT_THAT(output("info --arch gfx90a:xnack-"), HasSubstr("\nlanes: 64\nsync: lockstep\n"));
  EXPECT_THAT(output("info --arch sm_90"), HasSubstr("\nlanes: 32\nsync: independent\n"));
  EXPECT_THAT(output("--help"), HasSubstr("brick27"));
  EXPECT_THAT(output("--version"), HasSubstr(REPROSPARSE_VERSION));
}

TEST_F(Program, PassesItsSelftest) {
  const std::string backend = impl::default_spaces().back().backend->name();
  EXPECT_THAT(output("selftest --backend " + backend), HasSubstr("selftest passed"));
}

TEST_F(Program, FailsWithOneLineThatNamesTheCause) {
  save("x", real_array, "1 3\n1\n2\n3\n");
  save("huge", coordinate, "1 100000000000000 0\n");
  for (const auto& [arguments, cause] :
       {std::pair("", "name a command"),
        {"multiply a", "multiply"},
        {"spgemm a", "B is required"},
        {"spmv missing.mtx", "missing.mtx: cannot open"},
        {"spmv brick27:x", "brick27"},
        {"spmv a --backend sycl", "no back end 'sycl'"},
        {"spmv a --mode X", "one of N, T, C, H"},
        {"spmv a --precision half", "--precision is 'half'"},
        {"spmv a --summation kahan", "one of ordered, exact"},
        {"spmv a --alpha 1,5", "'1,5' has a comma"},
        {"spmv a --x ''", "--x: is empty"},
        {"spmv a --x x", "is 1 x 3, but must be 3 x 1"},
        {"spmv a --y x", "is 1 x 3, but must be 2 x 1"},
        {"spmv a -o no/y", "no/y: cannot write"},
        {"spmv huge", "huge:2: a product with a matrix of 1 x 1000"},
        {"spgemm a a", "2 x 3"},
        {"diff a x", "sizes differ"},
        {"info --arch gfx9", "malformed"}}) {
    EXPECT_THAT(error(arguments), HasSubstr(cause));
  }
}

TEST_F(Program, RefusesEveryInvalidSampleWithFileAndLine) {
  if (!test::has_data()) {
    GTEST_SKIP() << "skipped: REPROSPARSE_DATA_DIR names no test data";
  }
  int files = 0;
  const auto samples = std::filesystem::absolute(test::data_dir() / "matrix-market/invalid");
  for (const auto& entry : std::filesystem::directory_iterator(samples)) {
    ++files;
    EXPECT_THAT(error("spmv '" + entry.path().string() + "'"),
                ContainsRegex(entry.path().filename().string() + ":[1-9][0-9]*: [a-z]"));
  }
  EXPECT_GT(files, 0);
}

}  // namespace
}  // namespace reprosparse::test
