#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <limits>
#include <random>

#include "impl/numerics/arithmetic.hpp"
#include "io/scratch.hpp"
#include "reprosparse/io.hpp"

namespace reprosparse::io {
namespace {

namespace fs = std::filesystem;
using test::error_of;
using testing::HasSubstr;

/// The special values, then random bit patterns.
template <class Scalar>
std::vector<Scalar> awkward_values(std::size_t count) {
  using Real = decltype(std::real(Scalar{}));
  using Limits = std::numeric_limits<Real>;
  std::vector<Real> parts{Real{0},
                          -Real{0},
                          Limits::denorm_min(),
                          Limits::lowest(),
                          Limits::infinity(),
                          -Limits::infinity(),
                          Limits::quiet_NaN()};
  std::mt19937_64 random(1);
  while (parts.size() * sizeof(Real) < count * sizeof(Scalar)) {
    parts.push_back(impl::canonical(impl::bit_cast<Real>(random())));
  }
  std::vector<Scalar> values(count);
  std::memcpy(static_cast<void*>(values.data()), parts.data(), count * sizeof(Scalar));
  return values;
}

template <class Scalar>
std::string bytes_of(const std::vector<Scalar>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Scalar)};
}

class Writing : public test::Scratch {
 protected:
  template <class Scalar, class Index>
  void expect_round_trips(const std::string& name) const {
    constexpr Index count = 6000;
    const DenseMatrix<Scalar> x{count / 3, 3, awkward_values<Scalar>(count)};
    write(path(name), x);
    const auto y = read_dense<Scalar>(path(name));
    EXPECT_TRUE(y.rows == x.rows && y.cols == x.cols && bytes_of(y.values) == bytes_of(x.values));

    constexpr Index cols = std::numeric_limits<Index>::max() / 4;
    SparseMatrix<Scalar, Index> a{4, cols, {0, 0, 100, count, count}, {}, x.values};
    for (Index k = 0; k < count; ++k) {
      a.columns.push_back(k * (cols / count));
    }
    write(path(name), a);
    const auto b = read_sparse<Scalar, Index>(path(name));
    EXPECT_TRUE(b.cols == a.cols && b.offsets == a.offsets && b.columns == a.columns &&
                bytes_of(b.values) == bytes_of(a.values));
  }

  std::ptrdiff_t files() const { return std::distance(fs::directory_iterator(folder()), {}); }

  const DenseMatrix<double> small{1, 1, {0.1}};
  const std::string small_text = "%%MatrixMarket matrix array real general\n1 1\n0.1\n";
};

TEST_F(Writing, ReadsBackToTheSameBits) {
  expect_round_trips<float, std::int32_t>("a.mtx");
  expect_round_trips<double, std::int64_t>("a.mtx");
  expect_round_trips<std::complex<float>, std::int64_t>("a.mtx");
  expect_round_trips<std::complex<double>, std::int32_t>("a.mtx.gz");
  EXPECT_EQ(contents(path("a.mtx.gz")).substr(0, 2), "\x1f\x8b");
  EXPECT_EQ(files(), 2);
}

TEST_F(Writing, TakesEmptyMatrices) {
  write(path("a.mtx"), SparseMatrix<double>{0, 3, {}, {}, {}});
  EXPECT_EQ(read_sparse<double>(path("a.mtx")).cols, 3);
  write(path("a.mtx"), DenseMatrix<double>{0, 2, {}});
  EXPECT_EQ(read_dense<double>(path("a.mtx")).cols, 2);
}

TEST_F(Writing, LeavesTheOldFileAndNothingElseWhenItFails) {
  const std::string target = file("old");
  const DenseMatrix<double> x{9000, 1, awkward_values<double>(9000)};
  rlimit saved{};
  getrlimit(RLIMIT_FSIZE, &saved);
  const rlimit tight{1000, saved.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tight);
  const std::string message = error_of([&] { write(target, x); });
  setrlimit(RLIMIT_FSIZE, &saved);
  std::signal(SIGXFSZ, handler);
  EXPECT_THAT(message, HasSubstr("a.mtx: cannot write: File too large"));
  EXPECT_EQ(contents(target), "old");
  EXPECT_EQ(files(), 1);
}

TEST_F(Writing, FollowsALinkAndKeepsPermissions) {
  fs::permissions(file("old"), fs::perms::owner_all);
  fs::create_symlink("a.mtx", path("link"));
  write(path("link"), small);
  EXPECT_TRUE(fs::is_symlink(path("link")));
  EXPECT_EQ(contents(path("a.mtx")), small_text);
  EXPECT_EQ(fs::status(path("a.mtx")).permissions(), fs::perms::owner_all);
}

TEST_F(Writing, TakesOffsetsThatCoverPartOfTheArrays) {
  write(path("a.mtx"), SparseMatrix<double>{2, 2, {1, 3, 4}, {9, 0, 1, 1, -1}, {0, 1, 2, 3, 0}});
  EXPECT_EQ(contents(path("a.mtx")),
            "%%MatrixMarket matrix coordinate real general\n2 2 3\n1 1 1\n1 2 2\n2 2 3\n");
}

TEST_F(Writing, GoesThroughASocketAndIsReadFromIt) {
  std::array<int, 2> ends{};
  ASSERT_EQ(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()), 0);
  write("/dev/fd/" + std::to_string(ends[0]), small);
  close(ends[0]);
  EXPECT_EQ(read_dense<double>("/proc/self/fd/" + std::to_string(ends[1])).values, small.values);
  close(ends[1]);
}

TEST_F(Writing, NamesAPlaceThatCannotBeWritten) {
  EXPECT_THAT(error_of([&] { write(path("no/a"), small); }), HasSubstr("no/a: cannot write: No s"));
  EXPECT_THAT(error_of([&] { write(folder(), small); }), HasSubstr("Is a directory"));
}

TEST_F(Writing, RefusesInconsistentArrays) {
  using Matrix = SparseMatrix<double>;
  for (const auto& bad : {std::pair(Matrix{2, 2, {0, 1}, {0}, {1}}, "one more offset"),
                          {Matrix{2, 2, {0, 2, 1}, {0}, {1}}, "do not rise"},
                          {Matrix{1, 2, {1, 2}, {1}, {1}}, "one-based"},
                          {Matrix{1, 2, {0, 1}, {2}, {1}}, "column out of range"},
                          {Matrix{1, 2, {0, 1}, {0}, {}}, "one value for each"}}) {
    EXPECT_THAT(error_of([&] { write(path("a"), bad.first); }), HasSubstr(bad.second));
  }
  EXPECT_THROW(write(path("a"), DenseMatrix<float>{2, 2, {1}}), Error);
  EXPECT_EQ(files(), 0);
}

}  // namespace
}  // namespace reprosparse::io
