#include "impl/ops/sweep/ordered_sweep.hpp"

#include "impl/ops/sweep/gpu/polled_sweep.hpp"
#include "impl/ops/sweep/host/solve_rows.hpp"
#include "impl/ops/sweep/run_stages.hpp"
#include "impl/ops/sweep/waves.hpp"

namespace reprosparse::impl {
namespace {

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
      follows_colours_(colours != nullptr),
      vectors_(vectors),
      step_(rises ? 1 : -1) {
  const Direction direction{rows_, rises};
  DealtRows dealt;
  if (polls_) {
    dealt = deal_to_waves(space, terms, direction, colours, lifetime);
    schedule_.rows = dealt.rows;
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
  packed_.emplace(space, terms, schedule_.rows.view(),
                  Numbering{slots.view(), reads_previous_ ? rows_ : 0, direction, follows_colours_},
                  options, lifetime);
  if (polls_) {
    // Last, since it waits. All else is then queued while a GPU finds the levels.
    waves_ = static_cast<int>(read(space, dealt.waves_before.view(), rows_));
    wave_starts_ = counted_runs(space, waves_, dealt.waves_before, rows_, lifetime).starts.buffer;
  } else if (schedule_.tasks && !reads_previous_) {
    run_strides_ = host::find_row_runs(space, packed_->view(nullptr), schedule_.rows.view(), step_);
  }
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
                          {wave_starts_.as<int>(), waves_, tickets, follows_colours_});
    } else if (schedule_.tasks) {
      host::solve_rows(space, *schedule_.tasks, call,
                       {run_strides_.as<std::int8_t>(), step_, schedule_.is_cached,
                        schedule_.tasks->queues() > 1});
    } else {
      run_stages(
          space, schedule_.stages,
          ThreadPerRow<Summation::ordered, SolveRow<Scalar>>{SolveRow<Scalar>(call), x.cols});
    }
  });
}

}  // namespace reprosparse::impl
