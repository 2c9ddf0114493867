// This must not compile: the test builds it against a library configured without float.
#include "reprosparse/spmv.hpp"

void multiply(const reprosparse::CsrMatrix<float>& a, const Kokkos::View<float*>& x,
              const Kokkos::View<float*>& y) {
  reprosparse::spmv(Kokkos::DefaultExecutionSpace(), a, x, y);
}
