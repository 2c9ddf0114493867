#include "impl/core/known_pattern.hpp"

#include "impl/core/checks.hpp"

namespace reprosparse::impl {
namespace {

bool same_array(const detail::IndexArray& a, const detail::IndexArray& b) {
  return a.data == b.data && a.size == b.size && a.wide == b.wide && a.is_unsigned == b.is_unsigned;
}

}  // namespace

bool same_pattern_arrays(const Matrix& a, const Matrix& b) {
  return a.rows == b.rows && a.cols == b.cols && same_array(a.offsets, b.offsets) &&
         same_array(a.columns, b.columns) && a.num_values == b.num_values;
}

KnownPattern::KnownPattern(Space space, const char* name, const Matrix& a, Lifetime lifetime,
                           Format format)
    : name_(name),
      arrays_(a),
      format_(format),
      checked_(space, name, a, lifetime == Lifetime::plan ? Depth::hash : Depth::columns, lifetime,
               format) {
  if (lifetime == Lifetime::plan) {
    hash_ = checked_.facts().hash;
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
  CheckedPattern found(space, name_, a, Depth::hash, Lifetime::call, format_);
  const Pattern& given = found.pattern();
  const Pattern& planned = checked_.pattern();
  const char* const cause = has_planned_arrays ? "the planned arrays have changed since: " : "";
  if (given.rows != planned.rows || given.cols != planned.cols || given.nnz != planned.nnz) {
    fail("the plan was built for another pattern: ", cause, name_, " is ",
         shape_text(given.rows, given.cols), " with ", given.nnz, " entries, not ",
         shape_text(planned.rows, planned.cols), " with ", planned.nnz);
  }
  if (found.facts().hash != hash_) {
    fail("the plan was built for another pattern: ", cause, name_,
         " has the planned sizes, but its entries lie elsewhere");
  }
  return found;
}

}  // namespace reprosparse::impl
