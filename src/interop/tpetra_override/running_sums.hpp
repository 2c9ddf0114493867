// Exact sums in the entries of an array, for terms that come one at a time.
//
// The entry itself holds the sum so far, as it would in plain arithmetic. Beside it we keep its
// rounding error, exactly. The few terms that two doubles cannot hold wait in a list.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <functional>
#include <mutex>
#include <vector>

#include "impl/numerics/exact.hpp"

namespace reprosparse::tpetra_override {

/// Its arithmetic needs a `FloatEnvironment`.
class RunningSums {
 public:
  /// It borrows the array, whose numbers count as the first terms.
  RunningSums(double* values, std::size_t size);

  bool holds(const double* address) const {
    return !std::less<>()(address, values_) && std::less<>()(address, values_ + cells_.size());
  }
  std::size_t size() const { return cells_.size(); }
  std::size_t position_of(const double* address) const { return address - values_; }

  /// Threads that may add to the same entry lock this first, with the start of its row.
  std::mutex& mutex_of(std::size_t position) { return mutexes_[position % mutexes_.size()]; }

  void add(std::size_t position, double term) {
    Cell& cell = current(position);
    double high = cell.high;
    double low = cell.low;
    const double lost = impl::add_with_error(low, impl::add_with_error(high, term));
    if (lost != 0) {
      // An overflow, an infinity or a NaN leaves a NaN there, and the sum as it was.
      const bool is_usable = impl::is_finite(lost);
      set_aside({position, is_usable ? lost : term});
      high = is_usable ? high : cell.high;
      low = is_usable ? low : impl::add(cell.low, 0.0);
    }
    cell = {high, impl::add(low, 0.0)};
    values_[position] = high;
  }

  /// Clears a range of entries, after calling `take(position, term)` with their terms, by
  /// rising position.
  void drain(std::size_t first, std::size_t end,
             const std::function<void(std::size_t, double)>& take);
  /// Stores each sum, rounded once.
  void round();

  /// Whether someone else changed an entry, other than to clear it before its first term.
  bool was_overwritten() const { return was_overwritten_; }

 private:
  struct Cell {
    /// What we last saw in the entry.
    double high;
    /// -0 until the first term.
    double low;
  };

  struct Spill {
    std::size_t position;
    double term;
    /// It cancels the earlier ones of its position.
    bool restarts = false;
  };

  Cell& current(std::size_t position) {
    Cell& cell = cells_[position];
    if (impl::bits_of(cell.high) != impl::bits_of(values_[position])) {
      restart(position);
    }
    return cell;
  }

  void restart(std::size_t position);
  void set_aside(const Spill& spill);
  /// Calls `visit(position, cell, first spill, last)` for a range of entries.
  template <class Visit>
  void for_each_sum(std::size_t first, std::size_t end, const Visit& visit);

  double* values_;
  std::vector<Cell> cells_;
  /// Rows start at all remainders of a prime.
  std::array<std::mutex, 251> mutexes_;
  std::mutex of_spills_;
  std::vector<Spill> spills_;
  std::atomic<bool> was_overwritten_{false};
};

}  // namespace reprosparse::tpetra_override
