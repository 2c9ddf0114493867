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
  static constexpr int ahead = tuning::chunks_ahead;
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
  const std::uint16_t* products;
  Values<Scalar> values;

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& scratch) const {
    const Index number = team.index() * groups + team.rank() / chunk_products;
    if (number >= count) {
      return;
    }
    const auto group = team.template group<chunk_products>();
    GroupScratch& own = scratch.of_group[team.rank() / chunk_products];
    const RecordedTask task = tasks[number];
    const std::uint16_t* const own_products = products + task.first_product + group.lane();
    const RecordedSpan* const own_spans = spans + task.first_span;
    const int left = task.products - group.lane();
    const auto load_chunks = [&](int first, unsigned(&chunks)[ahead]) {
      REPROSPARSE_UNROLL
      for (int j = 0; j < ahead; ++j) {
        chunks[j] = Gpu::template load_if<Reuse::none>(first + j * chunk_products < left,
                                                       own_products + first + j * chunk_products);
      }
    };
    unsigned next[ahead];
    load_chunks(0, next);
    unsigned last_span = ~0U;
    REPROSPARSE_NO_UNROLL
    for (int first = 0; first < task.products; first += ahead * chunk_products) {
      unsigned chunks[ahead];
      RecordedSpan met[ahead];
      REPROSPARSE_UNROLL
      for (int j = 0; j < ahead; ++j) {
        chunks[j] = next[j];
        const auto opening =
            static_cast<unsigned>(group.ballot((chunks[j] & RecordedProduct::opens_span) != 0));
        met[j] = own_spans[last_span + count_bits(opening << (chunk_products - 1 - group.lane()))];
        last_span += count_bits(opening);
      }
      load_chunks(first + ahead * chunk_products, next);
      Scalar terms[ahead];
      REPROSPARSE_UNROLL
      for (int j = 0; j < ahead; ++j) {
        const int product = first + j * chunk_products;
        terms[j] =
            multiply(values.a[met[j].a_entry],
                     Gpu::template load_if<Reuse::of_itself>(
                         product < left, values.b + (met[j].b_shift + product + group.lane())));
      }
      REPROSPARSE_UNROLL
      for (int j = 0; j < ahead; ++j) {
        add_in_turns(group, own, chunks[j], first + j * chunk_products < left, terms[j]);
      }
    }
    REPROSPARSE_UNROLL_BY_4
    for (int i = group.lane(); i < task.entries; i += chunk_products) {
      values.c[task.c_begin + i] = canonical(own.sums[i]);
    }
  }

 private:
  template <class Group>
  static REPROSPARSE_DEVICE void add_in_turns(const Group& group, GroupScratch& own, unsigned bits,
                                              bool exists, Scalar term) {
    const unsigned position = RecordedProduct::position(bits);
    const unsigned own_turn = bits / RecordedProduct::one_turn;
    const bool is_crowded = group.ballot(own_turn >= tuning::most_turns) != 0;
    Scalar& sum = own.sums[position];
    const bool leads = exists && own_turn == 0;
    Scalar total = add(leads && (bits & RecordedProduct::opens_sum) == 0 ? sum : Scalar{}, term);
    if (is_crowded) {
      // The first lane of each sum collects the terms of the others, which takes no turns.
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
    }
    if (leads) {
      sum = total;
    }
    group.sync();  // The next turn or chunk may add to this sum from another lane.
    REPROSPARSE_NO_UNROLL
    for (unsigned turn = 1; !is_crowded && group.ballot(own_turn >= turn) != 0; ++turn) {
      if (own_turn == turn) {
        sum = add(sum, term);
      }
      group.sync();
    }
  }
};

}  // namespace reprosparse::impl::gpu
