#include "cli/runtime.hpp"

#include <Kokkos_Core.hpp>

#include "impl/runtime/start.hpp"

namespace reprosparse::cli {

Runtime::Runtime(int least_threads) : usual_threads_(impl::start_kokkos(least_threads)) {
  spaces_ = impl::default_spaces();
}

Runtime::~Runtime() { Kokkos::finalize(); }

}  // namespace reprosparse::cli
