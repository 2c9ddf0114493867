// One workload's operands on the device. Each other form of A is made once, when it is first used.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <utility>

#include "contender.hpp"
#include "harness/inputs.hpp"
#include "harness/suite.hpp"
#include "impl/runtime/owned.hpp"

namespace reprosparse::perf {

struct PlacedMatrix {
  HostMatrix host;
  Sparse device;
};

class Operands {
 public:
  /// `generated` is the matrix `workload.a`, if it is at hand. Throws if the operands cannot be
  /// had.
  explicit Operands(const Workload& workload, std::shared_ptr<generators::Matrix> generated = {});

  const Workload& workload() const { return *workload_; }
  /// `Inputs::x`, on the device.
  void* x() const { return x_; }
  const PlacedMatrix& a() const { return a_; }
  const PlacedMatrix& b() const { return b_; }
  const PlacedMatrix& lower();
  const PlacedMatrix& narrow();
  /// A with a dominant diagonal, or the lower triangle of that.
  const PlacedMatrix& dominant(bool lower);
  /// The smoother of `jacobi`, whose d is `x()` from this element on.
  static constexpr int diagonal_shift = 2;
  const PlacedMatrix& smoother();
  /// A or its transpose. Throws `Skipped` if the format does not suit it.
  Sparse stored_as(Format format, bool transpose);

  /// The fingerprints that a host back end gave, by operation and number of vectors.
  std::map<std::pair<Operation, int>, std::uint64_t> expected;

 private:
  PlacedMatrix place(const HostMatrix& host);

  const Workload* workload_;
  impl::OwnedMatrix arrays_;
  void* x_ = nullptr;
  PlacedMatrix a_;
  PlacedMatrix b_;
  std::optional<PlacedMatrix> lower_;
  std::optional<PlacedMatrix> narrow_;
  std::map<bool, PlacedMatrix> dominant_;
  std::optional<PlacedMatrix> smoother_;
  std::optional<HostMatrix> host_transpose_;
  std::map<std::pair<Format, bool>, Sparse> formats_;
};

}  // namespace reprosparse::perf
