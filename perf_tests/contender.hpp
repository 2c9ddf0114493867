// What the harness asks of a library, ours or a peer. It includes no library's headers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "operations.hpp"

namespace reprosparse::perf {

enum class Scalar { real32, real64, complex32, complex64 };

constexpr std::size_t size_of(Scalar scalar) {
  if (scalar == Scalar::real32) {
    return sizeof(float);
  }
  return scalar == Scalar::complex64 ? 2 * sizeof(double) : sizeof(double);
}

enum class Format {
  csr,
  /// Offsets and columns count square blocks, whose values lie row after row.
  bsr,
  /// An offset for each slice of `slice_rows` rows, whose entries lie column after column. Rows are
  /// padded to the slice's longest with zeros in column -1.
  sliced_ell
};

constexpr int slice_rows = 32;

/// A matrix with sorted rows. Its sizes count scalars, in any format. It owns nothing.
struct Sparse {
  int rows = 0;
  int cols = 0;
  int nnz = 0;
  int* offsets = nullptr;
  int* columns = nullptr;
  void* values = nullptr;
  Scalar scalar = Scalar::real64;
  Format format = Format::csr;
  int block = 1;
  /// Entries that are stored beyond `nnz`.
  int padding = 0;
};

/// A vector or a multivector without padding. It owns nothing.
struct Dense {
  int rows = 0;
  int cols = 1;
  bool row_major = false;
  void* data = nullptr;
  Scalar scalar = Scalar::real64;
};

/// Entries in any order, to be added up. It owns nothing.
struct Triplets {
  int count = 0;
  int* rows = nullptr;
  int* columns = nullptr;
  double* values = nullptr;
};

std::size_t bytes_of(const Triplets& a);
std::size_t bytes_of(const Sparse& a);
std::size_t bytes_of(const Dense& x);

/// On arrays of the default execution space. The operation's `Form` says which there are.
struct Problem {
  Operation operation = Operation::spmv;
  Sparse a;
  Sparse b;
  Dense x;
  Dense y;
  /// Also the one number that `spmv_dot` gives.
  Dense z = {};
  /// The b of the fused steps, sweeps and solves, the d of those steps, and the d of `jacobi`.
  Dense rhs = {};
  Dense diagonal = {};
  /// What `assemble` makes A from.
  Triplets triplets = {};
};

/// A variant does not suit the matrix, which is no failure.
struct Skipped : std::runtime_error {
  /// The report knows a skip by the first word of its message.
  explicit Skipped(const std::string& reason) : std::runtime_error("skipped: " + reason) {}
};

/// One library's way to solve one problem. Constructing it is the untimed preprocessing; where a
/// matrix is reused, that includes making it. Failures throw `std::exception`.
class Solver {
 public:
  Solver() = default;
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;
  virtual ~Solver() = default;

  /// The timed work. The harness fences around it.
  virtual void run() = 0;
  /// Frees the last run's matrix or analysis, if every run makes a new one. Not timed.
  virtual void drop_product() {}
  /// The last run's matrix. Not timed.
  virtual Sparse product() { return {}; }
  /// Puts the last run's result into z, if the run left it elsewhere. Not timed.
  virtual void publish() {}
  /// A remark for the output, such as the algorithm that it fell back on.
  virtual std::string remark() const { return {}; }
};

/// `sptrsv` and `sptrsv_analysis`, from a library's `analyse()`, `solve()` and `forget()`.
template <class Steps>
class Triangular : public Solver {
 public:
  template <class... Settings>
  explicit Triangular(const Problem& problem, const Settings&... settings)
      : steps_(problem, settings...),
        times_analysis_(problem.operation == Operation::sptrsv_analysis) {
    if (!times_analysis_) {
      steps_.analyse();
    }
  }

  void run() override { times_analysis_ ? steps_.analyse() : steps_.solve(); }

  void drop_product() override {
    if (times_analysis_) {
      steps_.forget();
    }
  }

  void publish() override {
    if (times_analysis_) {
      steps_.solve();
    }
  }

 private:
  Steps steps_;
  bool times_analysis_;
};

/// Bytes allocated during some work: the most at one time, and those left at its end.
struct Usage {
  std::size_t peak = 0;
  std::size_t left = 0;
};

using Meter = std::function<Usage(const std::function<void()>& work)>;

struct Variant {
  /// The LIBRARY part of a benchmark's name.
  std::string name;
  std::vector<Operation> operations;
  std::function<std::unique_ptr<Solver>(const Problem&)> prepare;
  std::vector<Scalar> scalars = {Scalar::real64};
  /// The harness converts A to it, and does not time that.
  Format format = Format::csr;
  /// If so, the harness turns `spmv_t` into `spmv` on a stored transpose.
  bool stores_transpose = false;
};

/// Peers get `jacobi` as a plain product, with a smoother that the harness stores and does not
/// time.
inline Operation operation_for(const Variant& variant, Operation operation) {
  return operation == Operation::jacobi && variant.name != "reprosparse" ? Operation::spgemm
                                                                         : operation;
}

struct Library {
  std::string name;
  std::string version;
  std::vector<Variant> variants;
  /// Empty if the library allocates through Kokkos or `allocate`.
  Meter meter = {};
};

/// A `Variant::prepare` that constructs a `Type` from the problem and `settings`.
template <class Type, class... Settings>
auto solver(const Settings&... settings) {
  return [=](const Problem& problem) -> std::unique_ptr<Solver> {
    return std::make_unique<Type>(problem, settings...);
  };
}

/// Uninitialised memory of the default execution space. Throws if there is none.
std::shared_ptr<void> allocate(const char* label, std::size_t bytes);
/// Sets the first entry of z.
void write_result(const Dense& z, double value);

}  // namespace reprosparse::perf
