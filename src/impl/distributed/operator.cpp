// Products with vectors, which read the caller's values where they lie, and so are never stale.
//
// One pass covers all own rows. A second then corrects the few that the first cannot get right:
// those that the caller stores out of global order, or those with values from other ranks. Where
// it can, a transposed product takes scattered_transpose.hpp instead.
#include <array>
#include <optional>
#include <utility>

#include "impl/distributed/owned_rows.hpp"
#include "impl/distributed/scattered_transpose.hpp"
#include "impl/distributed/value_hash.hpp"
#include "impl/launch/launch.hpp"
#include "impl/ops/sweep/permuted_vectors.hpp"
#include "impl/solvers/local_spmv.hpp"
#include "impl/solvers/vectors.hpp"

namespace reprosparse::impl {
namespace {

struct ForgetArrivals {
  static constexpr const char* label = "ReproSparse::distributed::forget_arrivals";
  Indices order;
  Index own_values;

  REPROSPARSE_INLINE void operator()(Index k) const {
    if (order[k] >= own_values) {
      order.set(k, 0);
    }
  }
};

/// How a pass reads values that do not lie in the order of its rows.
enum class Reading {
  /// Through the order. None come from other ranks.
  in_place,
  /// From a copy, which each call makes anew.
  copied,
  /// From a copy, which is made anew when the values' hash has changed. On a host, a transposed
  /// product through the order took four times as long.
  cached
};

/// Some rows, with their plan.
class SpmvPass {
 public:
  SpmvPass(Space space, const OrderedPattern& rows, Index longest_row, ScalarKind scalar,
           Summation summation, Reading reading)
      : rows_(rows),
        reading_(reading),
        values_(allocate_items(space, reading == Reading::in_place ? 0 : rows.pattern.nnz,
                               size_of(scalar), Lifetime::plan)),
        spmv_(space, rows.pattern,
              {scalar,
               {Mode::normal, summation},
               {},
               longest_row,
               reading == Reading::in_place ? rows.order() : Indices{}}) {}

  /// So many `arrivals` follow the own values.
  void apply(Space space, SpmvCall call, const ItemSources& values, Index arrivals,
             const Dense& y) {
    call.a = rows_.pattern;
    call.b = call.y = y;
    const std::size_t bytes = size_of(y.scalar);
    if (reading_ == Reading::in_place) {
      call.values = values.own;
      call.value_order = rows_.order();
      return spmv_.apply(space, call);
    }
    std::optional<Hashes> hashes;
    if (reading_ == Reading::cached) {
      hashes = {hash_of_values(space, values.own, values.own_count * bytes),
                hash_of_values(space, values.arrived, arrivals * bytes)};
    }
    if (!hashes || hashes != hashes_) {
      move_items(space, values_.memory.get(), {}, values, rows_.order(), call.a.nnz, bytes);
      hashes_ = hashes;
    }
    call.values = values_.memory.get();
    spmv_.apply(space, call);
  }

 private:
  using Hashes = std::array<std::uint64_t, 2>;

  OrderedPattern rows_;
  Reading reading_;
  Buffer values_;
  std::optional<Hashes> hashes_;
  LocalSpmv spmv_;
};

/// A or its transpose.
class OperatorSide {
 public:
  OperatorSide(Space space, OwnedRows owned, ScalarKind scalar, Summation summation)
      : scalar_(scalar), owned_(std::move(owned)) {
    owned_.map()->halo(space);
    owned_.reserve(space, scalar);
    const OrderedPattern& rows = owned_.rows();
    const bool is_host = space.backend->is_host();
    Reading reading = owned_.arrivals() > 0 ? Reading::copied : Reading::in_place;
    const auto correct = [&](const OrderedPattern& few, Reading how) {
      correction_.emplace(space, few, pattern_stats(space, few.pattern).longest_row, scalar,
                          summation, how);
    };
    if (const auto unsorted = owned_.leave_few_unsorted()) {
      corrected_ = unsorted->rows();
      correct(unsorted->sorted(), Reading::in_place);
    } else if (reading == Reading::in_place) {
      owned_.sort(space);
    } else if (!is_host) {
      const RowList mixed =
          rows_outside(space, rows.pattern, rows.order(), {0, owned_.own_values()}, Lifetime::plan);
      const OrderedPattern part =
          select_rows(space, rows, mixed.rows.view(), mixed.count, Lifetime::plan);
      if (owned_.are_few(part.pattern.nnz)) {
        corrected_ = mixed;
        correct(part, Reading::copied);
        for_each(space, rows.pattern.nnz, ForgetArrivals{rows.order(), owned_.own_values()});
        reading = Reading::in_place;
      }
    }
    all_.emplace(space, rows, owned_.stats().longest_row, scalar, summation,
                 is_host && rows.order().data != nullptr ? Reading::cached : reading);
    space.backend->fence(space);
  }

  void reserve(Space space, Index vectors) {
    const std::size_t bytes = vectors * size_of(scalar_);
    reserve_items(space, x_, owned_.map()->size(), bytes);
    reserve_items(space, corrected_y_, corrected_.count, bytes);
    owned_.map()->halo(space).exchange().reserve(space, bytes);
  }

  void apply(Space space, SpmvCall call, const void* own_values) {
    const ColumnMap& map = *owned_.map();
    const Dense y = call.y;
    const auto by_rows = [&](const Buffer& buffer, Index rows) {
      return Dense{buffer.memory.get(), rows, y.cols, y.cols, 1, scalar_};
    };
    const bool is_copied =
        map.size() > map.own() || y.cols > 1 || call.x.row_stride != 1 || may_overlap(call.x, y);
    if (is_copied) {
      y.cols > 1 || call.x.row_stride != 1
          ? scale(space, 1.0, call.x, by_rows(x_, map.own()))
          : copy_items(space, x_.memory.get(), call.x.data, map.own(), size_of(scalar_));
      call.x = by_rows(x_, map.size());
    }
    map.update(space, call.x.data, y.cols * size_of(scalar_));
    const ItemSources values = owned_.fetch(space, own_values, scalar_);

    const Dense right = by_rows(corrected_y_, corrected_.count);
    if (correction_) {
      permute_rows(space, corrected_.rows.view(), y, right, false);
      correction_->apply(space, call, values, owned_.arrivals(), right);
    }
    all_->apply(space, call, values, owned_.arrivals(), y);
    permute_rows(space, corrected_.rows.view(), y, right, true);
  }

 private:
  ScalarKind scalar_;
  OwnedRows owned_;
  std::optional<SpmvPass> all_;
  std::optional<SpmvPass> correction_;
  RowList corrected_;
  /// Each holds its vectors row by row, so that one message carries all.
  Buffer x_;
  Buffer corrected_y_;
};

class OperatorOverRanks final : public detail::RankOperatorState {
 public:
  OperatorOverRanks(Space space, const NetworkPointer& network, const detail::RankOperand& a,
                    Summation summation)
      : summation_(summation), rows_(space, network, a.rows), columns_(space, network, a.columns) {
    sides_[0] = std::make_unique<OperatorSide>(
        space, OwnedRows(space, placed(a.local), false, Lifetime::plan), a.local.scalar, summation);
    // All ranks have the plan, or none.
    network->checkpoint();
  }

  bool has_transpose(Index vectors) const override {
    return vectors > 1 ? sides_[1] != nullptr : has_tried_scatter_;
  }

  void plan_transpose(Space space, const Matrix& a, Index vectors) override {
    OwnedRows owned(space, placed(a), true, Lifetime::plan);
    std::unique_ptr<ScatteredTranspose> scatter;
    if (vectors <= 1) {
      scatter = ScatteredTranspose::plan(space, placed(a), owned, a.scalar, summation_);
    }
    std::unique_ptr<OperatorSide> side;
    if (!scatter && !sides_[1]) {
      side = std::make_unique<OperatorSide>(space, std::move(owned), a.scalar, summation_);
    }
    // All ranks keep what they have made, or none.
    rows_.map->network()->checkpoint();
    if (side) {
      sides_[1] = std::move(side);
    }
    if (vectors <= 1) {
      scatter_ = std::move(scatter);
      has_tried_scatter_ = true;
    }
  }

  void reserve(Space space, bool transposed, Index vectors) override {
    if (!scatters(transposed, vectors)) {
      sides_[transposed ? 1 : 0]->reserve(space, vectors);
    }
  }

  void apply(Space space, Mode mode, const Number& alpha, const Matrix& a, const Dense& x,
             const Number& beta, const Dense& y) override {
    SpmvCall call;
    call.conjugate = conjugates(mode);
    call.summation = summation_;
    call.alpha = alpha;
    call.beta = beta;
    call.x = x;
    call.y = y;
    if (y.cols > 0) {
      scatters(transposes(mode), y.cols)
          ? scatter_->apply(space, call, a.values)
          : sides_[transposes(mode) ? 1 : 0]->apply(space, call, a.values);
    }
  }

 private:
  PlacedPattern placed(const Matrix& a) const { return {pattern_of(a), rows_, columns_}; }
  bool scatters(bool transposed, Index vectors) const {
    return transposed && vectors <= 1 && scatter_;
  }

  Summation summation_;
  Placement rows_;
  Placement columns_;
  std::array<std::unique_ptr<OperatorSide>, 2> sides_;
  bool has_tried_scatter_ = false;
  std::unique_ptr<ScatteredTranspose> scatter_;
};

}  // namespace
}  // namespace reprosparse::impl

namespace reprosparse::detail {

std::unique_ptr<RankOperatorState> plan_rank_operator(Space space, const NetworkPointer& network,
                                                      const RankOperand& a, Summation summation) {
  return std::make_unique<impl::OperatorOverRanks>(space, network, a, summation);
}

}  // namespace reprosparse::detail
