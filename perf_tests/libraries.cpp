#include "libraries.hpp"

#include "ours.hpp"

namespace reprosparse::perf {

Library cusparse_library();
Library cublas_library();
Library cub_library();
Library rocsparse_library();
Library kokkos_kernels_library();
Library mkl_library();
Library graphblas_library();
Library hypre_library();

std::vector<Library> built_libraries() {
  return {
      reprosparse_library(),
#ifdef REPROSPARSE_PEER_CUSPARSE
      cusparse_library(),
#endif
#ifdef REPROSPARSE_PEER_CUBLAS
      cublas_library(),
#endif
#ifdef REPROSPARSE_PEER_CUB
      cub_library(),
#endif
#ifdef REPROSPARSE_PEER_ROCSPARSE
      rocsparse_library(),
#endif
#ifdef REPROSPARSE_PEER_KOKKOS_KERNELS
      kokkos_kernels_library(),
#endif
#ifdef REPROSPARSE_PEER_MKL
      mkl_library(),
#endif
#ifdef REPROSPARSE_PEER_GRAPHBLAS
      graphblas_library(),
#endif
#ifdef REPROSPARSE_PEER_HYPRE
      hypre_library(),
#endif
  };
}

}  // namespace reprosparse::perf
