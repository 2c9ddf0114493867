// Uploads operands, times calls and checks their bits.
#pragma once

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <limits>
#include <vector>

#include "cliffs/shapes.hpp"
#include "reprosparse/reprosparse.hpp"

namespace reprosparse::perf {

struct HostCsr {
  std::vector<int> offsets{0};
  std::vector<int> columns;
  std::vector<double> values;
};

inline HostCsr flattened(const HostMatrix& a) {
  HostCsr flat;
  for (const checking::Row& row : a.rows) {
    for (const checking::Entry& entry : row) {
      flat.columns.push_back(static_cast<int>(entry.column));
      flat.values.push_back(entry.value.re);
    }
    flat.offsets.push_back(static_cast<int>(flat.columns.size()));
  }
  return flat;
}

template <class Exec>
struct Bench {
  /// The best of seven runs, or of as many as start within a second.
  /// `prepare` goes before each, untimed.
  template <class Work, class Prepare = void (*)()>
  double milliseconds(
      const Work& work, Prepare prepare = [] {}) const {
    double best = std::numeric_limits<double>::infinity();
    const Kokkos::Timer all;
    for (int run = 0; run < 7 && all.seconds() < 1; ++run) {
      prepare();
      exec.fence();
      const Kokkos::Timer one;
      work();
      exec.fence();
      best = std::min(best, one.seconds());
    }
    return 1e3 * best;
  }

  template <class Result>
  void require_bits(const Result& result, std::uint64_t expected) const {
    if (reprosparse::fingerprint(exec, result) != expected) {
      throw Error("the result differs from the reference");
    }
  }

  template <class T>
  static Kokkos::View<T*, typename Exec::device_type> upload(const std::vector<T>& host) {
    Kokkos::View<T*, typename Exec::device_type> view("ReproSparse::cliffs::input", host.size());
    Kokkos::deep_copy(view, Kokkos::View<const T*, Kokkos::HostSpace>(host.data(), host.size()));
    return view;
  }

  static CsrMatrix<double, Exec> upload(const HostCsr& a, Index cols) {
    return {checking::length(a.offsets) - 1, cols, upload(a.offsets), upload(a.columns),
            upload(a.values)};
  }

  static CsrMatrix<double, Exec> upload(const HostMatrix& a) {
    return upload(flattened(a), a.cols);
  }

  Exec exec;
};

}  // namespace reprosparse::perf
