// Starts Kokkos where no application does: in the program, and for callers from other languages.
#pragma once

namespace reprosparse::impl {

/// OpenMP gets the threads that the environment asks for, but at least `least_threads`, as far as
/// its limits allow. Returns how many of them were asked for. With no `device`, Kokkos chooses one.
int start_kokkos(int least_threads = 1, int device = -1);

}  // namespace reprosparse::impl
