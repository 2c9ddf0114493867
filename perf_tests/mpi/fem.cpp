// The finite-element example's assembly, multigrid set-up and solve, beside FECrsMatrix, MueLu and
// Belos. One run measures one rank count and prints a tab-separated line for each step and method.
#include <cinttypes>
#include <cstdio>
#include <optional>
#include <string>
#include <utility>

#include "measure.hpp"
#include "reprosparse/tpetra.hpp"
#include "tpetra_fem/stock.hpp"

namespace reprosparse::perf {
namespace {

using fem::Crs;
using fem::Operator;

struct FemSettings {
  int side = 48;
  int repeats = 3;
  bool weak = false;
  bool elasticity = false;
  std::string methods;
};

/// Lists that might be MueLu's best, by name.
std::vector<std::pair<std::string, Teuchos::ParameterList>> muelu_settings(const fem::Mesh& mesh) {
  std::vector<std::pair<std::string, Teuchos::ParameterList>> all;
  const auto add = [&](const char* name,
                       const Teuchos::ParameterList& like) -> Teuchos::ParameterList& {
    return all.emplace_back(name, like).second;
  };
  const Teuchos::ParameterList plain = add("muelu_example", fem::muelu_parameters(mesh));
  const Teuchos::ParameterList lean = add("muelu_implicit", plain)
                                          .set("transpose: use implicit", true)
                                          .set("coarse: max size", 500);
  add("muelu_triple_product", lean).set("rap: triple product", true);
  add("muelu_kokkos", lean).set("use kokkos refactor", true);
  add("muelu_unsmoothed", lean).set("multigrid algorithm", "unsmoothed");
  add("muelu_degree_1", lean).sublist("smoother: params").set("chebyshev: degree", 1);
  Teuchos::ParameterList& relaxed = add("muelu_gauss_seidel", lean);
  relaxed.set("smoother: type", "RELAXATION").remove("smoother: params");
  relaxed.sublist("smoother: params").set("relaxation: type", "Symmetric Gauss-Seidel");
  add("muelu_repartition", lean)
      .set("repartition: enable", true)
      .set("repartition: min rows per proc", 800);
  return all;
}

class FemBench {
 public:
  explicit FemBench(const FemSettings& settings)
      : settings_(settings),
        mesh_(Tpetra::getDefaultComm(), size_of(settings), settings.elasticity ? 3 : 1, false),
        elements_(fem::integrate(mesh_)),
        system_(fem::StockAssembly(mesh_, elements_).fill(elements_)),
        x_(Teuchos::rcp(new fem::MultiVector(mesh_.unknowns(), 1))) {}

  void run() {
    if (Tpetra::getDefaultComm()->getRank() == 0) {
      std::puts(
          "step\tmethod\tranks\trows\tseconds\titerations\tmessages\tmessage_bytes\tallreduces\t"
          "allreduce_bytes\tother_collectives\ttheir_bytes\tfingerprint");
    }
    stock_assembly();
    our_assembly();
    for (const auto& [name, list] : muelu_settings(mesh_)) {
      stock_multigrid(name, list);
    }
    our_multigrid();
  }

 private:
  static std::array<fem::Global, 3> size_of(const FemSettings& settings) {
    std::array<int, 3> boxes{};
    MPI_Dims_create(settings.weak ? Tpetra::getDefaultComm()->getSize() : 1, 3, boxes.data());
    const fem::Global side = settings.side;
    return {side * boxes[0], side * boxes[1], side * boxes[2]};
  }

  bool wanted(const std::string& method) const {
    return settings_.methods.empty() ||
           ("," + settings_.methods + ",").find("," + method + ",") != std::string::npos;
  }

  void print(const char* step, const std::string& method, const Measurement& of,
             int iterations = 0) const {
    const auto comm = Tpetra::getDefaultComm();
    if (comm->getRank() == 0) {
      const Traffic& sent = of.traffic;
      std::printf("%s\t%s\t%d\t%zu\t%.3e\t%d\t%" PRId64 "\t%" PRId64 "\t%" PRId64 "\t%" PRId64
                  "\t%" PRId64 "\t%" PRId64 "\t%016" PRIx64 "\n",
                  step, method.c_str(), comm->getSize(),
                  static_cast<std::size_t>(x_->getGlobalLength()), of.seconds, iterations,
                  sent.messages, sent.message_bytes, sent.allreduces, sent.allreduce_bytes,
                  sent.others, sent.other_bytes, of.result);
      std::fflush(stdout);
    }
  }

  void assembly(const char* method, const std::function<void()>& first,
                const std::function<void()>& again) const {
    const auto result = [&] { return tpetra::fingerprint(*system_.a); };
    const auto times = measure({{first, result}, {again, result}}, settings_.repeats);
    print("assemble_first", method, times[0]);
    print("assemble_again", method, times[1]);
  }

  void stock_assembly() {
    if (wanted("fe_crs_matrix")) {
      std::optional<fem::StockAssembly> stock;
      assembly(
          "fe_crs_matrix", [&] { system_ = stock.emplace(mesh_, elements_).fill(elements_); },
          [&] { stock->fill(elements_); });
    }
  }

  void our_assembly() {
    std::optional<tpetra::AssemblyPlan<Crs>> plan;
    const auto first = [&] {
      system_.a = plan.emplace(mesh_.unknowns(), elements_.unknowns).numeric(elements_.matrices);
      plan->numeric_into(elements_.loads, *system_.b);
    };
    const auto again = [&] {
      plan->numeric_into(elements_.matrices, *system_.a);
      plan->numeric_into(elements_.loads, *system_.b);
    };
    // All solvers get this matrix, which is the same on any number of ranks.
    wanted("assembly_plan") ? assembly("assembly_plan", first, again) : first();
  }

  /// `solve(most iterations)` returns the iterations.
  void multigrid(const std::string& method, const std::function<void()>& set_up,
                 const std::function<int(int)>& solve) const {
    int iterations = 0;
    const auto solving = [&](int most) {
      return Contender{[&, most] {
                         x_->putScalar(0);
                         iterations = solve(most);
                       },
                       [&] { return tpetra::fingerprint(*x_); }};
    };
    const auto times = measure({{set_up}, solving(1000)}, settings_.repeats);
    print("set_up", method, times[0]);
    print("solve", method, times[1], iterations);
    const double each = times[1].seconds / iterations;
    const auto steps = measure({solving(2), solving(1)}, 1);
    print("iteration", method, {each, steps[0].traffic - steps[1].traffic, 0});
  }

  void stock_multigrid(const std::string& name, const Teuchos::ParameterList& list) const {
    if (wanted(name)) {
      Teuchos::RCP<Operator> cycle;
      const auto set_up = [&] {
        Teuchos::ParameterList copy = list;
        cycle = Teuchos::null;
        cycle = MueLu::CreateTpetraPreconditioner(Teuchos::RCP<Operator>(system_.a), copy);
      };
      multigrid(name, set_up,
                [&](int most) { return fem::solve_with_belos("CG", system_, cycle, x_, most); });
    }
  }

  void our_multigrid() const {
    if (wanted("multigrid")) {
      const auto coordinates = mesh_.coordinates();
      Teuchos::RCP<Operator> cycle;
      const auto set_up = [&] {
        cycle = Teuchos::null;
        cycle =
            tpetra::make_preconditioner(system_.a, MultigridOptions{}, Coordinates{coordinates});
      };
      multigrid("multigrid", set_up, [&](int most) {
        const SolveResult result = tpetra::make_solver(system_.a, cycle, {Solver::cg, 1e-8, most})
                                       ->solve(*system_.b, *x_)[0];
        return result.converged() ? result.iterations : -1;
      });
    }
  }

  FemSettings settings_;
  fem::Mesh mesh_;
  fem::Elements elements_;
  fem::System system_;
  Teuchos::RCP<fem::MultiVector> x_;
};

int run_fem(int argc, char** argv) {
  FemSettings settings;
  Teuchos::CommandLineProcessor options(false);
  options.setOption("side", &settings.side, "Nodes along the side of the cube");
  options.setOption("weak", "strong", &settings.weak, "A cube for each rank, or one for all");
  options.setOption("elasticity", "poisson", &settings.elasticity, "The equation");
  options.setOption("repeats", &settings.repeats, "Timed runs, of which the fastest counts");
  options.setOption("methods", &settings.methods, "Only these, with commas between them");
  if (const auto parsed = options.parse(argc, argv); parsed != options.PARSE_SUCCESSFUL) {
    return parsed == options.PARSE_HELP_PRINTED ? 0 : 1;
  }
  if (settings.side < 4 || settings.repeats < 1) {
    throw Error("--side must be at least 4, and --repeats at least 1");
  }
  FemBench(settings).run();
  return 0;
}

}  // namespace
}  // namespace reprosparse::perf

int main(int argc, char** argv) {
  return reprosparse::perf::run_under_mpi(argc, argv, reprosparse::perf::run_fem);
}
