// The first and last steps of the commands that compute a result.
#pragma once

#include <string>

#include "cli/input.hpp"
#include "cli/products.hpp"
#include "cli/settings.hpp"
#include "cli/text.hpp"

namespace reprosparse::cli {

/// Loads a matrix onto a back end, and adds the time of reading or generating it to `seconds`.
inline Sparse load(Space space, Input& input, ScalarKind scalar, double& seconds) {
  const Stopwatch watch;
  const Sparse host = input.load_sparse(scalar);
  seconds += watch.seconds();
  return upload(space, host);
}

/// Writes the result if asked to, and returns the last line of the report.
template <class Value>
std::string finish(const Settings& settings, Space space, const Timed<Value>& result) {
  if (!settings.output.empty()) {
    save(space, result.value, settings.output == "-" ? "/dev/stdout" : settings.output);
  }
  return "fingerprint: " + hex_text(result.fingerprint) + "\n";
}

inline void require_shape(const std::string& name, const std::string& file, const Dense& given,
                          std::int64_t rows, std::int64_t cols, const std::string& reason) {
  if (given.rows != rows || given.cols != cols) {
    throw Error("sizes do not match: " + name + " in " + file + " is " +
                shape_text(given.rows, given.cols) + ", but must be " + shape_text(rows, cols) +
                reason);
  }
}

/// For any number of columns.
inline void require_vectors(const std::string& name, const std::string& file, const Dense& given,
                            std::int64_t rows, const std::string& reason) {
  // A single row that is as long as a column should be was meant as one vector.
  require_shape(name, file, given, rows, given.rows == 1 && given.cols == rows ? 1 : given.cols,
                reason);
}

}  // namespace reprosparse::cli
