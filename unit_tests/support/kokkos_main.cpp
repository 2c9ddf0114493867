#include <gtest/gtest.h>

#include <Kokkos_Core.hpp>
#include <cstdlib>

int main(int argc, char** argv) {
  // Tests compare thread counts up to seven, however many cores there are.
  setenv("KOKKOS_NUM_THREADS", "7", 0);
  setenv("KOKKOS_DISABLE_WARNINGS", "1", 0);
  // Kokkos comes first, since parameterised tests ask it for the back ends.
  const Kokkos::ScopeGuard kokkos(argc, argv);
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
