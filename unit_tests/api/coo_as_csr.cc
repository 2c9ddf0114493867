// This must not compile: a Coo has the members of a Csr, and would be misread as one.
#include "reprosparse/inspect.hpp"

void check(const Kokkos::View<int*>& indices, const Kokkos::View<double*>& values) {
  reprosparse::validate(Kokkos::DefaultExecutionSpace(),
                        reprosparse::Coo{2, 2, indices, indices, values});
}
