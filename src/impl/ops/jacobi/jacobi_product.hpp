// S * B, where S = I - omega * D^-1 * A keeps the entries of I apart from those of A. S becomes a
// matrix only if the back end does not form its rows as it goes.
#pragma once

#include <optional>

#include "impl/ops/spgemm/product.hpp"
#include "impl/ops/spgemm/smoother_matrix.hpp"

namespace reprosparse::impl {

class JacobiProduct {
 public:
  /// The symbolic phase, for an A with no more rows than columns.
  JacobiProduct(Space space, const Product::Operand& a, const Product::Operand& b,
                const Product::Terms& terms)
      : product_(space, left_factor(space, a, terms), b, terms) {}

  Shape shape() const { return product_.shape(); }
  std::size_t memory_bytes() const {
    return product_.memory_bytes() + (matrix_ ? matrix_->bytes() : 0);
  }
  void write_offsets(Space space, Indices offsets) const { product_.write_offsets(space, offsets); }
  void multiply(Space space, Pass pass, const Factor& a, const Factor& b, const Factor& c,
                const Smoother& smoother);

 private:
  Product::Operand left_factor(Space space, Product::Operand a, const Product::Terms& terms);

  std::optional<SmootherMatrix> matrix_;
  Product product_;
};

}  // namespace reprosparse::impl
