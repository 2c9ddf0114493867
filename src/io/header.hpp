// The banner and the size line of a Matrix Market file.
#pragma once

#include <cstdint>

#include "io/lines.hpp"
#include "reprosparse/io.hpp"

namespace reprosparse::io {

enum class Field { real, complex, pattern };
enum class Symmetry { general, symmetric, skew, hermitian };

struct Header {
  FileInfo info;
  bool is_vector = false;
  Field field = Field::real;
  Symmetry symmetry = Symmetry::general;
  /// Lines of data that follow.
  std::int64_t stored = 0;
};

/// Leaves `lines` on the size line. Refuses a header that claims more than the file can hold.
Header read_header(Lines& lines);

}  // namespace reprosparse::io
