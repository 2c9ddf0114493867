// SpGEMM in two passes over the rows: one counts C's entries, the other writes them.
//
// A row belongs to one worker, which gathers it in a dense window or a hashmap. The window has a
// fixed largest size and the hashmap is sized by C's longest row, so the workspace grows neither
// with the products nor with B's width.
#include <algorithm>
#include <memory>
#include <mutex>

#include "impl/host/loops.hpp"
#include "impl/host/pages.hpp"
#include "impl/host/spgemm/workspaces.hpp"

namespace reprosparse::impl::host {
namespace {

/// For estimates, which must not overflow.
Index capped_product(Index a, Index b) {
  constexpr Index cap = Index{1} << 56;
  return b > 0 && a > cap / b ? cap : a * b;
}

/// From a sample of A's entries.
Index estimate_products(const Pattern& a, const Pattern& b) {
  constexpr Index samples = 64;
  Index sum = 0;
  for (Index i = 0; i < samples; ++i) {
    const Index row = a.columns[static_cast<Index>(mix(i) % static_cast<std::uint64_t>(a.nnz))];
    sum += b.offsets[row + 1] - b.offsets[row];
  }
  return capped_product(a.nnz, divide_up(sum, samples));
}

bool have_same_shape(const Pattern& b, Index row, Index other) {
  const Index begin = b.offsets[row];
  const Index length = b.offsets[row + 1] - begin;
  const Index other_begin = b.offsets[other];
  if (b.offsets[other + 1] - other_begin != length) {
    return false;
  }
  const auto* mine = static_cast<const std::int32_t*>(b.columns.data) + begin;
  const auto* theirs = static_cast<const std::int32_t*>(b.columns.data) + other_begin;
  if (length == 0 || mine[length - 1] - theirs[length - 1] != mine[0] - theirs[0]) {
    return length == 0;
  }
  std::int32_t difference = 0;
  for (Index k = 1; k < length; ++k) {
    difference |= (mine[k] - theirs[k]) ^ (mine[0] - theirs[0]);
  }
  return difference == 0;
}

/// The nearest earlier row of the same shape, from `first` on, or else the row itself.
Index row_like(const Pattern& b, Index row, Index first) {
  for (Index other = row - 1; other >= larger(first, row - repeat_period); --other) {
    if (have_same_shape(b, row, other)) {
      return other;
    }
  }
  return row;
}

bool has_many_like_rows(const Pattern& b) {
  constexpr Index samples = 64;
  Index alike = 0;
  for (Index i = 0; i < samples; ++i) {
    const auto row = static_cast<Index>(mix(i) % static_cast<std::uint64_t>(b.rows));
    alike += row_like(b, row, 0) != row ? 1 : 0;
  }
  return 2 * alike >= samples;
}

Buffer find_shapes(Space space, const Pattern& b) {
  Buffer buffer = allocate<RowShape>(space, "ReproSparse::spgemm::shapes", b.rows, Lifetime::call);
  auto* shapes = buffer.as<RowShape>();
  const Workers workers(space, work_of(b));
  const Index tasks = workers.tasks(2);
  workers.run("ReproSparse::spgemm::shapes", tasks, [&](Index task, int /*worker*/) {
    const Range rows = rows_of(b, tasks, task);
    for (Index row = rows.begin; row < rows.end; ++row) {
      const Index other = row_like(b, row, rows.begin);
      const Index begin = b.offsets[row];
      shapes[row] = {
          static_cast<std::int32_t>(other == row ? row : shapes[other].shape),
          static_cast<std::int32_t>(begin < b.offsets[row + 1] ? b.columns[begin] : row)};
    }
  });
  return buffer;
}

/// Room for `keys`, with the table mostly empty as long as it stays in the cache.
Index slots_for(Index keys) {
  const Index roomy = smaller(cached_slots, capped_product(slots_per_key, larger<Index>(keys, 1)));
  return power_of_two_from(larger(roomy, 2 * keys));
}

class HostSpgemm final : public SpgemmKernel {
 public:
  HostSpgemm(Space space, const Pattern& a, const Pattern& b, const SpgemmSetup& setup)
      : products_(estimate_products(a, b)), b_has_duplicates_(setup.b_has_duplicates) {
    keep_narrow_columns(space, b, setup.lifetime);
    const Workers workers = workers_for(space, a);
    // Clearing the window must not outweigh a worker's products.
    const Index affordable = larger(narrowest_window, products_ / workers.count() / 4);
    window_limit_ = power_of_two_from(std::min({widest_window, affordable, b.cols}));
    offsets_ = allocate_indices(space, "ReproSparse::spgemm::offsets", a.rows + 1,
                                capped_product(a.nnz, setup.longest_b_row), setup.lifetime);
    Buffer shapes;
    if (products_ >= least_repeated_products * (a.rows + b.rows) && b.rows <= largest_int32 &&
        has_many_like_rows(narrowed(b))) {
      shapes = find_shapes(space, narrowed(b));
      repeats_ = allocate<Repeat>(space, "ReproSparse::spgemm::repeats", a.rows, setup.lifetime);
    }
    SpgemmTask task = task_for({setup.scalar, a, b, {}, nullptr, nullptr, nullptr});
    task.shapes = shapes.as<RowShape>();
    const Index most_products = capped_product(setup.longest_a_row, setup.longest_b_row);
    count(space, task, slots_for(std::min({most_products, b.cols, cached_slots / 2})));
    nnz_ = space.backend->prefix_sums(space, offsets_.view(), a.rows);
  }

  Index nnz() const override { return nnz_; }
  Indices offsets() const override { return offsets_.view(); }

  void fill(Space space, const SpgemmCall& call) override {
    prefer_huge_pages(call.c.columns.data, nnz_ * (call.c.columns.wide ? 8 : 4));
    prefer_huge_pages(call.c_values, nnz_ * size_of(call.scalar));
    keep_narrow_columns(space, call.b, Lifetime::plan);
    write(space, call, false);
  }

  void refresh(Space space, const SpgemmCall& call, std::size_t /*budget*/) override {
    keep_narrow_columns(space, call.b, Lifetime::plan);
    write(space, call, true);
  }

  std::size_t memory_bytes() const override {
    return offsets_.buffer.bytes + b_columns_.buffer.bytes + repeats_.bytes;
  }

 private:
  Workers workers_for(Space space, const Pattern& a) const {
    return {space, smaller(work_per_product * products_ + work_of(a),
                           capped_product(a.rows, least_threaded_work - 1))};
  }

  /// The kernels read 32-bit columns. A later call may bring wide ones where the first did not.
  void keep_narrow_columns(Space space, const Pattern& b, Lifetime lifetime) {
    if (b.columns.wide && !b_columns_.buffer.memory) {
      b_columns_ =
          allocate_indices(space, "ReproSparse::spgemm::b_columns", b.nnz, b.cols, lifetime);
      space.backend->for_each(space, b.nnz, GatherIndices{b_columns_.view(), b.columns, {}});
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
    task.b_has_duplicates = b_has_duplicates_;
    task.window_limit = window_limit_;
    task.repeats = repeats_.as<Repeat>();
    return task;
  }

  /// Calls `body(task)` on all rows of A.
  template <class Body>
  void run(Space space, const char* label, const SpgemmTask& whole, const WorkspaceSize& size,
           const Body& body) const {
    const Workers workers = workers_for(space, whole.call.a);
    const Workspaces workspaces(space, workers.count(), size);
    const Index long_tasks = whole.call.a.rows / workers.count() / least_repeating_task_rows;
    const Index tasks =
        workers.tasks(whole.repeats == nullptr ? spgemm_tasks_per_worker
                                               : smaller(spgemm_tasks_per_worker, long_tasks));
    workers.run(label, tasks, [&](Index number, int worker) {
      SpgemmTask task = whole;
      task.rows = rows_of(whole.call.a, tasks, number);
      if (task.rows.begin < task.rows.end) {
        task.workspace = workspaces.of(worker);
        body(task);
      }
    });
  }

  /// A worker cannot allocate, so rows that overflow the hashmap wait for a round with a larger
  /// one.
  void count(Space space, SpgemmTask task, Index slots) {
    const SpgemmLoops& loops = *loops_for(task.call.scalar).spgemm;
    std::mutex mutex;
    do {
      census_.has_uncounted = false;
      run(space, "ReproSparse::spgemm::count", task, {window_limit_, slots, 0},
          [&](const SpgemmTask& part) {
            const RowCensus census = loops.count_rows(part, offsets_.view());
            const std::lock_guard<std::mutex> lock(mutex);
            census_.join(census);
          });
      task.is_retry = true;
      slots = smaller(8 * slots, slots_for(task.call.b.cols));
    } while (census_.has_uncounted);
  }

  void write(Space space, const SpgemmCall& call, bool columns_are_known) const {
    const SpgemmLoops& loops = *loops_for(call.scalar).spgemm;
    const WorkspaceSize size{power_of_two_from(census_.widest_window), slots_for(census_.most_keys),
                             size_of(call.scalar)};
    run(space, columns_are_known ? "ReproSparse::spgemm::refresh" : "ReproSparse::spgemm::fill",
        task_for(call), size,
        [&](const SpgemmTask& part) { loops.fill_rows(part, columns_are_known); });
  }

  /// An estimate.
  Index products_;
  bool b_has_duplicates_;
  Index window_limit_ = 0;
  Index nnz_ = 0;
  RowCensus census_;
  IndexBuffer offsets_;
  /// A 32-bit copy, if B's own are wider.
  IndexBuffer b_columns_;
  Buffer repeats_;
};

}  // namespace

std::unique_ptr<SpgemmKernel> HostBackend::plan_spgemm(Space space, const Pattern& a,
                                                       const Pattern& b,
                                                       const SpgemmSetup& setup) const {
  return std::make_unique<HostSpgemm>(space, a, b, setup);
}

}  // namespace reprosparse::impl::host
