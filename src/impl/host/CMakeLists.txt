reprosparse_add_plain_sources(host
  backend.cpp
  dot.cpp
  instruction_sets.cpp
  isa/avx2.cpp
  isa/avx512.cpp
  isa/portable.cpp
  pages.cpp
  prefix_sums.cpp
  sort.cpp
  spgemm/plan.cpp
  spgemm/workspaces.cpp
  spmv/dispatch.cpp
  spmv/encoder.cpp
  spmv/shared_rows.cpp
  survey.cpp)
reprosparse_add_kokkos_sources(host_spaces spaces.cpp)
