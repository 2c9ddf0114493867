// SpMV and dot for one value type. CMake compiles this file once for each.
#include "impl/gpu/dot.hpp"
#include "impl/gpu/hardware.hpp"
#include "impl/gpu/spmv/dispatch.hpp"

namespace reprosparse::impl::gpu {

template void spmv<Hardware, REPROSPARSE_SCALAR>(Space, const SpmvCall&);
template std::unique_ptr<SpmvKernel> plan_spmv<Hardware, REPROSPARSE_SCALAR>(Space, const Pattern&,
                                                                             const SpmvSetup&);
template void dot<Hardware, REPROSPARSE_SCALAR>(Space, const Dense&, const Dense&, std::int64_t*,
                                                Index);

}  // namespace reprosparse::impl::gpu
