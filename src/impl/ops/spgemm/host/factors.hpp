// Walks the products of a row of C, and chooses how to gather them.
#pragma once

#include <utility>

#include "impl/launch/host/simd.hpp"
#include "impl/ops/spgemm/host/loops.hpp"

namespace reprosparse::impl::host {

enum class RowMethod {
  /// No products, or one row of B scaled.
  copy,
  /// The ranks of a short `ListedRow`.
  ranks,
  window,
  /// The window, once for each stretch of the columns.
  sweep,
  hashmap
};

struct RowOutline {
  RowMethod method;
  /// Holds all columns. A row for the hashmap may have none, and only a bound on its products.
  Range span;
  Index products;
};

template <class Isa>
class Factors {
 public:
  explicit Factors(const SpgemmTask& task)
      : a_(task.call.a),
        b_offsets_(task.call.b.offsets),
        b_columns_(static_cast<const std::int32_t*>(task.call.b.columns.data)),
        window_limit_(task.window_limit),
        longest_b_row_(task.longest_b_row),
        listed_b_length_(task.listed_b_length),
        b_has_duplicates_(task.b_has_duplicates),
        is_restriction_(task.is_restriction),
        has_repeats_(task.repeats != nullptr) {}

  REPROSPARSE_HOT Range a_entries(Index row) const {
    return {a_.offsets[row], a_.offsets[row + 1]};
  }
  REPROSPARSE_HOT Index a_column(Index k) const { return a_.columns[k]; }
  REPROSPARSE_HOT std::int32_t b_column(Index q) const { return b_columns_[q]; }

  REPROSPARSE_HOT const std::int32_t* b_columns() const { return b_columns_; }

  REPROSPARSE_HOT Range b_row(Index row) const { return {b_offsets_[row], b_offsets_[row + 1]}; }
  /// The row of B that A's entry k multiplies.
  REPROSPARSE_HOT Range b_entries(Index k) const { return b_row(a_.columns[k]); }

  /// The most products to list before taking the outline, which would cost as much; 0 for none.
  REPROSPARSE_HOT int listed_products(Range a_row) const {
    const Index length = a_row.end - a_row.begin;
    if (listed_b_length_ > 0 && length * listed_b_length_ <= 2 * most_listed_products &&
        !is_long(a_row)) {
      return most_listed_products;
    }
    return length <= tiny_row_products / 4 && !has_repeats_ ? tiny_row_products : 0;
  }

  template <class List>
  REPROSPARSE_HOT RowOutline outline(const List& list) const {
    if (list.size() <= (has_repeats_ ? 0 : tiny_row_products)) {
      return {RowMethod::ranks, {}, list.size()};
    }
    const Range span = list.span();
    // Too many entries for a copy or a sweep.
    return {choose(most_listed_products, span.end - span.begin, list.size()), span, list.size()};
  }

  REPROSPARSE_HOT RowOutline outline(Range a_row) const {
    if (is_long(a_row) && is_surely_hashed(a_row)) {
      return {RowMethod::hashmap, {}, (a_row.end - a_row.begin) * longest_b_row_};
    }
    Range span{largest_int32, 0};
    Index products = 0;
    walk(a_row, [&](Index /*k*/, Range b_row) REPROSPARSE_HOT {
      widen(span, b_row);
      products += b_row.end - b_row.begin;
    });
    return {choose(a_row.end - a_row.begin, span.end - span.begin, products), span, products};
  }

  /// Calls `visit(k, entries of B)` for each entry of A in turn. A long row fetches the rows of B
  /// ahead as it goes, with their values if given.
  template <class Visit, class Scalar = void>
  REPROSPARSE_HOT void walk(Range a_row, const Visit& visit,
                            const Scalar* b_values = nullptr) const {
    Index k = a_row.begin;
    if (fetches_on_the_way<Scalar>(a_row)) {
      for (const Index end = smaller(a_row.end, a_.nnz - 2 * b_rows_ahead); k < end; ++k) {
        prefetch_after(k, b_columns_, b_values);
        visit(k, b_entries(k));
      }
    }
    // Each row of B is found a turn early, so a mispredicted end of the one before does not leave
    // the CPU waiting for two loads. That was 1.1 times faster on a mesh and a graph.
    for (Range next = k < a_row.end ? b_entries(k) : Range{}; k < a_row.end; ++k) {
      visit(k, std::exchange(next, b_entries(smaller(k + 1, a_row.end - 1))));
    }
  }

  /// `walk` for the columns in `stretch`. Returns the row's first column after it, if any.
  template <class Visit>
  REPROSPARSE_HOT Index walk_stretch(Range a_row, Range stretch, const Visit& visit) const {
    Index next = largest_int32;
    for (Index k = a_row.begin; k < a_row.end; ++k) {
      const Range b_row = b_entries(k);
      const std::int32_t* last = b_columns_ + b_row.end;
      const std::int32_t* begin = std::lower_bound(b_columns_ + b_row.begin, last, stretch.begin);
      const std::int32_t* end = std::lower_bound(begin, last, stretch.end);
      visit(k, Range{begin - b_columns_, end - b_columns_});
      next = end == last ? next : smaller<Index>(next, *end);
    }
    return next;
  }

  /// For a short row of a scattered A: fetches the rows of B of as many later entries.
  template <class Scalar = void>
  REPROSPARSE_HOT void prefetch_b(Range a_row, const Scalar* b_values = nullptr) const {
    const Index end =
        fetches_on_the_way<Scalar>(a_row) ? 0 : smaller(a_row.end, a_.nnz - 2 * b_rows_ahead);
    for (Index k = a_row.begin; k < end; ++k) {
      prefetch_after(k, b_columns_, b_values);
    }
  }

  /// Fetches from these arrays of B the row that a later entry of A picks, which must exist.
  template <class... Elements>
  REPROSPARSE_HOT void prefetch_after(Index k, const Elements*... arrays) const {
    prefetch<Isa>(b_offsets_.data, a_.columns[k + 2 * b_rows_ahead] * (b_offsets_.wide ? 8 : 4));
    const Range entries = b_entries(k + b_rows_ahead);
    (prefetch_ends(arrays, entries), ...);
  }

  REPROSPARSE_HOT void prefetch_columns(Index row) const { prefetch_ends(b_columns_, b_row(row)); }

  REPROSPARSE_HOT void widen(Range& span, Range entries) const {
    if (entries.begin < entries.end) {
      span.begin = smaller<Index>(span.begin, b_columns_[entries.begin]);
      span.end = larger<Index>(span.end, b_columns_[entries.end - 1] + 1);
    }
  }

 private:
  REPROSPARSE_HOT static bool is_long(Range a_row) {
    return a_row.end - a_row.begin >= least_prefetched_row;
  }

  template <class Scalar>
  REPROSPARSE_HOT bool fetches_on_the_way(Range a_row) const {
    return is_long(a_row) || (is_restriction_ && !std::is_void_v<Scalar>);
  }

  template <class Element>
  REPROSPARSE_HOT static void prefetch_ends([[maybe_unused]] const Element* array,
                                            [[maybe_unused]] Range entries) {
    if constexpr (!std::is_void_v<Element>) {
      prefetch<Isa>(array, entries.begin * sizeof(Element));
      prefetch<Isa>(array, (entries.end - 1) * sizeof(Element));
    }
  }

  /// Whether a few of a long row's entries show that it is for the hashmap. That saves a pass
  /// through B for the outline.
  REPROSPARSE_OUT_OF_LINE bool is_surely_hashed(Range a_row) const {
    constexpr Index samples = 8;
    Range span{largest_int32, 0};
    for (Index i = 0; i <= samples; ++i) {
      widen(span, b_entries(a_row.begin + (a_row.end - 1 - a_row.begin) * i / samples));
    }
    const Index width = span.end - span.begin;
    return width > window_limit_ &&
           longest_b_row_ <= products_per_search * (width / window_limit_ + 1);
  }

  REPROSPARSE_HOT RowMethod choose(Index a_length, Index width, Index products) const {
    if (products == 0 || (a_length == 1 && !b_has_duplicates_)) {
      return RowMethod::copy;
    }
    const bool is_scattered =
        width > cached_window && products <= most_ranked_keys && !has_repeats_;
    if (width <= window_limit_ && !is_scattered) {
      return RowMethod::window;
    }
    if (products <= most_ranked_products) {
      return RowMethod::ranks;
    }
    const Index searches = (width / window_limit_ + 1) * a_length;
    return products > least_swept_products && products > products_per_search * searches
               ? RowMethod::sweep
               : RowMethod::hashmap;
  }

  Pattern a_;
  Indices b_offsets_;
  const std::int32_t* b_columns_;
  Index window_limit_;
  Index longest_b_row_;
  Index listed_b_length_;
  bool b_has_duplicates_;
  bool is_restriction_;
  bool has_repeats_;
};

}  // namespace reprosparse::impl::host
