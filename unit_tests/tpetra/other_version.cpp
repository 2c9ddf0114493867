// Preloaded, this makes Trilinos claim another version.
#include <string>

namespace Tpetra {

// NOLINTNEXTLINE(misc-use-internal-linkage): it takes the place of Trilinos' own
std::string version() { return "Tpetra in Trilinos 99.0"; }

}  // namespace Tpetra
