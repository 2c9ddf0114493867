// The cache of device allocations, on a runtime that only keeps books.
#include "impl/runtime/block_cache.hpp"

#include <gtest/gtest.h>

#include <array>
#include <map>
#include <random>
#include <utility>
#include <vector>

namespace reprosparse::impl::gpu {
namespace {

struct Books {
  std::size_t capacity = 1000;
  bool events_fail = false;
  std::array<char, 10'000> addresses{};
  std::size_t allocations = 0;
  std::map<void*, std::size_t> blocks;
  /// The stream of each event that exists.
  std::map<int, int> events;
  int last_event = 0;
  /// Which stream waited for which.
  std::vector<std::pair<int, int>> waits;

  std::size_t bytes() const {
    std::size_t total = 0;
    for (const auto& block : blocks) {
      total += block.second;
    }
    return total;
  }
};

struct FakeRuntime {
  using Stream = int;
  using Event = int;
  Books* books;

  void* allocate(std::size_t bytes) const {
    if (books->bytes() + bytes > books->capacity) {
      return nullptr;
    }
    return books->blocks.emplace(&books->addresses.at(books->allocations++), bytes).first->first;
  }
  void free(void* address) const { EXPECT_EQ(books->blocks.erase(address), 1U); }
  bool record(Stream stream, Event* event) const {
    if (!books->events_fail) {
      books->events[*event = ++books->last_event] = stream;
    }
    return !books->events_fail;
  }
  bool wait(Stream stream, Event event) const {
    books->waits.emplace_back(stream, books->events.at(event));
    return !books->events_fail;
  }
  void destroy(Event event) const { EXPECT_EQ(books->events.erase(event), 1U); }
};

class BlockCacheTest : public testing::Test {
 protected:
  void TearDown() override {
    cache.clear();
    EXPECT_TRUE(books.blocks.empty());
    EXPECT_TRUE(books.events.empty());
  }

  Books books;
  BlockCache<FakeRuntime> cache{500, {&books}};
};

TEST_F(BlockCacheTest, TheNextUserOfABlockWaitsForTheLast) {
  const auto first = cache.take(1, 100);
  cache.give_back(1, first);
  const auto second = cache.take(2, 60);
  EXPECT_EQ(second.address, first.address);
  EXPECT_EQ(books.waits, (std::vector{std::pair{2, 1}}));
  cache.give_back(2, second);
}

TEST_F(BlockCacheTest, KeptBlocksMakeWayWhenMemoryRunsOut) {
  cache.give_back(0, cache.take(0, 400));
  const auto large = cache.take(0, 900);
  ASSERT_NE(large.address, nullptr);
  EXPECT_EQ(cache.take(0, 200).address, nullptr);
  cache.give_back(0, large);
  EXPECT_EQ(books.bytes(), 0U) << "it is too large to keep";
}

TEST_F(BlockCacheTest, NoBlockIsReusedWithoutItsEvent) {
  const auto first = cache.take(0, 100);
  cache.give_back(0, first);
  books.events_fail = true;
  const auto second = cache.take(0, 100);
  EXPECT_NE(second.address, first.address);
  cache.give_back(0, second);
  EXPECT_EQ(books.blocks.count(second.address), 0U);
}

TEST_F(BlockCacheTest, BlocksFitAndHaveOneUserWhileTheLimitHolds) {
  books.capacity = 100'000;
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): a failure must repeat
  std::map<void*, std::size_t> taken;
  std::size_t taken_bytes = 0;
  for (int step = 0; step < 5000 || !taken.empty(); ++step) {
    if (step < 5000 && (taken.empty() || random() % 2 == 0)) {
      const std::size_t bytes = 1 + random() % 100;
      const auto block = cache.take(step % 3, bytes);
      ASSERT_GE(books.blocks.at(block.address), bytes);
      ASSERT_LE(block.bytes, 2 * bytes + 1);
      ASSERT_TRUE(taken.emplace(block.address, block.bytes).second);
      taken_bytes += block.bytes;
    } else {
      const auto block = taken.extract(taken.begin());
      cache.give_back(step % 3, {block.key(), block.mapped()});
      taken_bytes -= block.mapped();
    }
    ASSERT_LE(books.bytes(), taken_bytes + 500);
  }
  EXPECT_LT(books.allocations, 2000U);
}

}  // namespace
}  // namespace reprosparse::impl::gpu
