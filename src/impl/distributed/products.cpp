// Products of callers' matrices: their rows go home, and the result's get the order of its map.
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
      const Placement rows(space, network, operand.rows);
      const Placement columns(space, network, operand.columns);
      OwnedRows& owned =
          factors_.emplace_back(space, PlacedPattern{pattern_of(operand.local), rows, columns},
                                transposes(mode), terms.lifetime);
      // Only a left factor's rows can be corrected afterwards.
      std::optional<RowSort> unsorted;
      if (factors_.size() < factors.size()) {
        unsorted = owned.leave_few_unsorted();
      }
      owned.sort_copy(space);
      if (terms.lifetime == Lifetime::plan) {
        owned.keep_pattern(space);
      }
      patterns.push_back(
          {owned.rows().pattern, owned.map(), {}, conjugates(mode), {}, {}, std::move(unsorted)});
      operands.push_back(operand.local);
    }
    void* values = nullptr;
    std::vector<Buffer> copies;
    product_.emplace(space, patterns, values_of(space, operands, copies), terms,
                     [&](const Shape& shape) {
                       const Matrix c = allocate(shape.rows, shape.nnz);
                       values = c.values;
                       return Factor{pattern_of(c), c.values};
                     });
    copies.clear();
    const RankPattern& c = product_->result();
    order_.emplace(space, c.pattern, nullptr, terms.lifetime);
    order_->apply(space, c.pattern.columns);
    sort_values(space, values);
    space.backend->fence(space);
  }

  const std::vector<Address>& ghosts() const override { return product_->result().map->ghosts(); }

  void refresh(Space space, const std::vector<Matrix>& operands, void* values) override {
    std::vector<Buffer> copies;
    const RankPattern& c = product_->result();
    reserve_items(space, values_, c.pattern.nnz, size_of(scalar_));
    product_->refresh(space, values_of(space, operands, copies), values_.memory.get());
    sort_values(space, values_.memory.get());
    c.map->network()->checkpoint();
    copy_items(space, values, values_.memory.get(), c.pattern.nnz, size_of(scalar_));
  }

 private:
  std::vector<const void*> values_of(Space space, const std::vector<Matrix>& operands,
                                     std::vector<Buffer>& copies) const {
    std::vector<const void*> values;
    values.reserve(operands.size());
    for (std::size_t k = 0; k < operands.size(); ++k) {
      values.push_back(factors_[k].values(space, operands[k].values, scalar_, copies.emplace_back(),
                                          Lifetime::call));
    }
    return values;
  }

  void sort_values(Space space, void* values) const {
    order_->apply(space, values, size_of(scalar_));
  }

  ScalarKind scalar_;
  std::vector<OwnedRows> factors_;
  std::optional<RowProduct> product_;
  std::optional<RowSort> order_;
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
