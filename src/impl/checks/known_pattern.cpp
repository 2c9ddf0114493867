#include "impl/checks/known_pattern.hpp"

#include "impl/checks/arguments.hpp"

namespace reprosparse::impl {

bool same_array(const IndexArray& a, const IndexArray& b) {
  return a.data == b.data && a.size == b.size && a.wide == b.wide && a.is_unsigned == b.is_unsigned;
}

bool same_pattern_arrays(const Matrix& a, const Matrix& b) {
  return a.rows == b.rows && a.cols == b.cols && same_array(a.offsets, b.offsets) &&
         same_array(a.columns, b.columns) && a.num_values == b.num_values &&
         a.block_rows == b.block_rows && a.block_cols == b.block_cols;
}

void check_planned(const char* name, const Shape& given, const Shape& planned,
                   bool has_planned_hash, bool has_planned_arrays) {
  const char* const cause = has_planned_arrays ? "the planned arrays have changed since: " : "";
  if (given.rows != planned.rows || given.cols != planned.cols || given.nnz != planned.nnz) {
    fail("the plan was built for another pattern: ", cause, name, " is ",
         shape_text(given.rows, given.cols), " with ", given.nnz, " entries, not ",
         shape_text(planned.rows, planned.cols), " with ", planned.nnz);
  }
  if (!has_planned_hash) {
    fail("the plan was built for another pattern: ", cause, name,
         " has the planned sizes, but its entries lie elsewhere");
  }
}

KnownPattern::KnownPattern(Space space, const char* name, const Matrix& a, Lifetime lifetime)
    : name_(name),
      arrays_(a),
      checked_(space, name, a, lifetime == Lifetime::plan ? Depth::hash : Depth::columns,
               lifetime) {
  if (lifetime == Lifetime::plan) {
    hash_ = checked_.stats().hash;
  }
}

KnownPattern::KnownPattern(const char* name, const KnownPattern& twin) : KnownPattern(twin) {
  name_ = name;
}

KnownPattern::KnownPattern(const char* name, const Matrix& a, Index nnz,
                           std::optional<std::uint64_t> hash)
    : name_(name), arrays_(a), checked_(a, nnz), hash_(hash) {}

CheckedPattern KnownPattern::check(Space space, const Matrix& a) const {
  check_scalar(name_, a.scalar, arrays_.scalar);
  const bool has_planned_arrays = same_pattern_arrays(a, arrays_);
  if (has_planned_arrays && !(hash_ && checks_every_call())) {
    return checked_;
  }
  CheckedPattern found(space, name_, a, Depth::hash, Lifetime::call);
  check_planned(name_, found.pattern().shape(), checked_.pattern().shape(),
                found.stats().hash == hash_, has_planned_arrays);
  return found;
}

}  // namespace reprosparse::impl
