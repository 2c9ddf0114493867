#include "impl/ops/parts/part.hpp"

#include "impl/launch/launch.hpp"

namespace reprosparse::impl {
namespace {

struct Selection {
  Pattern a;
  unsigned entries;

  /// Calls `visit(column, k)` for each of a row's entries in the part, with -1 for a new one's k.
  template <class Visit>
  REPROSPARSE_INLINE void walk(Index row, const Visit& visit) const {
    bool lacks_diagonal = (entries & new_diagonal) != 0;
    const Range stored = a.nnz > 0 ? Range{a.offsets[row], a.offsets[row + 1]} : Range{};
    for (Index k = stored.begin; k < stored.end; ++k) {
      const Index column = a.columns[k];
      const unsigned side = column < row ? below : above;
      const unsigned kind = column == row ? unsigned{on_diagonal} : side;
      if ((entries & (column < a.rows ? kind : unsigned{ghosts})) != 0) {
        lacks_diagonal = lacks_diagonal && column != row;
        visit(column, k);
      }
    }
    if (lacks_diagonal) {
      visit(row, Index{-1});
    }
  }
};

struct CountKeptAndNew {
  static constexpr const char* label = "ReproSparse::part::compare";
  Selection selection;

  REPROSPARSE_INLINE void operator()(Index row, Totals& totals) const {
    selection.walk(row, [&](Index /*column*/, Index k) {
      totals.sums[0] += k >= 0 ? 1 : 0;
      totals.sums[1] += k < 0 ? 1 : 0;
    });
  }
};

struct CountSelected {
  static constexpr const char* label = "ReproSparse::part::count";
  Selection selection;
  Indices lengths;

  REPROSPARSE_INLINE void operator()(Index row) const {
    Index length = 0;
    selection.walk(row, [&](Index /*column*/, Index /*k*/) { ++length; });
    lengths.set(row, length);
  }
};

struct ListSelected {
  static constexpr const char* label = "ReproSparse::part::list";
  Selection selection;
  Indices order;
  Pattern part;
  Indices sources;

  REPROSPARSE_INLINE void operator()(Index row) const {
    Index next = part.offsets[row];
    selection.walk(row, [&](Index column, Index k) {
      part.columns.set(next, column);
      sources.set(next++, k < 0 ? k : order.or_identity(k));
    });
  }
};

template <class Scalar>
struct GatherPart {
  static constexpr const char* label = "ReproSparse::part::gather";
  Indices sources;
  Index block;
  bool new_ones;
  const Scalar* in;
  Scalar* out;

  REPROSPARSE_INLINE void operator()(Index i) const {
    const Index entries = block * block;
    const Index k = block == 1 ? i : i / entries;
    const Index place = i - k * entries;
    const Index source = sources[k];
    if (source < 0) {
      out[i] = new_ones && place % (block + 1) == 0 ? one<Scalar>() : Scalar{};
    } else if (in != nullptr) {
      out[i] = in[source * entries + place];
    }
  }
};

}  // namespace

Matrix as_matrix(const Pattern& a, ScalarKind scalar, const void* values, int block) {
  return {a.rows * block,
          a.cols * block,
          {a.offsets.data, a.offsets.data != nullptr ? a.rows + 1 : 0, a.offsets.wide},
          {a.columns.data, a.nnz, a.columns.wide},
          const_cast<void*>(values),
          a.nnz * block * block,
          scalar,
          block,
          block};
}

Part::Part(Space space, const Pattern& a, unsigned entries, Lifetime lifetime, Indices order) {
  constexpr const char* label = "ReproSparse::part";
  const Selection selection{a, entries};
  pattern_.rows = a.rows;
  pattern_.cols = (entries & ghosts) != 0 ? a.cols : a.rows;
  pattern_.offsets = allocate_indices(space, label, a.rows + 1, a.nnz + a.rows, lifetime);
  for_each(space, a.rows, CountSelected{selection, pattern_.offsets.view()}, a.nnz);
  pattern_.nnz = prefix_sums(space, pattern_.offsets.view(), a.rows);
  pattern_.columns = allocate_indices(space, label, pattern_.nnz, pattern_.cols, lifetime);
  pattern_.order = allocate_indices(space, label, pattern_.nnz, a.nnz, lifetime);
  for_each(space, a.rows, ListSelected{selection, order, pattern(), sources()}, a.nnz);
}

bool Part::is_whole(Space space, const Pattern& a, unsigned entries) {
  const Totals totals = reduce(space, a.rows, CountKeptAndNew{{a, entries}});
  return static_cast<Index>(totals.sums[0]) == a.nnz && totals.sums[1] == 0;
}

void Part::write_pattern(Space space, const Matrix& out) const {
  pattern_.write(space, pattern_of(out));
}

void Part::gather(Space space, ScalarKind scalar, int block, const void* in, void* out,
                  bool new_ones) const {
  visit_scalar(scalar, [&](auto zero) {
    using Scalar = decltype(zero);
    for_each(space, pattern_.nnz * block * block,
             GatherPart<Scalar>{sources(), block, new_ones, static_cast<const Scalar*>(in),
                                static_cast<Scalar*>(out)});
  });
}

SquarePart::SquarePart(Space space, const CheckedPattern& a, unsigned entries, Lifetime lifetime)
    : pattern_(a.pattern()) {
  // Indices that the check has copied may last only for this call.
  if ((lifetime == Lifetime::plan && a.bytes() > 0) || !Part::is_whole(space, pattern_, entries)) {
    pattern_ = copy_.emplace(space, pattern_, entries, lifetime).pattern();
  }
  pattern_.cols = pattern_.rows;
}

}  // namespace reprosparse::impl
