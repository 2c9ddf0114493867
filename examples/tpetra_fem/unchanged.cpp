// A program that knows nothing of ReproSparse. Linking or preloading ReproSparse::TpetraOverride
// makes it print the same on any number of ranks.
#include <Teuchos_XMLParameterListHelpers.hpp>

#include "stock.hpp"

int main(int argc, char** argv) {
  using namespace fem;
  const auto assemble = [](const Mesh& mesh, const Elements& elements) {
    return StockAssembly(mesh, elements).fill(elements);
  };
  const auto solve = [](const Mesh& mesh, const System& system, const Teuchos::RCP<MultiVector>& x,
                        const std::string& file) {
    Teuchos::ParameterList list = muelu_parameters(mesh);
    if (!file.empty()) {
      Teuchos::updateParametersFromXmlFile(file, Teuchos::inOutArg(list));
    }
    const Teuchos::RCP<Operator> a = system.a;
    return solve_with_belos("CG", system, MueLu::CreateTpetraPreconditioner(a, list), x);
  };
  return run(argc, argv, assemble, solve);
}
