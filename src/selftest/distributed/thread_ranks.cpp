#include "selftest/distributed/thread_ranks.hpp"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <tuple>
#include <vector>

#include "impl/runtime/backend.hpp"

namespace reprosparse::checking {
namespace {

using Letter = std::vector<char>;

/// What the ranks share. A rank holds the mutex except while it waits for a letter.
struct PostOffice {
  /// By sender, receiver and kind of call.
  using Box = std::tuple<int, int, int>;

  std::mutex mutex;
  std::condition_variable_any delivery;
  std::map<Box, std::deque<Letter>> boxes;
  /// What each unfinished rank waits for, if anything.
  std::map<int, std::optional<Box>> waiting;

  bool is_stuck() {
    return std::all_of(waiting.begin(), waiting.end(), [&](const auto& rank) {
      return rank.second && boxes[*rank.second].empty();
    });
  }
};

class ThreadTransport final : public detail::Transport {
 public:
  ThreadTransport(Space space, PostOffice& office, int rank, int size)
      : space_(space), office_(office), rank_(rank), size_(size) {}

  int rank() const override { return rank_; }
  int size() const override { return size_; }
  bool reaches_device() const override { return size_ % 2 == 1; }

  void allreduce(Join join, std::uint64_t* words, std::size_t count) override {
    const auto all = from_all(join == Join::sum ? Call::sum : Call::maximum, words, count);
    for (std::size_t k = 0; k < all.size(); ++k) {
      std::uint64_t& word = words[k % count];
      word = k < count ? all[k] : join == Join::sum ? word + all[k] : std::max(word, all[k]);
    }
  }

  void allgather(std::int64_t own, std::int64_t* all) override {
    const auto numbers = from_all(Call::gather, &own, 1);
    std::copy(numbers.begin(), numbers.end(), all);
  }

  void broadcast(int root, void* data, std::size_t bytes) override {
    const auto all = from_all(Call::broadcast, static_cast<const char*>(data), bytes);
    std::copy_n(all.data() + root * bytes, bytes, static_cast<char*>(data));
  }

  detail::Peers senders(const detail::Peers& to) override {
    std::vector<Index> counts(size_, -1);
    for (const detail::Peer& peer : to) {
      counts.at(peer.rank) = peer.count;
    }
    const auto all = from_all(Call::senders, counts.data(), counts.size());
    detail::Peers from;
    for (int rank = 0; rank < size_; ++rank) {
      if (all[rank * size_ + rank_] >= 0) {
        from.push_back({rank, all[rank * size_ + rank_]});
      }
    }
    return from;
  }

  void exchange(const detail::Peers& to, const void* out, const detail::Peers& from, void* in,
                std::size_t item_bytes, bool on_device) override {
    const auto* source = static_cast<const char*>(out);
    for (const detail::Peer& peer : to) {
      Letter letter(peer.count * item_bytes);
      if (on_device && peer.count > 0) {
        space_.backend->download(space_, letter.data(), source, letter.size());
      } else {
        std::copy_n(source, letter.size(), letter.data());
      }
      source += letter.size();
      post(peer.rank, Call::exchange, std::move(letter));
    }
    auto* target = static_cast<char*>(in);
    for (const detail::Peer& peer : from) {
      const Letter letter = receive(peer.rank, Call::exchange, peer.count * item_bytes);
      if (on_device && peer.count > 0) {
        space_.backend->upload(space_, target, letter.data(), letter.size());
      } else {
        std::copy(letter.begin(), letter.end(), target);
      }
      target += letter.size();
    }
  }

 private:
  enum class Call { sum, maximum, gather, broadcast, senders, exchange };

  void post(int rank, Call call, Letter letter) {
    office_.boxes[{rank_, rank, static_cast<int>(call)}].push_back(std::move(letter));
  }

  Letter receive(int rank, Call call, std::size_t bytes) {
    const PostOffice::Box box{rank, rank_, static_cast<int>(call)};
    std::deque<Letter>& letters = office_.boxes[box];
    office_.waiting[rank_] = box;
    while (letters.empty() && !office_.is_stuck()) {
      office_.delivery.notify_all();
      office_.delivery.wait(office_.mutex);
    }
    office_.waiting[rank_].reset();
    if (letters.empty() || letters.front().size() != bytes) {
      throw Mismatch("the ranks are out of step: rank " + std::to_string(rank_) + " waits for " +
                     std::to_string(bytes) + " bytes from rank " + std::to_string(rank));
    }
    Letter letter = std::move(letters.front());
    letters.pop_front();
    return letter;
  }

  /// Those of all ranks in turn.
  template <class T>
  std::vector<T> from_all(Call call, const T* own, std::size_t count) {
    const auto* const bytes = reinterpret_cast<const char*>(own);
    for (int rank = 0; rank < size_; ++rank) {
      post(rank, call, Letter(bytes, bytes + count * sizeof(T)));
    }
    std::vector<T> all(count * size_);
    for (int rank = 0; rank < size_; ++rank) {
      const Letter letter = receive(rank, call, count * sizeof(T));
      std::copy(letter.begin(), letter.end(), reinterpret_cast<char*>(all.data() + rank * count));
    }
    return all;
  }

  Space space_;
  PostOffice& office_;
  int rank_;
  int size_;
};

}  // namespace

bool serves_many_ranks(Space space) { return std::string(space.backend->name()) != "threads"; }

void on_ranks(Space space, int ranks,
              const std::function<void(const detail::NetworkPointer&)>& work) {
  PostOffice office;
  std::exception_ptr first;
  for (int rank = 0; rank < ranks; ++rank) {
    office.waiting[rank].reset();
  }
  const auto run = [&](int rank) {
    const std::lock_guard turn(office.mutex);
    const std::exception_ptr failure = detail::attempt([&] {
      work(std::make_shared<detail::Network>(
          std::make_unique<ThreadTransport>(space, office, rank, ranks)));
    });
    first = first ? first : failure;
    office.waiting.erase(rank);
    office.delivery.notify_all();
  };
  std::vector<std::thread> threads;
  threads.reserve(ranks);
  for (int rank = 1; rank < ranks; ++rank) {
    threads.emplace_back(run, rank);
  }
  run(0);
  for (std::thread& thread : threads) {
    thread.join();
  }
  if (first) {
    std::rethrow_exception(first);
  }
}

}  // namespace reprosparse::checking
