// As in an application: the hooks arrive through Kokkos Kernels' headers alone.
#include <KokkosSparse_spgemm.hpp>
#include <KokkosSparse_spmv.hpp>

#include "kokkos_kernels/fixture.hpp"

namespace reprosparse::test {
namespace {

TEST_F(Hook, KokkosKernelsOwnHeadersBringTheHooks) {
  const auto a = random_matrix(101, 101, 1);
  KokkosSparse::spmv("N", 1, KokkosSparse::spgemm<Crs<>>(a, false, a, false), random_vector(101, 3),
                     0, Dense<>("y", 101));
  EXPECT_EQ(counters().spmv, 1U);
  EXPECT_EQ(counters().spgemm_one_shot, 1U);
}

}  // namespace
}  // namespace reprosparse::test
