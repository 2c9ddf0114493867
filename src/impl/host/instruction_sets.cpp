#include "impl/host/instruction_sets.hpp"

#include <atomic>
#include <cstdlib>
#include <string_view>

#include "impl/host/kernels.hpp"

namespace reprosparse::impl::host {
namespace {

struct InstructionSet {
  const char* name;
  bool (*supported)();
  const Kernels& (*kernels)(ScalarKind);
};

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
#endif

constexpr InstructionSet known_sets[] = {
    {"portable", [] { return true; }, portable_kernels},
#if defined(__x86_64__)
    {"avx2", has_avx2, avx2_kernels},
    {"avx512", has_avx512, avx512_kernels},
#endif
};

std::atomic<const InstructionSet*> chosen{nullptr};

/// The set with this name, or the widest if the name is empty.
const InstructionSet& find(std::string_view name) {
  const InstructionSet* found = nullptr;
  for (const InstructionSet& set : known_sets) {
    if (set.supported() && (name.empty() || name == set.name)) {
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

const InstructionSet& current() {
  const InstructionSet* set = chosen.load();
  if (set == nullptr) {
    const char* name = std::getenv("REPROSPARSE_CPU_ISA");
    set = &find(name == nullptr ? "" : name);
    chosen.store(set);
  }
  return *set;
}

}  // namespace

std::vector<std::string> instruction_sets() {
  std::vector<std::string> names;
  for (const InstructionSet& set : known_sets) {
    if (set.supported()) {
      names.emplace_back(set.name);
    }
  }
  return names;
}

std::string instruction_set() { return current().name; }

void use_instruction_set(const std::string& name) { chosen.store(&find(name)); }

const Kernels& kernels_for(ScalarKind scalar) { return current().kernels(scalar); }

}  // namespace reprosparse::impl::host
