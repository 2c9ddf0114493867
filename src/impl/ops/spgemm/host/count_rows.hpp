// The symbolic phase: the number of entries in each row of C.
#pragma once

#include "impl/ops/spgemm/host/factors.hpp"
#include "impl/ops/spgemm/host/hashmap_accumulator.hpp"
#include "impl/ops/spgemm/host/listed_row.hpp"
#include "impl/ops/spgemm/host/row_bundle.hpp"
#include "impl/ops/spgemm/host/tiny_rows.hpp"
#include "impl/ops/spgemm/host/window_accumulator.hpp"

namespace reprosparse::impl::host {

template <class Isa>
class RowCounter {
 public:
  explicit RowCounter(const SpgemmTask& task) : task_(task), factors_(task), list_(task) {}

  /// Leaves the counts in C's offsets.
  RowCensus run() {
    const Indices counts = task_.call.c.offsets;
    if (task_.has_tiny_rows && !task_.is_retry) {
      TinyRows<Isa, void>(task_).for_each(
          [=](Index row, const std::int32_t* columns, const void*, int products)
              REPROSPARSE_HOT { counts.set(row, count_by_ranks<Isa>(columns, products)); },
          [&](Index row) { counts.set(row, count(factors_.a_entries(row))); });
      return census_;
    }
    const auto repeat_of = [&](Index row) REPROSPARSE_HOT {
      return task_.repeats == nullptr ? 0 : task_.repeats[row].back;
    };
    const auto is_wanted = [&](Index row) REPROSPARSE_HOT {
      return repeat_of(row) == 0 && (!task_.is_retry || counts[row] == uncounted);
    };
    if (task_.repeats != nullptr && !task_.is_retry) {
      for (Index row = task_.rows.begin; row < task_.rows.end; ++row) {
        task_.repeats[row] = find_repeat(row);
      }
    }
    RowBundle<Isa> bundle(task_);
    BundleColumns<Isa> found;
    for (Index row = task_.rows.begin; row < task_.rows.end;) {
      bundle.take({row, task_.rows.end}, is_wanted, found);
      found.save(*task_.tape);
      if (found.has_rows()) {
        // The numeric phase may bundle them otherwise, and then hash the short ones.
        const Index keys = smaller<Index>(found.write_counts(counts), most_ranked_keys);
        census_.join({bundle.width(), keys});
      }
      for (; row < found.head.end; ++row) {
        if (repeat_of(row) != 0) {
          counts.set(row, counts[row - repeat_of(row)]);
        } else if (!found.has_rows() && is_wanted(row)) {
          counts.set(row, count(factors_.a_entries(row)));
        }
      }
    }
    return census_;
  }

 private:
  // Counting touches no values, so any scalar type will do.
  using Window = WindowAccumulator<Isa, float>;
  using Hashmap = HashmapAccumulator<Isa, float>;

  /// Two rows of A that pick rows of B of the same shapes, all moved by the same distance, give
  /// rows of C that are moved by it too. That holds for most rows of a structured mesh.
  REPROSPARSE_HOT Repeat find_repeat(Index row) const {
    constexpr Index farthest_shift = Index{1} << 27;
    const Factors<Isa> factors = factors_;
    const RowShape* shapes = task_.shapes;
    const Range a_row = factors.a_entries(row);
    const Index length = a_row.end - a_row.begin;
    for (int back = 1; back <= smaller<Index>(repeat_period, row - task_.rows.begin); ++back) {
      const Range other = factors.a_entries(row - back);
      if (length == 0 || other.end - other.begin != length) {
        continue;
      }
      const std::int32_t shift = shapes[factors.a_column(a_row.begin)].first_column -
                                 shapes[factors.a_column(other.begin)].first_column;
      Index k = 0;
      for (; k < length; ++k) {
        const RowShape mine = shapes[factors.a_column(a_row.begin + k)];
        const RowShape theirs = shapes[factors.a_column(other.begin + k)];
        if (mine.shape != theirs.shape || mine.first_column - theirs.first_column != shift) {
          break;
        }
      }
      if (k == length && -farthest_shift < shift && shift < farthest_shift) {
        return {shift, static_cast<std::uint32_t>(back)};
      }
    }
    return {};
  }

  Index count(Range a_row) {
    if (task_.is_scattered) {
      factors_.prefetch_b(a_row);
    }
    if (const int limit = factors_.listed_products(a_row);
        limit > 0 && list_.list_products(a_row, limit)) {
      const RowOutline outline = factors_.outline(list_);
      return outline.method == RowMethod::ranks
                 ? list_.count_entries()
                 : count_in_table(outline, [&](const auto& visit) REPROSPARSE_HOT {
                     list_.for_each([&](std::int32_t column, float)
                                        REPROSPARSE_HOT { visit(column); });
                   });
    }
    const Factors<Isa> factors = factors_;
    const RowOutline outline = factors.outline(a_row);
    switch (outline.method) {
      case RowMethod::copy:
        return outline.products;
      case RowMethod::ranks:
        list_.list_products(a_row, most_ranked_products);
        return list_.count_entries();
      case RowMethod::sweep:
        return count_by_sweeping(a_row, outline.span);
      default:
        return count_in_table(outline, [&](const auto& visit) REPROSPARSE_HOT {
          factors.walk(a_row, [&](Index /*k*/, Range b_row) REPROSPARSE_HOT {
            for (Index q = b_row.begin; q < b_row.end; ++q) {
              visit(factors.b_column(q));
            }
          });
        });
    }
  }

  /// In the window or the hashmap. `for_each_column` calls its argument for each product.
  template <class Columns>
  REPROSPARSE_HOT Index count_in_table(const RowOutline& outline, const Columns& for_each_column) {
    if (outline.method == RowMethod::window) {
      census_.widest_window = larger(census_.widest_window, outline.span.end - outline.span.begin);
      Window window = Window::with_new_stamp(task_.workspace->window);
      for_each_column([&](std::int32_t column) REPROSPARSE_HOT { window.count(column); });
      return window.size();
    }
    Hashmap hashmap(task_.workspace->hashmap, outline.products);
    for_each_column([&](std::int32_t column) REPROSPARSE_HOT {
      if (!hashmap.is_full()) {
        hashmap.insert(column);
      }
    });
    hashmap.clear_keys();
    if (hashmap.is_full()) {
      census_.has_uncounted = true;
      return uncounted;
    }
    census_.most_keys = larger(census_.most_keys, hashmap.size());
    return hashmap.size();
  }

  REPROSPARSE_OUT_OF_LINE Index count_by_sweeping(Range a_row, Range span) {
    census_.widest_window = task_.window_limit;
    const Factors<Isa> factors = factors_;
    Index size = 0;
    while (span.begin < span.end) {
      Window window = Window::with_new_stamp(task_.workspace->window);
      const Range stretch{span.begin, span.begin + task_.window_limit};
      span.begin = factors.walk_stretch(a_row, stretch, [&](Index, Range b_row) REPROSPARSE_HOT {
        for (Index q = b_row.begin; q < b_row.end; ++q) {
          window.count(factors.b_column(q));
        }
      });
      size += window.size();
    }
    return size;
  }

  const SpgemmTask& task_;
  Factors<Isa> factors_;
  ListedRow<Isa, float, Listed::columns> list_;
  RowCensus census_;
};

}  // namespace reprosparse::impl::host
