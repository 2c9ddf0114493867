// How each operation that makes a matrix computes it, once the arguments are checked.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "impl/backend.hpp"
#include "impl/core/product.hpp"
#include "impl/core/survey.hpp"

namespace reprosparse::impl {

struct Shape {
  Index rows;
  Index cols;
  Index nnz;
};

/// The checked operands of one call.
struct Inputs {
  struct Operand : Factor {
    Survey facts;
  };

  /// One for each that the operation reads.
  std::vector<Operand> matrices;
  ScalarKind scalar;
  Smoother smoother;

  const Operand& operator[](std::size_t i) const { return matrices[i]; }
};

class Recipe {
 public:
  virtual ~Recipe() = default;
  virtual Shape shape() const = 0;
  virtual std::size_t memory_bytes() const = 0;
  virtual void write_offsets(Space space, Indices offsets) const = 0;
  virtual void compute(Space space, Pass pass, const Inputs& in, const Factor& out) = 0;
};

/// Runs the symbolic phase.
std::unique_ptr<Recipe> make_recipe(Space space, detail::Operation operation, const Inputs& in,
                                    const SpgemmOptions& options, Lifetime lifetime);

}  // namespace reprosparse::impl
