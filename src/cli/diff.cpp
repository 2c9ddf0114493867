// The command diff.
#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <optional>

#include "cli/commands.hpp"
#include "cli/input.hpp"
#include "cli/text.hpp"
#include "impl/numerics/arithmetic.hpp"

namespace reprosparse::cli {
namespace {

/// Stands for the distance between a NaN and a number.
constexpr std::uint64_t unordered = std::numeric_limits<std::uint64_t>::max();

/// The steps from one floating-point number to another. Both zeros are one place.
template <class Real>
std::uint64_t ulps_between(Real a, Real b) {
  if (std::isnan(a) || std::isnan(b)) {
    return std::isnan(a) && std::isnan(b) ? 0 : unordered;
  }
  const std::uint64_t i = impl::bits_of(std::fabs(a));
  const std::uint64_t j = impl::bits_of(std::fabs(b));
  return std::signbit(a) == std::signbit(b) ? std::max(i, j) - std::min(i, j) : i + j;
}

std::string ulps_text(std::uint64_t ulps) {
  if (ulps == unordered) {
    return "NaN against a number";
  }
  return counted(ulps, "ulp", "ulps") + (ulps == 0 ? " (the sign of a zero)" : "");
}

/// Takes the entries of two matrices, position by position.
template <class Real>
class Comparison {
 public:
  explicit Comparison(int parts) : parts_(parts) {}

  /// The value at `index` of an array.
  const Real* at(const void* values, std::int64_t index) const {
    return static_cast<const Real*>(values) + parts_ * index;
  }

  /// A null value is an entry that is not stored.
  void add(std::int64_t row, std::int64_t column, const Real* a, const Real* b) {
    ++entries_;
    Difference difference{row, column, a, b, 0};
    if (a == nullptr || b == nullptr) {
      ++(a == nullptr ? only_b_ : only_a_);
    } else if (std::equal(a, a + parts_, b,
                          [](Real p, Real q) { return impl::bits_of(p) == impl::bits_of(q); })) {
      return;
    } else {
      for (int part = 0; part < parts_; ++part) {
        difference.ulps = std::max(difference.ulps, ulps_between(a[part], b[part]));
      }
      if (!largest_ || difference.ulps > largest_->ulps) {
        largest_ = difference;
      }
    }
    ++differing_;
    first_ = first_.value_or(difference);
  }

  /// Returns whether all entries are the same.
  bool report(std::ostream& out) const {
    out << differing_ << " of " << entries_ << " entries differ\n";
    if (only_a_ + only_b_ > 0) {
      out << "stored only in A: " << only_a_ << "\nstored only in B: " << only_b_ << '\n';
    }
    if (first_) {
      out << "first: " << text_of(*first_) << '\n';
    }
    if (largest_) {
      out << "largest: " << text_of(*largest_) << '\n';
    }
    return differing_ == 0;
  }

 private:
  struct Difference {
    std::int64_t row;
    std::int64_t column;
    const Real* a;
    const Real* b;
    std::uint64_t ulps;
  };

  static std::string digits_of(Real value) {
    std::array<char, 32> text{};
    return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
  }

  std::string text_of(const Real* value) const {
    if (value == nullptr) {
      return "no entry";
    }
    return digits_of(value[0]) +
           (parts_ == 1 ? "" : (std::signbit(value[1]) ? "" : "+") + digits_of(value[1]) + "i");
  }

  std::string text_of(const Difference& d) const {
    return "row " + std::to_string(d.row + 1) + ", column " + std::to_string(d.column + 1) + ": " +
           text_of(d.a) + " against " + text_of(d.b) +
           (d.a != nullptr && d.b != nullptr ? ", " + ulps_text(d.ulps) : "");
  }

  int parts_;
  std::int64_t entries_ = 0;
  std::int64_t differing_ = 0;
  std::int64_t only_a_ = 0;
  std::int64_t only_b_ = 0;
  std::optional<Difference> first_;
  std::optional<Difference> largest_;
};

template <class Real>
void walk(const Dense& a, const Dense& b, Comparison<Real>& comparison) {
  for (std::int64_t k = 0; k < a.rows * a.cols; ++k) {
    const std::int64_t row = k / a.cols;
    const std::int64_t column = k % a.cols;
    const std::int64_t place = row + column * a.rows;
    comparison.add(row, column, comparison.at(a.data, place), comparison.at(b.data, place));
  }
}

template <class Real>
void walk(const Sparse& a, const Sparse& b, Comparison<Real>& comparison) {
  std::int64_t i = 0;
  std::int64_t j = 0;
  for (std::int64_t row = 0; row < a.rows; ++row) {
    const std::int64_t a_end = impl::Indices(a.offsets)[row + 1];
    const std::int64_t b_end = impl::Indices(b.offsets)[row + 1];
    while (i < a_end || j < b_end) {
      const std::int64_t a_column = i < a_end ? impl::Indices(a.columns)[i] : a.cols;
      const std::int64_t b_column = j < b_end ? impl::Indices(b.columns)[j] : b.cols;
      const std::int64_t column = std::min(a_column, b_column);
      comparison.add(row, column, a_column == column ? comparison.at(a.values, i++) : nullptr,
                     b_column == column ? comparison.at(b.values, j++) : nullptr);
    }
  }
}

template <class Matrix>
bool compare(const Settings& settings, const Matrix& a, const Matrix& b, std::ostream& out) {
  if (a.rows != b.rows || a.cols != b.cols) {
    throw Error("sizes differ: " + settings.a + " is " + shape_text(a.rows, a.cols) + " and " +
                settings.b + " is " + shape_text(b.rows, b.cols));
  }
  const auto compare_as = [&](auto zero) {
    Comparison<decltype(zero)> comparison(is_complex(a.scalar) ? 2 : 1);
    walk(a, b, comparison);
    return comparison.report(out);
  };
  return is_single(a.scalar) ? compare_as(float{}) : compare_as(double{});
}

}  // namespace

bool diff(const Settings& settings, std::ostream& out) {
  Input a(settings.a);
  Input b(settings.b);
  const ScalarKind scalar =
      scalar_kind(settings.single_precision, a.is_complex() || b.is_complex());
  // As a sparse matrix, an array would lose its zeros and their signs.
  if (a.is_array() || b.is_array()) {
    const Dense first = a.load_dense(scalar);
    return compare(settings, first, b.load_dense(scalar), out);
  }
  const Sparse first = a.load_sparse(scalar);
  return compare(settings, first, b.load_sparse(scalar), out);
}

}  // namespace reprosparse::cli
