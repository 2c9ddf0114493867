// The solve on the coarsest level, in the order of its global numbers. If its rows lie on several
// ranks, each inverts the whole matrix.
#pragma once

#include "impl/solvers/ranks.hpp"
#include "impl/solvers/vectors.hpp"

namespace reprosparse::impl {

class DenseInverse {
 public:
  /// With more, doubles would not fit the registers of one team on a GPU.
  static constexpr int most_rows = 160;

  /// `magnitudes` are those of `Diagonal`.
  DenseInverse(Space space, Ranks& all_ranks, const RankMatrix& a, const Unknowns& rows,
               const double* magnitudes);

  void apply(Space space, const Dense& b, const Dense& x) const;
  std::size_t bytes() const {
    return places_.bytes + sources_.bytes + inverse_.bytes + whole_b_.bytes;
  }

 private:
  /// One device's, where a single rank has all rows. The others then have a size of 0.
  Ranks* ranks_;
  Index size_;
  /// Among the rows of all ranks in turn.
  Index first_row_;
  /// Where each of the rank's columns lies in the whole matrix, and which row of all ranks lies at
  /// each place.
  Buffer places_;
  Buffer sources_;
  /// By rows.
  Buffer inverse_;
  Buffer whole_b_;
};

}  // namespace reprosparse::impl
