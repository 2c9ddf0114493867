// Tuning constants of the host back ends. None of them changes a result.
//
// Measurements are from 16 threads of a Xeon with AVX-512, unless they say otherwise. A constant
// with none follows from the size of a cache or a buffer.
#pragma once

#include <cstddef>

#include "impl/runtime/operands.hpp"

namespace reprosparse::impl::host {

constexpr std::size_t cache_line_bytes = 64;

// Threads. Work counts the entries and rows of an SpMV.

/// A parallel region takes 5 us. One thread won at 4,000 entries and lost at 10,000.
constexpr Index least_threaded_work = 6144;
/// Lets eight workers share the least threaded work.
constexpr Index least_work_share = 768;
/// A task that another worker may take over runs for some 20 us, far longer than taking it does.
constexpr Index least_task_work = 16384;
/// The last task to finish then idles the others for at most 6% of the call.
constexpr Index tasks_per_worker = 16;

/// No prefetching made an SpMV 1.15 to 1.4 times slower, and 1,024 bytes up to 1.2 times.
constexpr int prefetch_bytes = 4096;

}  // namespace reprosparse::impl::host
