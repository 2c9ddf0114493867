#include "harness/measure.hpp"

#include <algorithm>
#include <chrono>
#include <memory>
#include <set>
#include <stdexcept>
#include <vector>

#include "harness/device.hpp"

namespace reprosparse::perf {
namespace {

constexpr std::size_t compared_runs = 20;
constexpr std::size_t quick_runs = 5;
/// Short cases go on for this long, so that their median is steady.
constexpr double least_seconds = 0.004;

double median(std::vector<double> times) {
  std::sort(times.begin(), times.end());
  return (times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2;
}

void time_runs(const Stage& stage, Solver& solver, const Settings& settings, Measurement& result) {
  const auto start = std::chrono::steady_clock::now();
  const auto elapsed = [start] {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  };
  const std::size_t least_runs = settings.quick ? quick_runs : compared_runs;
  std::vector<double> times;
  double timed = 0;
  std::multiset<std::uint64_t> results = {result.fingerprint};
  do {
    solver.drop_product();
    stage.reset_output();
    times.push_back(seconds_of([&] { solver.run(); }));
    timed += times.back();
    if (!settings.quick && results.size() < compared_runs) {
      results.insert(stage.fingerprint(solver));
    }
  } while ((times.size() < least_runs || timed < least_seconds) &&
           elapsed() < settings.max_seconds);

  result.seconds = median(times);
  result.runs = static_cast<int>(times.size());
  if (!settings.quick) {
    result.compared_runs = static_cast<int>(results.size());
    result.distinct_results = static_cast<int>(std::set(results.begin(), results.end()).size());
  }
}

/// The first plan of a process also pays for loading its kernels, so build some more.
double time_planning(const Problem& problem, const Variant& variant) {
  std::vector<double> times(3);
  for (double& time : times) {
    std::unique_ptr<Solver> solver;
    time = seconds_of([&] { solver = variant.prepare(problem); });
  }
  return median(times);
}

}  // namespace

Measurement measure(Stage& stage, const Library& library, const Variant& variant,
                    const Settings& settings) {
  const Problem& problem = stage.problem();
  Measurement result;
  std::unique_ptr<Solver> solver;
  const Meter meter = library.meter ? library.meter : meter_kokkos;
  const Usage usage = meter([&] {
    result.setup_seconds = seconds_of([&] { solver = variant.prepare(problem); });
    stage.poison_output(*solver);
    solver->run();
    fence();
  });

  stage.check_to_rounding(*solver);
  result.fingerprint = stage.fingerprint(*solver);
  if (is_ours(library)) {
    stage.check_bits(result.fingerprint);
  }

  const std::size_t product_bytes = stage.makes_matrix() ? bytes_of(solver->product()) : 0;
  result.peak_workspace_bytes = usage.peak - std::min(usage.peak, product_bytes);
  result.kept_bytes = usage.left - std::min(usage.left, product_bytes);
  if (stage.makes_matrix()) {
    result.matrix_bytes = bytes_of(problem.a) + bytes_of(problem.b) + product_bytes;
  } else if (!info(problem.operation).is_dense()) {
    result.matrix_bytes = bytes_of(problem.a);
  }
  result.moved_bytes = result.matrix_bytes + bytes_of(problem.x) + bytes_of(problem.z) +
                       (info(problem.operation).has_two_inputs ? bytes_of(problem.y) : 0);

  time_runs(stage, *solver, settings, result);
  result.remark = solver->remark();
  if (is_ours(library) && result.distinct_results > 1) {
    throw std::runtime_error(std::to_string(result.distinct_results) + " distinct results in " +
                             std::to_string(result.compared_runs) + " runs");
  }
  if (variant.name == "reprosparse" && problem.operation == Operation::spmv) {
    solver.reset();
    result.setup_seconds = time_planning(problem, variant);
  }
  return result;
}

}  // namespace reprosparse::perf
