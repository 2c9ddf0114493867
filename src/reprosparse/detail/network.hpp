// How ranks reach each other, and how an error on one becomes an error on all.
//
// Work that may fail runs inside `together`. There every message is preceded by a checkpoint, one
// small allreduce. A rank that throws unwinds to `together`, which takes part in the checkpoint
// that the others are waiting at, so all throw. Work that neither allocates nor fails, like a
// product with a vector, runs outside and pays nothing.
#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

namespace reprosparse::detail {

/// Runs `work` and returns what it threw, if anything.
template <class Work>
std::exception_ptr attempt(const Work& work) {
  try {
    work();
  } catch (...) {
    return std::current_exception();
  }
  return nullptr;
}

/// An argument that all ranks must give alike.
struct Uniform {
  const char* name = nullptr;
  std::int64_t value = 0;
};

/// So many items go to this rank, or come from it.
struct Peer {
  int rank;
  std::int64_t count;
};
/// By rising rank. Their items lie one after another.
using Peers = std::vector<Peer>;

/// Moves bytes. All ranks make the same calls in the same order, but `exchange` involves only
/// peers.
class Transport {
 public:
  enum class Join { sum, maximum };

  virtual ~Transport() = default;
  virtual int rank() const = 0;
  virtual int size() const = 0;
  /// Whether `exchange` takes arrays `on_device`.
  virtual bool reaches_device() const = 0;

  /// Sums wrap.
  virtual void allreduce(Join join, std::uint64_t* words, std::size_t count) = 0;
  /// `all` has room for a number from each rank.
  virtual void allgather(std::int64_t own, std::int64_t* all) = 0;
  virtual void broadcast(int root, void* data, std::size_t bytes) = 0;
  /// The ranks that list this one, with their counts. An allreduce lies between any two calls.
  virtual Peers senders(const Peers& to) = 0;
  virtual void exchange(const Peers& to, const void* out, const Peers& from, void* in,
                        std::size_t item_bytes, bool on_device) = 0;
};

class Network {
 public:
  using Words = std::vector<std::int64_t>;

  explicit Network(std::unique_ptr<Transport> transport) : transport_(std::move(transport)) {}

  int rank() const { return transport_->rank(); }
  int size() const { return transport_->size(); }
  bool reaches_device() const { return transport_->reaches_device(); }

  /// One allreduce. Throws on all ranks if any has a `failure`, or if they differ on an argument.
  /// Returns whether any rank has raised its `flag`.
  bool agree(const std::exception_ptr& failure, Uniform first = {}, Uniform second = {},
             bool flag = false);
  /// Runs `work`, which may communicate, and throws on all ranks if it threw on any.
  void together(const std::function<void()>& work);
  /// Within `together`, this must precede any communication that does not go through this class.
  void checkpoint();
  /// The last checkpoint of the running `together`, whose further work cannot fail on one rank.
  void end_checkpoints();
  /// For a rank that has failed but can keep in step. The next allreduce throws on all.
  void defer(const std::exception_ptr& failure);

  /// One allreduce: the wrapping sums, or the largest of words that are not negative. It throws
  /// like `agree`.
  Words sum(Words words, const std::exception_ptr& failure = nullptr);
  Words maximum(Words words, const std::exception_ptr& failure = nullptr);
  Words allgather(std::int64_t own);
  Peers senders(const Peers& to);
  void exchange(const Peers& to, const void* out, const Peers& from, void* in,
                std::size_t item_bytes, bool on_device = false);

 private:
  Words join(Transport::Join how, Words words, const std::exception_ptr& failure);
  [[noreturn]] void raise_from(int root);

  std::unique_ptr<Transport> transport_;
  bool has_checkpoints_ = false;
  std::exception_ptr deferred_;
  /// The last error that all ranks have thrown.
  std::exception_ptr shared_;
};

}  // namespace reprosparse::detail
