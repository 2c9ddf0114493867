// The numeric phase of SpGEMM for one value type. CMake compiles this file once for each.
#include "impl/gpu/hardware.hpp"
#include "impl/gpu/spgemm/numeric.hpp"

namespace reprosparse::impl::gpu {

template std::unique_ptr<SpgemmKernel> plan_spgemm<Hardware, REPROSPARSE_SCALAR>(
    Space, const Pattern&, const Pattern&, const SpgemmSetup&);

}  // namespace reprosparse::impl::gpu
