# Trilinos' targets leave MPI's flags to a compiler wrapper, which an application need not use.
find_package(MPI REQUIRED COMPONENTS CXX)
