// The whole numeric phase in one launch, on rows that poll (sweep/gpu/polling.hpp).
//
// A group of lanes has a row, which it keeps in scratch. It first finds, from the pattern alone,
// which of its entries each earlier row of U changes. Then it polls those rows' values, several
// rows at once, and eliminates with each in turn. The rows of a wave are of one level, so they
// never wait for each other.
#pragma once

#include "impl/ops/ilu/gpu/polled_elimination.hpp"
#include "impl/ops/sweep/gpu/polling.hpp"

namespace reprosparse::impl::gpu {

template <class Gpu, class Scalar, int Staged>
struct EliminateRows {
  static constexpr const char* label = "ReproSparse::ilu::poll";
  static constexpr int team_size = 128;
  static constexpr int width = elimination_width(Staged);
  /// With a wave for each row, 8 teams took up to 12% less time than 6, and 12 took more.
  static constexpr int teams_per_unit = sizeof(Scalar) > 8 ? 4 : (width < 32 ? 6 : 8);
  static constexpr int team_rows = team_size / width;
  static constexpr int per_lane = Staged / width;
  static constexpr int most_upper = Staged;
  static constexpr int most_entries = 2 * Staged;
  /// Steps, one for each entry of L, that are staged together and that are polled together.
  static constexpr int round = Staged;
  static constexpr int batch = sizeof(Scalar) > 8 || Staged == 8 || Staged == 64 ? 4 : 8;
  static constexpr std::uint8_t no_target = 255;

  struct Row {
    Scalar values[most_entries];
    Index pivots[round];
    int columns[most_entries];
    /// Of each step's row of U, with its pivot.
    int lengths[round];
    /// The entry of this row that each entry of U changes.
    std::uint8_t targets[round][most_upper];
  };
  struct Scratch {
    Row rows[team_rows];
    int ticket;
  };

  EliminationCall call;
  Index slots;

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& scratch) const {
    const auto group = lockstep_group<Gpu, width>(team);
    // The count of tickets starts as all ones too.
    const Index ticket =
        take_ticket<Gpu>(team, reinterpret_cast<int*>(factors() + call.lu.nnz), scratch.ticket) + 1;
    const Index slot = ticket * team_rows + team.rank() / width;
    const Index row = slot < slots ? call.rows[slot] : -1;
    const Range entries = row < 0 ? Range{} : Range{call.lu.offsets[row], call.lu.offsets[row + 1]};
    const int steps = row < 0 ? 0 : static_cast<int>(call.diagonals[row] - entries.begin);
    const auto length = static_cast<int>(entries.end - entries.begin);
    const bool fits = length <= most_entries;
    Row& own = scratch.rows[team.rank() / width];
    Scalar* const first_values = static_cast<Scalar*>(call.first_values) + entries.begin;
    const NarrowColumns columns = NarrowColumns(call.lu.columns).from(entries.begin);
    REPROSPARSE_UNROLL
    for (int k = group.lane(); k < most_entries; k += width) {
      own.columns[k] = k < length ? columns[k] : static_cast<int>(largest_int32);
      own.values[k] = k < length ? first_values[k] : Scalar{};
    }
    for (int done = 0; group.anywhere(done < steps); done += round) {
      const bool is_staged = stage(group, own, columns.from(done), steps - done, fits);
      const int count = smaller(steps - done, int{round});
      if (is_staged) {
        for (int step = 0; group.anywhere(step < count); step += batch) {
          eliminate_batch(group, own, done, step, count);
        }
      } else {
        for (int step = 0; group.anywhere(step < count); ++step) {
          eliminate_by_search(group, own, fits ? own.values : first_values, entries, done, step,
                              step < count);
        }
      }
    }
    group.sync();
    for (int k = group.lane(); k < length; k += width) {
      publish_value<Gpu, Scope::device>(factors() + entries.begin + k,
                                        canonical(fits ? own.values[k] : first_values[k]));
    }
  }

 private:
  REPROSPARSE_DEVICE Scalar* factors() const { return static_cast<Scalar*>(call.factors); }

  /// Prepares a round of steps. Returns whether all of the wave's have their targets.
  template <class Group>
  REPROSPARSE_DEVICE bool stage(const Group& group, Row& own, NarrowColumns pivot_rows, int steps,
                                bool fits) const {
    REPROSPARSE_UNROLL
    for (int step = group.lane(); step < round; step += width) {
      const int row = step < steps ? pivot_rows[step] : 0;
      const Index pivot = call.diagonals[row];
      own.pivots[step] = pivot;
      own.lengths[step] = step < steps ? static_cast<int>(call.lu.offsets[row + 1] - pivot) : 0;
      fits = fits && own.lengths[step] <= most_upper;
    }
    group.sync();
    if (group.anywhere(!fits)) {
      return false;
    }
    for (int first = 0; first < round && group.anywhere(first < steps); first += batch) {
      int wanted[per_lane][batch];
      REPROSPARSE_UNROLL
      for (int j = 0; j < batch; ++j) {
        const NarrowColumns columns =
            NarrowColumns(call.lu.columns).from(own.pivots[first + j] + group.lane());
        const int left = own.lengths[first + j] - group.lane();
        REPROSPARSE_UNROLL
        for (int h = 0; h < per_lane; ++h) {
          wanted[h][j] = h * width < left ? columns[h * width] : -1;
        }
      }
      REPROSPARSE_UNROLL
      for (int h = 0; h < per_lane; ++h) {
        int largest = -1;
        std::uint8_t targets[batch];
        REPROSPARSE_UNROLL
        for (int j = 0; j < batch; ++j) {
          largest = larger(largest, wanted[h][j]);
          targets[j] = no_target;
        }
        if (largest >= 0) {
          REPROSPARSE_UNROLL
          for (int j = 0; j < batch; ++j) {
            targets[j] = target_of(own, wanted[h][j]);
          }
        }
        REPROSPARSE_UNROLL
        for (int j = 0; j < batch; ++j) {
          own.targets[first + j][group.lane() + h * width] = targets[j];
        }
      }
    }
    return true;
  }

  static REPROSPARSE_DEVICE std::uint8_t target_of(const Row& own, int column) {
    int place = 0;
    REPROSPARSE_UNROLL
    for (int half = most_entries / 2; half > 0; half /= 2) {
      place += own.columns[place + half] <= column ? half : 0;
    }
    return own.columns[place] == column ? static_cast<std::uint8_t>(place) : no_target;
  }

  /// The first lane's first value of each step is the pivot.
  template <class Group>
  REPROSPARSE_DEVICE void eliminate_batch(const Group& group, Row& own, int done, int first,
                                          int count) const {
    Scalar u[batch][per_lane];
    const auto poll = [&](int j) {
      const Scalar* own_u = factors() + own.pivots[first + j] + group.lane();
      opaque(own_u);
      REPROSPARSE_UNROLL
      for (int h = 0; h < per_lane; ++h) {
        if (!has_arrived(u[j][h])) {
          u[j][h] = poll_value<Gpu, Scope::device>(own_u + h * width);
        }
      }
    };
    REPROSPARSE_UNROLL
    for (int j = 0; j < batch; ++j) {
      REPROSPARSE_UNROLL
      for (int h = 0; h < per_lane; ++h) {
        const bool is_needed =
            first + j < count && own.targets[first + j][group.lane() + h * width] != no_target;
        u[j][h] = is_needed ? awaited<Scalar>() : Scalar{};
      }
      poll(j);
    }
    REPROSPARSE_UNROLL
    for (int j = 0; j < batch; ++j) {
      const bool is_step = first + j < count;
      if (!group.anywhere(is_step)) {
        break;
      }
      // A wave waits for one step alone. Its later ones are asked for again while it divides.
      if (group.anywhere(!have_arrived(u[j]))) {
        for (poll(j); group.anywhere(!have_arrived(u[j])); poll(j)) {
          Gpu::yield();
        }
        REPROSPARSE_UNROLL
        for (int later = j + 1; later < batch; ++later) {
          poll(later);
        }
      }
      eliminate(group, own, is_step, done + first + j, own.targets[first + j], u[j]);
    }
  }

  /// All loads come before the division, which is the step's longest part.
  template <class Group>
  static REPROSPARSE_DEVICE void eliminate(const Group& group, Row& own, bool is_step, int entry,
                                           const std::uint8_t* all_targets,
                                           const Scalar (&u)[per_lane]) {
    const Scalar pivot = group.shuffle(u[0], 0);
    int targets[per_lane];
    Scalar values[per_lane];
    REPROSPARSE_UNROLL
    for (int h = 0; h < per_lane; ++h) {
      const int target = all_targets[group.lane() + h * width];
      targets[h] = is_step && target != entry ? target : no_target;
      values[h] = targets[h] != no_target ? own.values[targets[h]] : Scalar{};
    }
    const Scalar l =
        divide(is_step ? own.values[entry] : one<Scalar>(), is_step ? pivot : one<Scalar>());
    REPROSPARSE_UNROLL
    for (int h = 0; h < per_lane; ++h) {
      if (targets[h] != no_target) {
        own.values[targets[h]] = subtract(values[h], multiply(l, u[h]));
      }
    }
    group.sync();
    if (is_step && group.lane() == 0) {
      own.values[entry] = l;
    }
  }

  /// For rows of any length.
  template <class Group>
  REPROSPARSE_DEVICE void eliminate_by_search(const Group& group, const Row& own, Scalar* values,
                                              Range entries, int done, int step,
                                              bool is_step) const {
    const Index pivot = own.pivots[step];
    Scalar l{};
    if (is_step && group.lane() == 0) {
      Scalar& entry = values[done + step];
      l = entry = divide(entry, wait_for<Gpu, Scope::device>(factors() + pivot));
    }
    l = group.shuffle(l, 0);
    if (is_step) {
      search_matches(
          call.lu.columns, {entries.begin + done + step + 1, entries.end},
          {pivot + 1, pivot + own.lengths[step]}, group.lane(), width, [&](Index p, Index q) {
            Scalar& value = values[p - entries.begin];
            value = subtract(value, multiply(l, wait_for<Gpu, Scope::device>(factors() + q)));
          });
    }
    group.sync();
  }
};

}  // namespace reprosparse::impl::gpu
