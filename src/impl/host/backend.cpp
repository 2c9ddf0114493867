#include "impl/host/backend.hpp"

#include <cstdint>
#include <cstring>
#include <type_traits>
#include <variant>

#include "impl/host/instruction_sets.hpp"
#include "impl/host/survey.hpp"
#include "impl/host/workers.hpp"

namespace reprosparse::impl::host {

BackendInfo HostBackend::info(Space space) const {
  BackendInfo about;
  about.device = instruction_set();
  about.threads = concurrency(space);
  if (space.max_threads > 0) {
    about.threads = smaller(about.threads, space.max_threads);
  }
  return about;
}

void HostBackend::copy(Space /*space*/, void* to, const void* from, std::size_t bytes) const {
  if (bytes > 0) {
    std::memcpy(to, from, bytes);
  }
}

namespace {

/// Built at start-up, since a planned SpMV may run a step and must not allocate.
template <class Functor>
const std::string label_of = Functor::label;

template <class Functor>
void run_step(Space space, Index count, const Functor& shared) {
  Workers(space, count).run_ranges(label_of<Functor>, count, [&](Range range, int /*worker*/) {
    // A local copy cannot alias the arrays, so its members stay in registers.
    const Functor step = shared;
    if constexpr (std::is_same_v<Functor, SmootherValues>) {
      for_each_row_part(step.pattern, range, [&](Index row, Range entries) {
        for (Index k = entries.begin; k < entries.end; ++k) {
          step.in_row(row, k);
        }
      });
    } else {
      for (Index i = range.begin; i < range.end; ++i) {
        step(i);
      }
    }
  });
}

/// Workers finish together, and a mutex would put most of them to sleep.
void join_atomically(Totals& all, const Totals& part) {
  for (int i = 0; i < Totals::size; ++i) {
    if (part.sums[i] != 0) {
      __atomic_fetch_add(&all.sums[i], part.sums[i], __ATOMIC_RELAXED);
    }
    std::uint64_t seen = 0;
    while (seen < part.maxima[i] &&
           !__atomic_compare_exchange_n(&all.maxima[i], &seen, part.maxima[i], true,
                                        __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
  }
}

template <class Functor>
Totals run_tally(Space space, Index count, const Functor& shared) {
  Totals all{};
  Index work = count;
  if constexpr (std::is_same_v<Functor, SurveyPattern>) {
    count = shared.count(shared.entries().end - shared.entries().begin);
    work = shared.depth == Depth::offsets ? count / offsets_per_work : count;
  }
  Workers(space, work).run_ranges(label_of<Functor>, count, [&](Range range, int /*worker*/) {
    const Functor tally = shared;
    Totals totals{};
    if constexpr (std::is_same_v<Functor, SurveyPattern>) {
      range.begin = survey_sound_range(tally, range, totals) ? range.end : range.begin;
    }
    for (Index i = range.begin; i < range.end; ++i) {
      tally(i, totals);
    }
    join_atomically(all, totals);
  });
  return all;
}

}  // namespace

void HostBackend::for_each(Space space, Index count, const Step& step) const {
  std::visit([&](const auto& functor) { run_step(space, count, functor); }, step);
}

Totals HostBackend::total(Space space, Index count, const Tally& tally) const {
  return std::visit([&](const auto& functor) { return run_tally(space, count, functor); }, tally);
}

}  // namespace reprosparse::impl::host
