// hypre on the harness's device: a GPU, or OpenMP threads.
#include <_hypre_utilities.h>

#include <map>

#include <string>
#include <utility>

#include "peers/hypre_system.hpp"

namespace reprosparse::perf {
namespace hypre {
namespace {

/// Keeps a GPU's allocations from run to run, as Umpire would. Without that, hypre's set-up takes
/// half as long again.
class Pool {
 public:
  static void take(void** address, std::size_t bytes) {
    // Sizes differ a little between runs, so they are rounded up by at most an eighth.
    std::size_t step = 256;
    while (16 * step < bytes) {
      step *= 2;
    }
    bytes = (bytes + step - 1) / step * step;
    const auto kept = unused().find(bytes);
    Block block = kept == unused().end() ? Block{bytes, allocate("ReproSparse::perf::hypre", bytes)}
                                         : Block{bytes, unused().extract(kept).mapped()};
    *address = block.second.get();
    in_use().emplace(*address, std::move(block));
  }

  static void give_back(void* address) {
    if (address != nullptr) {
      unused().insert(in_use().extract(address).mapped());
    }
  }

  static void release() { unused().clear(); }

 private:
  using Block = std::pair<std::size_t, std::shared_ptr<void>>;

  static std::multimap<std::size_t, std::shared_ptr<void>>& unused() {
    static std::multimap<std::size_t, std::shared_ptr<void>> blocks;
    return blocks;
  }
  static std::map<void*, Block>& in_use() {
    static std::map<void*, Block> blocks;
    return blocks;
  }
};

/// hypre and MPI, from the first case until the variants go.
class Session {
 public:
  Session() = default;
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() {
    if (is_started_) {
      HYPRE_Finalize();
      Pool::release();
      hypre_MPI_Finalize();
    }
  }

  void start() {
    if (!std::exchange(is_started_, true)) {
      hypre_MPI_Init(nullptr, nullptr);
      HYPRE_Initialize();
#ifdef HYPRE_USING_GPU
      hypre_SetUserDeviceMalloc(Pool::take);
      hypre_SetUserDeviceMfree(Pool::give_back);
      HYPRE_DeviceInitialize();
      // Its own kernels were faster than cuSPARSE's.
      HYPRE_SetSpGemmUseVendor(0);
      HYPRE_SetSpMVUseVendor(0);
#endif
    }
  }

 private:
  bool is_started_ = false;
};

int unknowns_per_node(const Problem& problem) {
  return problem.x.rows == 0 ? 1 : problem.a.rows / problem.x.rows;
}

class Solve : public Solver {
 public:
  Solve(const Problem& problem, const Setting& setting)
      : setting_(setting),
        z_(static_cast<double*>(problem.z.data)),
        system_(hypre_MPI_COMM_SELF, problem.a, 0, static_cast<const double*>(problem.rhs.data),
                unknowns_per_node(problem)) {
    Pool::release();
  }

  void run() override { iterations_ = system_.solve(setting_); }
  void drop_product() override { system_.forget(); }
  void publish() override { system_.read_solution(z_); }
  std::string remark() const override { return std::to_string(iterations_) + " iterations"; }

 private:
  Setting setting_;
  double* z_;
  System system_;
  int iterations_ = 0;
};

}  // namespace
}  // namespace hypre

Library hypre_library() {
  Library library{"hypre", HYPRE_RELEASE_VERSION, {}};
  const auto session = std::make_shared<hypre::Session>();
  for (const hypre::Setting& setting : hypre::settings()) {
    library.variants.push_back(
        {setting.name, {Operation::solve}, [session, setting](const Problem& problem) {
           if (!setting.suits(hypre::unknowns_per_node(problem))) {
             throw Skipped("it is for another number of unknowns a node");
           }
           session->start();
           return std::make_unique<hypre::Solve>(problem, setting);
         }});
  }
  return library;
}

}  // namespace reprosparse::perf
