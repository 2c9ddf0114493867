#include "interop/tpetra_override/running_sums.hpp"

#include <algorithm>

#include "impl/runtime/pages.hpp"

namespace reprosparse::tpetra_override {
namespace {

constexpr double no_terms = -0.0;

bool has_terms(double low) { return impl::bits_of(low) != impl::bits_of(no_terms); }

}  // namespace

RunningSums::RunningSums(double* values, std::size_t size) : values_(values) {
  cells_.reserve(size);
  impl::prefer_huge_pages(cells_.data(), size * sizeof(Cell));
  for (std::size_t position = 0; position < size; ++position) {
    cells_.push_back({values[position], no_terms});
  }
}

void RunningSums::restart(std::size_t position) {
  Cell& cell = cells_[position];
  if (has_terms(cell.low)) {
    set_aside({position, 0, true});
  }
  if (has_terms(cell.low) || values_[position] != 0) {
    was_overwritten_ = true;
  }
  cell = {values_[position], no_terms};
}

void RunningSums::set_aside(const Spill& spill) {
  const std::lock_guard lock(of_spills_);
  spills_.push_back(spill);
}

template <class Visit>
void RunningSums::for_each_sum(std::size_t first, std::size_t end, const Visit& visit) {
  for (std::size_t position = first; position < end; ++position) {
    current(position);
  }
  std::stable_sort(spills_.begin(), spills_.end(),
                   [](const Spill& a, const Spill& b) { return a.position < b.position; });
  auto last = std::partition_point(spills_.begin(), spills_.end(),
                                   [&](const Spill& spill) { return spill.position < first; });
  const auto first_visited = last;
  for (std::size_t position = first; position < end; ++position) {
    auto spill = last;
    for (; last != spills_.end() && last->position == position; ++last) {
      spill = last->restarts ? last + 1 : spill;
    }
    visit(position, cells_[position], spill, last);
  }
  spills_.erase(first_visited, last);
}

void RunningSums::drain(std::size_t first, std::size_t end,
                        const std::function<void(std::size_t, double)>& take) {
  for_each_sum(first, end, [&](std::size_t position, Cell& cell, auto spill, auto last) {
    for (const double part : {cell.high, cell.low}) {
      if (part != 0) {
        take(position, part);
      }
    }
    std::for_each(spill, last, [&](const Spill& other) { take(position, other.term); });
    values_[position] = 0;
    cell = {0, no_terms};
  });
}

void RunningSums::round() {
  for_each_sum(0, size(), [&](std::size_t position, const Cell& cell, auto spill, auto last) {
    if (spill == last) {
      values_[position] = impl::add(cell.high, cell.low);
      return;
    }
    impl::LongAccumulator sum{};
    sum.add(cell.high);
    sum.add(cell.low);
    std::for_each(spill, last, [&](const Spill& other) { sum.add(other.term); });
    values_[position] = sum.round<double>();
  });
}

}  // namespace reprosparse::tpetra_override
