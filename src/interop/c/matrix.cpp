#include "interop/c/matrix.hpp"

#include <limits>

#include "impl/checks/checked_pattern.hpp"
#include "impl/launch/indices.hpp"
#include "interop/c/call.hpp"
#include "reprosparse/detail/core.hpp"

namespace reprosparse::c {
namespace {

/// No array of 16-byte elements can be longer.
constexpr Index most_elements = std::numeric_limits<Index>::max() / 16;

IndexArray indices_from(const char* name, const char* array, void* data, Index size, int type) {
  if (type != REPROSPARSE_INT32 && type != REPROSPARSE_INT64) {
    fail(name, " has the type ", type, " for its ", array,
         ", not REPROSPARSE_INT32 or REPROSPARSE_INT64");
  }
  check_address(name, array, data, size == 0, type / 8);
  return {size == 0 ? nullptr : data, size, type == REPROSPARSE_INT64};
}

void check_values(const char* name, const Matrix& a, const void* values) {
  check_address(name, "values", values, a.num_values == 0,
                impl::size_of(impl::real_kind(a.scalar)));
}

}  // namespace

Matrix matrix_from(const char* name, const reprosparse_arrays& arrays) {
  impl::check_shape(name, arrays.rows, arrays.cols);
  if (arrays.entries < 0 || arrays.entries > most_elements || arrays.rows > most_elements) {
    fail(name, " cannot have ", arrays.rows, " rows and ", arrays.entries, " entries");
  }
  if (arrays.base != 0 && arrays.base != 1) {
    fail(name, " has the base ", arrays.base, ", not 0 or 1");
  }
  if (arrays.format != REPROSPARSE_CSR && arrays.format != REPROSPARSE_COO) {
    fail(name, " has the format ", arrays.format, ", not REPROSPARSE_CSR or REPROSPARSE_COO");
  }
  const bool is_coo = arrays.format == REPROSPARSE_COO;
  const bool omits_offsets = arrays.entries == 0 && arrays.offsets == nullptr;
  const Matrix a{
      arrays.rows,
      arrays.cols,
      indices_from(name, is_coo ? "row indices" : "offsets", arrays.offsets,
                   is_coo || omits_offsets ? arrays.entries : arrays.rows + 1, arrays.offset_type),
      indices_from(name, "columns", arrays.columns, arrays.entries, arrays.column_type),
      arrays.entries == 0 ? nullptr : arrays.values,
      arrays.entries,
      scalar_from(name, arrays.scalar)};
  check_values(name, a, a.values);
  return a;
}

void add_base(Space space, const Matrix& from, int base, const Matrix& to) {
  impl::rebase_indices(space, to.offsets, from.offsets.size, from.offsets, -base);
  impl::rebase_indices(space, to.columns, from.columns.size, from.columns, -base);
}

Pattern::Pattern(const reprosparse_arrays& arrays)
    : arrays_(arrays), given_(matrix_from("the matrix", arrays)) {
  given_.values = nullptr;
}

Pattern::Pattern(Space space, const char* name, const Pattern& old)
    : arrays_(old.arrays_), given_(old.given_), copy_is_current_(true) {
  bind(space, name);
}

void Pattern::bind(Space space, const char* name) {
  if (copy_) {
    fail(name, " is one-based, and its indices were copied for another device or for the host");
  }
  check_readable(space, name, "offsets", given_.offsets.data);
  check_readable(space, name, "columns", given_.columns.data);
  if (arrays_.base != 0) {
    impl::OwnedMatrix copy{given_, {}};
    copy.offsets.data = copy.place(space, nullptr, impl::bytes_of(given_.offsets));
    copy.columns.data = copy.place(space, nullptr, impl::bytes_of(given_.columns));
    copy_ = std::move(copy);
  }
  space_ = space;
}

Matrix Pattern::zero_based(Space space, const char* name) {
  const std::lock_guard lock(mutex_);
  if (space.backend != space_.backend || space.device != space_.device) {
    bind(space, name);
  }
  if (!copy_) {
    return given_;
  }
  if (!copy_is_current_) {
    add_base(space, given_, -arrays_.base, *copy_);
    // Any stream may use it next.
    space.backend->fence(space);
    copy_is_current_ = true;
  }
  return static_cast<const Matrix&>(*copy_);
}

void Pattern::note_outcome(bool has_succeeded) {
  const std::lock_guard lock(mutex_);
  if (has_succeeded) {
    is_settled_ = true;
  } else if (!is_settled_) {
    copy_is_current_ = is_valid_ = false;
    hash_.reset();
  }
}

void Pattern::validate(Space space, const char* name) {
  const std::lock_guard lock(mutex_);
  if (!is_valid_ && arrays_.trusted == 0) {
    impl::CheckedPattern::in_place(space, name, zero_based(space, name), impl::Depth::columns);
    is_valid_ = true;
  }
}

std::uint64_t Pattern::hash(Space space, const char* name) {
  const std::lock_guard lock(mutex_);
  if (!hash_) {
    hash_ = impl::CheckedPattern::in_place(space, name, zero_based(space, name), impl::Depth::hash)
                .stats()
                .hash;
    is_valid_ = true;
  }
  return *hash_;
}

}  // namespace reprosparse::c

namespace rc = reprosparse::c;

int reprosparse_matrix_create(const reprosparse_arrays* arrays, reprosparse_matrix** matrix) {
  return rc::guarded([&] {
    const reprosparse_arrays& given = rc::required("the description of the arrays", arrays);
    reprosparse_matrix*& made = rc::required("the place for the matrix", matrix);
    made = new reprosparse_matrix{std::make_shared<rc::Pattern>(given), given.values};
  });
}

int reprosparse_matrix_set_values(reprosparse_matrix* matrix, void* values) {
  return rc::guarded([&] {
    rc::check_values("the matrix", rc::required("the matrix", matrix).pattern->given(), values);
    matrix->values = values;
  });
}

void reprosparse_matrix_destroy(reprosparse_matrix* matrix) {
  if (matrix != nullptr) {
    rc::destroy_on(matrix->pattern->device(), matrix);
  }
}
