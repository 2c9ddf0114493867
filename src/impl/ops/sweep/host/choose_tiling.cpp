// Chooses a tiling for CPU threads. It counts the work in each cell of a fine grid of chunks and
// bands, and estimates the time that the workers would take on every coarser grid.
#include <algorithm>
#include <vector>

#include "impl/ops/sweep/host/tasks.hpp"

namespace reprosparse::impl::host {
namespace {

// Costs, in terms of a triangular solve.
constexpr Index row_work = 3;
/// Taking a task and publishing it, and the lines that it shares with its neighbours.
constexpr Index task_work = 300;
/// Until another worker sees that a task has ended.
constexpr Index signal_work = 150;
/// Starting the threads.
constexpr Index launch_work = 6000;

/// The finest grid has at most this many chunks and bands, and its chunks at least so many rows.
constexpr Index most_cuts = 512;
constexpr Index least_chunk_rows = 64;
/// One thread sorts this many rows by level, so that their divisions overlap.
constexpr Index serial_chunk_rows = 2048;
/// A worker's own cache holds about this many terms.
constexpr Index most_cached_terms = 65536;
/// With more terms a row, reading them from memory in their order gains more than the overlap does.
constexpr Index most_sorted_terms = 10;

struct Grid {
  Index chunks;
  Index bands;
  int band_bits;
  /// Chunk after chunk.
  std::vector<Index> work = std::vector<Index>(chunks * bands);

  Grid coarser(int chunk_shift, int band_shift) const {
    Grid grid{((chunks - 1) >> chunk_shift) + 1, ((bands - 1) >> band_shift) + 1,
              band_bits + band_shift};
    for (Index chunk = 0; chunk < chunks; ++chunk) {
      for (Index band = 0; band < bands; ++band) {
        grid.work[(chunk >> chunk_shift) * grid.bands + (band >> band_shift)] +=
            work[chunk * bands + band];
      }
    }
    return grid;
  }

  /// A tile of one level needs no other of its band. A deeper one runs a band after the chunk
  /// before it.
  Index skew_bands() const { return band_bits == 0 ? 0 : 1; }

  /// Runs the tiles in their order, as if each needed all that it could.
  Index time(int queues) const {
    std::vector<Index> free_at(queues);
    // When each chunk's tiles so far have ended, and with them those of all chunks before it.
    std::vector<Index> ended_at(chunks);
    for (Index step = 0; step < bands + skew_bands() * chunks; ++step) {
      Index before = 0;
      for (Index chunk = 0; chunk < chunks; ++chunk) {
        const Index band = step - skew_bands() * chunk;
        const Index upstream = before;
        before = larger(before, ended_at[chunk]);
        if (band >= 0 && band < bands && work[chunk * bands + band] > 0) {
          Index& own = free_at[chunk % queues];
          own = larger(own, upstream + signal_work) + task_work + work[chunk * bands + band];
          ended_at[chunk] = own;
        }
      }
    }
    return launch_work + *std::max_element(free_at.begin(), free_at.end());
  }
};

/// The rows before the levels first fall, if they are joined chains: one plane of a grid. Chunks of
/// whole planes have the same work at each level, and cut no line. Otherwise 0.
Index plane_rows(const Levels& levels, Direction direction) {
  const Indices level_of = levels.of_row.view();
  for (Index step = 1; levels.joins_chains && step <= direction.rows / 2; ++step) {
    if (level_of[direction(step)] < level_of[direction(step - 1)]) {
      return step < least_chunk_rows ? 0 : step;
    }
  }
  return 0;
}

/// The finest chunks: equal ones for every worker, and also whole planes if there are any.
std::vector<Tiling> finest_cuts(int workers, const Levels& levels, Direction direction) {
  std::vector<Tiling> cuts{{workers}};
  while (2 * cuts[0].chunks <= smaller(most_cuts, direction.rows / least_chunk_rows)) {
    cuts[0].chunks *= 2;
  }
  if (const Index plane = plane_rows(levels, direction); plane > 0) {
    const Index planes = divide_up(direction.rows, plane);
    cuts.push_back({divide_up(planes, divide_up(planes, most_cuts)), 0, 0, false, plane});
  }
  return cuts;
}

Grid finest_grid(const Workers& workers, const TermsView& terms, const Levels& levels,
                 Direction direction, const Tiling& cut, Index term_work) {
  const int band_bits = larger(0, bits_below(levels.count) - bits_below(most_cuts));
  Grid grid{cut.chunks, ((levels.count - 1) >> band_bits) + 1, band_bits};
  const Index chunk_rows = cut.chunk_rows(terms.rows);
  workers.run("ReproSparse::sweep::grid", cut.chunks, [&](Index chunk, int /*worker*/) {
    const Indices level_of = levels.of_row.view();
    Index* const work = &grid.work[chunk * grid.bands];
    const Index end = smaller(terms.rows, (chunk + 1) * chunk_rows);
    for (Index step = chunk * chunk_rows; step < end; ++step) {
      const Index row = direction(step);
      work[level_of[row] >> band_bits] +=
          row_work + term_work * (terms.ends[row] - terms.begins[row]);
    }
  });
  return grid;
}

struct Choice {
  Index time;
  Tiling tiling;
  int queues;
};

/// Tries this grid and all that are coarser, down to a chunk for each worker.
void improve(Choice& best, Grid fine, Index unit_rows, int workers) {
  while (true) {
    const auto queues = static_cast<int>(smaller<Index>(workers, fine.chunks));
    for (Grid grid = fine;; grid = grid.coarser(0, 1)) {
      if (const Index time = grid.time(queues); time < best.time) {
        const Index skew = grid.skew_bands() << grid.band_bits;
        best = {time, {grid.chunks, grid.band_bits, skew, false, unit_rows}, queues};
      }
      if (grid.bands == 1) {
        break;
      }
    }
    if (fine.chunks == queues) {
      return;
    }
    fine = fine.coarser(1, 0);
  }
}

}  // namespace

ThreadedTiling choose_tiling(Space space, const Terms& terms, const Levels& levels,
                             Direction direction, Index term_work) {
  const Index rows = terms.rows();
  const Index all_terms = term_work * terms.count();
  Choice best{row_work * rows + all_terms,
              {divide_up(rows, serial_chunk_rows), bits_below(levels.count)},
              1};
  if (const Workers workers(space, best.time); workers.count() > 1) {
    for (const Tiling& cut : finest_cuts(workers.count(), levels, direction)) {
      improve(best, finest_grid(workers, terms.view(), levels, direction, cut, term_work),
              cut.unit_rows, workers.count());
    }
  }
  const bool is_cached = all_terms <= most_cached_terms * best.queues;
  best.tiling.sorts_by_level =
      !levels.joins_chains && (is_cached || all_terms <= most_sorted_terms * rows);
  return {best.tiling, best.queues, is_cached};
}

}  // namespace reprosparse::impl::host
