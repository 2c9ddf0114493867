// The same problem with ReproSparse's assembly, and its solver and multigrid chosen in Stratimikos.
#include <Teuchos_XMLParameterListHelpers.hpp>
#include <Thyra_LinearOpWithSolveFactoryHelpers.hpp>
#include <reprosparse/tpetra.hpp>
#include <reprosparse/tpetra/stratimikos.hpp>

#include "program.hpp"

namespace {

using namespace fem;
namespace rt = reprosparse::tpetra;

constexpr const char* choices = R"(
  <ParameterList>
    <Parameter name="Linear Solver Type" type="string" value="ReproSparse"/>
    <Parameter name="Preconditioner Type" type="string" value="ReproSparse"/>
    <ParameterList name="Linear Solver Types">
      <ParameterList name="ReproSparse">
        <Parameter name="Solver Type" type="string" value="CG"/>
        <Parameter name="Convergence Tolerance" type="double" value="1e-8"/>
      </ParameterList>
    </ParameterList>
  </ParameterList>)";

System assemble(const Mesh& mesh, const Elements& elements) {
  rt::AssemblyPlan<Crs> plan(mesh.unknowns(), elements.unknowns);
  const System system{plan.numeric(elements.matrices),
                      Teuchos::rcp(new MultiVector(mesh.unknowns(), 1))};
  plan.numeric_into(elements.loads, *system.b);
  return system;
}

int solve(const Mesh& mesh, const System& system, const Teuchos::RCP<MultiVector>& x,
          const std::string& file) {
  const auto list = Teuchos::getParametersFromXmlString(choices);
  list->sublist("Preconditioner Types")
      .sublist("ReproSparse")
      .set("Coordinates", mesh.coordinates());
  if (!file.empty()) {
    Teuchos::updateParametersFromXmlFile(file, list.ptr());
  }
  Stratimikos::LinearSolverBuilder<double> builder;
  rt::register_in_stratimikos<Crs>(builder);
  builder.setParameterList(list);

  const Teuchos::RCP<const Tpetra::Operator<double>> a = system.a;
  const auto solver = Thyra::linearOpWithSolve(*Thyra::createLinearSolveStrategy(builder),
                                               Thyra::createConstLinearOp(a));
  const auto status = solver->solve(Thyra::NOTRANS, *Thyra::createMultiVector(system.b),
                                    Thyra::createMultiVector(x).ptr());
  return status.solveStatus == Thyra::SOLVE_STATUS_CONVERGED
             ? status.extraParameters->get<int>("Iteration Count")
             : -1;
}

}  // namespace

int main(int argc, char** argv) { return run(argc, argv, assemble, solve); }
