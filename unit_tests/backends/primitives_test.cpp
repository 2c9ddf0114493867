// Paths of the back ends' building blocks that only very large operands would reach.
#include <algorithm>
#include <map>
#include <numeric>
#include <vector>

#include "impl/launch/indices.hpp"
#include "impl/ops/spgemm/columns.hpp"
#include "support/backend_test.hpp"

namespace reprosparse::test {
namespace {

ON_EACH_BACKEND(Primitives);

/// 64-bit indices in a back end's memory.
struct DeviceIndices {
  impl::Buffer buffer;
  detail::IndexArray array;

  DeviceIndices(Space space, const std::vector<Index>& numbers)
      : buffer(impl::allocate<Index>(space, "ReproSparse::test", length(numbers), Lifetime::plan)),
        array{buffer.memory.get(), length(numbers), true} {
    write_indices(space, array, numbers);
  }
};

// A GPU takes 2,048 numbers a team, and another level beyond 2,048 teams.
TEST_P(Primitives, PrefixSumsHoldOnBothSidesOfEveryLevel) {
  std::vector<Index> counts{1, 2047, 2048, 600'000};
  if (load() == Load::heavy || huge_tests_wanted()) {
    counts.insert(counts.end(), {(1 << 22) - 1, 1 << 22});
  }
  for (const Index count : counts) {
    std::vector<Index> numbers = inputs.lengths(count + 1, 0, Index{1} << 33);
    const DeviceIndices sums(space, numbers);
    std::exclusive_scan(numbers.begin(), numbers.end(), numbers.begin(), Index{0});
    EXPECT_EQ(impl::prefix_sums(space, sums.array, count), numbers.back());
    EXPECT_TRUE(read_indices(space, sums.array) == numbers) << count << " numbers";
  }
}

// Products take slots of 64 bits from 2^27 entries on.
TEST_P(Primitives, AColumnTableNamesEachColumnByOneOfItsEntries) {
  constexpr Index entries = 20'000;
  std::vector<Index> columns = inputs.lengths(entries, 0, entries);
  std::for_each(columns.begin(), columns.end(), [](Index& column) { column <<= 45; });
  std::vector<Index> sought = columns;
  sought.insert(sought.end(), {1, Index{1} << 62});
  const DeviceIndices own(space, columns);
  const DeviceIndices others(space, sought);
  const impl::Pattern b{1, Index{1} << 62, entries, {}, own.array};
  const impl::Pattern a{1, b.cols, length(sought), {}, others.array};
  for (const bool wide : {false, true}) {
    const impl::MatchedColumns matched = impl::matched_columns(space, a, b, Lifetime::call, wide);
    std::vector<Index> names = read_indices(space, {matched.of_b.view().data, entries});
    std::map<Index, Index> first_names;
    for (Index k = 0; k < entries; ++k) {
      ASSERT_EQ(columns.at(names[k]), columns[k]);
      ASSERT_EQ(first_names.emplace(columns[k], names[k]).first->second, names[k]);
    }
    names.insert(names.end(), 2, entries);
    EXPECT_TRUE(read_indices(space, {matched.of_a.view().data, a.nnz}) == names);
  }
}

}  // namespace
}  // namespace reprosparse::test
