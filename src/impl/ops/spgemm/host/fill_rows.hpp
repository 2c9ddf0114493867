// The numeric phase: Gustavson's loop, one row of C at a time.
#pragma once

#include "impl/ops/spgemm/host/factors.hpp"
#include "impl/ops/spgemm/host/hashmap_accumulator.hpp"
#include "impl/ops/spgemm/host/listed_row.hpp"
#include "impl/ops/spgemm/host/masked_window.hpp"
#include "impl/ops/spgemm/host/row_bundle.hpp"
#include "impl/ops/spgemm/host/row_run.hpp"
#include "impl/ops/spgemm/host/tiny_rows.hpp"
#include "impl/ops/spgemm/host/window_accumulator.hpp"

namespace reprosparse::impl::host {

template <class Isa, class Scalar>
class RowFiller {
 public:
  RowFiller(const SpgemmTask& task, bool columns_are_known)
      : task_(task),
        workspace_(*task.workspace),
        products_{Factors<Isa>(task), static_cast<const Scalar*>(task.call.a_values),
                  static_cast<const Scalar*>(task.call.b_values)},
        c_{task.call.c.columns, static_cast<Scalar*>(task.call.c_values), columns_are_known},
        list_(task) {}

  void run() {
    if (task_.has_tiny_rows) {
      return write_tiny_rows();
    }
    RowBundle<Isa> bundle(task_);
    BundleColumns<Isa> found;
    // A run may reach past its bundle, even to the last row. The bundles after it are read all the
    // same, since a smoother's next block goes on with the tape.
    for (Index row = task_.rows.begin; found.head.end < task_.rows.end;) {
      if (!found.load(*task_.tape)) {
        bundle.take(
            {row, task_.rows.end}, [&](Index i) { return !task_.is_repeat(i); }, found);
      }
      found.write_columns(task_.call.c);
      while (row < found.head.end) {
        row += write_from(row, found.has_rows());
      }
    }
  }

 private:
  using Window = WindowAccumulator<Isa, Scalar>;
  using Hashmap = HashmapAccumulator<Isa, Scalar>;

  // The loops work on local copies of these two, which no store can alias.
  struct RowProducts {
    Factors<Isa> factors;
    const Scalar* a_values;
    const Scalar* b_values;

    /// Makes a visitor for `Factors` that calls `add(column, product)`.
    template <class Add>
    REPROSPARSE_HOT auto into(Add add) const {
      return [this, add](Index k, Range b_row) REPROSPARSE_HOT {
        const Scalar a = a_values[k];
        for (Index q = b_row.begin; q < b_row.end; ++q) {
          add(factors.b_column(q), multiply(a, b_values[q]));
        }
      };
    }

    template <class Add>
    REPROSPARSE_HOT void for_each(Range a_row, Add add) const {
      factors.walk(a_row, into(add), b_values);
    }
  };

  struct Output {
    Indices columns;
    Scalar* values;
    bool columns_are_known;

    /// Makes a function that stores the entry of some rank after `first`.
    REPROSPARSE_HOT auto from(Index first) const {
      return [c = *this, first](Index rank, std::int32_t column, Scalar sum) REPROSPARSE_HOT {
        if (!c.columns_are_known) {
          c.columns.set(first + rank, column);
        }
        c.values[first + rank] = canonical(sum);
      };
    }
  };

  REPROSPARSE_OUT_OF_LINE void write_tiny_rows() {
    const Indices offsets = task_.call.c.offsets;
    TinyRows<Isa, Scalar>(task_).for_each(
        [offsets, c = c_](Index row, const std::int32_t* columns, const Scalar* products, int count)
            REPROSPARSE_HOT { sum_by_ranks<Isa>(columns, products, count, c.from(offsets[row])); },
        [&](Index row) {
          if (const Range c_row = c_entries(row); c_row.begin < c_row.end) {
            c_.columns_are_known ? write_values(row, c_row) : write_row(row);
          }
        });
  }

  REPROSPARSE_HOT Range c_entries(Index row) const {
    return {task_.call.c.offsets[row], task_.call.c.offsets[row + 1]};
  }

  /// Writes this row, or a run that starts with it. Returns how many rows that was.
  REPROSPARSE_HOT Index write_from(Index row, bool is_bundled) {
    const Range c_row = c_entries(row);
    if (c_row.begin == c_row.end) {
      return 1;
    }
    if (task_.is_scattered) {
      products_.factors.prefetch_b(products_.factors.a_entries(row), products_.b_values);
    }
    if (!c_.columns_are_known) {
      if (task_.is_repeat(row)) {
        repeat_columns<Isa>(task_, row);
      } else if (!is_bundled) {
        write_row(row);
        return 1;
      }
    }
    if (const Index written = write_run(row); written > 0) {
      return written;
    }
    write_values(row, c_row);
    return 1;
  }

  /// Returns how many rows from `first` on it wrote as a `RowRun`, if any.
  Index write_run([[maybe_unused]] Index first) const {
    if constexpr (!is_complex<Scalar>) {
      if (first + 1 < task_.rows.end && task_.is_repeat(first + 1)) {
        return RowRun<Isa, Scalar>(task_, first, c_.columns_are_known).write();
      }
    }
    return 0;
  }

  REPROSPARSE_HOT bool is_listed(Range a_row) {
    const int limit = products_.factors.listed_products(a_row);
    return limit > 0 && list_.list_products(a_row, limit);
  }

  void write_values(Index row, Range c_row) {
    const Output c = c_;
    if (!task_.fits_window(c_row)) {
      write_row(row);
      return;
    }
    const RowProducts products = products_;
    const Range a_row = products.factors.a_entries(row);
    if constexpr (Isa::has_masks) {
      if (task_.suits_masked_window) {
        return write_masked_values(a_row, c_row);
      }
    }
    const Window window(workspace_.window);
    const auto add = [&](std::int32_t column, Scalar product)
                         REPROSPARSE_HOT { window.add(column, product); };
    if (task_.listed_b_length > 0 && task_.repeats == nullptr && is_listed(a_row)) {
      list_.for_each(add);
    } else {
      products.for_each(a_row, add);
    }
    for (Index e = c_row.begin; e < c_row.end; ++e) {
      c.values[e] = canonical(window.take(c.columns[e]));
    }
  }

  REPROSPARSE_HOT void write_masked_values(Range a_row, Range c_row) const {
    const RowProducts products = products_;
    const MaskedWindow<Isa, Scalar> window(workspace_.window);
    const auto add_row = [&](Index k, Range b_row) REPROSPARSE_HOT {
      window.add_multiple(products.a_values[k], products.factors.b_columns(), products.b_values,
                          b_row);
    };
    products.factors.walk(a_row, add_row, products.b_values);
    c_.columns.wide
        ? window.take(static_cast<const std::int64_t*>(c_.columns.data), c_.values, c_row)
        : window.take(static_cast<const std::int32_t*>(c_.columns.data), c_.values, c_row);
  }

  /// Given ranges as arguments, GCC stores their halves and loads each whole, which stalls the CPU:
  /// a road network took 1.3 times as long.
  void write_row(Index row) {
    const Range a_row = products_.factors.a_entries(row);
    const Range c_row = c_entries(row);
    if (is_listed(a_row)) {
      const RowOutline outline = products_.factors.outline(list_);
      const auto for_each = [this](const auto& add) REPROSPARSE_HOT { list_.for_each(add); };
      if (outline.method == RowMethod::ranks) {
        list_.sum_entries(c_.from(c_row.begin));
      } else if (outline.method == RowMethod::window) {
        write_from_window(for_each, outline.span, c_row.begin);
      } else {
        write_from_hashmap(for_each, c_row);
      }
      return;
    }
    const RowOutline outline = products_.factors.outline(a_row);
    const auto for_each = [&](const auto& add) REPROSPARSE_HOT {
      const RowProducts products = products_;
      products.for_each(a_row, add);
    };
    switch (outline.method) {
      case RowMethod::ranks:
        list_.list_products(a_row, most_ranked_products);
        list_.sum_entries(c_.from(c_row.begin));
        break;
      case RowMethod::window:
        write_from_window(for_each, outline.span, c_row.begin);
        break;
      case RowMethod::sweep:
        sweep(a_row, outline.span, c_row.begin);
        break;
      case RowMethod::hashmap:
        write_from_hashmap(for_each, c_row);
        break;
      default:
        copy(a_row, c_row.begin);
    }
  }

  REPROSPARSE_HOT void copy(Range a_row, Index first) const {
    const auto emit = c_.from(first);
    Index rank = 0;
    products_.for_each(a_row, [&](std::int32_t column, Scalar product) {
      emit(rank++, column, add(Scalar{}, product));
    });
  }

  REPROSPARSE_HOT static auto gather_in(Window& window) {
    return [&window](std::int32_t column, Scalar product) REPROSPARSE_HOT {
      window.insert(column);
      window.add(column, product);
    };
  }

  /// `for_each` calls its argument with the column and value of each product.
  template <class Products>
  REPROSPARSE_OUT_OF_LINE void write_from_window(const Products& for_each, Range span,
                                                 Index first) {
    Window window = Window::with_new_stamp(workspace_.window);
    for_each(gather_in(window));
    window.take_sorted(span, c_.from(first));
  }

  REPROSPARSE_OUT_OF_LINE void sweep(Range a_row, Range span, Index first) {
    const RowProducts products = products_;
    while (span.begin < span.end) {
      Window window = Window::with_new_stamp(workspace_.window);
      const Range stretch{span.begin, smaller(span.end, span.begin + workspace_.window.width)};
      span.begin = products.factors.walk_stretch(a_row, stretch, products.into(gather_in(window)));
      window.take_sorted(stretch, c_.from(first));
      first += window.size();
    }
  }

  template <class Products>
  REPROSPARSE_OUT_OF_LINE void write_from_hashmap(const Products& for_each, Range c_row) {
    const Output c = c_;
    Hashmap hashmap(workspace_.hashmap, c_row.end - c_row.begin);
    for_each([&](std::int32_t column, Scalar product)
                 REPROSPARSE_HOT { hashmap.add(column, product); });
    if (!c.columns_are_known) {
      hashmap.for_each_sorted(c.from(c_row.begin));
    } else {
      for (Index e = c_row.begin; e < c_row.end; ++e) {
        c.values[e] = canonical(hashmap.sum_of(static_cast<std::int32_t>(c.columns[e])));
      }
    }
    hashmap.clear();
  }

  const SpgemmTask& task_;
  Workspace& workspace_;
  RowProducts products_;
  Output c_;
  ListedRow<Isa, Scalar> list_;
};

}  // namespace reprosparse::impl::host
