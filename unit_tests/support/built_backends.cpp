// The back ends of the library, at each thread count and CPU instruction set.
#include "impl/launch/host/instruction_sets.hpp"
#include "impl/runtime/backend.hpp"
#include "support/backend_test.hpp"

namespace reprosparse::test {

std::vector<TestBackend> test_backends() {
  const std::vector<std::string> sets = impl::host::instruction_sets();
  std::vector<TestBackend> all;
  std::vector<TestBackend> gpus;
  for (Space space : impl::default_spaces()) {
    const std::string name = space.backend->name();
    if (!space.backend->is_host()) {
      gpus.push_back({name, space, Load::heavy, {}});
    } else if (name == "serial") {
      all.push_back({name, space, Load::light, sets.back()});
    } else {
      for (const int threads : {1, 2, 3, 7}) {
        space.max_threads = threads;
        all.push_back({name + std::to_string(threads), space, Load::light, sets.back()});
      }
    }
  }
  if (!all.empty()) {
    all.back().load = Load::heavy;
    const Space one_thread = all.front().space;
    for (std::size_t k = 0; k + 1 < sets.size(); ++k) {
      all.push_back({"host_" + sets[k], one_thread, Load::normal, sets[k]});
    }
  }
  all.insert(all.end(), gpus.begin(), gpus.end());
  return all;
}

}  // namespace reprosparse::test
