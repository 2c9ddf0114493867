// What every SpMV kernel does with a row's sum.
#pragma once

#include "impl/ops/spmv/call.hpp"

namespace reprosparse::impl {

template <class Scalar, Calls For = Calls::any>
class LastStep {
 public:
  explicit LastStep(const SpmvCall& call)
      : first_(bit_cast<Scalar>(call.alpha), bit_cast<Scalar>(call.beta)),
        second_(bit_cast<Scalar>(call.update.alpha), bit_cast<Scalar>(call.update.beta)),
        only_stores_(is_one(bit_cast<Scalar>(call.alpha)) && !first_.reads_y() &&
                     !call.has_fused_step()),
        b_(call.b),
        d_(call.update.d),
        z_(call.update.z),
        y_(call.y),
        veto_(call.veto) {}

  REPROSPARSE_INLINE bool only_stores() const { return only_stores_; }

  REPROSPARSE_INLINE void operator()(Index row, Index vector, Scalar sum) const {
    if constexpr (For == Calls::any) {
      if (only_stores_) {
        y_(row, vector) = canonical(sum);
      } else if (const Scalar result = updated(row, vector, sum); !is_vetoed()) {
        y_(row, vector) = result;
      }
    } else {
      first_(sum, y_(row, vector));
    }
  }

  /// The same where alpha is 0.
  REPROSPARSE_INLINE void without_sum(Index row, Index vector) const {
    if (!is_vetoed()) {
      first_.without_sum(y_(row, vector));
    }
  }

  /// Calls `visit` with the address of each element that the step will read.
  template <class Visit>
  REPROSPARSE_INLINE void for_each_input(Index row, Index vector, const Visit& visit) const {
    if (first_.reads_y()) {
      visit(&b_(row, vector));
    }
    if (d_.data != nullptr) {
      visit(&d_(row, vector));
      visit(&z_(row, vector));
    }
  }

 private:
  REPROSPARSE_INLINE bool is_vetoed() const { return veto_ != nullptr && *veto_ != 0; }

  REPROSPARSE_INLINE Scalar updated(Index row, Index vector, Scalar sum) const {
    // All loads come first, so that they wait together.
    const bool has_second = d_.data != nullptr;
    Scalar result = first_.reads_y() ? b_(row, vector) : Scalar{};
    const Scalar d = has_second ? d_(row, vector) : Scalar{};
    Scalar z = has_second && second_.reads_y() ? z_(row, vector) : Scalar{};
    first_(sum, result);
    if (!has_second) {
      return result;
    }
    second_.reads_sum() ? second_(multiply(d, result), z) : second_.without_sum(z);
    return z;
  }

  Update<Scalar> first_;
  Update<Scalar> second_;
  bool only_stores_;
  Strided<const Scalar> b_;
  Strided<const Scalar> d_;
  Strided<const Scalar> z_;
  Strided<Scalar> y_;
  const int* veto_;
};

}  // namespace reprosparse::impl
