// The scan of a pattern, and the hash by which plans recognise it.
#include "impl/checks/pattern_hash.hpp"

#include <set>

#include "impl/checks/checked_pattern.hpp"
#include "support/draw.hpp"

namespace reprosparse::test {
namespace {

ON_EACH_BACKEND(PatternHash);

using impl::strip_entries;
using impl::strip_lanes;

std::uint64_t hash_of(const Target& target, const HostMatrix& a, const Storage& storage = {}) {
  return detail::summarise(target.space, DeviceMatrix(target, a, storage).raw()).hash;
}

/// A pattern with no entries is known by its sizes alone.
std::uint64_t serial_hash(const HostMatrix& a) {
  std::uint64_t hash = 0;
  std::vector<Index> columns;
  for (Index row = 0; row < length(a.rows); ++row) {
    for (const auto& entry : a.rows[row]) {
      columns.push_back(entry.column);
    }
    hash += impl::share_of_row(row, length(columns));
  }
  const Index entries = length(columns);
  columns.resize(entries + strip_entries);
  for (Index k = 0; k < entries; ++k) {
    if (k % strip_entries < strip_lanes) {
      Index lane[impl::lane_entries];
      for (Index i = 0; i < impl::lane_entries; ++i) {
        lane[i] = columns[k + i * strip_lanes];
      }
      hash += impl::share_of_lane(k, lane);
    }
  }
  return entries == 0 ? 0 : hash;
}

TEST_P(PatternHash, IsTheSameInAnyStorage) {
  for (int seed = 0; seed < trials(load(), 60); ++seed) {
    Draw draw(target.scalar, seed);
    const Index rows = 1 + draw.size(12);
    const Index cols = 1 + draw.size(30);
    const HostMatrix a = draw.matrix(rows, cols, draw.size(load() == Load::simulated ? 12 : 17));
    ASSERT_EQ(hash_of(target, a, draw.storage()), serial_hash(a)) << "seed " << seed;
  }
}

TEST_P(PatternHash, TakesEveryEntryAtTheEndsOfLanesAndStrips) {
  for (const Index whole : {strip_lanes, strip_entries, 64 * strip_entries}) {
    for (const Index entries : {whole - 1, whole, whole + 1}) {
      const HostMatrix a = inputs.matrix({1, entries - 1}, 2 * whole);
      EXPECT_EQ(hash_of(target, a), serial_hash(a)) << entries << " entries";
    }
  }
}

TEST_P(PatternHash, TellsApartPatternsThatDifferInOneLane) {
  HostMatrix a = inputs.matrix({strip_entries, 0}, 1000);
  a.cols = Index{1} << 40;
  std::set<std::uint64_t> seen;
  const auto is_new = [&](const HostMatrix& b) {
    return seen.insert(hash_of(target, b, {false, true})).second;
  };
  ASSERT_TRUE(is_new(a));
  for (Index k = 5; k < strip_entries; k += strip_lanes) {
    for (const int bit : {0, 30, 39}) {
      HostMatrix changed = a;
      changed.rows[0][k].column ^= Index{1} << bit;
      EXPECT_TRUE(is_new(changed)) << "bit " << bit << " of entry " << k;
    }
    for (Index l = k + strip_lanes; l < strip_entries; l += strip_lanes) {
      HostMatrix swapped = a;
      std::swap(swapped.rows[0][k], swapped.rows[0][l]);
      EXPECT_TRUE(is_new(swapped)) << "entries " << k << " and " << l;
    }
  }
  std::swap(a.rows[0], a.rows[1]);
  EXPECT_TRUE(is_new(a));
}

TEST(RowWeights, NoRegularMoveOfOffsetsCancels) {
  const std::vector<std::vector<int>> moves{{1, -1}, {1, -2, 1}, {1, -1, -1, 1}, {1, -3, 3, -1}};
  for (const std::vector<int>& move : moves) {
    for (const Index stride : {1, 2, 3, 32, 100, 512, 65536}) {
      for (Index first = 0; first < 20000; ++first) {
        std::uint64_t change = 0;
        Index row = first;
        for (const int by : move) {
          change += impl::share_of_row(row, 1000 + by) - impl::share_of_row(row, 1000);
          row += stride;
        }
        ASSERT_NE(change, 0) << move.size() << " rows from " << first << ", " << stride << " apart";
      }
    }
  }
}

TEST_P(PatternHash, ItsScanFindsOneFaultyPairAnywhereAndNoneBetweenRows) {
  for (int seed = 0; seed < trials(load(), 120); ++seed) {
    Draw draw(target.scalar, seed);
    // With so few columns, rows often start at or below the end of the one before.
    HostMatrix a = draw.inputs.matrix(draw.inputs.lengths(1 + draw.size(12), 0, 4), 5);
    Row& row = *a.rows.insert(a.rows.begin() + draw.inputs.below(length(a.rows) + 1),
                              draw.inputs.row(2, 0, 5, Columns::sorted));
    const bool falls = seed % 3 == 1;
    const bool repeats = seed % 3 == 2;
    if (falls) {
      std::swap(row[0], row[1]);
    } else if (repeats) {
      row[1] = row[0];
    }
    const DeviceMatrix stored(target, a, draw.storage());
    const impl::PatternStats stats =
        impl::CheckedPattern::in_place(target.space, "A", stored.raw(), impl::Depth::columns)
            .stats();
    ASSERT_EQ(stats.sorted, !falls) << "seed " << seed;
    ASSERT_EQ(stats.has_repeats, repeats) << "seed " << seed;
  }
}

}  // namespace
}  // namespace reprosparse::test
