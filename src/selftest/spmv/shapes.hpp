// The kinds of matrix that steer SpMV to different kernels.
#pragma once

#include "impl/ops/spmv/gpu/tuning.hpp"
#include "selftest/inputs.hpp"

namespace reprosparse::checking::spmv_shapes {

/// Entries from which a GPU plan cuts a matrix into tiles; a one-shot product does so if there are
/// as many columns too. A host uses all its paths by then.
constexpr Index large = impl::gpu::tuning::direct_spmv_entries + 1;

HostMatrix short_rows(Inputs& inputs);
HostMatrix small(Inputs& inputs);
/// Rows with one, two and three levels of chunks.
HostMatrix long_rows(Inputs& inputs);
/// Every row is the one before, shifted.
HostMatrix stencil(Inputs& inputs);
/// Blocks of rows that share their columns, as in finite elements.
HostMatrix blocks(Inputs& inputs);
/// Nodes of 1 to 7 rows, with columns in runs of several lengths. A few have no entries, and a few
/// up to four chunks.
HostMatrix nodes(Inputs& inputs);
/// So long on average that a GPU takes them by chunks.
HostMatrix chunked_rows(Inputs& inputs);
/// Small, with rows of up to as many chunks as one team takes.
HostMatrix small_graph(Inputs& inputs);
/// On average. A small plan gives each row to a few lanes.
HostMatrix seven_a_row(Inputs& inputs);
HostMatrix twenty_a_row(Inputs& inputs);
/// The rows of its transpose take their values from all over it.
HostMatrix scattered_square(Inputs& inputs);
/// Its x outgrows the lane simulator's cache.
HostMatrix scattered_wide(Inputs& inputs);
/// A tile's columns lie in too many windows to be stored in 16 bits.
HostMatrix scattered(Inputs& inputs);
/// A third of the entries fall in a few thousand of many columns. A GPU of `units` multiprocessors
/// keeps those in scratch.
HostMatrix power_law_for(Inputs& inputs, int units);
/// For the lane simulator's two.
HostMatrix power_law(Inputs& inputs);
/// `short_rows`, `skewed` and `power_law`, with the same value in every entry.
HostMatrix one_value(Inputs& inputs);
HostMatrix skewed_one_value(Inputs& inputs);
HostMatrix power_law_one_value(Inputs& inputs);
/// Rows of every length, long stretches of empty ones, and a column that is a long row of the
/// transpose.
HostMatrix skewed(Inputs& inputs);

}  // namespace reprosparse::checking::spmv_shapes
