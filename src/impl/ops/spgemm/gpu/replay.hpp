// Adds up the rows that record.hpp lists. A lane group keeps a task's sums in scratch.
#pragma once

#include <cstdint>

#include "impl/ops/spgemm/gpu/record.hpp"
#include "impl/ops/spgemm/gpu/walk.hpp"

namespace reprosparse::impl::gpu {

template <class Gpu, class Scalar>
struct ReplayRecord {
  static constexpr const char* label = "ReproSparse::spgemm::replay";
  static constexpr int team_size = 64;
  static constexpr int teams_per_unit = (is_complex<Scalar> ? 768 : 1280) / team_size;
  static constexpr int groups = team_size / chunk_products;
  using Round = RecordedRound;
  struct alignas(16) GroupScratch {
    Scalar sums[tuning::slice_entries];
    /// Of a crowded chunk.
    Scalar terms[chunk_products];
    unsigned positions[chunk_products];
  };
  struct Scratch {
    GroupScratch of_group[groups];
  };

  Index count;
  const RecordedTask* tasks;
  const RecordedSpan* spans;
  const Round::Word* words;
  Values<Scalar> values;

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& scratch) const {
    const auto group = team.template group<chunk_products>();
    // The shuffle tells the compiler that the group's lanes take every branch together.
    const int own_group = group.shuffle(team.rank() / chunk_products, 0);
    const Index number = team.index() * groups + own_group;
    if (number >= count) {
      return;
    }
    const RecordedTask task = tasks[number];
    if (task.products == 0) {
      return;
    }
    GroupScratch& own = scratch.of_group[own_group];
    add_products(group, own, task, words + Round::first_word(number, task.first_product));
    REPROSPARSE_UNROLL_BY_4
    for (int i = group.lane(); i < task.entries; i += chunk_products) {
      values.c[task.c_begin + i] = canonical(own.sums[i]);
    }
  }

 private:
  /// A step loads one round's values, the next round's spans and the word after that. Only the next
  /// step uses any of them, so the compiler cannot make one load wait for another.
  template <class Group>
  REPROSPARSE_DEVICE void add_products(const Group& group, GroupScratch& own,
                                       const RecordedTask& task,
                                       const Round::Word* own_words) const {
    own_words += group.lane();
    const auto word_at = [&](int first) {
      return Gpu::template load_if<Reuse::none>(
          first < task.products, own_words + static_cast<unsigned>(first) / Round::chunks);
    };
    Round::Word of_values = 0;
    Round::Word of_spans = word_at(0);
    Round::Word newest = word_at(Round::products);
    unsigned last_span = task.first_span - 1;
    RecordedSpan met[Round::chunks];
    meet_spans(group, of_spans, last_span, met);
    Scalar a[Round::chunks] = {};
    Scalar b[Round::chunks] = {};
    REPROSPARSE_NO_UNROLL
    for (int first = 0;; first += Round::products) {
      Scalar terms[Round::chunks];
      REPROSPARSE_UNROLL
      for (int j = 0; j < Round::chunks; ++j) {
        terms[j] = multiply(a[j], b[j]);
      }
      if (first > 0) {
        REPROSPARSE_UNROLL
        for (int j = 0; j < Round::chunks; ++j) {
          add_in_turns(group, own, Round::bits(of_values, j), terms[j]);
        }
      }
      if (first >= task.products) {
        return;
      }
      REPROSPARSE_UNROLL
      for (int j = 0; j < Round::chunks; ++j) {
        const int product = smaller(first + j * chunk_products + group.lane(), task.products - 1);
        a[j] = Gpu::template load_if<Reuse::of_itself>(true, values.a + met[j].a_entry);
        b[j] = Gpu::template load_if<Reuse::of_itself>(true, values.b + (met[j].b_shift + product));
      }
      of_values = of_spans;
      of_spans = newest;
      meet_spans(group, of_spans, last_span, met);
      newest = word_at(first + 2 * Round::products);
    }
  }

  template <class Group>
  REPROSPARSE_DEVICE void meet_spans(const Group& group, Round::Word word, unsigned& last_span,
                                     RecordedSpan (&met)[Round::chunks]) const {
    REPROSPARSE_UNROLL
    for (int j = 0; j < Round::chunks; ++j) {
      const auto opening = static_cast<unsigned>(
          group.ballot((Round::bits(word, j) & RecordedProduct::opens_span) != 0));
      met[j] = spans[last_span + count_bits(opening << (chunk_products - 1 - group.lane()))];
      last_span += count_bits(opening);
    }
  }

  template <class Group>
  static REPROSPARSE_DEVICE void add_in_turns(const Group& group, GroupScratch& own, unsigned bits,
                                              Scalar term) {
    Scalar& sum = own.sums[RecordedProduct::position(bits)];
    const Scalar total = add((bits & RecordedProduct::resumes) != 0 ? sum : Scalar{}, term);
    if ((bits & RecordedProduct::leads) != 0) {
      sum = total;
    }
    group.sync();  // The next turn or chunk may add to this sum from another lane.
    if (group.ballot(RecordedProduct::turn(bits) > 0) != 0) {
      add_later_turns(group, own, bits, term, total);
    }
  }

  /// `total` is the sum so far in the lanes that lead.
  template <class Group>
  static REPROSPARSE_DEVICE void add_later_turns(const Group& group, GroupScratch& own,
                                                 unsigned bits, Scalar term, Scalar total) {
    const unsigned position = RecordedProduct::position(bits);
    const unsigned own_turn = RecordedProduct::turn(bits);
    Scalar& sum = own.sums[position];
    if (group.ballot(own_turn >= tuning::most_turns) == 0) {
      unsigned turn = 1;
      do {
        if (own_turn == turn) {
          sum = add(sum, term);
        }
        group.sync();
      } while (group.ballot(own_turn > turn++) != 0);
      return;
    }
    // In a crowded chunk, the first lane of each sum collects the terms of the others.
    own.terms[group.lane()] = term;
    own.positions[group.lane()] = own_turn > 0 ? position : ~0U;
    group.sync();
    REPROSPARSE_UNROLL
    for (int lane = 1; lane < chunk_products; ++lane) {
      const Scalar other = own.terms[lane];
      if (own.positions[lane] == position) {
        total = add(total, other);
      }
    }
    if ((bits & RecordedProduct::leads) != 0) {
      sum = total;
    }
    group.sync();
  }
};

}  // namespace reprosparse::impl::gpu
