// Each block is hashed by NH (Black, Halevi, Krawczyk, Krovetz and Rogaway, 1999), which takes one
// product for two words. A change goes unnoticed about once in 2^64 times.
#include "impl/distributed/value_hash.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>

#include "impl/checks/pattern_hash.hpp"
#include "impl/launch/host/workers.hpp"

namespace reprosparse::impl {
namespace {

constexpr int hashed_words = 128;
constexpr Index hashed_bytes = hashed_words * sizeof(std::uint64_t);

struct HashKeys {
  std::uint64_t of[hashed_words] = {};

  constexpr HashKeys() {
    for (int k = 0; k < hashed_words; ++k) {
      of[k] = hash_share(k, 0);
    }
  }
};

std::uint64_t share_of_block(Index block, const char* bytes) {
  static constexpr HashKeys keys;
  const auto keyed = [bytes](int k) {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes + k * sizeof(word), sizeof(word));
    return word + keys.of[k];
  };
  __uint128_t sum = 0;
  for (int k = 0; k < hashed_words; k += 2) {
    sum += __uint128_t{keyed(k)} * keyed(k + 1);
  }
  return hash_share(2 * block, static_cast<std::uint64_t>(sum)) +
         hash_share(2 * block + 1, static_cast<std::uint64_t>(sum >> 64));
}

}  // namespace

std::uint64_t hash_of_values(Space space, const void* values, std::size_t bytes) {
  const auto* const first = static_cast<const char*>(values);
  const auto blocks = static_cast<Index>(bytes) / hashed_bytes;
  char rest[hashed_bytes] = {};
  std::copy(first + blocks * hashed_bytes, first + bytes, rest);
  std::atomic<std::uint64_t> hash{share_of_block(blocks, rest)};
  const auto add_blocks = [&](Range range, int /*worker*/) {
    std::uint64_t own = 0;
    for (Index block = range.begin; block < range.end; ++block) {
      own += share_of_block(block, first + block * hashed_bytes);
    }
    hash += own;
  };
  host::Workers(space, blocks * hashed_words)
      .run_ranges("ReproSparse::distributed::hash_values", blocks, add_blocks);
  return hash;
}

}  // namespace reprosparse::impl
