// The generations of GPUs and their limits, for the compiler and for `reprosparse info`.
#pragma once

#include <cstddef>

namespace reprosparse::impl::arch {

enum class Vendor { nvidia, amd };

enum class Family {
  unknown,  ///< A well-formed name that is newer than this table.
  kepler,
  maxwell,
  pascal,
  volta,
  turing,
  ampere,
  ada,
  hopper,
  blackwell,
  gcn,
  cdna1,
  cdna2,
  cdna3,
  cdna4,
  rdna1,
  rdna2,
  rdna3,
  rdna4
};

/// The resources of one unit that the runtime counts: a multiprocessor, a compute unit or, on
/// RDNA, a workgroup processor.
struct Tuning {
  int resident_threads = 0;
  std::size_t scratch_bytes = 0;
};

/// The processors of one major version whose minor version and stepping, as two hex digits, are
/// in a range.
struct Generation {
  Vendor vendor;
  int major;
  int first;
  int last;
  Family family;
  int resident_threads;
  std::size_t scratch_kib;

  constexpr Tuning tuning() const { return {resident_threads, scratch_kib * 1024}; }
};

// The vendors' published limits for one unit. The first row that matches wins.
constexpr Generation generations[] = {
    {Vendor::nvidia, 3, 0x00, 0x70, Family::kepler, 2048, 48},
    {Vendor::nvidia, 5, 0x00, 0x30, Family::maxwell, 2048, 64},
    {Vendor::nvidia, 6, 0x00, 0x20, Family::pascal, 2048, 64},
    {Vendor::nvidia, 7, 0x00, 0x20, Family::volta, 2048, 96},
    {Vendor::nvidia, 7, 0x50, 0x50, Family::turing, 1024, 64},
    {Vendor::nvidia, 8, 0x00, 0x00, Family::ampere, 2048, 164},
    {Vendor::nvidia, 8, 0x70, 0x70, Family::ampere, 1536, 164},
    {Vendor::nvidia, 8, 0x60, 0x80, Family::ampere, 1536, 100},
    {Vendor::nvidia, 8, 0x90, 0x90, Family::ada, 1536, 100},
    {Vendor::nvidia, 9, 0x00, 0x00, Family::hopper, 2048, 228},
    {Vendor::nvidia, 10, 0x10, 0x10, Family::blackwell, 1536, 228},
    {Vendor::nvidia, 10, 0x00, 0x30, Family::blackwell, 2048, 228},
    {Vendor::nvidia, 11, 0x00, 0x00, Family::blackwell, 1536, 228},
    {Vendor::nvidia, 12, 0x00, 0x10, Family::blackwell, 1536, 100},
    {Vendor::amd, 6, 0x00, 0x02, Family::gcn, 2560, 64},
    {Vendor::amd, 7, 0x00, 0x05, Family::gcn, 2560, 64},
    {Vendor::amd, 8, 0x00, 0x10, Family::gcn, 2560, 64},
    {Vendor::amd, 9, 0x08, 0x08, Family::cdna1, 2560, 64},
    {Vendor::amd, 9, 0x0a, 0x0a, Family::cdna2, 2048, 64},
    {Vendor::amd, 9, 0x00, 0x0c, Family::gcn, 2560, 64},
    {Vendor::amd, 9, 0x40, 0x42, Family::cdna3, 2048, 64},
    {Vendor::amd, 9, 0x50, 0x50, Family::cdna4, 2048, 160},
    {Vendor::amd, 10, 0x10, 0x1f, Family::rdna1, 2048, 128},
    {Vendor::amd, 10, 0x30, 0x3f, Family::rdna2, 2048, 128},
    {Vendor::amd, 11, 0x00, 0x5f, Family::rdna3, 2048, 128},
    {Vendor::amd, 12, 0x00, 0x0f, Family::rdna4, 2048, 128},
};

/// An unknown processor gets limits that every generation above meets.
constexpr Generation generation_of(Vendor vendor, int major, int model) {
  for (const Generation& g : generations) {
    if (g.vendor == vendor && g.major == major && g.first <= model && model <= g.last) {
      return g;
    }
  }
  return {vendor, major, model, model, Family::unknown, 1024, 48};
}

}  // namespace reprosparse::impl::arch
