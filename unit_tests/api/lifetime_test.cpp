// Calls outside Kokkos' lifetime throw. Kokkos starts once a process, so this is one test.
#include <gtest/gtest.h>

#include <optional>

#include "api/views.hpp"
#include "reprosparse/reprosparse.hpp"
#include "reprosparse/selftest.hpp"
#include "support/backend_test.hpp"

namespace reprosparse::test {
namespace {

using Host = Kokkos::DefaultHostExecutionSpace;
template <class T>
using Unmanaged = Kokkos::View<T*, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>;

struct Arrays {
  int offsets[2] = {0, 1};
  int columns[1] = {0};
  Usual values[3] = {2, 3, 5};

  Csr<Unmanaged<int>, Unmanaged<int>, Unmanaged<Usual>> a{
      1, 1, Unmanaged<int>(offsets, 2), Unmanaged<int>(columns, 1), Unmanaged<Usual>(values, 1)};
  Unmanaged<Usual> x{values + 1, 1};
  Unmanaged<Usual> y{values + 2, 1};
};

void expect_refusals(const Host& exec, const Arrays& in) {
  const std::vector<std::function<void()>> calls{
      [&] { spmv(exec, in.a, in.x, in.y); },
      [&] { SpmvPlan(exec, in.a); },
      [&] { spgemm(exec, in.a, in.a); },
      [&] { transpose(exec, in.a); },
      [&] {
        assemble(exec, Coo{1, 1, in.a.columns, in.a.columns, in.a.values});
      },
      [&] { reprosparse::dot(exec, in.x, in.y); },
      [&] { reprosparse::norm2(exec, in.x); },
      [&] { fingerprint(exec, in.a); },
      [&] { selftest(exec); }};
  for (std::size_t k = 0; k < calls.size(); ++k) {
    EXPECT_TRUE(refuses(calls[k], {"Kokkos::initialize"})) << "call " << k;
  }
  EXPECT_EQ(in.y(0), Usual(5));
}

TEST(Lifetime, CallsBeforeInitializeAndAfterFinalizeThrow) {
  const Arrays in;
  EXPECT_TRUE(refuses([&] { validate(in.a); }, {"Kokkos::initialize"}));
#if KOKKOS_VERSION < 30700
  // Later versions make no instance before they are initialised.
  expect_refusals(Host(), in);
#endif
  Kokkos::initialize();
  // Never destroyed, since Kokkos aborts if that happens after it is finalised.
  static const Host* const exec = new Host();
  std::optional<SpmvPlan> plan(std::in_place, *exec, in.a);
  Kokkos::finalize();

  EXPECT_TRUE(refuses([&] { validate(in.a); }, {"Kokkos::finalize"}));
  EXPECT_TRUE(refuses([&] { plan->apply(*exec, in.a, in.x, in.y); }, {"Kokkos::finalize"}));
  expect_refusals(*exec, in);
}

}  // namespace
}  // namespace reprosparse::test
