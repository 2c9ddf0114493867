#include "impl/ops/sweep/packed_rows.hpp"

#include "impl/launch/launch.hpp"

namespace reprosparse::impl {
namespace {

struct Invert {
  static constexpr const char* label = "ReproSparse::invert_permutation";
  Indices order;
  Indices inverse;

  REPROSPARSE_INLINE void operator()(Index i) const { inverse.set(order[i], i); }
};

struct CountSlots {
  static constexpr const char* label = "ReproSparse::sweep::count_slots";
  TermsView terms;
  Indices rows;
  Indices lengths;

  REPROSPARSE_INLINE void operator()(Index slot) const {
    const Range entries = terms(rows[slot]);
    lengths.set(slot, entries.end - entries.begin);
  }
};

/// Shares each row among 2^bits threads of a device, so that adjacent threads take adjacent terms.
struct RowShares {
  int bits = 0;

  RowShares(Space space, Index rows, Index terms) {
    constexpr int most_bits = 5;
    while (!space.backend->is_host() && bits < most_bits && rows << (bits + 1) < terms) {
      ++bits;
    }
  }

  Index threads(Index rows) const { return rows << bits; }
  REPROSPARSE_INLINE Index slot(Index thread) const { return thread >> bits; }
  REPROSPARSE_INLINE Index first(Index thread) const { return thread & (step() - 1); }
  REPROSPARSE_INLINE Index step() const { return Index{1} << bits; }
};

/// Any of the outputs but `offsets` may be absent.
struct PackTerms {
  static constexpr const char* label = "ReproSparse::sweep::pack";
  RowShares shares;
  TermsView terms;
  Indices rows;
  Numbering numbering;
  Indices offsets;
  Indices columns;
  Indices shifts;
  Indices order;

  REPROSPARSE_INLINE void operator()(Index thread) const {
    const Index slot = shares.slot(thread);
    const Index row = rows[slot];
    const Range entries = terms(row);
    const Index shift = entries.begin - offsets[slot];
    if (shifts.data != nullptr && shares.first(thread) == 0) {
      shifts.set(slot, shift);
    }
    for (Index k = entries.begin + shares.first(thread); k < entries.end; k += shares.step()) {
      if (columns.data != nullptr) {
        columns.set(k - shift, numbering(terms.columns[k], row, slot));
      }
      if (order.data != nullptr) {
        order.set(k - shift, terms.order[k]);
      }
    }
  }
};

template <class Scalar>
struct PackValues {
  static constexpr const char* label = "ReproSparse::sweep::copy_values";
  RowShares shares;
  SolveRow<Scalar> source;
  Scalar* values;
  /// Null if the diagonal is gathered apart.
  Scalar* diagonal;

  REPROSPARSE_INLINE void operator()(Index thread) const {
    const Index slot = shares.slot(thread);
    const Range entries = source.entries(slot);
    const Index shift = source.shift(slot);
    for (Index k = entries.begin + shares.first(thread); k < entries.end; k += shares.step()) {
      values[k] = source.value(k, shift);
    }
    if (diagonal != nullptr && shares.first(thread) == 0) {
      diagonal[slot] = source.diagonal(slot);
    }
  }
};

IndexBuffer slot_offsets(Space space, const TermsView& terms, Index count, Indices rows,
                         Lifetime lifetime) {
  IndexBuffer offsets =
      allocate_indices(space, "ReproSparse::sweep::offsets", terms.rows + 1, count, lifetime);
  write_slot_offsets(space, terms, rows, offsets.view());
  return offsets;
}

DiagonalPlace place_of_diagonal(const Terms& terms, bool has_diagonal) {
  if (!has_diagonal) {
    return DiagonalPlace::none;
  }
  if (!terms.are_in_place()) {
    return DiagonalPlace::listed;
  }
  return terms.side() == Side::lower ? DiagonalPlace::after_terms : DiagonalPlace::before_terms;
}

}  // namespace

void write_slot_offsets(Space space, const TermsView& terms, Indices rows, Indices offsets) {
  for_each(space, terms.rows, CountSlots{terms, rows, offsets});
  queue_prefix_sums(space, offsets, terms.rows);
}

IndexBuffer inverse_of(Space space, Indices order, Index count, Lifetime lifetime) {
  IndexBuffer inverse = allocate_indices(space, "ReproSparse::inverse", count, count, lifetime);
  for_each(space, count, Invert{order, inverse.view()});
  return inverse;
}

PackedRows::PackedRows(Space space, const Terms& terms, Indices rows, const Numbering& numbering,
                       const PackingOptions& options, Lifetime lifetime)
    : options_(options),
      diagonal_place_(place_of_diagonal(terms, options.has_diagonal)),
      rows_(terms.rows()),
      terms_(terms.count()),
      offsets_(slot_offsets(space, terms.view(), terms_, rows, lifetime)),
      columns_(allocate_indices(space, "ReproSparse::sweep::columns", terms_,
                                rows_ + numbering.later_shift, lifetime)) {
  const auto sources = [&](Index count) {
    return allocate_indices(space, "ReproSparse::sweep::sources", count, terms.sources(), lifetime);
  };
  (terms.are_in_place() ? shifts_ : order_) = sources(terms.are_in_place() ? rows_ : terms_);
  const RowShares shares(space, rows_, terms_);
  for_each(space, shares.threads(rows_),
           PackTerms{shares, terms.view(), rows, numbering, offsets_.view(), columns_.view(),
                     shifts_.view(), order_.view()},
           terms_);

  const SummedValues& diagonal = terms.diagonal();
  if (diagonal_place_ == DiagonalPlace::listed && diagonal.offsets.data == nullptr) {
    diagonal_order_ = gathered(space, diagonal.order, rows, rows_, terms.sources(), lifetime);
  } else if (diagonal_place_ == DiagonalPlace::listed) {
    const TermsView entries{rows_, diagonal.offsets, diagonal.offsets.from(1), {}, diagonal.order};
    diagonal_offsets_ = slot_offsets(space, entries, terms.diagonal_entries(), rows, lifetime);
    diagonal_order_ = sources(terms.diagonal_entries());
    for_each(space, rows_,
             PackTerms{RowShares(space, rows_, rows_),
                       entries,
                       rows,
                       {},
                       diagonal_offsets_.view(),
                       {},
                       {},
                       diagonal_order_.view()});
  }
  if (options.copies_values) {
    values_ =
        allocate_values(space, "ReproSparse::sweep::values", terms_, options.scalar, lifetime);
  }
  if (options.has_diagonal && (options.copies_values || has_repeated_diagonal())) {
    diagonal_ =
        allocate_values(space, "ReproSparse::sweep::diagonal", rows_, options.scalar, lifetime);
  }
}

PackedView PackedRows::in_place(const void* values) const {
  return {rows_,
          offsets_.view(),
          columns_.view(),
          values,
          shifts_.view(),
          order_.view(),
          diagonal_place_,
          nullptr,
          diagonal_order_.view(),
          options_.conjugate};
}

void PackedRows::gather_diagonal(Space space, const void* values) const {
  gather_sums(space, options_.scalar, diagonal_.memory.get(), rows_,
              {diagonal_offsets_.view(), diagonal_order_.view()}, values, options_.conjugate);
}

void PackedRows::assign(Space space, const void* values) const {
  if (!options_.copies_values) {
    return;
  }
  visit_scalar(options_.scalar, [&](auto zero) {
    using Scalar = decltype(zero);
    const RowShares shares(space, rows_, terms_);
    for_each(
        space, shares.threads(rows_),
        PackValues<Scalar>{shares, SolveRow<Scalar>({in_place(values), {}}), values_.as<Scalar>(),
                           has_repeated_diagonal() ? nullptr : diagonal_.as<Scalar>()},
        terms_);
  });
  if (has_repeated_diagonal()) {
    gather_diagonal(space, values);
  }
}

PackedView PackedRows::prepare(Space space, const void* values) const {
  if (!options_.copies_values && has_repeated_diagonal()) {
    gather_diagonal(space, values);
  }
  return view(values);
}

PackedView PackedRows::view(const void* values) const {
  PackedView view = in_place(values);
  if (options_.copies_values) {
    view.values = values_.memory.get();
    view.shifts = view.order = {};
    view.conjugate = false;
  }
  if (diagonal_.memory) {
    view.diagonal_place = DiagonalPlace::gathered;
    view.diagonal_values = diagonal_.memory.get();
  }
  return view;
}

std::size_t PackedRows::bytes() const {
  std::size_t bytes = values_.bytes + diagonal_.bytes;
  for (const IndexBuffer* indices :
       {&offsets_, &columns_, &shifts_, &order_, &diagonal_offsets_, &diagonal_order_}) {
    bytes += indices->buffer.bytes;
  }
  return bytes;
}

}  // namespace reprosparse::impl
