// The functions of launch.hpp on a host's threads. Each worker copies the body: a local one cannot
// alias the arrays, so its members stay in registers.
#pragma once

#include <algorithm>

#include "impl/launch/bodies.hpp"
#include "impl/launch/host/instruction_sets.hpp"
#include "impl/launch/host/workers.hpp"

namespace reprosparse::impl::host {

/// Terms that `add_exactly` forms at a time. They and the operands fit the first-level cache.
constexpr int term_block = 4 * chunk_terms;

/// Adds whole chunks of terms, with the instruction set in use.
void add_chunks(const double* terms, int chunks, LongAccumulator& sum);
/// Workers finish together, and a mutex would put most of them to sleep.
void raise_atomically(std::uint64_t& maximum, std::uint64_t value);
void join_atomically(Totals& all, const Totals& part);
void join_atomically(LongAccumulator& all, const LongAccumulator& part);

template <int Parts, class Term>
void add_block(const Term term, Index begin, int count, LongAccumulator* sums) {
  alignas(cache_line_bytes) double terms[Parts][term_block];
  for (int k = 0; k < count; ++k) {
    const auto value = term(begin + k);
    for (int part = 0; part < Parts; ++part) {
      terms[part][k] = part_of(value, part);
    }
  }
  const int chunks = divide_up(count, chunk_terms);
  for (int part = 0; part < Parts; ++part) {
    std::fill_n(terms[part] + count, chunks * chunk_terms - count, 0.0);
    add_chunks(terms[part], chunks, sums[part]);
  }
}

/// One worker adds `term(i)` for a range of i to sums that others add to as well.
template <int Parts, class Term>
void add_exactly_to(LongAccumulator* sums, Range range, const Term& term) {
  LongAccumulator own[Parts] = {};
  for (Index begin = range.begin; begin < range.end; begin += term_block) {
    add_block<Parts>(term, begin, static_cast<int>(smaller<Index>(range.end - begin, term_block)),
                     own);
  }
  for (int part = 0; part < Parts; ++part) {
    join_atomically(sums[part], own[part]);
  }
}

struct Launcher {
  Space space;

  template <class Body>
  void for_each(Index count, const Body& shared, Index work = 0) const {
    Workers(space, count + work).run_ranges(Body::label, count, [&](Range range, int /*worker*/) {
      const Body body = shared;
      for (Index i = range.begin; i < range.end; ++i) {
        body(i);
      }
    });
  }

  template <class Body>
  void for_each_entry(const Pattern& a, const Body& shared) const {
    Workers(space, a.nnz).run_ranges(Body::label, a.nnz, [&](Range range, int /*worker*/) {
      for_each_row_part(a, range, [body = shared](Index row, Range entries) {
        for (Index k = entries.begin; k < entries.end; ++k) {
          body(row, k);
        }
      });
    });
  }

  template <class Body>
  void transform(Index rows, Index columns, const Body& body) const {
    for_each_block(Body::label, rows, columns, [&](Range block, Index j) {
      const auto column = body.column(j);
      for (Index i = block.begin; i < block.end; ++i) {
        column.store(i, column.load(i));
      }
    });
  }

  template <class Body>
  Totals reduce(Index count, const Body& shared) const {
    Totals all{};
    Workers(space, count).run_ranges(Body::label, count, [&](Range range, int /*worker*/) {
      const Body body = shared;
      Totals totals{};
      for (Index i = range.begin; i < range.end; ++i) {
        body(i, totals);
      }
      join_atomically(all, totals);
    });
    return all;
  }

  template <Summation How, class Body>
  void sum_rows(const RowCounts& counts, const Body& body) const {
    for_each(counts.rows, ThreadPerRow<How, Body>{body, counts.vectors},
             counts.entries * counts.vectors);
  }

  template <class Body>
  void add_exactly(Index rows, Index columns, const Body& body, LongAccumulator* sums) const {
    constexpr int parts = ScalarTraits<typename Body::Scalar>::parts;
    constexpr Index group = 16;
    current_instruction_set();  // It may throw, which a worker must not.
    const Workers workers(space, rows * columns);
    const Index groups = divide_up(columns, group);
    const Index shares = larger(divide_up(workers.tasks(tasks_per_worker), groups),
                                divide_up(rows, LongAccumulator::terms_between_carries));
    workers.run(Body::label, shares * groups, [&](Index task, int /*worker*/) {
      const Range range = share_of(rows, shares, task / groups);
      const Index first = task % groups * group;
      const Index count = smaller(group, columns - first);
      LongAccumulator own[group * parts];
      std::fill_n(own, count * parts, LongAccumulator{});
      for (Index begin = range.begin; begin < range.end; begin += term_block) {
        for (Index j = 0; j < count; ++j) {
          if (!body.skips(first + j)) {
            add_block<parts>(body.column(first + j), begin,
                             static_cast<int>(smaller<Index>(range.end - begin, term_block)),
                             own + j * parts);
          }
        }
      }
      for (Index k = 0; k < count * parts; ++k) {
        join_atomically(sums[first * parts + k], own[k]);
      }
    });
  }

  template <class Body>
  void raise_maxima(Index rows, Index columns, const Body& body, std::uint64_t* maxima) const {
    for_each_block(Body::label, rows, columns, [&](Range block, Index j) {
      if (!body.skips(j)) {
        const auto term = body.column(j);
        std::uint64_t largest = 0;
        for (Index i = block.begin; i < block.end; ++i) {
          largest = larger(largest, term(i));
        }
        raise_atomically(maxima[j], largest);
      }
    });
  }

  Index prefix_sums(Indices numbers, Index count) const;
  Sorted sort(Indices keys, Index count, Index bound, Lifetime lifetime) const;

 private:
  /// Takes all columns of a block of rows in turn, since they may share lines of the cache.
  template <class Visit>
  void for_each_block(const char* label, Index rows, Index columns, const Visit& visit) const {
    Workers(space, rows * columns).run_ranges(label, rows, [&](Range range, int /*worker*/) {
      const Index block = columns == 1 ? rows : term_block;
      for (Index begin = range.begin; begin < range.end; begin += block) {
        for (Index j = 0; j < columns; ++j) {
          visit(Range{begin, smaller(begin + block, range.end)}, j);
        }
      }
    });
  }
};

}  // namespace reprosparse::impl::host
