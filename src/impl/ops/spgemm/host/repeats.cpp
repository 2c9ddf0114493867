#include "impl/ops/spgemm/host/repeats.hpp"

namespace reprosparse::impl::host {
namespace {

/// Whether `length` columns from `begin` on, at least one, are those from `other` on plus a shift.
bool is_shifted(const Pattern& b, Index begin, Index other, Index length) {
  const auto* mine = static_cast<const std::int32_t*>(b.columns.data) + begin;
  const auto* theirs = static_cast<const std::int32_t*>(b.columns.data) + other;
  if (mine[length - 1] - theirs[length - 1] != mine[0] - theirs[0]) {
    return false;
  }
  std::int32_t difference = 0;
  for (Index k = 0; k < length; ++k) {
    difference |= (mine[k] - theirs[k]) ^ (mine[0] - theirs[0]);
  }
  return difference == 0;
}

bool have_same_shape(const Pattern& b, Index row, Index other) {
  const Index begin = b.offsets[row];
  const Index length = b.offsets[row + 1] - begin;
  const Index other_begin = b.offsets[other];
  return b.offsets[other + 1] - other_begin == length &&
         (length == 0 || is_shifted(b, begin, other_begin, length));
}

/// Whether the `compared_rows` from `first` on are those before them, all moved by one distance.
bool repeat_rows_before(const Pattern& b, Index first) {
  const Range entries{b.offsets[first], b.offsets[first + compared_rows]};
  const Index distance = entries.begin - b.offsets[first - compared_rows];
  Index offsets_difference = 0;
  for (Index row = first + 1; row <= first + compared_rows; ++row) {
    offsets_difference |= (b.offsets[row] - b.offsets[row - compared_rows]) ^ distance;
  }
  return offsets_difference == 0 && distance > 0 &&
         is_shifted(b, entries.begin, entries.begin - distance, distance);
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
    for (Index row = rows.begin; row < rows.end;) {
      const Index end = row + compared_rows;
      const bool all_repeat = row > rows.begin && end <= rows.end && repeat_rows_before(b, row);
      for (; row < smaller(end, rows.end); ++row) {
        const Index other = all_repeat ? row - compared_rows : row_like(b, row, rows.begin);
        const Index begin = b.offsets[row];
        shapes[row] = {
            static_cast<std::int32_t>(other == row ? row : shapes[other].shape),
            static_cast<std::int32_t>(begin < b.offsets[row + 1] ? b.columns[begin] : row)};
      }
    }
  });
  return buffer;
}

}  // namespace reprosparse::impl::host
