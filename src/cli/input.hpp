// An operand named on the command line: a file, standard input or a generator.
#pragma once

#include <optional>
#include <string>

#include "cli/arrays.hpp"
#include "cli/progress.hpp"
#include "reprosparse/io.hpp"

namespace reprosparse::cli {

/// It opens in two steps, since all operands together decide the value type. It loads once.
class Input {
 public:
  explicit Input(const std::string& name);

  bool is_complex() const { return reader_ && reader_->info().is_complex; }
  bool is_array() const { return reader_ && reader_->info().is_array; }

  /// Throws if a product with this file's matrix cannot fit in memory, before any is spent on it.
  /// The product has a value for each row and column if `with_vectors`.
  void require_room(ScalarKind scalar, bool with_vectors) const;

  /// Loads onto the host, with 64-bit indices if the sizes may need them.
  Sparse load_sparse(ScalarKind scalar);
  Dense load_dense(ScalarKind scalar);
  /// Of a generated mesh's nodes, once it is loaded.
  const std::optional<Dense>& coordinates() const { return coordinates_; }

 private:
  std::string name_;
  Progress progress_;
  /// Unset for a generator.
  std::optional<io::Reader> reader_;
  std::optional<Dense> coordinates_;
};

detail::Number parse_number(const std::string& option, const std::string& text, ScalarKind scalar);

}  // namespace reprosparse::cli
