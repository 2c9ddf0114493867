#include "reprosparse/detail/network.hpp"

#include <array>
#include <string>

#include "reprosparse/error.hpp"

namespace reprosparse::detail {

bool Network::agree(const std::exception_ptr& failure, Uniform first, Uniform second, bool flag) {
  defer(failure);
  const auto word = [](std::int64_t value) { return static_cast<std::uint64_t>(value); };
  // Every call has these words, since a rank that failed cannot know which the others are in. The
  // largest complement is that of the least value.
  std::array<std::uint64_t, 6> words{deferred_ ? word(size() - rank()) : 0,
                                     word(flag ? 1 : 0),
                                     word(first.value),
                                     ~word(first.value),
                                     word(second.value),
                                     ~word(second.value)};
  transport_->allreduce(Transport::Join::maximum, words.data(), words.size());
  if (words[0] > 0) {
    raise_from(size() - static_cast<int>(words[0]));
  }
  if (words[2] != ~words[3] || words[4] != ~words[5]) {
    const char* const name = words[2] != ~words[3] ? first.name : second.name;
    shared_ = std::make_exception_ptr(
        Error(std::string("the ranks disagree on ") + (name != nullptr ? name : "what to call")));
    std::rethrow_exception(shared_);
  }
  return words[1] != 0;
}

/// Throws the failure of rank `root` on all ranks, as one type, so that all take the same handler.
void Network::raise_from(int root) {
  const std::exception_ptr failure = std::exchange(deferred_, nullptr);
  std::string message;
  std::size_t bytes_needed = 0;
  if (rank() == root) {
    try {
      std::rethrow_exception(failure);
    } catch (const OutOfMemory& error) {
      bytes_needed = error.bytes();
    } catch (const std::exception& error) {
      message = error.what();
    } catch (...) {
      message = "unknown exception";
    }
  }
  std::array<std::size_t, 2> sizes{message.size(), bytes_needed};
  transport_->broadcast(root, sizes.data(), sizeof(sizes));
  message.resize(sizes[0]);
  transport_->broadcast(root, message.data(), message.size());
  const std::string source = "rank " + std::to_string(root);
  shared_ = sizes[1] > 0 ? std::make_exception_ptr(OutOfMemory(source, sizes[1]))
                         : std::make_exception_ptr(Error(source + ": " + message));
  std::rethrow_exception(shared_);
}

void Network::together(const std::function<void()>& work) {
  if (std::exchange(has_checkpoints_, true)) {
    return work();
  }
  const std::exception_ptr failure = attempt(work);
  has_checkpoints_ = false;
  if (failure && failure == shared_) {
    std::rethrow_exception(failure);
  }
  agree(failure);
}

void Network::checkpoint() {
  if (has_checkpoints_) {
    agree(nullptr);
  }
}

void Network::end_checkpoints() {
  checkpoint();
  has_checkpoints_ = false;
}

void Network::defer(const std::exception_ptr& failure) {
  if (!deferred_) {
    deferred_ = failure;
  }
}

Network::Words Network::join(Transport::Join how, Words words, const std::exception_ptr& failure) {
  defer(failure);
  words.push_back(deferred_ ? 1 : 0);
  checkpoint();
  transport_->allreduce(how, reinterpret_cast<std::uint64_t*>(words.data()), words.size());
  if (words.back() != 0) {
    agree(nullptr);
  }
  words.pop_back();
  return words;
}

Network::Words Network::sum(Words words, const std::exception_ptr& failure) {
  return join(Transport::Join::sum, std::move(words), failure);
}

Network::Words Network::maximum(Words words, const std::exception_ptr& failure) {
  return join(Transport::Join::maximum, std::move(words), failure);
}

Network::Words Network::allgather(std::int64_t own) {
  Words all(size());
  checkpoint();
  transport_->allgather(own, all.data());
  return all;
}

Peers Network::senders(const Peers& to) {
  agree(nullptr);
  return transport_->senders(to);
}

void Network::exchange(const Peers& to, const void* out, const Peers& from, void* in,
                       std::size_t item_bytes, bool on_device) {
  checkpoint();
  transport_->exchange(to, out, from, in, item_bytes, on_device);
}

}  // namespace reprosparse::detail
