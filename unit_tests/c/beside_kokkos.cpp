// An application that starts Kokkos itself, and calls the shared C library.
// Usage: c_beside_kokkos SHARED_LIBRARY|STATIC_LIBRARY, the kind of its Kokkos.
#include <reprosparse.h>

#include <Kokkos_Core.hpp>
#include <cstdio>
#include <cstring>

int main(int argc, char** argv) {
  const bool is_shared = argc == 2 && std::strcmp(argv[1], "SHARED_LIBRARY") == 0;
  const double terms[] = {0x1p53, 1, 1};
  double sum = 0;
  const auto add = [&] {
    return reprosparse_reduce(nullptr, REPROSPARSE_SUM,
                              reprosparse_vector(REPROSPARSE_DOUBLE, 3, terms), &sum,
                              REPROSPARSE_ON_HOST);
  };
  Kokkos::initialize(argc, argv);
  const int during = add();
  Kokkos::finalize();
  // A shared Kokkos is gone now. With a static one, the library has its own.
  const int after = add();
  std::printf("%d, then %d: %s\n", during, after, reprosparse_last_error());
  return during == REPROSPARSE_SUCCESS && sum == 0x1p53 + 2 &&
                 after == (is_shared ? REPROSPARSE_UNAVAILABLE : REPROSPARSE_SUCCESS)
             ? 0
             : 1;
}
