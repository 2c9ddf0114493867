#include "impl/launch/host/instruction_sets.hpp"

#include <atomic>
#include <cstdlib>
#include <string_view>

#if defined(__x86_64__)
#include <cpuid.h>
#endif

#include "reprosparse/error.hpp"

namespace reprosparse::impl::host {
namespace {

struct KnownSet {
  const char* name;
  bool (*supported)();
  /// Whether it beats the sets before it in kernels that gather.
  bool (*pays_off)();
  InstructionSet set;
};

bool always() { return true; }

#if defined(__x86_64__)
bool has_avx2() {
  __builtin_cpu_init();
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
         __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt");
}

bool has_avx512() {
  return has_avx2() && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
         __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq");
}

/// AMD's cores, and Intel's under the microcode against gather data sampling, gather more slowly
/// than they load. AVX512-FP16 marks the Intel cores that came after those.
bool gathers_quickly() {
  unsigned eax = 0;
  unsigned ebx = 0;
  unsigned ecx = 0;
  unsigned edx = 0;
  return __builtin_cpu_is("intel") && __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) != 0 &&
         (edx & bit_AVX512FP16) != 0;
}
#endif

constexpr KnownSet known_sets[] = {
    {"portable", always, always, InstructionSet::portable},
#if defined(__x86_64__)
    {"avx2", has_avx2, always, InstructionSet::avx2},
    {"avx512", has_avx512, gathers_quickly, InstructionSet::avx512},
#endif
};

std::atomic<const KnownSet*>& chosen(Gathers gathers) {
  static std::atomic<const KnownSet*> sets[] = {nullptr, nullptr};
  return sets[static_cast<int>(gathers)];
}

/// The set with this name, or the fastest if the name is empty.
const KnownSet& find(std::string_view name, Gathers gathers) {
  const KnownSet* found = nullptr;
  for (const KnownSet& set : known_sets) {
    if (set.supported() &&
        (name.empty() ? gathers == Gathers::no || set.pays_off() : name == set.name)) {
      found = &set;
    }
  }
  if (found == nullptr) {
    std::string choices;
    for (const std::string& choice : instruction_sets()) {
      choices += (choices.empty() ? "" : ", ") + choice;
    }
    const bool known = name == "avx2" || name == "avx512";
    throw Error("REPROSPARSE_CPU_ISA: '" + std::string(name) + "' is " +
                (known ? "not supported by this CPU" : "unknown") + "; choose from " + choices);
  }
  return *found;
}

const KnownSet& current(Gathers gathers) {
  const KnownSet* set = chosen(gathers).load();
  if (set == nullptr) {
    const char* name = std::getenv("REPROSPARSE_CPU_ISA");
    set = &find(name == nullptr ? "" : name, gathers);
    chosen(gathers).store(set);
  }
  return *set;
}

}  // namespace

std::vector<std::string> instruction_sets() {
  std::vector<std::string> names;
  for (const KnownSet& set : known_sets) {
    if (set.supported()) {
      names.emplace_back(set.name);
    }
  }
  return names;
}

std::string instruction_set() { return current(Gathers::yes).name; }

void use_instruction_set(const std::string& name) {
  for (const Gathers gathers : {Gathers::yes, Gathers::no}) {
    chosen(gathers).store(&find(name, gathers));
  }
}

InstructionSet current_instruction_set(Gathers gathers) { return current(gathers).set; }

}  // namespace reprosparse::impl::host
