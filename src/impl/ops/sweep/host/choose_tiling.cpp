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
/// With more terms a row, reading the rows in their order gains more than the overlap does.
constexpr Index most_sorted_terms = 10;

/// Weaving gains nothing on longer rows, and loses once a worker's rows outgrow its own cache.
constexpr Index most_woven_terms = 4;
constexpr Index most_woven_rows = 16384;
/// What it gains on one thread: 1.7 on Zen 3, and 3.5 on a Xeon. Several gain less.
constexpr Index woven_gain = 3;
constexpr Index woven_chunk_rows = 512;

struct Grid {
  Index chunks;
  Index bands;
  int band_bits;
  /// Chunk after chunk.
  std::vector<Index> work = std::vector<Index>(chunks * bands);

  Grid coarser(int chunk_shift, int band_shift) const {
    Grid grid{chunks >> chunk_shift, ((bands - 1) >> band_shift) + 1, band_bits + band_shift};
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

Grid finest_grid(const Workers& workers, const TermsView& terms, const Levels& levels,
                 Direction direction, Index term_work) {
  Index chunks = workers.count();
  while (2 * chunks <= smaller(most_cuts, terms.rows / least_chunk_rows)) {
    chunks *= 2;
  }
  const int band_bits = larger(0, bits_below(levels.count) - bits_below(most_cuts));
  Grid grid{chunks, ((levels.count - 1) >> band_bits) + 1, band_bits};
  const Index chunk_rows = divide_up(terms.rows, chunks);
  workers.run("ReproSparse::sweep::grid", chunks, [&](Index chunk, int /*worker*/) {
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

}  // namespace

ThreadedTiling choose_tiling(Space space, const Terms& terms, const Levels& levels,
                             Direction direction, Index term_work) {
  const bool sorts =
      !levels.joins_chains && term_work * terms.count() <= most_sorted_terms * terms.rows();
  const auto weaves = [&](int queues) {
    return levels.joins_chains && term_work * terms.count() <= most_woven_terms * terms.rows() &&
           terms.rows() <= most_woven_rows * queues;
  };
  const Index chunks = divide_up(terms.rows(), weaves(1) ? woven_chunk_rows : serial_chunk_rows);
  ThreadedTiling best{{chunks, bits_below(levels.count), 0, sorts}, 1, weaves(1)};
  Index least_time = row_work * terms.rows() + term_work * terms.count();
  const Workers workers(space, least_time);
  if (workers.count() == 1) {
    return best;
  }
  least_time /= best.weaves ? woven_gain : 1;
  Grid fine = finest_grid(workers, terms.view(), levels, direction, term_work);
  while (true) {
    for (Grid grid = fine;; grid = grid.coarser(0, 1)) {
      if (const Index time = grid.time(workers.count()); time < least_time) {
        least_time = time;
        best = {{grid.chunks, grid.band_bits, grid.skew_bands() << grid.band_bits, sorts},
                workers.count(),
                weaves(workers.count())};
      }
      if (grid.bands == 1) {
        break;
      }
    }
    if (fine.chunks == workers.count()) {
      return best;
    }
    fine = fine.coarser(1, 0);
  }
}

}  // namespace reprosparse::impl::host
