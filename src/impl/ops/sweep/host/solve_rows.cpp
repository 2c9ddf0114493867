#include "impl/ops/sweep/host/solve_rows.hpp"

#include "impl/launch/host/launcher.hpp"

namespace reprosparse::impl::host {
namespace {

bool has_narrow_rows(const PackedView& a) {
  return !a.offsets.wide && !a.columns.wide && !a.shifts.wide && a.order.data == nullptr &&
         a.diagonal_place != DiagonalPlace::listed;
}

struct FindRowRuns {
  static constexpr const char* label = "ReproSparse::sweep::runs";
  PackedView a;
  Indices rows;
  Index step;
  std::int8_t* strides;

  void operator()(Index slot) const {
    strides[slot] = 0;
    if (slot + 1 == a.rows || rows[slot + 1] != rows[slot] + step) {
      return;
    }
    const Index count = a.offsets[slot + 1] - a.offsets[slot];
    const Index stride =
        count + (a.shifts.data == nullptr ? 0 : a.shifts[slot + 1] - a.shifts[slot]);
    if (a.offsets[slot + 2] - a.offsets[slot + 1] != count || count > INT8_MAX ||
        stride < INT8_MIN || stride > INT8_MAX) {
      return;
    }
    for (Index k = a.offsets[slot]; k < a.offsets[slot + 1]; ++k) {
      if (a.columns[k + count] != a.columns[k] + step) {
        return;
      }
    }
    strides[slot] = static_cast<std::int8_t>(stride);
  }
};

}  // namespace

Buffer find_row_runs(Space space, const PackedView& a, Indices rows, Index step) {
  if (!has_narrow_rows(a)) {
    return {};
  }
  Buffer strides = allocate<std::int8_t>(space, FindRowRuns::label, a.rows, Lifetime::plan);
  Launcher{space}.for_each(a.rows, FindRowRuns{a, rows, step, strides.as<std::int8_t>()},
                           a.offsets[a.rows]);
  return strides;
}

void solve_rows(Space space, Tasks& tasks, const SweepCall& call, const RowRuns& runs) {
  const SweepVectors& v = call.vectors;
  const char* const label = SolveRow<double>::label;
  if (runs.strides != nullptr && (!call.a.conjugate || parts_of(v.b.scalar) == 1) &&
      v.b.row_stride == 1 && v.by_row.row_stride == 1) {
    const NarrowSolve solve = with_instruction_set(
        [&](auto set) { return narrow_solve<set()>(v.b.scalar, call.a.shifts.data == nullptr); });
    return tasks.run(space, label, [&](Range slots, int /*queue*/) {
      for (Index vector = 0; vector < v.b.cols; ++vector) {
        solve(call, runs, slots, vector);
      }
    });
  }
  visit_scalar(v.b.scalar, [&](auto zero) {
    using Row = SolveRow<decltype(zero)>;
    tasks.run(space, label, [&](Range slots, int /*queue*/) {
      const ThreadPerRow<Summation::ordered, Row> body{Row(call), v.b.cols};
      for (Index slot = slots.begin; slot < slots.end; ++slot) {
        body(slot);
      }
    });
  });
}

}  // namespace reprosparse::impl::host
