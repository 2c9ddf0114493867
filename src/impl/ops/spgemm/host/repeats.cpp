#include "impl/ops/spgemm/host/repeats.hpp"

namespace reprosparse::impl::host {
namespace {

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

}  // namespace

bool has_many_like_rows(const Pattern& b) {
  constexpr Index samples = 64;
  Index alike = 0;
  for (Index i = 0; i < samples; ++i) {
    const Index row = drawn(i, b.rows);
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

}  // namespace reprosparse::impl::host
