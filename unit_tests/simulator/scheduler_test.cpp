// The simulator itself: right kernels work, and each kind of wrong kernel is caught.
#include <gtest/gtest.h>

#include <array>
#include <numeric>
#include <set>
#include <vector>

#include "simulator/gpu.hpp"

namespace reprosparse::simulator {
namespace {

using Wave = Gpu<64>;
using Team = Wave::Team;
constexpr int threads = 128;

struct Shared {
  alignas(16) int slots[threads];
};

template <class Body>
struct Toy {
  static constexpr const char* label = "toy";
  static constexpr int team_size = threads;
  using Scratch = Shared;

  Body body;
  int* results;

  void operator()(Team team, Scratch& scratch) const {
    results[team.index() * threads + team.rank()] = body(team, scratch.slots);
  }
};

/// What `body(team, scratch)` returns in each thread.
template <class Body>
std::vector<int> results_of(const Body& body, std::uint64_t seed = 1, Index teams = 1) {
  const Device device(seed);
  std::vector<int> results(teams * threads);
  Wave::launch({nullptr, &device}, teams, Toy<Body>{body, results.data()});
  return results;
}

template <class Body>
testing::AssertionResult faults(const Body& body, const std::string& phrase) {
  try {
    results_of(body);
  } catch (const Fault& fault) {
    const std::string message = fault.what();
    return testing::AssertionResult(message.find(phrase) != std::string::npos) << message;
  }
  return testing::AssertionFailure() << "no fault";
}

/// Each thread reads what its partner wrote, after `between`.
template <class Between>
bool partners_meet(int distance, const Between& between) {
  const auto body = [&](Team team, int* slots) {
    slots[team.rank()] = team.rank();
    between(team);
    return slots[team.rank() ^ distance] == (team.rank() ^ distance) ? 0 : 1;
  };
  const std::vector<int> wrong = results_of(body, 1, 8);
  return std::accumulate(wrong.begin(), wrong.end(), 0) == 0;
}

TEST(Scheduler, OnlySyncsAndBarriersOrderMemory) {
  EXPECT_TRUE(partners_meet(4, [](Team team) { team.group<8>().sync(); }));
  EXPECT_TRUE(partners_meet(64, [](Team team) { team.barrier(); }));
  EXPECT_TRUE(partners_meet(32, [](Team) { barrier(64, Site::here()); }));
  EXPECT_FALSE(partners_meet(64, [](Team) { barrier(64, Site::here()); }));
  EXPECT_FALSE(partners_meet(1, [](Team) {}));
  EXPECT_FALSE(partners_meet(8, [](Team team) { team.group<8>().sync(); }));
  EXPECT_FALSE(partners_meet(64, [](Team team) { team.group<64>().sync(); }));
  EXPECT_FALSE(partners_meet(1, [](Team team) { team.group<8>().shuffle(0, 0); }));
}

TEST(Scheduler, ShufflesAndBallotsStayInTheirGroup) {
  const std::vector<int> results = results_of([](Team team, int*) {
    const auto group = team.group<16>();
    std::array<int, 20> mine{};
    mine.back() = team.rank();
    for (int mask = 8; mask > 0; mask /= 2) {
      mine.back() += group.shuffle_xor(mine, mask).back();
    }
    const bool votes_right = group.ballot(team.rank() % 16 == 3) == 8 &&
                             team.group<64>().ballot(team.rank() % 64 == 63) == 1ULL << 63;
    return votes_right ? mine.back() : -1;
  });
  for (int rank = 0; rank < threads; ++rank) {
    EXPECT_EQ(results[rank], rank / 16 * 256 + 120);
  }
}

TEST(Scheduler, TheSeedAloneDecidesTheOrder) {
  const auto tickets = [](std::uint64_t seed) {
    int next = 0;
    return results_of([&](Team, int*) { return Wave::atomic_add(&next, 1); }, seed, 4);
  };
  const std::vector<int> first = tickets(1);
  EXPECT_EQ(first, tickets(1));
  EXPECT_NE(first, tickets(2));
  EXPECT_EQ(std::set<int>(first.begin(), first.end()).size(), first.size());
}

TEST(Scheduler, AStagedCopyLandsOnlyWhenFinished) {
  alignas(16) static const std::array<int, 8> source{1, 2, 3, 4};
  const std::vector<int> results = results_of([](Team team, int* slots) {
    if (team.rank() > 0) {
      return slots[4];
    }
    Wave::stage(slots, source.data());
    const int early = slots[3];
    Wave::finish_staging();
    return early == 4 ? -1 : slots[3];
  });
  EXPECT_EQ(results[0], 4);
  EXPECT_EQ(results[1], 0x7b7b7b7b);
  EXPECT_TRUE(
      faults([](Team, int* slots) { return Wave::stage(slots, &source[1]), 0; }, "misaligned"));
  EXPECT_TRUE(
      faults([](Team, int* slots) { return Wave::stage(slots, source.data()), 0; }, "finish"));
}

TEST(Scheduler, CallsThatNotAllThreadsMakeAreFaults) {
  const auto early_exit = [](Team team, int*) {
    if (team.rank() != 5) {
      team.barrier();
    }
    return 0;
  };
  const auto lone_shuffle = [](Team team, int*) {
    return team.rank() == 0 ? team.group<4>().shuffle(1, 0) : 0;
  };
  const auto two_paths = [](Team team, int*) {
    if (team.rank() % 2 == 0) {
      return team.group<32>().shuffle(1, 0);
    }
    return team.group<32>().shuffle(2, 0);
  };
  EXPECT_TRUE(faults(early_exit, "toy, team 0: deadlock"));
  EXPECT_TRUE(faults(lone_shuffle, "only some lanes"));
  EXPECT_TRUE(faults(two_paths, "mismatched"));
  EXPECT_TRUE(faults([](Team team, int*) { return team.group<4>().shuffle(1, 4); }, "lane 4 of 4"));
}

}  // namespace
}  // namespace reprosparse::simulator
