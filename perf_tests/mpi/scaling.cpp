// Strong and weak scaling of ReproSparse::Tpetra beside stock Tpetra. One run measures one rank
// count and prints a tab-separated line for each case.
#include <BelosLinearProblem.hpp>
#include <BelosSolverFactory.hpp>
#include <BelosSolverFactory_Tpetra.hpp>
#include <Teuchos_CommandLineProcessor.hpp>
#include <TpetraExt_MatrixMatrix.hpp>
#include <TpetraExt_TripleMatrixMultiply.hpp>
#include <Tpetra_Core.hpp>
#include <cinttypes>
#include <cstdio>
#include <functional>
#include <string>

#include "measure.hpp"
#include "problem.hpp"
#include "reprosparse/tpetra.hpp"

namespace reprosparse::perf {
namespace {

/// Iterations of a timed solve, and GMRES's restart length.
constexpr int solve_iterations = 30;

struct Settings {
  int side = 64;
  int stencil = 27;
  int repeats = 20;
  bool weak = false;
  bool cpu_time = false;
  std::string filter;
};

class Bench {
 public:
  explicit Bench(const Settings& settings)
      : settings_(settings),
        grid_(Tpetra::getDefaultComm(), settings.side, settings.weak),
        a_(grid_.matrix(settings.stencil)),
        b_(grid_.vector()),
        x_(grid_.vector()) {}

  void run() {
    if (a_->getComm()->getRank() == 0) {
      std::puts(
          "case\tranks\trows\tstock_seconds\tour_seconds\tratio\tmessages\tmessage_bytes\t"
          "allreduces\tallreduce_bytes\tstock_allreduces\tstock_fingerprint\tour_fingerprint");
    }
    apply("apply", {});
    apply("apply_unchecked", {Summation::ordered, false});
    apply("apply_exact", {Summation::exact});
    apply("apply_transpose", {}, Teuchos::TRANS);
    first_apply();
    dot();
    solve("cg", "Block CG", false);
    solve("gmres", "GMRES", false);
    solve("cg_with_setup", "Block CG", true);
    solve("gmres_with_setup", "GMRES", true);
    products();
    galerkin();
  }

 private:
  bool wanted(const std::string& name) const {
    return name.find(settings_.filter) != std::string::npos;
  }

  Contender writing_x(std::function<void()> run) const {
    return {std::move(run), [this] { return tpetra::fingerprint(*x_); }};
  }

  void apply(const char* name, const tpetra::OperatorOptions& options,
             Teuchos::ETransp mode = Teuchos::NO_TRANS) {
    if (wanted(name)) {
      const tpetra::Operator<double> ours(a_, options);
      compare(name, writing_x([&] { a_->apply(*b_, *x_, mode); }),
              writing_x([&] { ours.apply(*b_, *x_, mode); }));
    }
  }

  /// Stock Tpetra has nothing to build.
  void first_apply() {
    if (wanted("setup_and_apply")) {
      compare("setup_and_apply", writing_x([&] { a_->apply(*b_, *x_); }),
              writing_x([&] { tpetra::Operator<double>(a_).apply(*b_, *x_); }));
    }
  }

  void dot() {
    if (wanted("dot")) {
      tpetra::Operator<double>(a_).apply(*b_, *x_);
      std::vector<double> dots(1);
      const auto result = [&] { return fingerprint_entry(0, 0, dots[0]); };
      compare("dot", {[&] { b_->dot(*x_, Teuchos::arrayViewFromVector(dots)); }, result},
              {[&] { dots = tpetra::dots(*b_, *x_); }, result});
    }
  }

  template <class MV, class OP>
  void iterate(const std::string& method, const Teuchos::RCP<const OP>& a,
               const Teuchos::RCP<MV>& x, const Teuchos::RCP<const MV>& b) const {
    x_->putScalar(0);
    const auto problem = Teuchos::rcp(new Belos::LinearProblem<double, MV, OP>(a, x, b));
    problem->setProblem();
    const auto parameters = Teuchos::parameterList();
    parameters->set("Convergence Tolerance", 0.0).set("Maximum Iterations", solve_iterations);
    if (method == "GMRES") {
      parameters->set("Num Blocks", solve_iterations);
    }
    const auto solver = Belos::SolverFactory<double, MV, OP>().create(method, parameters);
    solver->setProblem(problem);
    solver->solve();
  }

  void solve(const char* name, const char* method, bool with_setup) {
    if (wanted(name)) {
      const auto build = [&] { return tpetra::belos_operator(tpetra::make_operator(a_)); };
      const auto a = build();
      const auto stock = [&] {
        iterate<MultiVector, Tpetra::Operator<double>>(method, a_, x_, b_);
      };
      const auto ours = [&] {
        iterate(method, with_setup ? build() : a, tpetra::belos_vector(x_),
                tpetra::belos_vector(b_));
      };
      compare(name, writing_x(stock), writing_x(ours));
    }
  }

  void products() {
    Teuchos::RCP<Crs> c;
    const auto result = [&] { return tpetra::fingerprint(*c); };
    const auto stock = [&] {
      c = Teuchos::rcp(new Crs(a_->getRowMap(), 0));
      Tpetra::MatrixMatrix::Multiply(*a_, false, *a_, false, *c);
    };
    if (wanted("square")) {
      compare("square", {stock, result}, {[&] { c = tpetra::spgemm(*a_, *a_); }, result});
    }
    if (wanted("square_reuse")) {
      stock();
      const auto stock_reuse = [&] {
        c->resumeFill();
        Tpetra::MatrixMatrix::Multiply(*a_, false, *a_, false, *c);
      };
      tpetra::SpgemmPlan plan(*a_, *a_);
      compare(
          "square_reuse", {stock_reuse, result},
          {[&] { plan.numeric(*a_, *a_); }, [&] { return tpetra::fingerprint(*plan.result()); }});
    }
  }

  void galerkin() {
    if (!wanted("galerkin")) {
      return;
    }
    const auto p = tpetra::spgemm(*a_, *grid_.aggregates());
    Teuchos::RCP<Crs> c;
    const auto result = [&] { return tpetra::fingerprint(*c); };
    const auto in_two_steps = [&] {
      Crs ap(a_->getRowMap(), 0);
      Tpetra::MatrixMatrix::Multiply(*a_, false, *p, false, ap);
      c = Teuchos::rcp(new Crs(p->getDomainMap(), 0));
      Tpetra::MatrixMatrix::Multiply(*p, true, ap, false, *c);
    };
    const auto fused = [&] {
      c = Teuchos::rcp(new Crs(p->getDomainMap(), 0));
      Tpetra::TripleMatrixMultiply::MultiplyRAP(*p, true, *a_, false, *p, false, *c);
    };
    const auto ours = [&] {
      c = tpetra::galerkin(*p, *a_, *p, {Mode::transpose, Mode::normal, {}});
    };
    const auto all = measure({{in_two_steps, result}, {fused, result}, {ours, result}},
                             settings_.repeats, settings_.cpu_time);
    print("galerkin", all[all[0].seconds < all[1].seconds ? 0 : 1], all[2]);
  }

  void compare(const char* name, const Contender& stock, const Contender& ours) const {
    const auto both = measure({stock, ours}, settings_.repeats, settings_.cpu_time);
    print(name, both[0], both[1]);
  }

  void print(const char* name, const Measurement& stock, const Measurement& ours) const {
    const Traffic& traffic = ours.traffic;
    if (a_->getComm()->getRank() == 0) {
      std::printf("%s\t%d\t%zu\t%.3e\t%.3e\t%.2f\t%" PRId64 "\t%" PRId64 "\t%" PRId64 "\t%" PRId64
                  "\t%" PRId64 "\t%016" PRIx64 "\t%016" PRIx64 "\n",
                  name, a_->getComm()->getSize(), static_cast<std::size_t>(a_->getGlobalNumRows()),
                  stock.seconds, ours.seconds, ours.seconds / stock.seconds, traffic.messages,
                  traffic.message_bytes, traffic.allreduces, traffic.allreduce_bytes,
                  stock.traffic.allreduces, stock.result, ours.result);
      std::fflush(stdout);
    }
  }

  Settings settings_;
  Grid grid_;
  Teuchos::RCP<const Crs> a_;
  Teuchos::RCP<const MultiVector> b_;
  Teuchos::RCP<MultiVector> x_;
};

int run(int argc, char** argv) {
  Settings settings;
  Teuchos::CommandLineProcessor options(false);
  options.setOption("side", &settings.side, "Points along the side of the cube");
  options.setOption("weak", "strong", &settings.weak, "A cube for each rank, or one for all");
  options.setOption("stencil", &settings.stencil, "Entries in a row: 7 or 27");
  options.setOption("repeats", &settings.repeats, "Timed runs, of which the fastest counts");
  options.setOption("cpu-time", "wall-time", &settings.cpu_time,
                    "The clock. CPU time suits one single-threaded rank on a busy machine");
  options.setOption("filter", &settings.filter, "Only the cases whose name contains this");
  const auto parsed = options.parse(argc, argv);
  if (parsed != Teuchos::CommandLineProcessor::PARSE_SUCCESSFUL) {
    return parsed == Teuchos::CommandLineProcessor::PARSE_HELP_PRINTED ? 0 : 1;
  }
  if (settings.side < 4 || settings.repeats < 1 ||
      (settings.stencil != 7 && settings.stencil != 27)) {
    if (Tpetra::getDefaultComm()->getRank() == 0) {
      std::fputs("--side must be at least 4, --repeats at least 1, and --stencil 7 or 27\n",
                 stderr);
    }
    return 1;
  }
  Bench(settings).run();
  return 0;
}

}  // namespace
}  // namespace reprosparse::perf

int main(int argc, char** argv) {
  return reprosparse::perf::run_under_mpi(argc, argv, reprosparse::perf::run);
}
