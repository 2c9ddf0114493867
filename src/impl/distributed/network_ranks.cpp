#include "impl/distributed/network_ranks.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "impl/distributed/owned_rows.hpp"
#include "impl/launch/launch.hpp"
#include "impl/ops/blocks/from_blocks.hpp"
#include "impl/ops/blocks/whole_blocks.hpp"
#include "impl/runtime/host_indices.hpp"
#include "impl/runtime/owned.hpp"
#include "impl/solvers/precision.hpp"
#include "impl/solvers/vectors.hpp"

namespace reprosparse::impl {
namespace {

/// From columns that count through all ranks in turn.
struct NumberColumnsLocally {
  static constexpr const char* label = "ReproSparse::distributed::local_columns";
  Indices columns;
  Range own;
  /// The others that occur, in rising order, and the column of each.
  Indices foreign;
  Indices foreign_columns;
  Index foreign_count;

  REPROSPARSE_INLINE void operator()(Index k) const {
    const Index j = columns[k];
    columns.set(k, j >= own.begin && j < own.end
                       ? j - own.begin
                       : foreign_columns[foreign.lower_bound(0, foreign_count, j)]);
  }
};

RankPattern rank_pattern_of(const RankMatrix& a) {
  return {a.pattern, ColumnMap::of(a), {}, false, a.pattern_storage};
}

/// The pattern of this rank's blocks, if they are whole.
std::optional<RankPattern> blocks_of(Space space, const RankMatrix& a, BlockSize block,
                                     Lifetime lifetime) {
  const ColumnMapPointer nodes = ColumnMap::of(a)->of_nodes(space, block.cols);
  if (!nodes) {
    return std::nullopt;
  }
  // The global numbers rise, which serves as well as rising columns where ghosts are whole nodes.
  PatternStats stats = a.stats;
  stats.sorted = true;
  const std::optional<DerivedPattern> blocks =
      a.pattern.nnz > 0 ? whole_blocks(space, a.pattern, stats, block, lifetime)
                        : DerivedPattern::with_shape(
                              space, {a.pattern.rows / block.rows, nodes->size(), 0}, lifetime);
  if (!blocks) {
    return std::nullopt;
  }
  return RankPattern{blocks->view(), nodes, block, false, *blocks};
}

/// Allocates a product's result.
struct KeepResult {
  Space space;
  ScalarKind scalar;
  Lifetime lifetime;
  Index block_entries = 1;
  DerivedPattern pattern = {};
  Buffer values = {};

  Factor operator()(const Shape& shape) {
    pattern = DerivedPattern::with_shape(space, shape, lifetime);
    values = allocate_items(space, shape.nnz * block_entries, size_of(scalar), lifetime);
    return {pattern.view(), values.memory.get()};
  }

  RankMatrix with(ColumnMapPointer map) {
    pattern.cols = map->size();
    return matrix_on(space, {pattern.view(), std::move(map), {}, false, pattern}, scalar)
        .with_values(values, scalar);
  }
};

class NetworkGalerkin final : public RankGalerkin {
 public:
  explicit NetworkGalerkin(BlockSize nodes) : nodes_(nodes) {}

  RankMatrix compute(Space space, const RankMatrix& r, const RankMatrix& a,
                     const RankMatrix& p) override {
    const RankMatrix wide_r = in_precision(space, r, a.scalar, Lifetime::call);
    const RankMatrix wide_p = in_precision(space, p, a.scalar, Lifetime::call);
    const auto values = [&](std::size_t k) {
      return std::array{wide_r.values, a.values, wide_p.values}[k];
    };
    if (product_) {
      const Buffer c =
          allocate_items(space, result_.pattern.nnz, size_of(a.scalar), Lifetime::plan);
      product_->refresh(space, values, c.memory.get());
      return result_.with_values(c, a.scalar);
    }
    const std::vector<RankPattern> factors = patterns(space, r, a, p);
    const BlockSize block{factors[0].block.rows, factors[2].block.cols};
    KeepResult c{space, a.scalar, Lifetime::plan, block.entries()};
    product_.emplace(space, factors, ColumnOrder::global, values,
                     Product::Terms{a.scalar, Lifetime::plan, {}, false}, std::ref(c));
    const RankPattern& of_blocks = product_->result();
    ColumnMapPointer map = of_blocks.map;
    if (block.entries() > 1) {
      map = map->of_unknowns(space, block.cols);
      const DerivedPattern expanded = DerivedPattern::with_shape(
          space, {r.pattern.rows, map->size(), of_blocks.pattern.nnz * block.entries()},
          Lifetime::plan);
      if (expanded.nnz > 0) {
        write_expanded_pattern(space, of_blocks.pattern, block, expanded.view());
      }
      c.pattern = expanded;
    }
    const RankMatrix first = c.with(map);
    result_ = first.with_values({}, a.scalar);
    return first;
  }

  std::size_t memory_bytes() const override { return product_->memory_bytes(); }

 private:
  /// Those of the blocks, if all are whole on all ranks.
  std::vector<RankPattern> patterns(Space space, const RankMatrix& r, const RankMatrix& a,
                                    const RankMatrix& p) const {
    if (nodes_.entries() > 1) {
      const auto of_r = blocks_of(space, r, {nodes_.cols, nodes_.rows}, Lifetime::plan);
      const auto of_a = blocks_of(space, a, {nodes_.rows, nodes_.rows}, Lifetime::plan);
      const auto of_p = blocks_of(space, p, nodes_, Lifetime::plan);
      if (!ColumnMap::of(a)->network()->agree(nullptr, {}, {}, !of_r || !of_a || !of_p)) {
        return {*of_r, *of_a, *of_p};
      }
    }
    return {rank_pattern_of(r), rank_pattern_of(a), rank_pattern_of(p)};
  }

  BlockSize nodes_;
  std::optional<RowProduct> product_;
  /// With no values.
  RankMatrix result_;
};

class GhostedSpmv final : public RankSpmv {
 public:
  GhostedSpmv(Space space, const RankMatrix& a)
      : map_(ColumnMap::of(a)), local_(one_device().plan(space, a)) {
    const std::size_t bytes = size_of(wide_kind(a.scalar));
    map_->halo(space).exchange().reserve(space, bytes);
    x_ = allocate_items(space, map_->ghosts().empty() ? 0 : map_->size(), bytes, Lifetime::plan);
  }

  void apply(Space space, const SpmvCall& own) override {
    SpmvCall call = own;
    const std::size_t bytes = size_of(own.x.scalar);
    if (x_.memory) {
      call.x = {x_.memory.get(), map_->size(), 1, 1, 0, own.x.scalar};
      copy_items(space, call.x.data, own.x.data, map_->own(), bytes);
    }
    map_->update(space, call.x.data, bytes);
    local_->apply(space, call);
  }

  std::size_t memory_bytes() const override { return local_->memory_bytes() + x_.bytes; }

 private:
  ColumnMapPointer map_;
  std::shared_ptr<RankSpmv> local_;
  Buffer x_;
};

}  // namespace

RankMatrix matrix_on(Space space, const RankPattern& a, ScalarKind scalar) {
  RankMatrix matrix{{a.pattern}, scalar};
  matrix.stats = pattern_stats(space, a.pattern);
  matrix.pattern_storage = a.storage;
  matrix.pattern_storage.order = {};
  matrix.ghosts = a.map;
  return matrix;
}

void NetworkRanks::add(Space space, std::int64_t* words, Index count) {
  const Network::Words sums = network_->sum(download<std::int64_t>(space, words, count));
  space.backend->upload(space, words, sums.data(), count * sizeof(std::int64_t));
}

Totals NetworkRanks::join(const Totals& own) {
  Totals all{};
  const Network::Words sums = network_->sum({std::begin(own.sums), std::end(own.sums)});
  const Network::Words maxima = network_->maximum({std::begin(own.maxima), std::end(own.maxima)});
  std::copy(sums.begin(), sums.end(), all.sums);
  std::copy(maxima.begin(), maxima.end(), all.maxima);
  return all;
}

Index NetworkRanks::count_before(Index count) {
  const Network::Words counts = network_->allgather(count);
  return std::accumulate(counts.begin(), counts.begin() + network_->rank(), Index{0});
}

Unknowns NetworkRanks::gather(Space space, const Unknowns& unknowns, Index least_rows) {
  const Network::Words counts = network_->allgather(unknowns.rows());
  int first = 0;
  Index in_group = 0;
  Index left = unknowns.all_rows();
  for (int rank = 0; rank <= network_->rank(); left -= counts[rank++]) {
    if (in_group == 0 || (in_group >= least_rows && left >= least_rows)) {
      first = rank;
      in_group = 0;
    }
    in_group += counts[rank];
  }
  const bool keeps = first == network_->rank();
  const HostIndices own(space, unknowns.numbers.view(), unknowns.nodes);
  std::vector<Index> numbers(unknowns.nodes);
  for (Index node = 0; node < unknowns.nodes; ++node) {
    numbers[node] = own[node];
  }
  const std::vector<Index> others = Exchange(
      network_, keeps || numbers.empty() ? Peers{} : Peers{{first, unknowns.nodes}})(numbers);
  numbers.resize(keeps ? numbers.size() : 0);
  numbers.insert(numbers.end(), others.begin(), others.end());
  return {static_cast<Index>(numbers.size()), unknowns.per_node, unknowns.all_nodes,
          on_device(space, numbers, Lifetime::plan)};
}

RankMatrix NetworkRanks::with_ghosts(Space space, RankMatrix a, const Unknowns& domain) {
  Network::Words ends = network_->allgather(domain.rows());
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  const Range own{ends[network_->rank()] - domain.rows(), ends[network_->rank()]};

  const RowList rows = rows_outside(space, a.pattern, a.pattern.columns, own, Lifetime::call);
  const OrderedPattern part =
      select_rows(space, {a.pattern}, rows.rows.view(), rows.count, Lifetime::call);
  const HostIndices columns(space, part.pattern.columns, part.pattern.nnz);
  std::vector<Index> foreign;
  for (Index k = 0; k < part.pattern.nnz; ++k) {
    if (columns[k] < own.begin || columns[k] >= own.end) {
      foreign.push_back(columns[k]);
    }
  }
  std::sort(foreign.begin(), foreign.end());
  foreign.erase(std::unique(foreign.begin(), foreign.end()), foreign.end());

  const auto count = static_cast<Index>(foreign.size());
  std::vector<Address> ghosts;
  for (const Index j : foreign) {
    const auto owner = std::upper_bound(ends.begin(), ends.end(), j) - ends.begin();
    ghosts.push_back(
        {0, static_cast<int>(owner), static_cast<int>(owner == 0 ? j : j - ends[owner - 1])});
  }
  const ColumnMapPointer at_home = ColumnMap::of(space, network_, domain);
  const Buffer numbers = allocate<Index>(space, distributed_label, count, Lifetime::call);
  Halo(space, network_, ghosts)
      .update(space, at_home->numbers().own.data, numbers.memory.get(), sizeof(Index));
  const HostIndices arrived(space, {numbers.memory.get(), true}, count);
  for (Index k = 0; k < count; ++k) {
    ghosts[k].number = arrived[k];
  }
  const WiderMap wider = at_home->with(space, ghosts);
  for_each(
      space, a.pattern.nnz,
      NumberColumnsLocally{a.pattern.columns, own, on_device(space, foreign, Lifetime::call).view(),
                           on_device(space, wider.added, Lifetime::call).view(), count});
  a.pattern.cols = a.pattern_storage.cols = wider.map->size();
  a.ghosts = wider.map;
  return a;
}

RankMatrix NetworkRanks::adjoint(Space space, const RankMatrix& a, const Unknowns& rows,
                                 Lifetime lifetime) {
  const OwnedRows owned(
      space,
      {a.pattern, Placement(ColumnMap::of(space, network_, rows)), Placement(ColumnMap::of(a))},
      true, lifetime);
  Buffer values;
  owned.values(space, a.values, a.scalar, values, lifetime);
  const OrderedPattern& pattern = owned.rows();
  if (parts_of(a.scalar) == 2) {
    gather_values(space, a.scalar, values.memory.get(), pattern.pattern.nnz, values.memory.get(),
                  {}, true);
  }
  return matrix_on(space, {pattern.pattern, owned.map(), {}, false, pattern.storage}, a.scalar)
      .with_values(values, a.scalar);
}

RankMatrix NetworkRanks::product(Space space, const RankMatrix& a, const RankMatrix& b) {
  KeepResult c{space, a.scalar, Lifetime::call};
  const RowProduct product(
      space, {rank_pattern_of(a), rank_pattern_of(b)}, ColumnOrder::global,
      [&](std::size_t k) { return k == 0 ? a.values : b.values; }, {a.scalar, Lifetime::call, {}},
      std::ref(c));
  return c.with(product.result().map);
}

RankMatrix NetworkRanks::smoothed(Space space, const Smoother& smoother, const RankMatrix& a,
                                  const RankMatrix& b) {
  const RightFactor right(space, *ColumnMap::of(a), rank_pattern_of(b), ColumnOrder::global,
                          Lifetime::call);
  Buffer room;
  const Factor extended = right.with_values(space, b.values, b.scalar, room);
  KeepResult c{space, a.scalar, Lifetime::plan};
  if (a.pattern.rows == 0) {
    c({0, 0, 0});
  } else {
    RankMatrix factor = matrix_on(space, {extended.pattern, {}}, b.scalar);
    factor.values = extended.values;
    const RankMatrix result = one_device().smoothed(space, smoother, a, factor);
    c.pattern = result.pattern_storage;
    c.values = result.value_storage;
  }
  return c.with(right.localise(space, c.pattern.view(), c.pattern.columns.view()));
}

RankMatrix NetworkRanks::node_couplings(Space space, const RankMatrix& a, const Unknowns& rows) {
  const auto blocks = blocks_of(space, a, {rows.per_node, rows.per_node}, Lifetime::call);
  if (network_->agree(nullptr, {}, {}, !blocks)) {
    return Ranks::node_couplings(space, a, rows);
  }
  RankMatrix couplings = block_couplings(space, a, blocks->storage, blocks->block);
  couplings.ghosts = blocks->map;
  return couplings;
}

std::unique_ptr<RankGalerkin> NetworkRanks::galerkin(BlockSize nodes) {
  return std::make_unique<NetworkGalerkin>(nodes);
}

std::shared_ptr<RankSpmv> NetworkRanks::plan(Space space, const RankMatrix& a) {
  return std::make_shared<GhostedSpmv>(space, a);
}

}  // namespace reprosparse::impl
