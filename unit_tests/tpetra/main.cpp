#include <gtest/gtest.h>

#include <Tpetra_Core.hpp>

int main(int argc, char** argv) {
  const Tpetra::ScopeGuard scope(&argc, &argv);
  // The other ranks print only their failures.
  GTEST_FLAG_SET(brief, Tpetra::getDefaultComm()->getRank() != 0);
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
