// MueLu's smoothed aggregation with Chebyshev. No setting makes its aggregates independent of the
// partition, so its hierarchy gets one level, whose "smoother" is our whole multigrid.
#include <MueLu_Hierarchy.hpp>
#include <MueLu_MasterList.hpp>
#include <MueLu_ParameterListInterpreter.hpp>
#include <MueLu_SmootherBase.hpp>
#include <Xpetra_CrsMatrixWrap.hpp>
#include <Xpetra_TpetraCrsMatrix.hpp>
#include <Xpetra_TpetraMultiVector.hpp>
#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>

#include "interop/tpetra_override/override.hpp"
#include "reprosparse/tpetra/preconditioner.hpp"

namespace reprosparse::tpetra_override {
namespace {

using Hierarchy = MueLu::Hierarchy<double, Local, Global, Node>;
using Interpreter = MueLu::ParameterListInterpreter<double, Local, Global, Node>;
using SmootherBase = MueLu::SmootherBase<double, Local, Global, Node>;
using XpetraMatrix = Xpetra::Matrix<double, Local, Global, Node>;
using XpetraVectors = Xpetra::MultiVector<double, Local, Global, Node>;

constexpr const char* other_methods = "MueLu (not smoothed aggregation with Chebyshev)";

/// What a list of MueLu's asks of our multigrid.
struct Request {
  /// If it asks for more, the name of the report.
  std::string refusal;
  MultigridOptions options = {};
  bool wants_rotations = false;
  bool reuses = false;
};

/// Parameters that start so only tune MueLu's own method, or its output.
constexpr const char* ignored_parameters[] = {"aggregation: ",
                                              "coarse: max size",
                                              "coarse: params",
                                              "fuse prolongation",
                                              "hierarchy label",
                                              "nullspace: ",
                                              "output filename",
                                              "print ",
                                              "problem: symmetric",
                                              "problem: type",
                                              "rap: ",
                                              "repartition: ",
                                              "sa: ",
                                              "tentative: ",
                                              "timer ",
                                              "transpose: ",
                                              "use kokkos refactor",
                                              "user data",
                                              "verbosity"};
constexpr const char* read_parameters[] = {
    "coarse: type",        "cycle type",  "max levels",       "multigrid algorithm",
    "number of equations", "reuse: type", "smoother: params", "smoother: pre or post",
    "smoother: type"};

Request request_of(const Teuchos::ParameterList& given) {
  Teuchos::ParameterList list;
  if (given.isParameter("problem: type") && given.get<std::string>("problem: type") != "unknown") {
    list = *MueLu::MasterList::GetProblemSpecificList(given.get<std::string>("problem: type"));
  }
  list.setParameters(given);
  for (const auto& parameter : list) {
    const auto starts_it = [&](const char* start) { return parameter.first.rfind(start, 0) == 0; };
    if (std::none_of(std::begin(ignored_parameters), std::end(ignored_parameters), starts_it) &&
        std::none_of(std::begin(read_parameters), std::end(read_parameters), starts_it)) {
      return {"MueLu (with the parameter \"" + parameter.first + "\")"};
    }
  }
  const auto choice = [&](const char* name) {
    return Teuchos::StrUtils::allCaps(
        list.get(name, MueLu::MasterList::getDefault<std::string>(name)));
  };
  const std::string coarse = choice("coarse: type");
  const bool is_direct =
      coarse.find("LU") != std::string::npos && coarse.find("ILU") == std::string::npos;
  if (choice("multigrid algorithm") != "SA" || choice("smoother: type") != "CHEBYSHEV" ||
      choice("smoother: pre or post") != "BOTH" || choice("cycle type") != "V" ||
      list.get("max levels", 2) < 2 || !(is_direct || coarse == "CHEBYSHEV")) {
    return {other_methods};
  }
  Request request{
      {}, {}, list.get("nullspace: calculate rotations", false), choice("reuse: type") != "NONE"};
  request.options.smoother_degree = list.sublist("smoother: params").get("chebyshev: degree", 1);
  if (const int equations = list.get("number of equations", 1); equations > 1) {
    request.options.unknowns_per_node = equations;
  }
  return request;
}

/// Null unless level 0 has a Tpetra::CrsMatrix.
Teuchos::RCP<const Crs> matrix_of(MueLu::Level& level) {
  const auto wrapper =
      Teuchos::rcp_dynamic_cast<Xpetra::CrsMatrixWrap<double, Local, Global, Node>>(
          level.Get<Teuchos::RCP<Xpetra::Operator<double, Local, Global, Node>>>("A"));
  const auto matrix =
      Teuchos::rcp_dynamic_cast<Xpetra::TpetraCrsMatrix<double, Local, Global, Node>>(
          wrapper.is_null() ? Teuchos::null : wrapper->getCrsMatrix());
  return matrix.is_null() ? Teuchos::null : matrix->getTpetra_CrsMatrix();
}

class WholeMultigrid final : public SmootherBase {
 public:
  explicit WholeMultigrid(const Request& request) : request_(request) {}

  /// Collective.
  void set_up(MueLu::Level& level) {
    const Teuchos::RCP<const Crs> a = matrix_of(level);
    if (a.is_null()) {
      throw Error("multigrid needs a Tpetra::CrsMatrix");
    }
    if (!cycle_.is_null() && request_.reuses && is_accepted([&] { cycle_->update_values(*a); })) {
      a_ = a;
      return;
    }
    MultigridOptions options = request_.options;
    if (!options.unknowns_per_node) {
      options.unknowns_per_node = level.Get<Teuchos::RCP<XpetraMatrix>>("A")->GetFixedBlockSize();
    }
    const auto vectors = [&](const char* name) {
      return Teuchos::rcpFromRef(Xpetra::toTpetra(*level.Get<Teuchos::RCP<XpetraVectors>>(name)));
    };
    if (level.IsAvailable("Nullspace")) {
      const auto modes = vectors("Nullspace")->offsetView(a->getDomainMap(), 0);
      cycle_ = tpetra::make_preconditioner(a, options, NearNullSpace{modes});
    } else if (request_.wants_rotations && level.IsAvailable("Coordinates")) {
      cycle_ = tpetra::make_preconditioner(a, options, Coordinates{vectors("Coordinates")});
    } else {
      cycle_ = tpetra::make_preconditioner(a, options);
    }
    a_ = a;
  }

  void Apply(XpetraVectors& x, const XpetraVectors& b, bool is_x_zero) const override {
    ledger().count("MueLu cycle");
    // Tpetra takes vectors on any map with the right lengths.
    const auto out = Xpetra::toTpetra(x).offsetViewNonConst(a_->getDomainMap(), 0);
    const auto in = Xpetra::toTpetra(b).offsetView(a_->getDomainMap(), 0);
    if (is_x_zero) {
      return cycle_->apply(*in, *out);
    }
    tpetra_override::MultiVector residual(*in, Teuchos::Copy);
    a_->apply(*out, residual, Teuchos::NO_TRANS, -1, 1);
    cycle_->apply(residual, *out, Teuchos::NO_TRANS, 1, 1);
  }

  std::size_t getNodeSmootherComplexity() const override {
    return Teuchos::OrdinalTraits<std::size_t>::invalid();
  }

 private:
  Request request_;
  Teuchos::RCP<const Crs> a_;
  Teuchos::RCP<tpetra::Preconditioner<double>> cycle_;
};

/// The interpreter has no room for a request, so it hangs on a pointer that the interpreter holds.
std::string key_of(const Interpreter* interpreter) {
  return "ReproSparse " + std::to_string(reinterpret_cast<std::uintptr_t>(interpreter));
}

}  // namespace
}  // namespace reprosparse::tpetra_override

namespace ours = reprosparse::tpetra_override;

template <>
void ours::Interpreter::SetParameterList(const Teuchos::ParameterList& list) {
  static const auto stock = ours::original<void, ours::Interpreter*, const Teuchos::ParameterList&>(
      "MueLu::ParameterListInterpreter::SetParameterList");
  stock(this, list);
  Teuchos::set_extra_data(ours::request_of(list), ours::key_of(this),
                          Teuchos::inOutArg(facadeFact_), Teuchos::POST_DESTROY, false);
}

template <>
void ours::Interpreter::SetupHierarchy(ours::Hierarchy& hierarchy) const {
  static const auto stock = ours::original<void, const ours::Interpreter*, ours::Hierarchy&>(
      "MueLu::ParameterListInterpreter::SetupHierarchy");
  const auto request =
      Teuchos::get_optional_extra_data<ours::Request>(facadeFact_, ours::key_of(this));
  MueLu::Level& finest = *hierarchy.GetLevel(0);
  const bool is_covered = !Teuchos::is_null(request) && request->refusal.empty();
  const char* name = is_covered || Teuchos::is_null(request)
                         ? "MueLu (a hierarchy that the program has built on)"
                         : request->refusal.c_str();
  if (is_covered && hierarchy.GetNumLevels() == 1 && finest.IsAvailable("A") &&
      !ours::Stock::is_running()) {
    const auto multigrid = Teuchos::rcp(new ours::WholeMultigrid(*request));
    if (ours::is_accepted([&] { multigrid->set_up(finest); })) {
      ours::ledger().count("MueLu set-up");
      ours::Hierarchy::SetDefaultVerbLevel(verbosity_);
      return finest.Set<Teuchos::RCP<ours::SmootherBase>>("PreSmoother", multigrid);
    }
    name = "MueLu (on a matrix that our multigrid refuses)";
  }
  const ours::Stock reported(name);
  stock(this, hierarchy);
}

template <>
void ours::Hierarchy::SetupRe() {
  static const auto stock = ours::original<void, ours::Hierarchy*>("MueLu::Hierarchy::SetupRe");
  MueLu::Level& finest = *GetLevel(0);
  if (finest.IsAvailable("PreSmoother")) {
    const auto smoother = finest.Get<Teuchos::RCP<ours::SmootherBase>>("PreSmoother");
    if (auto* const multigrid = dynamic_cast<ours::WholeMultigrid*>(smoother.get())) {
      ours::ledger().count("MueLu set-up");
      return multigrid->set_up(finest);
    }
  }
  const ours::Stock reported(ours::other_methods);
  stock(this);
}

template <>
void ours::Hierarchy::Setup(const MueLu::FactoryManagerBase& manager, int first, int levels) {
  static const auto stock =
      ours::original<void, ours::Hierarchy*, const MueLu::FactoryManagerBase&, int, int>(
          "MueLu::Hierarchy::Setup");
  const ours::Stock reported("MueLu (a hierarchy from factories)");
  stock(this, manager, first, levels);
}
