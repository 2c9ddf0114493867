// A Krylov solve over ranks. The caller's functions may fail on one rank, which then keeps in step
// until the next dot tells all.
#include <utility>

#include "impl/distributed/network_ranks.hpp"
#include "impl/numerics/float_environment.hpp"
#include "impl/solvers/krylov/passes.hpp"

namespace reprosparse::impl {
namespace {

class CallersMap final : public LinearMap {
 public:
  CallersMap(Network& network, const detail::RankMap& function, const FloatModes& modes)
      : network_(network), function_(function), modes_(modes) {}

  void apply(Space /*space*/, const Dense& x, const Dense& y) override {
    // The method has all its vectors by now.
    network_.end_checkpoints();
    const FloatEnvironment callers(modes_);
    network_.defer(detail::attempt([&] { function_(x, y); }));
  }

 private:
  Network& network_;
  const detail::RankMap& function_;
  FloatModes modes_;
};

/// Returns whether any rank has a monitor.
bool agree_on(Network& network, const SolveOptions& options, bool has_preconditioner) {
  network.agree(nullptr, {"the solver", static_cast<Index>(options.solver)},
                {"the tolerance", bit_cast<Index>(options.tolerance.value_or(-1))});
  network.agree(nullptr, {"the limit of iterations", options.max_iterations},
                {"the restart length", options.restart});
  return network.agree(nullptr, {"fingerprints", options.fingerprints ? 1 : 0},
                       {"whether there is a preconditioner", has_preconditioner ? 1 : 0},
                       options.monitor != nullptr);
}

}  // namespace
}  // namespace reprosparse::impl

namespace reprosparse::detail {

std::vector<SolveResult> solve_over_ranks(Space space, const NetworkPointer& network,
                                          const RankSystem& system, SolveOptions options) {
  const impl::FloatEnvironment environment;
  const impl::FloatModes& modes = environment.before();
  if (impl::agree_on(*network, options, system.preconditioner != nullptr)) {
    options.monitor = [&, monitor = std::move(options.monitor)](const Iteration& iteration) {
      const impl::FloatEnvironment callers(modes);
      if (monitor) {
        network->defer(attempt([&] { monitor(iteration); }));
      }
    };
  }
  impl::NetworkRanks ranks(network);
  impl::CallersMap a(*network, system.a, modes);
  impl::CallersMap preconditioner(*network, system.preconditioner, modes);
  const auto fingerprint = [&](const Dense& iterate) {
    std::uint64_t share = 0;
    const std::exception_ptr failure =
        attempt([&] { share = fingerprint_share(space, iterate, system.numbers); });
    return network->sum({static_cast<std::int64_t>(share)}, failure)[0];
  };
  // An error leaves the caller's x as it was.
  const impl::Vectors x(space, "ReproSparse::solve::vectors", system.x.rows, system.x.cols,
                        system.x.scalar, Lifetime::call);
  impl::scale(space, system.from_zero ? 0.0 : 1.0, system.x, x);
  network->end_checkpoints();
  std::vector<SolveResult> results;
  for (std::int64_t j = 0; j < x.cols; ++j) {
    network->together([&] {
      results.push_back(impl::solve_in_passes(
          {space, ranks, a, system.preconditioner ? &preconditioner : nullptr, x.rows, x.scalar},
          impl::columns_of(system.b, j, 1), x[j], options, fingerprint));
    });
  }
  impl::scale(space, 1.0, x, system.x);
  space.backend->fence(space);
  return results;
}

}  // namespace reprosparse::detail
