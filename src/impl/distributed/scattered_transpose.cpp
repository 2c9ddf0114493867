#include "impl/distributed/scattered_transpose.hpp"

#include <cstring>
#include <vector>

#include "impl/launch/launch.hpp"
#include "impl/ops/spmv/last_step.hpp"
#include "impl/ops/sweep/permuted_vectors.hpp"
#include "impl/solvers/vectors.hpp"

namespace reprosparse::impl {
namespace {

/// A small part must not keep the other ranks from their scatter.
constexpr Index slots_for_any_part = 4096;

template <class Value>
struct SumSlots {
  static constexpr const char* label = "ReproSparse::distributed::sum_slots";
  using Scalar = Value;

  struct Terms {
    const Scalar* slots;

    REPROSPARSE_INLINE Scalar operator()(Index k) const { return slots[k]; }
  };

  Indices starts;
  const Scalar* slots;
  LastStep<Scalar> last;

  REPROSPARSE_INLINE Range entries(Index row) const { return {starts[row], starts[row + 1]}; }
  REPROSPARSE_INLINE Terms terms(Index /*row*/, Index /*vector*/) const { return {slots}; }
  REPROSPARSE_INLINE void store(Index row, Index vector, Scalar sum) const {
    last(row, vector, sum);
  }
};

/// Whether a scatter can sum a row of the transpose: it meets all terms in their order, and each in
/// another of A's rows.
bool suits_scatter(const OwnedRows& transpose, Range entries) {
  const Indices order = transpose.rows().order();
  const Indices rows = transpose.rows().pattern.columns;
  for (Index k = entries.begin; k < entries.end; ++k) {
    if (order[k] >= transpose.own_values() ||
        (k > entries.begin && (order[k] < order[k - 1] || rows[k] == rows[k - 1]))) {
      return false;
    }
  }
  return entries.end - entries.begin <= chunk_terms;
}

}  // namespace

std::unique_ptr<ScatteredTranspose> ScatteredTranspose::plan(Space space, const PlacedPattern& a,
                                                             const OwnedRows& transpose,
                                                             ScalarKind scalar,
                                                             Summation summation) {
  auto made = std::make_unique<ScatteredTranspose>();
  const ColumnMap& of_x = *a.rows.map;
  const bool suits = space.backend->is_host() && summation == Summation::ordered &&
                     host::Workers(space, a.pattern.nnz + a.pattern.rows).count() == 1 &&
                     a.rows.columns.empty() && a.rows.count == of_x.own() &&
                     made->try_plan(space, a.pattern, transpose, scalar);
  return of_x.network()->agree(nullptr, {}, {}, !suits) ? nullptr : std::move(made);
}

bool ScatteredTranspose::try_plan(Space space, const Pattern& a, const OwnedRows& transpose,
                                  ScalarKind scalar) {
  const Pattern& columns = transpose.rows().pattern;
  const Indices order = transpose.rows().order();
  const Index values = a.nnz + transpose.arrivals();
  if (columns.rows + values > largest_int32) {
    return false;
  }
  // For each value, own or not, its column or its slot.
  Locals targets(values);
  Locals waiting;
  Locals starts{0};
  for (Index j = 0; j < columns.rows; ++j) {
    const Range entries{columns.offsets[j], columns.offsets[j + 1]};
    const bool waits = !suits_scatter(transpose, entries);
    for (Index k = entries.begin; k < entries.end; ++k) {
      targets[order[k]] = static_cast<std::int32_t>(waits ? columns.rows + kept_slots_++ : j);
    }
    if (waits) {
      waiting.push_back(static_cast<std::int32_t>(j));
      starts.push_back(static_cast<std::int32_t>(kept_slots_));
    }
  }
  exchange_ = transpose.exchange();
  Index slots = kept_slots_;
  for (Index k = 0, sent = exchange_ ? exchange_->sent() : 0; k < sent; ++k) {
    targets[transpose.sent()[k]] = static_cast<std::int32_t>(columns.rows + slots++);
  }
  if (slots > slots_for_any_part && !transpose.are_few(slots)) {
    return false;
  }
  scatter_ = host::RunScatter::plan(
      space, {a.nnz > 0 ? a.rows : 0, columns.rows, a.nnz, a.offsets, {targets.data(), false}},
      slots, scalar);
  if (!scatter_) {
    return false;
  }

  Locals arrival_slots(targets.begin() + a.nnz, targets.end());
  for (std::int32_t& target : arrival_slots) {
    target -= static_cast<std::int32_t>(columns.rows);
  }
  arrival_slots_ = on_device(space, arrival_slots, Lifetime::plan);
  waiting_ = {on_device(space, waiting, Lifetime::plan), static_cast<Index>(waiting.size())};
  starts_ = on_device(space, starts, Lifetime::plan);
  const std::size_t bytes = size_of(scalar);
  reserve_items(space, inbox_, transpose.arrivals(), bytes);
  reserve_items(space, waiting_y_, waiting_.count, bytes);
  reserve_items(space, x_, a.rows, bytes);
  if (exchange_) {
    exchange_->reserve(space, bytes);
  }
  return true;
}

void ScatteredTranspose::apply(Space space, SpmvCall call, const void* values) const {
  const Dense y = call.y;
  const std::size_t bytes = size_of(y.scalar);
  if (call.x.row_stride != 1 || may_overlap(call.x, y)) {
    const Dense copy{x_.memory.get(), call.x.rows, 1, 1, 1, y.scalar};
    scale(space, 1.0, call.x, copy);
    call.x = copy;
  }
  const Dense waiting_y{waiting_y_.memory.get(), waiting_.count, 1, 1, 1, y.scalar};
  permute_rows(space, waiting_.rows.view(), y, waiting_y, false);

  // With an alpha of 0 the other ranks still get their terms, but y takes no sums.
  const SpmvOperands vectors{call.alpha, {}, call.x, call.beta, y, y, {}};
  call.values = values;
  call.y.rows = needs_matrix(vectors) ? y.rows : 0;
  call.b = call.y;
  scatter_->apply(space, call);

  void* const slots = scatter_->slots;
  Index used = kept_slots_;
  if (exchange_) {
    exchange_->send(space, item_at(slots, kept_slots_, bytes), {}, inbox_.memory.get(), bytes);
    move_items(space, slots, arrival_slots_.view(), {inbox_.memory.get()}, {},
               exchange_->received(), bytes);
    used += exchange_->sent();
  }
  if (needs_matrix(vectors)) {
    call.b = call.y = waiting_y;
    visit_scalar(y.scalar, [&](auto zero) {
      using Scalar = decltype(zero);
      host::Launcher{space}.sum_rows<Summation::ordered>(
          {waiting_.count, kept_slots_, 1},
          SumSlots<Scalar>{starts_.view(), static_cast<const Scalar*>(slots),
                           LastStep<Scalar>(call)});
    });
    permute_rows(space, waiting_.rows.view(), y, waiting_y, true);
  } else {
    update_without_matrix(space, vectors);
  }
  std::memset(slots, 0, used * bytes);
}

}  // namespace reprosparse::impl
