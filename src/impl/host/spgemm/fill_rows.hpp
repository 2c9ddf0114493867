// The numeric phase: Gustavson's loop, one row of C at a time.
#pragma once

#include "impl/host/spgemm/factors.hpp"
#include "impl/host/spgemm/hashmap_accumulator.hpp"
#include "impl/host/spgemm/window_accumulator.hpp"

namespace reprosparse::impl::host {

template <class Isa, class Scalar>
class RowFiller {
 public:
  explicit RowFiller(const SpgemmTask& task)
      : task_(task),
        workspace_(*task.workspace),
        products_{Factors<Isa>(task), static_cast<const Scalar*>(task.call.a_values),
                  static_cast<const Scalar*>(task.call.b_values)},
        c_{task.call.c.columns, static_cast<Scalar*>(task.call.c_values)} {}

  void run(bool columns_are_known) {
    const Indices offsets = task_.call.c.offsets;
    for (Index row = task_.rows.begin; row < task_.rows.end; ++row) {
      const Range c_row{offsets[row], offsets[row + 1]};
      if (c_row.begin == c_row.end) {
        continue;
      }
      const Range a_row = products_.factors.a_entries(row);
      if (columns_are_known || repeat_columns(row, c_row)) {
        write_values(a_row, c_row);
      } else {
        write_row<true>(a_row, c_row);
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
  };

  struct Output {
    Indices columns;
    Scalar* values;

    /// Makes a function that stores the entry of some rank after `first`.
    template <bool WithColumns>
    REPROSPARSE_HOT auto from(Index first) const {
      return [c = *this, first](Index rank, std::int32_t column, Scalar sum) REPROSPARSE_HOT {
        if constexpr (WithColumns) {
          c.columns.set(first + rank, column);
        }
        c.values[first + rank] = canonical(sum);
      };
    }
  };

  bool repeat_columns(Index row, Range c_row) const {
    const Repeat repeat = task_.repeats == nullptr ? Repeat{} : task_.repeats[row];
    if (repeat.back == 0 || row - repeat.back < task_.rows.begin) {
      return false;
    }
    const Indices columns = c_.columns;
    const Index distance = c_row.begin - task_.call.c.offsets[row - repeat.back];
    for (Index e = c_row.begin; e < c_row.end; ++e) {
      columns.set(e, columns[e - distance] + repeat.shift);
    }
    return true;
  }

  void write_values(Range a_row, Range c_row) {
    const Output c = c_;
    const Index width = c.columns[c_row.end - 1] - c.columns[c_row.begin] + 1;
    if (width > workspace_.window.width) {
      write_row<false>(a_row, c_row);
      return;
    }
    const RowProducts products = products_;
    const Window window(workspace_.window);
    products.factors.walk(a_row,
                          products.into([&](std::int32_t column, Scalar product)
                                            REPROSPARSE_HOT { window.add(column, product); }));
    for (Index e = c_row.begin; e < c_row.end; ++e) {
      c.values[e] = canonical(window.take(c.columns[e]));
    }
  }

  template <bool WithColumns>
  void write_row(Range a_row, Range c_row) {
    const RowOutline outline = products_.factors.outline(a_row);
    switch (outline.method) {
      case RowMethod::window:
        if constexpr (WithColumns) {
          write_from_window(a_row, outline.span, c_row.begin);
          break;
        }
        [[fallthrough]];
      case RowMethod::sweep:
        sweep<WithColumns>(a_row, outline.span, c_row.begin);
        break;
      case RowMethod::hashmap:
        write_from_hashmap<WithColumns>(a_row, outline.span, c_row);
        break;
      default:
        copy<WithColumns>(a_row, c_row.begin);
    }
  }

  template <bool WithColumns>
  REPROSPARSE_HOT void copy(Range a_row, Index first) const {
    const auto emit = c_.template from<WithColumns>(first);
    Index rank = 0;
    products_.factors.walk(a_row, products_.into([&](std::int32_t column, Scalar product) {
      emit(rank++, column, add(Scalar{}, product));
    }));
  }

  REPROSPARSE_HOT static auto gather_in(Window& window) {
    return [&window](std::int32_t column, Scalar product) REPROSPARSE_HOT {
      window.insert(column);
      window.add(column, product);
    };
  }

  REPROSPARSE_OUT_OF_LINE void write_from_window(Range a_row, Range span, Index first) {
    const RowProducts products = products_;
    Window window = Window::with_new_stamp(workspace_.window);
    products.factors.walk(a_row, products.into(gather_in(window)));
    window.take_sorted(span, c_.template from<true>(first));
  }

  template <bool WithColumns>
  REPROSPARSE_OUT_OF_LINE void sweep(Range a_row, Range span, Index first) {
    const RowProducts products = products_;
    while (span.begin < span.end) {
      Window window = Window::with_new_stamp(workspace_.window);
      const Range stretch{span.begin, smaller(span.end, span.begin + workspace_.window.width)};
      span.begin = products.factors.walk_stretch(a_row, stretch, products.into(gather_in(window)));
      window.take_sorted(stretch, c_.template from<WithColumns>(first));
      first += window.size();
    }
  }

  template <bool WithColumns>
  REPROSPARSE_OUT_OF_LINE void write_from_hashmap(Range a_row, Range span, Range c_row) {
    const RowProducts products = products_;
    const Output c = c_;
    products.factors.prefetch_b(a_row, products.b_values, sizeof(Scalar));
    Hashmap hashmap(workspace_.hashmap, c_row.end - c_row.begin);
    products.factors.walk(a_row,
                          products.into([&](std::int32_t column, Scalar product)
                                            REPROSPARSE_HOT { hashmap.add(column, product); }));
    if constexpr (WithColumns) {
      hashmap.for_each_sorted(span, c.template from<true>(c_row.begin));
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
};

}  // namespace reprosparse::impl::host
