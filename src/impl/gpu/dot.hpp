// The exact dot product.
#pragma once

#include <algorithm>
#include <cstdint>

#include "impl/backend.hpp"
#include "impl/gpu/primitives.hpp"
#include "impl/gpu/team_long_sum.hpp"

namespace reprosparse::impl::gpu {

template <class Gpu, class Scalar>
struct Dot {
  static constexpr const char* label = "ReproSparse::dot";
  static constexpr int team_size = 256;
  static constexpr int teams_per_unit = 4;
  using Scratch = TeamLongSum<Gpu, Scalar, team_size>;

  Strided<const Scalar> x;
  Strided<const Scalar> y;
  Index count;
  std::int64_t* words;

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& sum) const {
    sum.clear(team);
    sum.add(team, {team.index() * Scratch::step, count}, team.count() * Scratch::step,
            [&](Index i) { return multiply(conjugate_if(true, x(i, 0)), y(i, 0)); });
    sum.add_to(team, words);
  }
};

template <class Gpu, class Scalar>
void dot(Space space, const Dense& x, const Dense& y, std::int64_t* words, Index resident_teams) {
  using Kernel = Dot<Gpu, Scalar>;
  const Buffer sums = zeroed_counters(space, "ReproSparse::dot::sums", detail::exact_sum_words);
  // No team may get more terms than its accumulator takes without carrying.
  const Index teams = std::max(std::min(divide_up(x.rows, Kernel::Scratch::step), resident_teams),
                               divide_up(x.rows, LongAccumulator::terms_between_carries));
  Gpu::launch(
      space, teams,
      Kernel{Strided<const Scalar>(x), Strided<const Scalar>(y), x.rows, sums.as<std::int64_t>()});
  space.backend->copy(space, words, sums.memory.get(), sums.bytes);
}

}  // namespace reprosparse::impl::gpu
