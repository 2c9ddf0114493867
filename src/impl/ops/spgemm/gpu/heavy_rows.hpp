// The pattern of a row of C that is too long for a lane group's table, by a whole team.
//
// No order binds here, so the products are dealt out evenly. Their columns are marked in a bitmap,
// which reads back sorted; a row that spans more columns than it holds takes several windows. A
// wide row with few entries would waste those, and uses the same scratch as a table of keys.
#pragma once

#include <cstdint>

#include "impl/ops/spgemm/gpu/bins.hpp"
#include "impl/ops/spgemm/gpu/hashmap_accumulator.hpp"
#include "impl/ops/spgemm/gpu/walk.hpp"

namespace reprosparse::impl::gpu {

template <class Gpu>
struct HeavyRowPattern {
  static constexpr const char* label = "ReproSparse::spgemm::heavy_row_pattern";
  static constexpr int team_size = tuning::heavy_team_size;
  static constexpr int teams_per_unit = 1280 / team_size;
  static constexpr int waves = team_size / Gpu::lanes;
  static constexpr int window_columns = 32 * tuning::heavy_words;
  static_assert(tuning::heavy_words <= team_size * Gpu::lanes, "a thread counts a wave's words");
  struct Scratch {
    int words[tuning::heavy_words];
    /// For each span, the products up to its end, and its entry in B less its first product.
    Index span_ends[team_size];
    Index span_shifts[team_size];
    int block_starts[team_size];
    TeamScan<Gpu, Index, team_size> scan;
    int wave_maxima[waves];
  };

  Factors factors;
  RowList rows;
  /// C's offsets; while counting, the array that gets the counts.
  Indices c_offsets;
  /// Absent while counting.
  Indices c_columns;
  /// While counting, rows with another mark than this in place of their count are left out.
  Index mark = uncounted;

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& scratch) const {
    const Index row = rows[team.index()];
    if (!fills() && c_offsets[row] != mark) {
      return;
    }
    const Entries a{factors.a_offsets[row], factors.a_offsets[row + 1]};
    const Index first = fills() ? c_offsets[row] : 0;
    int lowest = no_key;
    int highest = 0;
    Index products = 0;
    for (Index entry = a.begin + team.rank(); entry < a.end; entry += team_size) {
      if (const Span span = factors.span(entry); span.length > 0) {
        lowest = smaller(lowest, factors.b_columns[span.begin]);
        highest = larger(highest, factors.b_columns[span.begin + span.length - 1]);
        products += span.length;
      }
    }
    lowest = -team_maximum(team, scratch, -lowest);
    highest = team_maximum(team, scratch, highest);

    Index bound = tuning::heavy_words;
    if (highest - lowest >= window_columns) {
      bound = fills() ? c_offsets[row + 1] - first : scratch.scan(team, products).total;
    }
    const Index count = 2 * bound <= tuning::heavy_words
                            ? by_table(team, scratch, a, static_cast<int>(bound), first)
                            : by_bitmap(team, scratch, a, lowest, highest, first);
    if (!fills() && team.rank() == 0) {
      c_offsets.set(row, count);
    }
  }

 private:
  struct Entries {
    Index begin;
    Index end;
  };

  REPROSPARSE_DEVICE bool fills() const { return c_columns.data != nullptr; }

  template <class Team>
  static REPROSPARSE_DEVICE int team_maximum(const Team& team, Scratch& scratch, int value) {
    const auto wave = team.template group<Gpu::lanes>();
    value = group_maximum(wave, value);
    if (wave.lane() == 0) {
      scratch.wave_maxima[team.rank() / Gpu::lanes] = value;
    }
    team.barrier();
    for (const int other : scratch.wave_maxima) {
      value = larger(value, other);
    }
    team.barrier();
    return value;
  }

  /// Calls `visit` with the column of each product. The first barrier comes before any visit and
  /// the last after all.
  template <class Team, class SpanOf, class Visit>
  REPROSPARSE_DEVICE void for_each_column(const Team& team, Scratch& scratch, Entries a,
                                          const SpanOf& span_of, const Visit& visit) const {
    for (Index first = a.begin; first < a.end; first += team_size) {
      const Span span = first + team.rank() < a.end ? span_of(first + team.rank()) : Span{0, 0};
      const auto products = scratch.scan(team, span.length);
      scratch.span_ends[team.rank()] = products.before + span.length;
      scratch.span_shifts[team.rank()] = span.begin - products.before;
      team.barrier();
      const Index share = divide_up<Index>(products.total, team_size) * Gpu::lanes;
      const Index begin = team.rank() / Gpu::lanes * share;
      visit_share(scratch, begin + team.rank() % Gpu::lanes, smaller(begin + share, products.total),
                  visit);
      team.barrier();
    }
  }

  template <class Visit>
  REPROSPARSE_DEVICE void visit_share(const Scratch& scratch, Index product, Index end,
                                      const Visit& visit) const {
    int span = 0;
    for (int half = team_size / 2; half > 0; half /= 2) {
      span += scratch.span_ends[span + half - 1] <= product ? half : 0;
    }
    Index span_end = scratch.span_ends[span];
    Index shift = scratch.span_shifts[span];
    while (product < end) {
      int columns[tuning::steps_ahead];
      REPROSPARSE_UNROLL
      for (int& column : columns) {
        column = no_key;
        if (product < end) {
          while (span_end <= product) {
            span_end = scratch.span_ends[++span];
            shift = scratch.span_shifts[span];
          }
          column = factors.b_columns[product + shift];
        }
        product += Gpu::lanes;
      }
      REPROSPARSE_UNROLL
      for (const int column : columns) {
        if (column != no_key) {
          visit(column);
        }
      }
    }
  }

  template <class Team>
  REPROSPARSE_DEVICE Index by_table(const Team& team, Scratch& scratch, Entries a, int bound,
                                    Index first) const {
    int bits = 1;
    while (1 << bits < 2 * bound) {
      ++bits;
    }
    const int slots = 1 << bits;
    for (int slot = team.rank(); slot < slots; slot += team_size) {
      scratch.words[slot] = no_key;
    }
    Index found = 0;
    for_each_column(
        team, scratch, a, [&](Index entry) { return factors.span(entry); },
        [&](int column) {
          const int seen = probe_first_slot<Gpu>(scratch.words, bits, column);
          found +=
              claim_slot<Gpu>(scratch.words, bits, column, seen, unlimited_probes).is_new ? 1 : 0;
        });
    if (!fills()) {
      return scratch.scan(team, found).total;
    }
    sort_words(team, scratch.words, slots);
    for (int i = team.rank(); i < bound; i += team_size) {
      c_columns.set(first + i, scratch.words[i]);
    }
    return bound;
  }

  /// A bitonic sort of a power of two of words.
  template <class Team>
  static REPROSPARSE_DEVICE void sort_words(const Team& team, int* words, int count) {
    for (int run = 2; run <= count; run *= 2) {
      for (int distance = run / 2; distance > 0; distance /= 2) {
        for (int pair = team.rank(); pair < count / 2; pair += team_size) {
          const int low = 2 * pair - (pair & (distance - 1));
          const int high = low ^ (distance == run / 2 ? run - 1 : distance);
          const int a = words[low];
          const int b = words[high];
          words[low] = smaller(a, b);
          words[high] = larger(a, b);
        }
        team.barrier();
      }
    }
  }

  template <class Team>
  REPROSPARSE_DEVICE Index by_bitmap(const Team& team, Scratch& scratch, Entries a, int lowest,
                                     int highest, Index first) const {
    const bool one_window = highest - lowest < window_columns;
    Index count = 0;
    while (lowest != no_key) {
      const int columns = smaller(highest - lowest + 1, int{window_columns});
      const int blocks = divide_up(columns, 32 * Gpu::lanes);
      for (int word = team.rank(); word < blocks * Gpu::lanes; word += team_size) {
        scratch.words[word] = 0;
      }
      int next = no_key;
      const auto span_in_window = [&](Index entry) {
        const Span span = factors.span(entry);
        if (one_window) {
          return span;
        }
        const Index end = span.begin + span.length;
        const Index from = factors.b_columns.lower_bound(span.begin, end, lowest);
        const Index to = factors.b_columns.lower_bound(from, end, lowest + columns);
        next = to < end ? smaller(next, factors.b_columns[to]) : next;
        return Span{from, static_cast<int>(to - from)};
      };
      for_each_column(team, scratch, a, span_in_window, [&](int column) {
        const auto bit = static_cast<unsigned>(column - lowest);
        Gpu::atomic_or(&scratch.words[bit / 32], static_cast<int>(1U << bit % 32));
      });
      count += read_bitmap(team, scratch, blocks, lowest, first + count);
      lowest = one_window ? no_key : -team_maximum(team, scratch, -next);
    }
    return count;
  }

  /// Counts the marked columns and, when filling, writes them. A block is a word for each lane.
  template <class Team>
  REPROSPARSE_DEVICE Index read_bitmap(const Team& team, Scratch& scratch, int blocks, int lowest,
                                       Index first) const {
    int marked = 0;
    if (team.rank() < blocks) {
      for (int i = 0; i < Gpu::lanes; ++i) {
        // Each thread starts elsewhere in its block, and so in another bank.
        const int word = team.rank() * Gpu::lanes + (i + team.rank()) % Gpu::lanes;
        marked += count_bits(static_cast<unsigned>(scratch.words[word]));
      }
    }
    const auto counts = scratch.scan(team, Index{marked});
    if (fills()) {
      scratch.block_starts[team.rank()] = marked > 0 ? static_cast<int>(counts.before) : -1;
      team.barrier();
      const auto wave = team.template group<Gpu::lanes>();
      for (int block = team.rank() / Gpu::lanes; block < blocks; block += waves) {
        if (const int start = scratch.block_starts[block]; start >= 0) {
          write_block(wave, static_cast<unsigned>(scratch.words[block * Gpu::lanes + wave.lane()]),
                      lowest + block * Gpu::lanes * 32, first + start);
        }
      }
    }
    return counts.total;
  }

  /// Lane i finds the block's i-th marked column, so that the stores are adjacent.
  template <class Wave>
  REPROSPARSE_DEVICE void write_block(const Wave& wave, unsigned word, int lowest,
                                      Index first) const {
    const int up_to_own = inclusive_scan(wave, count_bits(word));
    const int total = wave.shuffle(up_to_own, Gpu::lanes - 1);
    for (int done = 0; done < total; done += Gpu::lanes) {
      const int wanted = done + wave.lane();
      int holder = 0;
      int skip = wanted;
      REPROSPARSE_UNROLL
      for (int half = Gpu::lanes / 2; half > 0; half /= 2) {
        if (const int before = wave.shuffle(up_to_own, holder + half - 1); before <= wanted) {
          holder += half;
          skip = wanted - before;
        }
      }
      const unsigned bits = wave.shuffle(word, holder);
      int bit = 0;
      REPROSPARSE_UNROLL
      for (int half = 16; half > 0; half /= 2) {
        if (const int below = count_bits(bits >> bit & ((1U << half) - 1)); below <= skip) {
          bit += half;
          skip -= below;
        }
      }
      if (wanted < total) {
        c_columns.set(first + wanted, lowest + holder * 32 + bit);
      }
    }
  }
};

}  // namespace reprosparse::impl::gpu
