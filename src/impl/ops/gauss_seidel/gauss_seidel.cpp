// The Gauss-Seidel plan: an ordered sweep for each direction, or a launch for each colour.
#include "reprosparse/detail/ops/gauss_seidel.hpp"

#include <optional>
#include <utility>

#include "impl/ops/gauss_seidel/coloured_sweeps.hpp"
#include "impl/ops/sweep/gpu/polling.hpp"
#include "impl/ops/sweep/ordered_sweep.hpp"
#include "impl/ops/sweep/run_stages.hpp"

namespace reprosparse::impl {
namespace {

/// Whether a GPU's rows poll, in place of a launch for each colour. On 270,000 threads, that took
/// half the time with 150,000 entries a colour, and 1.25 times as long with 1.4 million.
bool polls_colours(Space space, const Terms& terms, Index colours) {
  return polls(space) && terms.rows() <= gpu::most_polled_rows &&
         terms.sources() <= colours * space.backend->concurrency(space);
}

struct ReverseColours {
  static constexpr const char* label = "ReproSparse::gauss_seidel::reverse_colours";
  Indices colours;
  Index count;

  REPROSPARSE_INLINE void operator()(Index row) const {
    colours.set(row, count - 1 - colours[row]);
  }
};

class PlannedGaussSeidel final : public detail::GaussSeidelState {
 public:
  PlannedGaussSeidel(Space space, const Matrix& a, detail::Owner owner,
                     const GaussSeidelOptions& options)
      : owner_(std::move(owner)), a_(space, a, Lifetime::plan), one_at_a_time_(space) {
    const int vectors = checked_vectors("GaussSeidelOptions", options.vectors);
    if (a.rows > 0) {
      const ScalarPattern pattern = a_.in_scalars(space);
      const Terms terms(space, pattern, Side::both, true, {a.scalar, a_.planned_values()});
      const PackingOptions packing{a.scalar, true, false, options.copy_values};
      if (options.ordering == Ordering::colours) {
        plan_colours(space, terms, greedy_colours(space, Graph(space, pattern.pattern).view()),
                     packing, vectors);
      } else {
        forward_.emplace(space, terms, true, packing, vectors, Lifetime::plan);
        backward_.emplace(space, terms, false, packing, vectors, Lifetime::plan);
      }
      // A symbolic phase may come with no values, and `update_values` later.
      if (a.values != nullptr) {
        assign(space, a_.planned_values());
      }
    }
    // The plan may now be used on any instance.
    space.backend->fence(space);
  }

  void apply(Space space, const Matrix& a, const Dense& b, const Dense& x, Sweep direction,
             int count, const Number& omega) override {
    const void* const values = a_.values_of(space, a);
    a_.check_vectors(b, x, false);
    check_apart(region_of("x", x), "A", a);
    if (count < 0) {
      fail("the number of sweeps is ", count, "; it must not be negative");
    }
    const bool relaxes =
        visit_scalar(a.scalar, [&](auto zero) { return !is_one(bit_cast<decltype(zero)>(omega)); });
    const Sweeps sweeps{direction, count, relaxes ? std::optional(omega) : std::nullopt};
    if (a.rows > 0 && count > 0) {
      one_at_a_time_(space, [&] { run(space, values, b, x, sweeps); });
    }
  }

  void update_values(Space space, const Matrix& a) override {
    const void* const values = a_.values_of(space, a);
    one_at_a_time_(space, [&] { assign(space, values); });
  }

  std::size_t memory_bytes() const override {
    return a_.bytes() + (coloured_ ? coloured_->bytes() : 0) +
           (forward_ && backward_ ? forward_->bytes() + backward_->bytes() : 0);
  }

 private:
  void plan_colours(Space space, const Terms& terms, const RowLabels& colours,
                    const PackingOptions& packing, int vectors) {
    if (!polls_colours(space, terms, colours.count)) {
      coloured_.emplace(space, terms, ColourOrder(space, terms.rows(), colours), packing, vectors);
      return;
    }
    const Levels levels{{colours.count}, colours.of_row};
    forward_.emplace(space, terms, true, packing, vectors, Lifetime::plan, &levels);
    for_each(space, terms.rows(), ReverseColours{colours.of_row.view(), colours.count});
    backward_.emplace(space, terms, false, packing, vectors, Lifetime::plan, &levels);
  }

  void assign(Space space, const void* values) const {
    if (coloured_) {
      coloured_->assign(space, values);
    } else if (forward_ && backward_) {
      forward_->assign(space, values);
      backward_->assign(space, values);
    }
  }

  void run(Space space, const void* values, const Dense& b, const Dense& x,
           const Sweeps& sweeps) const {
    if (coloured_) {
      return coloured_->run(space, values, b, x, sweeps);
    }
    for (int sweep = 0; sweep < sweeps.count; ++sweep) {
      if (forward_ && sweeps.direction != Sweep::backward) {
        forward_->run(space, values, b, x, sweeps.omega);
      }
      if (backward_ && sweeps.direction != Sweep::forward) {
        backward_->run(space, values, b, x, sweeps.omega);
      }
    }
  }

  detail::Owner owner_;
  KnownSquare a_;
  OneAtATime one_at_a_time_;
  std::optional<ColouredSweeps> coloured_;
  std::optional<OrderedSweep> forward_;
  std::optional<OrderedSweep> backward_;
};

}  // namespace
}  // namespace reprosparse::impl

namespace reprosparse::detail {

std::unique_ptr<GaussSeidelState> plan_gauss_seidel(Space space, const Matrix& a, Owner owner,
                                                    const GaussSeidelOptions& options) {
  return std::make_unique<impl::PlannedGaussSeidel>(space, a, std::move(owner), options);
}

}  // namespace reprosparse::detail
