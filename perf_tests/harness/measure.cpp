#include "harness/measure.hpp"

#include <algorithm>
#include <stdexcept>

#include "harness/device.hpp"

namespace reprosparse::perf {
namespace {

constexpr std::size_t compared_runs = 20;
constexpr std::size_t quick_runs = 5;
/// Short cases go on for this long, so that their median is steady.
constexpr double least_seconds = 0.004;
/// Long enough that a case which fits in the cache finds its data there in most runs.
constexpr double turn_seconds = 0.01;

double median(std::vector<double> times) {
  std::sort(times.begin(), times.end());
  return (times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2;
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

Trial::Trial(const Stage& stage, const Library& library, const Variant& variant,
             const Settings& settings)
    : stage_(stage),
      library_(library),
      variant_(variant),
      settings_(settings),
      problem_(stage.problem_for(variant)) {
  result_.problem = stage.problem();
  result_.products = stage.products();
  const Meter meter = library.meter ? library.meter : meter_kokkos;
  const Usage usage = meter([&] {
    result_.setup_seconds = seconds_of([&] { solver_ = variant.prepare(problem_); });
    stage.poison_output(*solver_);
    solver_->run();
    fence();
  });

  stage.check_to_rounding(*solver_);
  result_.fingerprint = stage.fingerprint(*solver_);
  fingerprints_.insert(result_.fingerprint);
  if (is_ours(library)) {
    stage.check_bits(result_.fingerprint);
  }
  count_bytes(usage);
}

void Trial::count_bytes(const Usage& usage) {
  const Problem& given = stage_.problem();
  const OperationInfo& operation = info(given.operation);
  const Sparse& a = given.operation == Operation::bsr_spmv ? problem_.a : given.a;
  // The harness has made this copy on the library's behalf.
  const std::size_t copy_bytes = problem_.a.values == a.values ? 0 : bytes_of(problem_.a);
  const std::size_t product_bytes = operation.makes_matrix() ? bytes_of(solver_->product()) : 0;
  result_.peak_workspace_bytes = copy_bytes + usage.peak - std::min(usage.peak, product_bytes);
  result_.kept_bytes = copy_bytes + usage.left - std::min(usage.left, product_bytes);
  if (operation.makes_matrix()) {
    result_.matrix_bytes =
        (given.operation == Operation::assemble ? bytes_of(given.triplets) : bytes_of(a)) +
        (operation.form == Form::rearranged ? 0 : bytes_of(given.b)) + product_bytes;
  } else if (given.operation == Operation::pattern_hash) {
    result_.matrix_bytes = bytes_of(a) - a.nnz * size_of(a.scalar);
  } else if (!operation.is_dense()) {
    result_.matrix_bytes = bytes_of(a);
  }
  result_.moved_bytes = result_.matrix_bytes + bytes_of(given.x) + bytes_of(given.z) +
                        bytes_of(given.rhs) + bytes_of(given.diagonal) +
                        (operation.has_two_inputs ? bytes_of(given.y) : 0);
}

bool Trial::needs_runs() const {
  const std::size_t least_runs = settings_.quick ? quick_runs : compared_runs;
  return (times_.size() < least_runs || timed_seconds_ < least_seconds) &&
         spent_seconds_ < settings_.max_seconds;
}

bool Trial::take_turn() {
  const double end = timed_seconds_ + turn_seconds;
  do {
    spent_seconds_ += seconds_of([&] {
      stage_.reset_output();
      // Any sooner, a virtual machine would hand its pages to the host during the others' turns.
      solver_->drop_product();
      times_.push_back(seconds_of([&] { solver_->run(); }));
      if (!settings_.quick && fingerprints_.size() < compared_runs) {
        fingerprints_.insert(stage_.fingerprint(*solver_));
      }
    });
    timed_seconds_ += times_.back();
  } while (needs_runs() && timed_seconds_ < end);
  return needs_runs();
}

Measurement Trial::finish() {
  result_.seconds = median(times_);
  result_.runs = static_cast<int>(times_.size());
  if (!settings_.quick) {
    result_.compared_runs = static_cast<int>(fingerprints_.size());
    result_.distinct_results =
        static_cast<int>(std::set(fingerprints_.begin(), fingerprints_.end()).size());
  }
  result_.remark = solver_->remark();
  solver_.reset();
  if (is_ours(library_) && result_.distinct_results > 1) {
    throw std::runtime_error(std::to_string(result_.distinct_results) + " distinct results in " +
                             std::to_string(result_.compared_runs) + " runs");
  }
  if (variant_.name == "reprosparse" && problem_.operation == Operation::spmv) {
    result_.setup_seconds = time_planning(problem_, variant_);
  }
  return result_;
}

}  // namespace reprosparse::perf
