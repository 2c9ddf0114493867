// Checks of arguments. Each throws an `Error` that names the operand and the cause.
#pragma once

#include <cstdint>
#include <sstream>
#include <string>

#include "impl/runtime/backend.hpp"

namespace reprosparse::impl {

template <class... Pieces>
[[noreturn]] void fail(const Pieces&... pieces) {
  std::ostringstream message;
  (message << ... << pieces);
  throw Error(message.str());
}

/// Ends an error that a user of the program meets too, whose files count from 1.
constexpr const char* counted_from_zero = " (rows count from 0)";

/// "3 x 4"
std::string shape_text(Index rows, Index cols);

/// Whether REPROSPARSE_CHECK asks every call to validate its indices and its plan's pattern.
bool checks_every_call();

void check_shape(const char* name, Index rows, Index cols);

/// The matrix has no blocks, and the sizes of its arrays suit its shape. Reads none of them, and
/// returns `a`.
const Matrix& check_sizes(const char* name, const Matrix& a);

/// Checks the block size, and returns the CSR matrix that has an entry for each block.
Matrix matrix_of_blocks(const Matrix& a, const char* name = "A");
/// What errors call that matrix.
inline const char* name_of_blocks(const Matrix& a) { return has_blocks(a) ? "A (in blocks)" : "A"; }

void check_scalar(const char* name, ScalarKind found, ScalarKind expected);

/// A plan is used on the back end that built it.
void check_backend(Space space, const Backend* planned);

/// The bytes that an operand occupies.
struct Region {
  const char* name;
  Dense elements;
  std::size_t element_bytes;
};

Region region_of(const char* name, const Dense& x);
Region region_of(const char* name, const detail::IndexArray& indices);
Region values_region(const char* name, const Matrix& a);

/// No element is shared. Interleaved operands, like two columns of one multivector, pass.
void check_apart(const Region& output, const Region& input);
/// The same, against all three arrays of a matrix.
void check_apart(const Region& output, const char* name, const Matrix& input);
/// The three arrays of a matrix that is written are apart.
void check_own_arrays(const char* name, const Matrix& a);
/// No two of its positions are one element.
void check_writable(const char* name, const Dense& y);

bool same_elements(const Dense& a, const Dense& b);
/// An input of an entry-wise step has the output's type and size. It may be the output itself, but
/// not a shifted part of it.
void check_entrywise_input(const char* name, const Dense& x, const Region& out,
                           bool may_have_one_column);

/// For y = op(A) * x, where op(A) has these rows and columns: the sizes match, and y is apart from
/// x.
void check_product_sizes(Mode mode, Index rows, Index cols, const Dense& x, const Dense& y);

}  // namespace reprosparse::impl
