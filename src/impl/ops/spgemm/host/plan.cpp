// SpGEMM in two passes over the rows: one counts C's entries, the other writes them.
//
// A row belongs to one worker, which gathers it in a dense window or a hashmap. The window has a
// fixed largest size and the hashmap is sized by C's longest row, so neither grows with the
// products or with B's width. Where neighbouring rows fit a window together, their columns are
// found beforehand; see row_bundle.hpp. Very long rows are cut up first; see tiles.hpp.
#include <algorithm>
#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "impl/ops/spgemm/host/expanded_rows.hpp"
#include "impl/ops/spgemm/host/loops.hpp"
#include "impl/ops/spgemm/host/pieced_rows.hpp"
#include "impl/ops/spgemm/host/recording.hpp"
#include "impl/ops/spgemm/host/repeats.hpp"
#include "impl/ops/spgemm/host/schedule.hpp"
#include "impl/ops/spgemm/host/tapes.hpp"
#include "impl/ops/spgemm/host/workspaces.hpp"
#include "impl/ops/spgemm/smoother_matrix.hpp"
#include "impl/runtime/pages.hpp"

namespace reprosparse::impl::host {
namespace {

/// Room for `keys`, with the table the emptier the nearer the cache that it fits.
Index slots_for(Index keys) {
  const Index roomy = smaller(cached_slots, capped_product(slots_per_key, larger<Index>(keys, 1)));
  return power_of_two_from(std::max({roomy, smaller(4 * keys, second_level_slots), 2 * keys}));
}

class HostSpgemm final : public SpgemmKernel {
 public:
  HostSpgemm(Space space, const Pattern& a, const Pattern& b, const SpgemmSetup& setup)
      : longest_b_row_(setup.longest_b_row), b_has_duplicates_(setup.b_has_duplicates) {
    keep_narrow_columns(space, b, setup.lifetime);
    schedule_ = schedule_product(space, a, narrowed(b), setup);
    // Clearing the window must not outweigh a worker's products.
    const Index affordable =
        larger(narrowest_window, schedule_.products / workers_for(space, a).count() / 4);
    window_limit_ = power_of_two_from(std::min({widest_window, affordable, b.cols}));
    bundle_width_ = bundle_width_for(space, a, b);
    const Index added = setup.smooths ? 1 : 0;
    offsets_ = allocate_indices(space, "ReproSparse::spgemm::offsets", a.rows + 1,
                                capped_product(a.nnz + added * a.rows, setup.longest_b_row),
                                setup.lifetime);
    Buffer shapes;
    if (schedule_.products >= least_repeated_products * (a.rows + b.rows) &&
        b.rows <= largest_int32 && has_many_like_rows(narrowed(b))) {
      shapes = find_shapes(space, narrowed(b));
      repeats_ = allocate<Repeat>(space, "ReproSparse::spgemm::repeats", a.rows, setup.lifetime);
    }
    if (setup.smooths) {
      smoother_entries_ = smoother_entries_for(space, a);
      store_long_smoother_rows(space, a, setup);
    }
    const Pattern long_rows = long_smoother_rows_ ? long_smoother_rows_->pattern() : a;
    if (!schedule_.pieced_rows.empty()) {
      pieced_.emplace(space, long_rows, narrowed(b), std::move(schedule_.pieced_rows), setup);
    }
    if (!schedule_.expanded_rows.empty()) {
      expanded_.emplace(space, long_rows, narrowed(b), std::move(schedule_.expanded_rows), setup);
    }
    SpgemmTask task = task_for({setup.scalar, a, b, {a.rows, b.cols, 0, offsets_.view(), {}}});
    task.shapes = shapes.as<RowShape>();
    if (bundle_width_ > 0 && (setup.lifetime == Lifetime::call || setup.fills_at_once)) {
      allocate_tapes(space, task, setup.budget);
    }
    const Index most_products = capped_product(setup.longest_a_row + added, setup.longest_b_row);
    count(space, task,
          slots_for(
              std::min({most_products, b.cols, pieced_ ? 2 * tile_products : cached_slots / 2})));
    for_each_tiling([&](const Tiles& tiles) { tiles.write_counts(offsets_.view()); });
    nnz_ = prefix_sums(space, offsets_.view(), a.rows);
    for_each_tiling([&](const Tiles& tiles) { tiles.place(offsets_.view()); });
  }

  Index nnz() const override { return nnz_; }
  Indices offsets() const override { return offsets_.view(); }

  void fill(Space space, const SpgemmCall& call) override {
    prefer_huge_pages(call.c.columns.data, nnz_ * (call.c.columns.wide ? 8 : 4));
    prefer_huge_pages(call.c_values, nnz_ * size_of(call.scalar));
    keep_narrow_columns(space, call.b, Lifetime::plan);
    write(space, call, false);
    tapes_.reset();
  }

  void refresh(Space space, const SpgemmCall& call, std::size_t budget) override {
    keep_narrow_columns(space, call.b, Lifetime::plan);
    // Rows that repeat one another are summed side by side, which a record would not beat.
    if (!std::exchange(has_refreshed_, true) && !repeats_.memory) {
      try {
        record(space, call, budget);
      } catch (const OutOfMemory&) {  // NOLINT(bugprone-empty-catch): the bits are the same without
      }
    }
    write(space, call, true);
  }

  std::size_t memory_bytes() const override {
    return offsets_.buffer.bytes + b_columns_.buffer.bytes + repeats_.bytes +
           record_starts_.buffer.bytes + record_places_.bytes +
           (tapes_ ? tapes_->memory_bytes() : 0) + (pieced_ ? pieced_->memory_bytes() : 0) +
           (expanded_ ? expanded_->memory_bytes() : 0) +
           (long_smoother_rows_ ? long_smoother_rows_->bytes() : 0);
  }

 private:
  template <class Visit>
  void for_each_tiling(const Visit& visit) const {
    if (pieced_) {
      visit(pieced_->tiles());
    }
    if (expanded_) {
      visit(expanded_->tiles());
    }
  }

  Workers workers_for(Space space, const Pattern& a) const {
    const Index work = work_per_product * schedule_.products + work_of(a);
    return {space, schedule_.is_uneven
                       ? work
                       : smaller(work, capped_product(a.rows, least_threaded_work - 1))};
  }

  /// The kernels read 32-bit columns. A later call may bring wide ones where the first did not.
  void keep_narrow_columns(Space space, const Pattern& b, Lifetime lifetime) {
    if (b.columns.wide && !b_columns_.buffer.memory) {
      b_columns_ =
          allocate_indices(space, "ReproSparse::spgemm::b_columns", b.nnz, b.cols, lifetime);
      gather_indices(space, b_columns_.view(), b.nnz, b.columns);
    }
  }

  Pattern narrowed(Pattern b) const {
    b.columns = b.columns.wide ? b_columns_.view() : b.columns;
    return b;
  }

  SpgemmTask task_for(const SpgemmCall& call) const {
    SpgemmTask task;
    task.call = call;
    task.call.b = narrowed(call.b);
    task.smoothing = smoother_entries_ > 0 ? Smoothing::in_blocks : Smoothing::none;
    task.b_has_duplicates = b_has_duplicates_;
    task.longest_b_row = longest_b_row_;
    task.is_scattered = schedule_.is_scattered;
    task.is_restriction = schedule_.is_restriction;
    task.listed_b_length = schedule_.listed_b_length;
    task.b_is_map = longest_b_row_ == 1 && call.b.nnz == call.b.rows;
    task.has_tiny_rows = schedule_.products < tiny_row_products * call.a.rows &&
                         bundle_width_ == 0 && !repeats_.memory && !task.b_is_map;
    task.suits_masked_window =
        !b_has_duplicates_ && schedule_.products >= least_masked_b_row * call.a.nnz;
    task.window_limit = window_limit_;
    task.repeats = repeats_.as<Repeat>();
    return task;
  }

  Index row_tasks(const Workers& workers, const SpgemmTask& whole) const {
    if (schedule_.is_uneven) {
      return static_cast<Index>(schedule_.tasks.size());
    }
    const Index long_tasks = whole.call.a.rows / workers.count() / least_repeating_task_rows;
    return workers.tasks(whole.repeats == nullptr ? spgemm_tasks_per_worker
                                                  : smaller(spgemm_tasks_per_worker, long_tasks));
  }

  Index tile_tasks() const { return pieced_ ? static_cast<Index>(pieced_->tasks().size()) : 0; }

  /// 0 where bundles do not pay. Their memory stays near the size of A and B.
  Index bundle_width_for(Space space, const Pattern& a, const Pattern& b) const {
    const Index least = schedule_.listed_b_length > 0 ? tiny_row_products : least_bundled_products;
    // Scattered rows share few columns. Ranking the short ones was 1.3 to 1.6 times faster.
    const bool is_better_alone =
        schedule_.is_scattered && schedule_.products <= most_ranked_products * a.rows;
    if (schedule_.products < least * a.rows || is_better_alone || b.rows > largest_int32) {
      return 0;
    }
    const Index affordable = (a.nnz + b.nnz) / workers_for(space, a).count() / 2;
    return smaller(window_limit_, power_of_two_from(larger(narrowest_window, affordable)));
  }

  /// A block holds any row that is not cut into tiles, and beyond that a small part of a worker's
  /// share.
  Index smoother_entries_for(Space space, const Pattern& a) const {
    const Index affordable = work_of(a) / workers_for(space, a).count() / least_smoother_blocks;
    const Index cached = repeats_.memory ? repeating_block_entries : smoother_block_entries;
    return larger(smaller(affordable, cached), schedule_.longest_whole_row + 1);
  }

  /// Workers share the rows that are cut into tiles, so no block can hold those.
  void store_long_smoother_rows(Space space, const Pattern& a, const SpgemmSetup& setup) {
    if (schedule_.pieced_rows.empty() && schedule_.expanded_rows.empty()) {
      return;
    }
    const IndexBuffer marks =
        allocate_indices(space, "ReproSparse::spgemm::long_rows", a.rows, 0, Lifetime::call);
    fill_indices(space, marks.view(), a.rows, 0);
    for (const auto* rows : {&schedule_.pieced_rows, &schedule_.expanded_rows}) {
      for (const LongRow& row : *rows) {
        marks.view().set(row.row, -1);
      }
    }
    long_smoother_rows_.emplace(space, a, setup.scalar, setup.lifetime, marks.view());
  }

  /// The call for the rows that are cut into tiles.
  SpgemmCall for_long_rows(Space space, SpgemmCall call) const {
    if (long_smoother_rows_) {
      const Factor left = long_smoother_rows_->fill(space, call.a, call.a_values, call.smoother);
      call.a = left.pattern;
      call.a_values = left.values;
    }
    return call;
  }

  /// They take as many bytes as the values of A and B, or as the budget allows.
  void allocate_tapes(Space space, const SpgemmTask& task, std::optional<std::size_t> budget) {
    const Workers workers = workers_for(space, task.call.a);
    const std::size_t wanted = size_of(task.call.scalar) * (task.call.a.nnz + task.call.b.nnz);
    const std::size_t words = std::min(wanted, budget.value_or(wanted)) / sizeof(std::uint32_t);
    try {
      tapes_.emplace(space, static_cast<Index>(words), workers.count(),
                     row_tasks(workers, task) + tile_tasks());
    } catch (const OutOfMemory&) {  // NOLINT(bugprone-empty-catch): the bits are the same without
    }
  }

  /// Calls `body(task)` on all rows of the left factor, and on the tiles of the pieced ones.
  template <class Body>
  void run(Space space, const char* label, const SpgemmTask& whole, WorkspaceSize size,
           const Body& body) {
    const SpgemmLoops& loops = spgemm_loops(whole.call.scalar);
    size.smoother = whole.smoothing == Smoothing::in_blocks ? smoother_entries_ : 0;
    const Workers workers = workers_for(space, whole.call.a);
    Workspaces workspaces(space, workers.count(), size);
    const Index tasks = row_tasks(workers, whole);
    const bool has_tapes = size.bundle > 0 && tapes_ && tapes_->tasks() == tasks + tile_tasks();
    workers.run(label, tasks + tile_tasks(), [&](Index number, int worker) {
      SpgemmTask task = whole;
      if (number >= tasks) {
        task.call = pieced_->tiled(whole.call);
        task.smoothing = Smoothing::none;
        task.b_is_map = false;
        task.has_tiny_rows = false;
        task.repeats = nullptr;
        task.record = {};
        task.rows = pieced_->tasks()[number - tasks];
      } else {
        task.rows =
            schedule_.is_uneven ? schedule_.tasks[number] : rows_of(whole.call.a, tasks, number);
      }
      const auto run_task = [&](Tape& tape) {
        task.workspace = workspaces.of(worker);
        task.tape = &tape;
        if (task.smoothing != Smoothing::in_blocks) {
          return body(task);
        }
        while (task.rows.begin < task.rows.end) {
          body(loops.form_smoother(task, size.value_bytes > 0));
        }
      };
      if (task.rows.begin < task.rows.end) {
        Tape none;
        has_tapes ? tapes_->use(number, worker, run_task) : run_task(none);
      }
    });
  }

  /// A worker cannot allocate, so rows that overflow the hashmap wait for a round with a larger
  /// one.
  void count(Space space, SpgemmTask task, Index slots) {
    const SpgemmLoops& loops = spgemm_loops(task.call.scalar);
    std::mutex mutex;
    do {
      census_.has_uncounted = false;
      run(space, "ReproSparse::spgemm::count", task,
          {window_limit_, slots, 0, task.is_retry ? 0 : bundle_width_},
          [&](const SpgemmTask& part) {
            const RowCensus census = loops.count_rows(part);
            const std::lock_guard<std::mutex> lock(mutex);
            census_.join(census);
          });
      task.is_retry = true;
      slots = smaller(8 * slots, slots_for(task.call.b.cols));
    } while (census_.has_uncounted);
    if (tapes_) {
      tapes_->rewind();
    }
  }

  /// Rows that are cut into tiles stay out of it.
  void record(Space space, const SpgemmCall& call, std::size_t budget) {
    constexpr const char* label = "ReproSparse::spgemm::record";
    const Index rows = call.a.rows;
    if (budget < (rows + 1) * sizeof(std::int32_t)) {
      return;
    }
    const IndexBuffer starts = allocate_indices(
        space, label, rows + 1, capped_product(call.a.nnz + rows, longest_b_row_), Lifetime::plan);
    fill_indices(space, starts.view(), rows, 0);
    SpgemmTask task = task_for(call);
    task.record.starts = starts.view();
    std::atomic<bool> fits{true};
    run(space, label, task, {}, [&](const SpgemmTask& part) {
      if (part.record.starts.data != nullptr && !count_recorded_products(part)) {
        fits = false;
      }
    });
    const Index products = prefix_sums(space, starts.view(), rows);
    if (!fits || starts.buffer.bytes + products * sizeof(std::uint16_t) > budget) {
      return;
    }
    const Buffer places = allocate<std::uint16_t>(space, label, products, Lifetime::plan);
    task.record.places = places.as<std::uint16_t>();
    run(space, label, task, {window_limit_}, [&](const SpgemmTask& part) {
      if (part.record.places != nullptr) {
        record_products(part);
      }
    });
    record_starts_ = starts;
    record_places_ = places;
  }

  void write(Space space, const SpgemmCall& call, bool columns_are_known) {
    const SpgemmLoops& loops = spgemm_loops(call.scalar);
    SpgemmTask task = task_for(call);
    const Index window = power_of_two_from(census_.widest_window);
    WorkspaceSize size{window, slots_for(census_.most_keys), size_of(call.scalar)};
    if (!columns_are_known) {
      size.bundle = smaller(window, bundle_width_);
    } else if (record_places_.memory) {
      task.record = {record_starts_.view(), record_places_.as<std::uint16_t>()};
      // For a map, that was up to 1.6 times faster than blocks. Uneven rows of B were 2x slower.
      if (task.smoothing == Smoothing::in_blocks && task.b_is_map) {
        task.smoothing = Smoothing::in_replay;
      }
      size = pieced_ ? size : WorkspaceSize{0, 0, size.value_bytes};
    }
    const SpgemmCall long_rows = for_long_rows(space, call);
    if (pieced_) {
      pieced_->gather_values(space, long_rows);
    }
    run(space, columns_are_known ? "ReproSparse::spgemm::refresh" : "ReproSparse::spgemm::fill",
        task, size, [&](const SpgemmTask& part) { loops.fill_rows(part, columns_are_known); });
    if (expanded_) {
      expanded_->write(space, long_rows, columns_are_known);
    }
  }

  Schedule schedule_;
  std::optional<PiecedRows> pieced_;
  std::optional<ExpandedRows> expanded_;
  std::optional<SmootherMatrix> long_smoother_rows_;
  std::optional<Tapes> tapes_;
  Index longest_b_row_;
  bool b_has_duplicates_;
  bool has_refreshed_ = false;
  Index window_limit_ = 0;
  Index bundle_width_ = 0;
  /// Of a block; 0 unless the left factor is the smoother of A.
  Index smoother_entries_ = 0;
  Index nnz_ = 0;
  RowCensus census_;
  IndexBuffer offsets_;
  /// A 32-bit copy, if B's own are wider.
  IndexBuffer b_columns_;
  Buffer repeats_;
  IndexBuffer record_starts_;
  Buffer record_places_;
};

}  // namespace

/// A block has 32-bit offsets and columns.
bool forms_smoother(Index a_cols, Index longest_a_row) {
  return a_cols <= largest_int32 && longest_a_row < largest_int32;
}

std::unique_ptr<SpgemmKernel> plan_spgemm(const Launcher& launcher, const Pattern& a,
                                          const Pattern& b, const SpgemmSetup& setup) {
  return std::make_unique<HostSpgemm>(launcher.space, a, b, setup);
}

}  // namespace reprosparse::impl::host
