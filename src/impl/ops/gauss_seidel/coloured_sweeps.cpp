#include "impl/ops/gauss_seidel/coloured_sweeps.hpp"

#include "impl/launch/gpu/launcher.hpp"
#include "impl/launch/launch.hpp"
#include "impl/ops/gauss_seidel/gpu/relax_rows.hpp"

namespace reprosparse::impl {
namespace {

template <class Scalar, class Launcher>
bool try_short_rows(const Launcher& /*launcher*/, const SweepCall& /*call*/, Range /*slots*/,
                    Index /*mean_terms*/) {
  return false;
}

template <class Scalar, class Gpu>
bool try_short_rows(const gpu::Launcher<Gpu>& launcher, const SweepCall& call, Range slots,
                    Index mean_terms) {
  gpu::relax_rows<Gpu, Scalar>(launcher.space, call, slots, mean_terms);
  return true;
}

}  // namespace

ColouredSweeps::ColouredSweeps(Space space, const Terms& terms, const ColourOrder& order,
                               const PackingOptions& options, int vectors, const GhostSlots& ghosts)
    : offsets_(order.offsets),
      mean_terms_(divide_up(terms.count(), terms.rows())),
      longest_row_(terms.longest_row()),
      is_narrow_(terms.sources() <= largest_int32 - chunk_terms),
      vectors_(space, order.rows.view(), terms.rows(), options.scalar, 2, vectors, ghosts),
      packed_(space, terms, order.rows.view(), {vectors_.places()}, options, Lifetime::plan) {}

void ColouredSweeps::run(Space space, const void* values, const Dense& b, const Dense& x,
                         const Sweeps& sweeps,
                         const std::function<void(Index colour, void* x)>& share) const {
  const PackedView a = packed_.prepare(space, values);
  const auto colours = static_cast<Index>(offsets_.size()) - 1;
  for (Index first = 0; first < x.cols; first += vectors_.vectors()) {
    const Index count = smaller<Index>(vectors_.vectors(), x.cols - first);
    const Dense own_x = vectors_.load(space, 0, columns_of(x, first, count));
    const Dense own_b = vectors_.load(space, 1, columns_of(b, first, count));
    const Index parts = parts_of(x.scalar);
    fill_indices(space, Indices(own_x.data, !is_single(x.scalar)).from(x.rows * parts),
                 (own_x.rows - x.rows) * parts, 0);
    const SweepCall call{a,
                         {own_x,
                          {},
                          own_b,
                          own_x,
                          {},
                          sweeps.omega ? own_x : Dense{},
                          sweeps.omega.value_or(Number{})}};
    Index last = -1;
    const auto take = [&](Index colour) {
      // Without an omega, a colour that follows itself would get the same bits again.
      if (colour != last || sweeps.omega) {
        relax(space, call, colour);
        if (share) {
          share(colour, own_x.data);
        }
      }
      last = colour;
    };
    for (int sweep = 0; sweep < sweeps.count; ++sweep) {
      for (Index c = 0; c < colours && sweeps.direction != Sweep::backward; ++c) {
        take(c);
      }
      for (Index c = colours - 1; c >= 0 && sweeps.direction != Sweep::forward; --c) {
        take(c);
      }
    }
    vectors_.store(space, own_x, columns_of(x, first, count));
  }
}

void ColouredSweeps::relax(Space space, const SweepCall& call, Index colour) const {
  const Range slots{offsets_[colour], offsets_[colour + 1]};
  const Index rows = slots.end - slots.begin;
  if (rows == 0) {
    return;
  }
  visit_scalar(call.vectors.b.scalar, [&](auto zero) {
    using Scalar = decltype(zero);
    const bool is_short = longest_row_ <= chunk_terms && is_narrow_;
    if (!is_short || !with_launcher(space, [&](auto launcher) {
          return try_short_rows<Scalar>(launcher, call, slots, mean_terms_);
        })) {
      sum_rows<Summation::ordered>(space, {rows, rows * mean_terms_, call.vectors.b.cols},
                                   SolveRow<Scalar>(call, slots.begin));
    }
  });
}

}  // namespace reprosparse::impl
