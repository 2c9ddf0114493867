# Stands in for a Kokkos, with the toolkit that it found, to show which ones the build refuses.
set(Kokkos_DEVICES ${MOCK_DEVICES})
set(Kokkos_VERSION ${MOCK_VERSION})
set(CUDAToolkit_VERSION ${MOCK_TOOLKIT})
set(hip_VERSION ${MOCK_TOOLKIT})
add_library(Kokkos::kokkoscore INTERFACE IMPORTED)
add_library(Kokkos::kokkos INTERFACE IMPORTED)
