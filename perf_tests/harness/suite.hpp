// Which operations run on which matrices.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "contender.hpp"
#include "harness/settings.hpp"

namespace reprosparse::perf {

struct Task {
  Operation operation = Operation::spmv;
  /// The columns of x.
  int vectors = 1;
  bool row_major = false;

  bool makes_matrix() const { return info(operation).makes_matrix(); }
};

constexpr int most_vectors = 16;

enum class Source {
  generator,          ///< `a` and `b` are generators' names. An empty `b` stands for A.
  file,               ///< `a` is a path. B is A, or its transpose if A is not square.
  tiled_to_entries,   ///< The file `a`, repeated to `size` entries.
  tiled_to_products,  ///< The file `a`, repeated until A * A has `size` products.
  vectors             ///< No sparse matrix; x has about `size` elements.
};

/// Operands, and all that runs on them.
struct Workload {
  std::string name;
  std::vector<Task> tasks;
  Source source = Source::generator;
  std::string a;
  std::string b = {};
  std::int64_t size = 0;
  Scalar scalar = Scalar::real64;
  bool nearly_constant_x = false;
  /// Coupled unknowns a node of its mesh.
  int unknowns = 1;

  /// Tiling drops single rows, and so breaks a file's blocks.
  bool has_blocks() const { return unknowns > 1 && source == Source::generator; }
};

/// The suite or the user's files. Workloads on the same matrix follow each other.
std::vector<Workload> workloads(const Settings& settings);

/// OPERATION/LIBRARY/MATRIX
std::string case_name(const Task& task, const Variant& variant, const Workload& workload);

}  // namespace reprosparse::perf
