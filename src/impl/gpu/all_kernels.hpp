// Every GPU kernel, for a `Gpu` that is compiled in one piece, as the lane simulator is.
#pragma once

#include "impl/gpu/backend.hpp"
#include "impl/gpu/dot.hpp"
#include "impl/gpu/spgemm/numeric.hpp"
#include "impl/gpu/spgemm/symbolic.hpp"
#include "impl/gpu/spmv/dispatch.hpp"
#include "impl/gpu/spmv/packing.hpp"
