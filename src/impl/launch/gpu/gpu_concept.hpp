// The interface between the GPU kernels and the hardware.
//
// All GPU code is a template over one type, `Gpu`. hardware.hpp supplies it for CUDA
// and HIP; the tests supply a twin that runs the same kernels on CPU fibers. A `Gpu` has:
//
//   static constexpr int lanes;      lanes of a warp or wavefront: 32 or 64
//   static constexpr bool has_parts; whether teams have `part`
//   template <class Kernel>
//   static void launch(Space, Index teams, const Kernel&, int scratch_percent = 0,
//                      int threads = Kernel::team_size);
//       the first option is a hint, where scratch and cache share their memory: leave the rest to
//       the cache; the second gives smaller teams, of whole waves, to a kernel that allows them
//
// A `Kernel` has a `label`, a `team_size`, a `teams_per_unit` (the occupancy to compile for), a
// typed `Scratch`, uninitialised and shared by the team, and `operator()(Team, Scratch&) const`.
// Scratch beyond 48 KiB must fit the device's `BackendInfo::most_scratch_bytes`.
//
//   Team:     rank()       this thread, below team_size
//             index()      this team, below count()
//             barrier()    orders the memory accesses of the whole team
//             group<W>()   the LaneGroup of the W adjacent threads around this one; W is a power
//                          of two, up to `lanes`
//             part<N>()    the N adjacent threads around this one, with a rank(), barrier() and
//                          group<W>() of their own; N is a multiple of `lanes`, for up to 15 parts
//
//   LaneGroup<W>, where every lane of the group must make each call but lane():
//             width, lane()
//             sync()                 orders the memory accesses of the group
//             shuffle(value, lane)   that lane's value, of any type made of 32-bit words
//             shuffle_xor(value, m)  the value of lane() ^ m
//             ballot(predicate)      a std::uint64_t with bit i set if lane i's predicate holds
//
// Shuffles and ballots order no memory. The `Gpu` also has these static functions:
//
//   atomic_add, atomic_or, atomic_min, atomic_max (T*, T), atomic_cas(T*, expected, desired)
//       on integers only; relaxed; they return the old value
//   fence()                orders this thread's memory accesses, as any team sees them
//   publish<Scope>(T*, T), poll<Scope>(const T*)
//       a relaxed atomic store and load of an integer, in memory or in the team's scratch
//   yield()                called by a thread that has polled in vain, before it polls again
//   load_once(const T*)    a load of data that will not be needed again
//   load_if<Reuse>(bool, const T*, T otherwise = {})
//       data that the kernel does not write; unless wanted, the address may be any
//   prefetch(address), prefetch(address, bytes)   hints that these will be read soon
//   stage(void* scratch, const void* global)
//       starts copying 16 aligned bytes that will not be needed again
//   stage_kept(...)        the same, for bytes that other teams will read too
//   finish_staging()       waits for this thread's copies; others see them after a barrier
#pragma once

#include "impl/numerics/portability.hpp"

namespace reprosparse::impl::gpu {

/// What a cache should expect after a load.
enum class Reuse { none, of_itself, of_neighbours };

/// Who sees a published word: any team, if it is in memory, or its own, if it is in scratch.
enum class Scope { device, team };

}  // namespace reprosparse::impl::gpu
