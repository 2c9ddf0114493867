// Levels of fill, row after row. A's entries have level 0. Eliminating an entry of level p with an
// entry of level q in an earlier row of U makes one of level p + q + 1.
#include <algorithm>
#include <functional>
#include <new>
#include <queue>

#include "impl/ops/ilu/factor_pattern.hpp"

namespace reprosparse::impl::host {
namespace {

class Filler {
 public:
  Filler(const Pattern& a, int level) : a_(a), most_(level), level_of_(a.rows, absent) {
    out_.offsets.reserve(a.rows + 1);
    out_.offsets.push_back(0);
    out_.columns.reserve(a.nnz);
    upper_offsets_.push_back(0);
  }

  FilledPattern run() && {
    for (Index row = 0; row < a_.rows; ++row) {
      fill(row);
    }
    return std::move(out_);
  }

 private:
  static constexpr int absent = -1;

  struct UpperEntry {
    Index column;
    int level;
  };

  void fill(Index row) {
    for (Index k = a_.offsets[row]; k < a_.offsets[row + 1]; ++k) {
      reach(row, a_.columns[k], 0);
    }
    for (; !lower_.empty(); lower_.pop()) {
      const Index pivot = lower_.top();
      const Index own = level_of_[pivot];
      out_.columns.push_back(pivot);
      // The new entries lie to the right of the pivot, which so stays on top.
      for (Index k = upper_offsets_[pivot];
           k < upper_offsets_[pivot + 1] && own + upper_[k].level < most_; ++k) {
        reach(row, upper_[k].column, static_cast<int>(own + upper_[k].level + 1));
      }
    }
    std::sort(rest_.begin(), rest_.end());
    out_.columns.insert(out_.columns.end(), rest_.begin(), rest_.end());
    keep_upper(row);
    for (auto column = out_.columns.begin() + out_.offsets.back(); column != out_.columns.end();
         ++column) {
      level_of_[*column] = absent;
    }
    out_.offsets.push_back(static_cast<Index>(out_.columns.size()));
    rest_.clear();
  }

  void reach(Index row, Index column, int level) {
    int& known = level_of_[column];
    if (known == absent) {
      column < row ? lower_.push(column) : rest_.push_back(column);
    }
    known = known == absent ? level : smaller(known, level);
  }

  /// Keeps the entries of U that can still make fill, the lowest levels first.
  void keep_upper(Index row) {
    for (const Index column : rest_) {
      if (column > row && level_of_[column] < most_) {
        upper_.push_back({column, level_of_[column]});
      }
    }
    std::sort(upper_.begin() + upper_offsets_.back(), upper_.end(),
              [](const UpperEntry& p, const UpperEntry& q) { return p.level < q.level; });
    upper_offsets_.push_back(static_cast<Index>(upper_.size()));
  }

  Pattern a_;
  int most_;
  FilledPattern out_;
  std::vector<UpperEntry> upper_;
  std::vector<Index> upper_offsets_;
  // The row at hand: each column's level, its columns of L that are left, and its others.
  std::vector<int> level_of_;
  std::priority_queue<Index, std::vector<Index>, std::greater<>> lower_;
  std::vector<Index> rest_;
};

}  // namespace

FilledPattern filled_pattern(const Pattern& a, int level) {
  try {
    return Filler(a, level).run();
  } catch (const std::bad_alloc&) {
    fail("out of memory: the pattern of ILU(", level, ") does not fit the host; try a lower level");
  }
}

}  // namespace reprosparse::impl::host
