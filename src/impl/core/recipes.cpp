#include "impl/core/recipes.hpp"

#include <optional>
#include <utility>

#include "impl/core/checks.hpp"
#include "impl/core/reorder.hpp"

namespace reprosparse::impl {
namespace {

/// What the constructors of all recipes get.
struct Request {
  Space space;
  const Inputs& in;
  const SpgemmOptions& options;
  Lifetime lifetime;

  Product::Input input(std::size_t i, Mode mode = Mode::normal) const {
    return {in[i].pattern, in[i].facts, mode};
  }

  Product product(const Product::Input& a, const Product::Input& b) const {
    return {space, a, b, in.scalar, lifetime};
  }
};

/// A matrix between two stages.
struct Intermediate {
  DerivedPattern pattern;
  Buffer values;

  Intermediate(const Request& request, const Shape& shape)
      : pattern(DerivedPattern::with_shape(request.space, shape.rows, shape.cols, shape.nnz,
                                           request.lifetime)),
        values(allocate_values(request.space, "ReproSparse::spgemm::intermediate", shape.nnz,
                               request.in.scalar, request.lifetime)) {}

  Factor factor() const { return {pattern.view(), values.memory.get()}; }
  Product::Input input(Space space) const {
    return {pattern.view(), survey(space, pattern.view())};
  }
  std::size_t bytes() const { return pattern.bytes() + values.bytes; }
};

Shape shape_of(const Product& product) { return {product.rows(), product.cols(), product.nnz()}; }

/// op(A) * op(B), and the base of the recipes that end in a product.
class ProductRecipe : public Recipe {
 public:
  ProductRecipe(Product product, std::optional<std::size_t> budget)
      : product_(std::move(product)), budget_(budget) {}

  Shape shape() const override { return shape_of(product_); }
  std::size_t memory_bytes() const override { return product_.memory_bytes(); }
  void write_offsets(Space space, Indices offsets) const override {
    product_.write_offsets(space, offsets);
  }
  void compute(Space space, Pass pass, const Inputs& in, const Factor& out) override {
    multiply(space, pass, in[0], in[1], out);
  }

 protected:
  void multiply(Space space, Pass pass, const Factor& a, const Factor& b, const Factor& out,
                const Smoother& smoother = {}) {
    product_.compute(space, pass, a, b, out, budget_, smoother);
  }

 private:
  Product product_;
  std::optional<std::size_t> budget_;
};

/// op(R) * (A * P). The symbolic phase needs the columns of A * P, so it computes that product.
class GalerkinRecipe final : public ProductRecipe {
 public:
  static std::unique_ptr<Recipe> make(const Request& request) {
    if (request.options.mode_b != Mode::normal) {
      fail("a Galerkin product takes a mode for R alone, in mode_a");
    }
    Product first = request.product(request.input(1), request.input(2));
    Intermediate ap(request, shape_of(first));
    first.compute(request.space, Pass::fill, request.in[1], request.in[2], ap.factor(), 0);
    return std::make_unique<GalerkinRecipe>(request, std::move(first), std::move(ap));
  }

  GalerkinRecipe(const Request& request, Product first, Intermediate ap)
      : ProductRecipe(
            request.product(request.input(0, request.options.mode_a), ap.input(request.space)),
            half(request.options.memory_budget)),
        first_(std::move(first)),
        ap_(std::move(ap)),
        first_budget_(half(request.options.memory_budget)),
        one_shot_(request.lifetime == Lifetime::call) {}

  std::size_t memory_bytes() const override {
    return ProductRecipe::memory_bytes() + first_.memory_bytes() + ap_.bytes();
  }

  void compute(Space space, Pass pass, const Inputs& in, const Factor& out) override {
    if (!one_shot_) {
      first_.compute(space, pass, in[1], in[2], ap_.factor(), first_budget_);
    }
    multiply(space, pass, in[0], ap_.factor(), out);
  }

 private:
  static std::optional<std::size_t> half(std::optional<std::size_t> budget) {
    return budget ? std::optional(*budget / 2) : std::nullopt;
  }

  Product first_;
  Intermediate ap_;
  std::optional<std::size_t> first_budget_;
  bool one_shot_;
};

/// S * B, where S = I - omega * D^-1 * A keeps the entries of I apart from those of A. S becomes a
/// matrix only if the back end does not form its rows as it goes.
class JacobiRecipe final : public ProductRecipe {
 public:
  static std::unique_ptr<Recipe> make(const Request& request) {
    const Pattern& a = request.in[0].pattern;
    if (a.rows > a.cols) {
      fail("a Jacobi product needs an A with no more rows than columns, not ",
           shape_text(a.rows, a.cols));
    }
    if (request.options.mode_a != Mode::normal || request.options.mode_b != Mode::normal) {
      fail("a Jacobi product takes no mode");
    }
    Product::Input left = request.input(0);
    left.smooths = a.nnz > 0 && request.space.backend->forms_smoother(
                                    left.survey.longest_row, request.in[1].facts.longest_row);
    std::optional<Intermediate> matrix;
    if (!left.smooths) {
      matrix.emplace(request, Shape{a.rows, a.cols, a.nnz + a.rows});
      for_each(request.space, a.rows + 1, SmootherPattern{matrix->pattern.view(), a});
      left = matrix->input(request.space);
    }
    return std::make_unique<JacobiRecipe>(request, left, std::move(matrix));
  }

  JacobiRecipe(const Request& request, const Product::Input& left,
               std::optional<Intermediate> matrix)
      : ProductRecipe(request.product(left, request.input(1)), request.options.memory_budget),
        matrix_(std::move(matrix)) {}

  std::size_t memory_bytes() const override {
    return ProductRecipe::memory_bytes() + (matrix_ ? matrix_->bytes() : 0);
  }

  void compute(Space space, Pass pass, const Inputs& in, const Factor& out) override {
    const Dense& d = in.smoother.inverse_diagonal;
    check_scalar("the inverse diagonal", d.scalar, in.scalar);
    if (d.rows != in[0].pattern.rows || d.cols != 1) {
      fail("sizes do not match: A has ", in[0].pattern.rows, " rows and the inverse diagonal is ",
           shape_text(d.rows, d.cols));
    }
    if (!matrix_) {
      return multiply(space, pass, in[0], in[1], out, in.smoother);
    }
    const Factor s = matrix_->factor();
    for_each(space, s.pattern.nnz,
             SmootherValues{in.scalar, s.values, s.pattern, in[0].values, in.smoother});
    multiply(space, pass, s, in[1], out);
  }

 private:
  std::optional<Intermediate> matrix_;
};

/// A transpose with no plan, which goes straight into the result.
class DirectTransposeRecipe final : public Recipe {
 public:
  DirectTransposeRecipe(const Pattern& a, bool conjugate)
      : shape_{a.cols, a.rows, a.nnz}, conjugate_(conjugate) {}

  Shape shape() const override { return shape_; }
  std::size_t memory_bytes() const override { return 0; }
  void write_offsets(Space /*space*/, Indices /*offsets*/) const override {
    fail("a transpose with no plan has no symbolic phase");
  }

  void compute(Space space, Pass /*pass*/, const Inputs& in, const Factor& out) override {
    space.backend->transpose(
        space, {in[0].pattern, out.pattern, in[0].values, out.values, in.scalar, conjugate_},
        Lifetime::call);
  }

 private:
  Shape shape_;
  bool conjugate_;
};

/// A transpose or an assembly: the plan has the whole pattern, and the values are moved into it.
class RearrangementRecipe final : public Recipe {
 public:
  RearrangementRecipe(DerivedPattern pattern, IndexBuffer run_starts, bool conjugate)
      : pattern_(std::move(pattern)), run_starts_(std::move(run_starts)), conjugate_(conjugate) {}

  Shape shape() const override { return {pattern_.rows, pattern_.cols, pattern_.nnz}; }
  std::size_t memory_bytes() const override { return pattern_.bytes() + run_starts_.buffer.bytes; }
  void write_offsets(Space space, Indices offsets) const override {
    for_each(space, pattern_.rows + 1, GatherIndices{offsets, pattern_.offsets.view(), {}});
  }

  void compute(Space space, Pass pass, const Inputs& in, const Factor& out) override {
    if (pass == Pass::fill) {
      write_offsets(space, out.pattern.offsets);
      for_each(space, pattern_.nnz,
               GatherIndices{out.pattern.columns, pattern_.columns.view(), {}});
    }
    const Indices order = pattern_.order.view();
    if (run_starts_.buffer.memory) {
      for_each(space, pattern_.nnz,
               SumRuns{in.scalar, out.values, in[0].values, order, run_starts_.view()});
    } else {
      for_each(space, pattern_.nnz,
               GatherValues{in.scalar, out.values, in[0].values, order, conjugate_});
    }
  }

 private:
  DerivedPattern pattern_;
  IndexBuffer run_starts_;
  bool conjugate_;
};

std::unique_ptr<Recipe> make_transpose(const Request& request) {
  const Mode mode = request.options.mode_a;
  if (!transposes(mode)) {
    fail("a transpose takes Mode::transpose or Mode::conjugate_transpose");
  }
  const Pattern& a = request.in[0].pattern;
  if (request.lifetime == Lifetime::call && a.nnz > 0) {
    return std::make_unique<DirectTransposeRecipe>(a, conjugates(mode));
  }
  return std::make_unique<RearrangementRecipe>(transposed(request.space, a, request.lifetime),
                                               IndexBuffer{}, conjugates(mode));
}

}  // namespace

std::unique_ptr<Recipe> make_recipe(Space space, detail::Operation operation, const Inputs& in,
                                    const SpgemmOptions& options, Lifetime lifetime) {
  const Request request{space, in, options, lifetime};
  switch (operation) {
    case detail::Operation::product:
      return std::make_unique<ProductRecipe>(
          request.product(request.input(0, options.mode_a), request.input(1, options.mode_b)),
          options.memory_budget);
    case detail::Operation::galerkin:
      return GalerkinRecipe::make(request);
    case detail::Operation::jacobi:
      return JacobiRecipe::make(request);
    case detail::Operation::transpose:
      return make_transpose(request);
    default:
      AssembledPattern result = assembled(space, in[0].pattern, in[0].facts.skipped, lifetime);
      return std::make_unique<RearrangementRecipe>(std::move(result.pattern),
                                                   std::move(result.run_starts), false);
  }
}

}  // namespace reprosparse::impl
