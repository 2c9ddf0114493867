#include "ranks/thread_ranks.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <set>

#include "impl/ops/spmv/operands.hpp"
#include "impl/solvers/precision.hpp"

namespace reprosparse::test {
namespace {

using impl::Lifetime;
using impl::RankMatrix;

struct NumberedColumns final : impl::Ghosts {
  NumberedColumns(const ThreadRanks& all, std::vector<Index> own_numbers)
      : ranks(all), own(std::move(own_numbers)), numbers(own) {}

  void update(Space /*space*/, void* array, std::size_t bytes) const override {
    ranks.exchange(std::pair(&own, static_cast<const char*>(array)), [&](int, const auto& offer) {
      for (std::size_t k = 0; k < offer.first->size(); ++k) {
        const auto found = places.find((*offer.first)[k]);
        if (found != places.end() && found->second >= own.size()) {
          std::memcpy(static_cast<char*>(array) + found->second * bytes, offer.second + k * bytes,
                      bytes);
        }
      }
    });
  }

  const ThreadRanks& ranks;
  std::vector<Index> own;
  /// Of all columns, and the way back.
  std::vector<Index> numbers;
  std::map<Index, std::size_t> places;
};

const NumberedColumns& columns_of(const RankMatrix& a) {
  return dynamic_cast<const NumberedColumns&>(*a.ghosts);
}

/// With no `numbers`, the columns are taken as they are.
std::vector<GlobalRow> rows_of(const RankMatrix& a, const std::vector<Index>* numbers) {
  std::vector<GlobalRow> rows(a.pattern.rows);
  for (Index i = 0; i < a.pattern.rows; ++i) {
    for (Index k = a.pattern.offsets[i]; k < a.pattern.offsets[i + 1]; ++k) {
      const Index column = a.pattern.columns[k];
      rows[i].emplace_back(numbers == nullptr ? column : numbers->at(column),
                           static_cast<const double*>(a.values)[k]);
    }
  }
  return rows;
}

RankMatrix stored(Space space, const std::vector<GlobalRow>& rows, Index cols,
                  const std::function<Index(Index)>& place) {
  Index entries = 0;
  for (const GlobalRow& row : rows) {
    entries += static_cast<Index>(row.size());
  }
  RankMatrix a = RankMatrix::allocate(space, {static_cast<Index>(rows.size()), cols, entries},
                                      impl::ScalarKind::real64, Lifetime::plan);
  Index k = 0;
  a.pattern.offsets.set(0, 0);
  for (Index i = 0; i < a.pattern.rows; ++i) {
    for (const auto& [column, value] : rows[i]) {
      a.pattern.columns.set(k, place(column));
      static_cast<double*>(a.values)[k++] = value;
    }
    a.pattern.offsets.set(i + 1, k);
  }
  a.stats = impl::pattern_stats(space, a.pattern);
  return a;
}

class GhostedSpmv final : public impl::RankSpmv {
 public:
  explicit GhostedSpmv(std::shared_ptr<const impl::Ghosts> ghosts) : ghosts_(std::move(ghosts)) {}

  void apply(Space space, const impl::SpmvCall& own) override {
    std::vector<double> x(own.a.cols);
    std::copy_n(static_cast<const double*>(own.x.data), own.x.rows, x.begin());
    ghosts_->update(space, x.data(), sizeof(double));
    impl::SpmvCall call = own;
    call.x = {x.data(), own.a.cols};
    if (call.a.rows > 0) {
      impl::run_unplanned(space, call);
    }
  }
  std::size_t memory_bytes() const override { return 0; }

 private:
  std::shared_ptr<const impl::Ghosts> ghosts_;
};

class TwoProducts final : public impl::RankGalerkin {
 public:
  explicit TwoProducts(impl::Ranks& ranks) : ranks_(ranks) {}

  RankMatrix compute(Space space, const RankMatrix& r, const RankMatrix& a,
                     const RankMatrix& p) override {
    const auto widened = [&](const RankMatrix& factor) {
      return impl::in_precision(space, factor, a.scalar, impl::Lifetime::call);
    };
    return ranks_.product(space, widened(r), ranks_.product(space, a, widened(p)));
  }
  std::size_t memory_bytes() const override { return 0; }

 private:
  impl::Ranks& ranks_;
};

}  // namespace

std::vector<Index> numbers_of(const impl::Unknowns& unknowns) {
  std::vector<Index> numbers(unknowns.rows());
  for (Index row = 0; row < unknowns.rows(); ++row) {
    numbers[row] = impl::RowNumbers(unknowns)(row);
  }
  return numbers;
}

void Meeting::wait_for_all() {
  const auto ranks = static_cast<Index>(offers.size());
  std::unique_lock lock(mutex);
  const Index complete = (arrivals++ / ranks + 1) * ranks;
  if (arrivals == complete) {
    arrival.notify_all();
  }
  arrival.wait(lock, [&] { return arrivals >= complete; });
}

RankMatrix ThreadRanks::matrix(Space space, const std::vector<GlobalRow>& rows,
                               const std::vector<Index>& own) const {
  std::set<Index> ghosts;
  for (const GlobalRow& row : rows) {
    for (const auto& entry : row) {
      ghosts.insert(entry.first);
    }
  }
  for (const Index number : own) {
    ghosts.erase(number);
  }
  const auto columns = std::make_shared<NumberedColumns>(*this, own);
  columns->numbers.insert(columns->numbers.end(), ghosts.begin(), ghosts.end());
  for (const Index number : columns->numbers) {
    columns->places.emplace(number, columns->places.size());
  }
  RankMatrix a = stored(space, rows, static_cast<Index>(columns->numbers.size()),
                        [&](Index number) { return columns->places.at(number); });
  a.ghosts = columns;
  return a;
}

void ThreadRanks::add(Space /*space*/, std::int64_t* words, Index count) {
  std::vector<std::uint64_t> sums(count);
  exchange(words, [&](int, const std::int64_t* other) {
    std::transform(sums.begin(), sums.end(), other, sums.begin(), std::plus<std::uint64_t>());
  });
  std::copy(sums.begin(), sums.end(), words);
}

impl::Totals ThreadRanks::join(const impl::Totals& own) {
  impl::Totals all{};
  exchange(own, [&](int, const impl::Totals& other) { all.join(other); });
  return all;
}

Index ThreadRanks::count_before(Index count) {
  Index before = 0;
  exchange(count, [&](int rank, Index other) { before += rank < rank_ ? other : 0; });
  return before;
}

RankMatrix ThreadRanks::with_ghosts(Space space, RankMatrix a, const impl::Unknowns& domain) {
  const std::vector<Index> own = numbers_of(domain);
  std::vector<Index> all;
  exchange(own, [&](int, const auto& other) { all.insert(all.end(), other.begin(), other.end()); });
  return matrix(space, rows_of(a, &all), own);
}

RankMatrix ThreadRanks::adjoint(Space space, const RankMatrix& a, const impl::Unknowns& rows,
                                Lifetime /*lifetime*/) {
  const NumberedColumns& columns = columns_of(a);
  std::map<Index, GlobalRow> by_column;
  const std::pair offer(numbers_of(rows), rows_of(a, &columns.numbers));
  exchange(offer, [&](int, const auto& other) {
    for (std::size_t i = 0; i < other.first.size(); ++i) {
      for (const auto& [column, value] : other.second[i]) {
        by_column[column].emplace_back(other.first[i], value);
      }
    }
  });
  std::vector<GlobalRow> result;
  for (const Index number : columns.own) {
    GlobalRow& row = result.emplace_back(by_column[number]);
    std::sort(row.begin(), row.end());
  }
  return matrix(space, result, offer.first);
}

RankMatrix ThreadRanks::right_factor(Space space, const RankMatrix& a, const RankMatrix& b) const {
  const NumberedColumns& inner = columns_of(a);
  std::vector<GlobalRow> rows(inner.numbers.size());
  Index cols = 0;
  exchange(std::pair(inner.own, rows_of(b, &columns_of(b).numbers)), [&](int, const auto& other) {
    for (std::size_t i = 0; i < other.first.size(); ++i) {
      if (const auto found = inner.places.find(other.first[i]); found != inner.places.end()) {
        rows[found->second] = other.second[i];
        cols = std::max(cols, other.second[i].empty() ? 0 : other.second[i].back().first + 1);
      }
    }
  });
  return stored(space, rows, cols, [](Index number) { return number; });
}

RankMatrix ThreadRanks::product(Space space, const RankMatrix& a, const RankMatrix& b) {
  const RankMatrix c = impl::one_device().product(space, a, right_factor(space, a, b));
  return matrix(space, rows_of(c, nullptr), columns_of(b).own);
}

RankMatrix ThreadRanks::smoothed(Space space, const impl::Smoother& smoother, const RankMatrix& a,
                                 const RankMatrix& b) {
  const RankMatrix c = impl::one_device().smoothed(space, smoother, a, right_factor(space, a, b));
  return matrix(space, rows_of(c, nullptr), columns_of(b).own);
}

std::unique_ptr<impl::RankGalerkin> ThreadRanks::galerkin(impl::BlockSize /*nodes*/) {
  return std::make_unique<TwoProducts>(*this);
}

std::shared_ptr<impl::RankSpmv> ThreadRanks::plan(Space /*space*/, const RankMatrix& a) {
  return std::make_shared<GhostedSpmv>(a.ghosts);
}

}  // namespace reprosparse::test
