// The planning kernels, which read no values and so serve every value type.
#include "impl/gpu/spgemm/symbolic.hpp"

#include "impl/gpu/hardware.hpp"
#include "impl/gpu/spmv/packing.hpp"

namespace reprosparse::impl::gpu {

template TiledPattern tile_pattern<Hardware>(Space, const Pattern&, Index);
template ProductStructure analyse_product<Hardware>(Space, const Pattern&, const Pattern&,
                                                    const SpgemmSetup&);
template void write_heavy_columns<Hardware>(Space, const ProductStructure&, const SpgemmCall&);
template void record_positions<Hardware>(Space, ProductStructure&, const SpgemmCall&, std::size_t);

}  // namespace reprosparse::impl::gpu
