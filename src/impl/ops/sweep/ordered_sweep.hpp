// A sweep with the bits of a serial loop over the rows: a triangular solve or, if the terms lie on
// both sides, Gauss-Seidel.
#pragma once

#include <optional>

#include "impl/ops/sweep/packed_rows.hpp"
#include "impl/ops/sweep/schedule.hpp"

namespace reprosparse::impl {

class OrderedSweep {
 public:
  /// For at least one row. It keeps workspace for this many vectors. Where rows poll, the serial
  /// loop may take them by the `colours` that are given, in place of their numbers.
  OrderedSweep(Space space, const Terms& terms, bool rises, const PackingOptions& options,
               int vectors, Lifetime lifetime, const Levels* colours = nullptr);

  void assign(Space space, const void* values) const { packed_->assign(space, values); }
  /// x may be b in a triangular solve. With an `omega`, Gauss-Seidel becomes SOR.
  void run(Space space, const void* values, const Dense& b, const Dense& x,
           const std::optional<Number>& omega = {}) const;
  std::size_t bytes() const {
    return schedule_.bytes() + wave_starts_.bytes + run_strides_.bytes + packed_->bytes() +
           work_.bytes;
  }

 private:
  void run_part(Space space, const PackedView& a, const Dense& b, const Dense& x,
                const std::optional<Number>& omega) const;

  Index rows_;
  bool reads_previous_;
  bool polls_;
  bool follows_colours_;
  int vectors_;
  Index step_;
  Schedule schedule_;
  /// For `host::RowRuns`.
  Buffer run_strides_;
  /// Only where rows poll: the first slot of each wave, and the end of the last.
  Buffer wave_starts_;
  int waves_ = 0;
  std::optional<PackedRows> packed_;
  /// Only for polling or Gauss-Seidel. For each vector the results by slot, then the previous x if
  /// that is read. Last comes the count of tickets.
  Buffer work_;
};

}  // namespace reprosparse::impl
