// All of the library's kernels.
#pragma once

#include "reprosparse/assembly.hpp"
#include "reprosparse/blocks.hpp"
#include "reprosparse/entries.hpp"
#include "reprosparse/error.hpp"
#include "reprosparse/inspect.hpp"
#include "reprosparse/matrix.hpp"
#include "reprosparse/multigrid.hpp"
#include "reprosparse/options.hpp"
#include "reprosparse/reductions.hpp"
#include "reprosparse/spadd.hpp"
#include "reprosparse/spgemm.hpp"
#include "reprosparse/spmv.hpp"
#include "reprosparse/vectors.hpp"
