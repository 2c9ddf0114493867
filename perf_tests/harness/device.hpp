// The harness's use of Kokkos' default execution space, "the device", which may be the CPU.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>

#include "contender.hpp"

namespace reprosparse::perf {

/// Initialises Kokkos and takes its options out of the arguments. It ends with the result.
std::shared_ptr<void> start_kokkos(int& argc, char** argv);
std::string kokkos_version();
bool on_gpu();

void fence();
/// Wall time between fences.
double seconds_of(const std::function<void()>& work);

void copy_on_device(void* to, const void* from, std::size_t bytes);
/// Overwrites an output with a huge finite number, so that no earlier result can pass for it.
void poison(void* device, std::size_t bytes);
/// Sets x(i, j) to `source[i + j]`.
void fill_multivector(const Dense& x, const void* source);

/// Bytes read and written a second by a copy of `bytes`.
double copy_bandwidth(std::size_t bytes);

/// Counts the device allocations that are reported to Kokkos Tools.
Usage meter_kokkos(const std::function<void()>& work);

}  // namespace reprosparse::perf
