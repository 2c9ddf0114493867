// The first and last steps of the commands that compute a result.
#pragma once

#include <optional>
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

inline std::string output_path(const std::string& name) {
  return name == "-" ? "/dev/stdout" : name;
}

/// Writes the result if asked to, and returns the last line of the report.
template <class Value>
std::string finish(const Settings& settings, Space space, const Timed<Value>& result) {
  if (!settings.output.empty()) {
    save(space, result.value, output_path(settings.output));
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

struct LoadedSystem {
  /// On the back end.
  Sparse a;
  Dense host_b;
  /// On the host, if A is generated from a mesh.
  std::optional<Dense> coordinates;
  double seconds = 0;
};

/// A, and the b of a file or the default.
inline LoadedSystem load_system(const Settings& settings, Space space) {
  Input a_input(settings.a);
  std::optional<Input> b_input;
  bool complex = a_input.is_complex();
  if (!settings.b.empty()) {
    complex |= b_input.emplace(settings.b).is_complex();
  }
  const ScalarKind scalar = scalar_kind(settings.single_precision, complex);
  a_input.require_room(scalar, true);
  LoadedSystem in;
  in.a = load(space, a_input, scalar, in.seconds);
  in.coordinates = a_input.coordinates();
  in.host_b = b_input ? b_input->load_dense(scalar) : default_x(scalar, in.a.rows);
  require_vectors("b", settings.b, in.host_b, in.a.rows,
                  " for A of " + shape_text(in.a.rows, in.a.cols));
  return in;
}

}  // namespace reprosparse::cli
