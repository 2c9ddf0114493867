// Paths of the back ends' building blocks that only very large operands would reach.
#include <algorithm>
#include <map>
#include <numeric>
#include <vector>

#include "impl/backend.hpp"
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
    EXPECT_EQ(space.backend->prefix_sums(space, sums.array, count), numbers.back());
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
  const impl::Pattern pattern{1, Index{1} << 62, entries, {}, own.array};
  for (const bool wide : {false, true}) {
    const DeviceIndices slots(space, std::vector<Index>(impl::ColumnTable::slots_for(pattern)));
    const impl::ColumnTable table({slots.array.data, wide}, pattern);
    const DeviceIndices inserted(space, columns);
    const DeviceIndices found(space, sought);
    space.backend->for_each(space, entries,
                            impl::LookUpColumns{inserted.array, table, own.array, entries, true});
    space.backend->for_each(
        space, length(sought),
        impl::LookUpColumns{found.array, table, others.array, length(sought), false});
    std::vector<Index> names = read_indices(space, inserted.array);
    std::map<Index, Index> first_names;
    for (Index k = 0; k < entries; ++k) {
      ASSERT_EQ(columns.at(names[k]), columns[k]);
      ASSERT_EQ(first_names.emplace(columns[k], names[k]).first->second, names[k]);
    }
    names.insert(names.end(), 2, entries);
    EXPECT_TRUE(read_indices(space, found.array) == names);
  }
}

}  // namespace
}  // namespace reprosparse::test
