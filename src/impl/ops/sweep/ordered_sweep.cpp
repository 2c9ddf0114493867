#include "impl/ops/sweep/ordered_sweep.hpp"

#include "impl/ops/sweep/gpu/polled_sweep.hpp"
#include "impl/ops/sweep/host/solve_rows.hpp"
#include "impl/ops/sweep/run_stages.hpp"

namespace reprosparse::impl {
namespace {

/// The lanes that each slot needs. It also copies the rows.
struct SlotWidths {
  static constexpr const char* label = "ReproSparse::sweep::slot_widths";
  TermsView terms;
  Indices sorted_rows;
  Indices widths;
  Indices rows;

  REPROSPARSE_INLINE void operator()(Index slot) const {
    const Range entries = terms(sorted_rows[slot]);
    widths.set(slot, gpu::sweep_width(entries.end - entries.begin));
    rows.set(slot, sorted_rows[slot]);
  }
};

/// Marks the slots that start a wave. The slots of one key are cut into blocks of `lanes`, and each
/// block is halved until its parts fit a wave.
struct MarkWaves {
  static constexpr const char* label = "ReproSparse::sweep::mark_waves";
  Indices keys;
  const int* widths;
  Index slots;
  int lanes;
  Indices marks;

  REPROSPARSE_INLINE void operator()(Index slot) const {
    const Index key = keys[slot];
    Index reach = lanes;
    while (reach < slot && keys[slot - reach] == key) {
      reach *= 4;
    }
    const Index place = slot - keys.lower_bound(larger<Index>(slot - reach, 0), slot, key);
    // The part that would be halved here has `half` slots on either side.
    const Index half = place & -place;
    bool starts = place % lanes == 0;
    for (Index other = slot - half; !starts && other < smaller(slot + half, slots); ++other) {
      starts = keys[other] == key && 2 * half * widths[other] > lanes;
    }
    marks.set(slot, starts ? 1 : 0);
  }
};

/// Marks the results as awaited, and copies x if that is read.
template <class Scalar>
struct StartSweep {
  static constexpr const char* label = "ReproSparse::sweep::start";
  Strided<Scalar> results;
  Strided<Scalar> previous;
  Strided<const Scalar> x;
  Indices rows;
  Index vectors;
  /// Null unless the rows poll.
  int* tickets;

  REPROSPARSE_INLINE void operator()(Index slot) const {
    for (Index vector = 0; vector < vectors; ++vector) {
      if (tickets != nullptr) {
        results(slot, vector) = gpu::awaited<Scalar>();
      }
      if (previous.data != nullptr) {
        previous(slot, vector) = canonical(x(rows[slot], vector));
      }
    }
    if (slot == 0 && tickets != nullptr) {
      *tickets = 0;
    }
  }
};

template <class Scalar, class Launcher>
void run_polling(const Launcher& /*launcher*/, const SweepCall& /*call*/,
                 const gpu::PolledWaves& /*waves*/) {}

template <class Scalar, class Gpu>
void run_polling(const gpu::Launcher<Gpu>& launcher, const SweepCall& call,
                 const gpu::PolledWaves& waves) {
  gpu::PolledSweep<Gpu, Scalar>::run(launcher.space, call, waves);
}

}  // namespace

OrderedSweep::OrderedSweep(Space space, const Terms& terms, bool rises,
                           const PackingOptions& options, int vectors, Lifetime lifetime,
                           const Levels* colours)
    : rows_(terms.rows()),
      reads_previous_(terms.side() == Side::both),
      polls_(polls(space)),
      vectors_(vectors),
      step_(rises ? 1 : -1) {
  const Direction direction{rows_, rises};
  if (colours != nullptr) {
    deal_to_waves(space, terms, sorted_into_tiles(space, *colours, direction, {}), lifetime);
  } else if (polls_) {
    const Levels levels = find_levels(space, terms, direction);
    const Tiling tiling = gpu::polled_tiling(levels, terms);
    deal_to_waves(space, terms, sorted_into_tiles(space, levels, direction, tiling), lifetime);
  } else {
    schedule_ = Schedule::without_polling(space, terms, direction, 1, lifetime);
  }
  IndexBuffer slots;
  if (polls_ || reads_previous_) {
    slots = inverse_of(space, schedule_.rows.view(), rows_, Lifetime::call);
    work_ =
        allocate_values(space, "ReproSparse::sweep::work",
                        rows_ * (reads_previous_ ? 2 : 1) * vectors + 1, options.scalar, lifetime);
  }
  packed_.emplace(
      space, terms, schedule_.rows.view(),
      Numbering{slots.view(), reads_previous_ ? rows_ : 0, direction, colours != nullptr}, options,
      lifetime);
  if (schedule_.tasks && !reads_previous_) {
    run_strides_ = host::find_row_runs(space, packed_->view(nullptr), schedule_.rows.view(), step_);
  }
}

void OrderedSweep::deal_to_waves(Space space, const Terms& terms, const Sorted& tiles,
                                 Lifetime lifetime) {
  schedule_.rows = allocate_indices(space, "ReproSparse::sweep::rows", rows_, rows_, lifetime);
  const IndexBuffer marks =
      allocate_indices(space, "ReproSparse::sweep::marks", rows_ + 1, rows_, Lifetime::call);
  const IndexBuffer widths =
      allocate_indices(space, "ReproSparse::sweep::widths", rows_, rows_, Lifetime::call);
  for_each(space, rows_,
           SlotWidths{terms.view(), tiles.order.view(), widths.view(), schedule_.rows.view()});
  for_each(space, rows_,
           MarkWaves{tiles.keys.view(), widths.buffer.as<int>(), rows_,
                     space.backend->info(space).lanes, marks.view()});
  const Runs waves = marked_runs(space, marks, rows_, lifetime);
  wave_starts_ = waves.starts;
  waves_ = static_cast<int>(waves.count);
}

void OrderedSweep::run(Space space, const void* values, const Dense& b, const Dense& x,
                       const std::optional<Number>& omega) const {
  const PackedView a = packed_->prepare(space, values);
  const Index at_once = work_.memory ? vectors_ : x.cols;
  for (Index first = 0; first < x.cols; first += at_once) {
    const Index count = smaller(at_once, x.cols - first);
    run_part(space, a, columns_of(b, first, count), columns_of(x, first, count), omega);
  }
}

void OrderedSweep::run_part(Space space, const PackedView& a, const Dense& b, const Dense& x,
                            const std::optional<Number>& omega) const {
  visit_scalar(x.scalar, [&](auto zero) {
    using Scalar = decltype(zero);
    SweepCall call{a, {x, schedule_.rows.view(), b, x}};
    int* tickets = nullptr;
    if (work_.memory) {
      const Index stride = rows_ * (reads_previous_ ? 2 : 1);
      const Dense results{work_.as<Scalar>(), rows_, x.cols, 1, stride, x.scalar};
      Dense previous = results;
      previous.data = reads_previous_ ? work_.as<Scalar>() + rows_ : nullptr;
      tickets = polls_ ? reinterpret_cast<int*>(work_.as<Scalar>() + stride * vectors_) : nullptr;
      for_each(space, rows_,
               StartSweep<Scalar>{Strided<Scalar>(results), Strided<Scalar>(previous),
                                  Strided<const Scalar>(x), call.vectors.rows, x.cols, tickets});
      call.vectors.known = call.vectors.by_slot = results;
      if (omega) {
        call.vectors.previous = previous;
        call.vectors.omega = *omega;
      }
    }
    if (polls_) {
      run_polling<Scalar>(DeviceLauncher{space}, call,
                          {wave_starts_.buffer.as<int>(), waves_, tickets});
    } else if (schedule_.tasks) {
      host::solve_rows(space, *schedule_.tasks, call, {run_strides_.as<std::int8_t>(), step_});
    } else {
      run_stages(
          space, schedule_.stages,
          ThreadPerRow<Summation::ordered, SolveRow<Scalar>>{SolveRow<Scalar>(call), x.cols});
    }
  });
}

}  // namespace reprosparse::impl
