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

impl::IndexBuffer upload(Space space, const std::vector<Index>& numbers) {
  const impl::Buffer buffer =
      impl::allocate<Index>(space, "ReproSparse::test", length(numbers), Lifetime::plan);
  space.backend->copy(space, buffer.memory.get(), numbers.data(), buffer.bytes);
  return {buffer, true};
}

std::vector<Index> download(Space space, const impl::IndexBuffer& array) {
  std::vector<Index> numbers(array.buffer.bytes / sizeof(Index));
  space.backend->copy(space, numbers.data(), array.buffer.memory.get(), array.buffer.bytes);
  return numbers;
}

// A GPU takes 2,048 numbers a team, and another level beyond 2,048 teams.
TEST_P(Primitives, PrefixSumsHoldOnBothSidesOfEveryLevel) {
  std::vector<Index> counts{1, 2047, 2048, 600'000};
  if (load() == Load::heavy || huge_tests_wanted()) {
    counts.insert(counts.end(), {(1 << 22) - 1, 1 << 22});
  }
  for (const Index count : counts) {
    std::vector<Index> numbers = inputs.lengths(count + 1, 0, Index{1} << 33);
    const impl::IndexBuffer array = upload(space, numbers);
    std::exclusive_scan(numbers.begin(), numbers.end(), numbers.begin(), Index{0});
    EXPECT_EQ(space.backend->prefix_sums(space, array.view(), count), numbers.back());
    EXPECT_TRUE(download(space, array) == numbers) << count << " numbers";
  }
}

// Products take slots of 64 bits from 2^27 entries on.
TEST_P(Primitives, AColumnTableNamesEachColumnByOneOfItsEntries) {
  constexpr Index entries = 20'000;
  std::vector<Index> columns = inputs.lengths(entries, 0, entries);
  std::for_each(columns.begin(), columns.end(), [](Index& column) { column <<= 45; });
  std::vector<Index> sought = columns;
  sought.insert(sought.end(), {1, Index{1} << 62});
  const impl::IndexBuffer own = upload(space, columns);
  const impl::IndexBuffer others = upload(space, sought);
  const impl::Pattern pattern{1, Index{1} << 62, entries, {}, own.view()};
  for (const bool wide : {false, true}) {
    const auto slots = upload(space, std::vector<Index>(impl::ColumnTable::slots_for(pattern)));
    const impl::ColumnTable table({slots.buffer.memory.get(), wide}, pattern);
    const impl::IndexBuffer inserted = upload(space, columns);
    const impl::IndexBuffer found = upload(space, sought);
    space.backend->for_each(space, entries,
                            impl::LookUpColumns{inserted.view(), table, own.view(), entries, true});
    space.backend->for_each(
        space, length(sought),
        impl::LookUpColumns{found.view(), table, others.view(), length(sought), false});
    std::vector<Index> names = download(space, inserted);
    std::map<Index, Index> first_names;
    for (Index k = 0; k < entries; ++k) {
      ASSERT_EQ(columns.at(names[k]), columns[k]);
      ASSERT_EQ(first_names.emplace(columns[k], names[k]).first->second, names[k]);
    }
    names.insert(names.end(), 2, entries);
    EXPECT_TRUE(download(space, found) == names);
  }
}

}  // namespace
}  // namespace reprosparse::test
