// Products of callers' matrices: their rows go home, and the result's have the order of its map.
#include <utility>

#include "impl/distributed/owned_rows.hpp"
#include "impl/distributed/row_product.hpp"

namespace reprosparse::impl {
namespace {

class ProductOverRanks final : public detail::RankProductState {
 public:
  ProductOverRanks(Space space, const NetworkPointer& network,
                   const std::vector<detail::RankFactor>& factors, const Product::Terms& terms,
                   const detail::AllocateResult& allocate)
      : scalar_(terms.scalar) {
    std::vector<RankPattern> patterns;
    std::vector<Matrix> operands;
    for (const auto& [operand, mode] : factors) {
      const bool is_left = factors_.size() + 1 < factors.size();
      const Placement rows(space, network, operand.rows);
      const Placement columns(space, network, operand.columns);
      OwnedRows& owned = factors_.emplace_back(
          space, PlacedPattern{pattern_of(operand.local), rows, columns}, transposes(mode),
          terms.lifetime, is_left ? ColumnOrder::global : ColumnOrder::local);
      // Only a left factor's rows can be corrected afterwards.
      std::optional<RowSort> unsorted;
      if (is_left) {
        unsorted = owned.leave_few_unsorted();
      }
      owned.sort_copy(space);
      if (terms.lifetime == Lifetime::plan) {
        owned.keep_pattern(space);
      }
      patterns.push_back({owned.rows().pattern,
                          owned.map(),
                          {},
                          conjugates(mode),
                          {},
                          {},
                          std::move(unsorted),
                          owned.stats()});
      operands.push_back(operand.local);
    }
    std::vector<Buffer> copies;
    product_.emplace(space, patterns, ColumnOrder::local, values_of(space, operands, copies), terms,
                     [&](const Shape& shape) {
                       const Matrix c = allocate(shape.rows, shape.nnz);
                       return Factor{pattern_of(c), c.values};
                     });
    space.backend->fence(space);
  }

  const std::vector<Address>& ghosts() const override { return product_->result().map->ghosts(); }

  void refresh(Space space, const std::vector<Matrix>& operands, void* values) override {
    std::vector<Buffer> copies;
    const RankPattern& c = product_->result();
    reserve_items(space, values_, c.pattern.nnz, size_of(scalar_));
    product_->refresh(space, values_of(space, operands, copies), values_.memory.get());
    c.map->network()->checkpoint();
    copy_items(space, values, values_.memory.get(), c.pattern.nnz, size_of(scalar_));
  }

 private:
  FactorValues values_of(Space space, const std::vector<Matrix>& operands,
                         std::vector<Buffer>& copies) const {
    return [this, space, &operands, &copies](std::size_t k) {
      return factors_[k].values(space, operands[k].values, scalar_, copies.emplace_back(),
                                Lifetime::call);
    };
  }

  ScalarKind scalar_;
  std::vector<OwnedRows> factors_;
  std::optional<RowProduct> product_;
  /// New values wait here until all ranks have theirs.
  Buffer values_;
};

}  // namespace
}  // namespace reprosparse::impl

namespace reprosparse::detail {

std::unique_ptr<RankProductState> multiply_over_ranks(Space space, const NetworkPointer& network,
                                                      const std::vector<RankFactor>& factors,
                                                      std::optional<std::size_t> memory_budget,
                                                      Lifetime lifetime,
                                                      const AllocateResult& allocate) {
  if (memory_budget) {
    *memory_budget /= factors.size() - 1;
  }
  return std::make_unique<impl::ProductOverRanks>(
      space, network, factors,
      impl::Product::Terms{factors[0].operand.local.scalar, lifetime, memory_budget}, allocate);
}

}  // namespace reprosparse::detail
