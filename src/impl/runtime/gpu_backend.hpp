// What other files need of the CUDA or HIP back end. It spares them Kokkos' headers.
#pragma once

#include "impl/runtime/operands.hpp"

namespace reprosparse::impl::gpu {

/// For an instance of Kokkos' default execution space.
Space space_of(const void* instance);

/// The calling thread's device. It needs no Kokkos, and throws if there is none.
int current_device();
bool select_device(int number);
/// Whether the current device, which has this number, can read an address. For -1, the host.
bool can_read(int device, const void* address);

/// Queues a `__global__` function on the instance's stream. A team's x dimension is one wave.
void launch_kernel(Space space, const char* label, const void* function, Index teams, int team_size,
                   void** arguments, std::size_t dynamic_scratch, int scratch_percent);

}  // namespace reprosparse::impl::gpu
