// The checks around every operation that makes a matrix.
#include <array>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "impl/backend.hpp"
#include "impl/core/checks.hpp"
#include "impl/core/known_pattern.hpp"
#include "impl/core/recipes.hpp"

namespace reprosparse::impl {
namespace {

using detail::IndexArray;
using detail::Operands;
using detail::Operation;

constexpr const char* result_name = "the result";

std::vector<const char*> operand_names(Operation operation) {
  switch (operation) {
    case Operation::galerkin:
      return {"R", "A", "P"};
    case Operation::product:
    case Operation::jacobi:
      return {"A", "B"};
    default:
      return {"A"};
  }
}

const Matrix& operand(const Operands& in, std::size_t i) {
  return *std::array{&in.a, &in.b, &in.c}.at(i);
}

Format format_of(Operation operation, const AssemblyOptions& options) {
  if (operation != Operation::assembly) {
    return Format::csr;
  }
  return options.skip_negative_indices ? Format::coo_skipping_negatives : Format::coo;
}

bool holds(const IndexArray& array, Index index) {
  return array.wide || index <= (array.is_unsigned ? 2 * largest_int32 + 1 : largest_int32);
}

/// A call's inputs, with the copies of indices that some of them need.
struct CheckedInputs {
  std::vector<CheckedPattern> patterns;
  Inputs inputs;

  explicit CheckedInputs(const Operands& in)
      : inputs{{}, in.a.scalar, {in.omega, in.inverse_diagonal}} {}

  void add(const CheckedPattern& pattern, const Matrix& a) {
    inputs.matrices.push_back({pattern.factor(a), pattern.facts()});
    patterns.push_back(pattern);
  }
};

class PlannedResult final : public detail::ResultState {
 public:
  PlannedResult(Space space, Operation operation, const Operands& in, detail::Owner owner,
                const SpgemmOptions& options, Lifetime lifetime)
      : backend_(space.backend),
        owner_(std::move(owner)),
        scalar_(in.a.scalar),
        lifetime_(lifetime) {
    CheckedInputs checked(in);
    for (const char* name : operand_names(operation)) {
      const Matrix& a = operand(in, inputs_.size());
      check_scalar(name, a.scalar, scalar_);
      if (!inputs_.empty() && same_pattern_arrays(a, in.a)) {
        inputs_.emplace_back(name, inputs_.front());
      } else {
        inputs_.emplace_back(space, name, a, lifetime, format_of(operation, in.assembly));
        input_bytes_ += inputs_.back().planned().bytes();
      }
      checked.add(inputs_.back().planned(), a);
    }
    recipe_ = make_recipe(space, operation, checked.inputs, options, lifetime);
    if (lifetime == Lifetime::plan) {
      // The plan may now be used on any instance.
      backend_->fence(space);
    }
  }

  Index rows() const override { return recipe_->shape().rows; }
  Index cols() const override { return recipe_->shape().cols; }
  Index nnz() const override { return recipe_->shape().nnz; }
  std::size_t memory_bytes() const override { return input_bytes_ + recipe_->memory_bytes(); }

  void require_fits(const IndexArray& offsets, const IndexArray& columns) const override {
    if (!holds(offsets, nnz())) {
      fail("the result has ", nnz(),
           " entries, too many for 32-bit row offsets: use 64-bit offsets (int64_t or size_t)");
    }
    if (!holds(columns, cols() - 1)) {
      fail("the result has ", cols(),
           " columns, too many for 32-bit column indices: use 64-bit columns (int64_t)");
    }
  }

  void write_offsets(Space space, const IndexArray& offsets) override {
    check_backend(space, backend_);
    require_fits(offsets, {nullptr, 0, true});
    check_offset_count(offsets);
    if (offsets.size > 0) {
      recipe_->write_offsets(space, offsets);
    }
  }

  void fill(Space space, const Operands& in, const Matrix& out, detail::Owner out_owner) override {
    const CheckedInputs checked = check_inputs(space, in);
    require_fits(out.offsets, out.columns);
    check_sizes(result_name, out);
    check_scalar(result_name, out.scalar, scalar_);
    const Index room = smaller(out.columns.size, out.num_values);
    if (out.rows != rows() || out.cols != cols() || room < nnz()) {
      fail("sizes do not match: the result is ", shape_text(rows(), cols()), " with ", nnz(),
           " entries, but its arrays are for ", shape_text(out.rows, out.cols), " with ", room);
    }
    check_offset_count(out.offsets);
    const Region offsets = region_of(result_name, out.offsets);
    const Region columns = region_of("the result's columns", out.columns);
    check_apart_from_inputs(offsets, in);
    check_apart_from_inputs(columns, in);
    check_apart(columns, offsets);
    check_values_apart(out, in);

    if (out.offsets.size > 0) {
      recipe_->compute(space, Pass::fill, checked.inputs, CheckedPattern(out, nnz()).factor(out));
    }
    if (lifetime_ == Lifetime::plan) {
      const auto hash = result_ && result_->hash() ? result_->hash() : hash_of_result(space, out);
      result_.emplace(result_name, out, nnz(), hash);
      result_owner_ = std::move(out_owner);
    }
  }

  void refresh(Space space, const Operands& in, const Matrix& out) override {
    const CheckedInputs checked = check_inputs(space, in);
    if (!result_) {
      fail(
          "the plan has made no result yet, so there are no values to recompute: call numeric "
          "without a result, or numeric_into, first");
    }
    const CheckedPattern result = result_->check(space, out);
    check_values_apart(out, in);
    recipe_->compute(space, Pass::refresh, checked.inputs, result.factor(out));
  }

 private:
  CheckedInputs check_inputs(Space space, const Operands& in) const {
    check_backend(space, backend_);
    CheckedInputs checked(in);
    for (std::size_t i = 0; i < inputs_.size(); ++i) {
      checked.add(inputs_[i].check(space, operand(in, i)), operand(in, i));
    }
    return checked;
  }

  void check_offset_count(const IndexArray& offsets) const {
    if (offsets.size != rows() + 1 && (rows() > 0 || offsets.size > 0)) {
      fail("sizes do not match: the result has ", rows(), " rows, so it needs ", rows() + 1,
           " row offsets, not ", offsets.size);
    }
  }

  void check_apart_from_inputs(const Region& output, const Operands& in) const {
    for (std::size_t i = 0; i < inputs_.size(); ++i) {
      check_apart(output, inputs_[i].name(), operand(in, i));
    }
    check_apart(output, region_of("the inverse diagonal", in.inverse_diagonal));
  }

  void check_values_apart(const Matrix& out, const Operands& in) const {
    const Region values = values_region(result_name, out);
    check_apart_from_inputs(values, in);
    check_apart(values, region_of("its own offsets", out.offsets));
    check_apart(values, region_of("its own columns", out.columns));
  }

  /// The result is complete by now, so a lack of memory must not fail the call. Without a hash,
  /// the plan knows the result by its addresses alone.
  static std::optional<std::uint64_t> hash_of_result(Space space, const Matrix& out) {
    try {
      return CheckedPattern::in_place(space, result_name, out, Depth::hash).facts().hash;
    } catch (const OutOfMemory&) {
      return std::nullopt;
    }
  }

  const Backend* backend_;
  detail::Owner owner_;
  ScalarKind scalar_;
  Lifetime lifetime_;
  std::vector<KnownPattern> inputs_;
  std::size_t input_bytes_ = 0;
  std::unique_ptr<Recipe> recipe_;
  /// The result that was written last.
  std::optional<KnownPattern> result_;
  detail::Owner result_owner_;
};

}  // namespace
}  // namespace reprosparse::impl

namespace reprosparse::detail {

std::unique_ptr<ResultState> plan_result(Space space, Operation operation, const Operands& in,
                                         Owner owner, const SpgemmOptions& options,
                                         Lifetime lifetime) {
  return std::make_unique<impl::PlannedResult>(space, operation, in, std::move(owner), options,
                                               lifetime);
}

}  // namespace reprosparse::detail
