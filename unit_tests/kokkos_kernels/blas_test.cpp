// Included ahead of Kokkos Kernels, which would make them system headers and hide their warnings.
#include <reprosparse/kokkos_kernels/blas.hpp>
#include <reprosparse/kokkos_kernels/gemv.hpp>

#include <KokkosBlas.hpp>
#include <limits>
#include <utility>

#include "kokkos_kernels/fixture.hpp"

namespace reprosparse::test {
namespace {

constexpr int length = 5003;
constexpr int width = 3;

template <class Scalar, class Layout>
struct Operands {
  using Columns = Dense<Scalar**, Layout>;
  using Real = detail::real_of<Scalar>;

  static Columns random(unsigned seed) { return randomised(Columns("x", length, width), seed); }
  static auto column(const Columns& x, int j) { return Kokkos::subview(x, Kokkos::ALL(), j); }

  const Columns x = random(1);
  const Columns y = random(2);

  void expect_reductions() const {
    const Dense<Scalar*> dots("dots", width);
    const Dense<Scalar*> with_one("dots", width);
    const Kokkos::View<Scalar*, Kokkos::HostSpace> sums("sums", width);
    const Dense<Real*> norms1("norms", width);
    const Kokkos::View<Real*, Kokkos::HostSpace> norms2("norms", width);
    const Dense<Real*> squares("squares", width);
    KokkosBlas::dot(dots, x, y);
    KokkosBlas::dot(with_one, Kokkos::subview(x, Kokkos::ALL(), std::pair(1, 2)), y);
    KokkosBlas::sum(sums, x);
    KokkosBlas::nrm1(norms1, x);
    KokkosBlas::nrm2(Exec(), norms2, x);
    KokkosBlas::nrm2_squared(squares, x);
    for (int j = 0; j < width; ++j) {
      const auto own = column(x, j);
      const Real square = Kokkos::ArithTraits<Scalar>::real(dot(Exec(), own, own));
      EXPECT_EQ(to_vector(dots)[j], dot(Exec(), own, column(y, j)));
      EXPECT_EQ(to_vector(with_one)[j], dot(Exec(), column(x, 1), column(y, j)));
      EXPECT_EQ(sums[j], sum(Exec(), own));
      EXPECT_EQ(to_vector(norms1)[j], norm1(Exec(), own));
      EXPECT_EQ(norms2[j], norm2(Exec(), own));
      EXPECT_EQ(to_vector(squares)[j], square);

      EXPECT_EQ(KokkosBlas::dot(own, column(y, j)), to_vector(dots)[j]);
      EXPECT_EQ(KokkosBlas::sum(own), sums[j]);
      EXPECT_EQ(KokkosBlas::nrm1(own), to_vector(norms1)[j]);
      EXPECT_EQ(KokkosBlas::nrm2(own), norms2[j]);
      EXPECT_EQ(KokkosBlas::nrm2_squared(own), square);
      EXPECT_EQ(KokkosBlas::nrminf(own), norm_inf(Exec(), own));
    }
  }

  void expect_updates() const {
    const auto factors = random_vector<Scalar>(width, 3);
    const auto d = random_vector<Scalar>(length, 4);
    const auto a = static_cast<Scalar>(0.3);
    const auto b = static_cast<Scalar>(-0.7);
    const Columns z = random(5);
    const Columns ours = random(5);
    const Columns between = random(6);
    KokkosBlas::axpy(a, x, z);
    axpby(Exec(), a, x, 1, ours);
    KokkosBlas::axpby(factors, y, b, z);
    axpby(Exec(), factors, y, b, ours);
    KokkosBlas::scal(z, factors, z);
    scale(Exec(), factors, ours);
    KokkosBlas::mult(b, z, a, d, x);
    multiply_entries(Exec(), a, d, x, b, ours);
    KokkosBlas::update(a, x, b, z, a, z);
    axpby(Exec(), a, x, b, ours, between);
    axpby(Exec(), 1, between, a, ours);
    KokkosBlas::reciprocal(z, z);
    reciprocal(Exec(), ours, ours);
    EXPECT_EQ(bits(z), bits(ours));
  }

  void expect_dense_products() const {
    const auto u = random_vector<Scalar>(width, 3);
    const auto v = random_vector<Scalar>(length, 4);
    const auto our_u = random_vector<Scalar>(width, 3);
    const auto our_v = random_vector<Scalar>(length, 4);
    const auto a = static_cast<Scalar>(0.3);
    for (const auto& [letter, mode] :
         {std::pair("t", Mode::transpose), std::pair("C", Mode::conjugate_transpose)}) {
      KokkosBlas::gemv(letter, a, x, v, a, u);
      gemv(Exec(), a, x, our_v, a, our_u, mode);
    }
    KokkosBlas::gemv("N", a, x, u, a, v);
    gemv(Exec(), a, x, our_u, a, our_v);
    EXPECT_EQ(bits(v), bits(our_v));
  }
};

template <class Scalar, class Layout>
void expect_our_bits() {
  const Operands<Scalar, Layout> operands;
  operands.expect_reductions();
  operands.expect_updates();
  operands.expect_dense_products();
}

TEST_F(Hook, BlasGivesTheCoresBitsForEachTypeAndLayout) {
  expect_our_bits<double, Kokkos::LayoutLeft>();
  expect_our_bits<double, Kokkos::LayoutRight>();
#if REPROSPARSE_HAS_FLOAT
  expect_our_bits<float, Kokkos::LayoutLeft>();
#endif
#if REPROSPARSE_HAS_COMPLEX_DOUBLE
  expect_our_bits<Kokkos::complex<double>, Kokkos::LayoutRight>();
#endif
  EXPECT_EQ(bypassed_calls(), Calls{});
  EXPECT_THAT(taken_calls(), testing::SizeIs(12));
}

TEST_F(Hook, AVectorWhoseCoefficientIsZeroIsNotRead) {
  const auto x = random_vector(length, 1);
  const Dense<> nans("nans", length);
  const Dense<> z("z", length);
  Kokkos::deep_copy(nans, std::numeric_limits<double>::quiet_NaN());
  for (const bool is_first : {true, false}) {
    Kokkos::deep_copy(z, nans);
    is_first ? KokkosBlas::update(1.0, x, 0.0, nans, 0.0, z)
             : KokkosBlas::update(0.0, nans, 1.0, x, 0.0, z);
    EXPECT_EQ(bits(z), bits(x));
  }
}

TEST_F(Hook, BadBlasArgumentsLeaveTheOutputIntact) {
  const auto y = random_vector(length, 1);
  const std::uint64_t before = bits(y);
  const Dense<double**> a("A", length, width);
  EXPECT_THROW(KokkosBlas::axpy(2.0, random_vector(width, 2), y), std::runtime_error);
  EXPECT_THAT([&] { KokkosBlas::gemv("N", 1.0, a, y, 0.0, y); }, fails_with("sizes do not match"));
  EXPECT_THAT([&] { KokkosBlas::gemv("X", 1.0, a, random_vector(width, 2), 0.0, y); },
              fails_with("the mode is 'X'"));
  EXPECT_EQ(bits(y), before);
}

}  // namespace
}  // namespace reprosparse::test
