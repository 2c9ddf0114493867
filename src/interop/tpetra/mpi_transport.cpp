// A `Transport` on MPI. It has a duplicate of the application's communicator, so no message of ours
// can meet one of theirs.
#include <mpi.h>

#include <Teuchos_DefaultMpiComm.hpp>
#include <Tpetra_Details_Behavior.hpp>
#include <algorithm>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "reprosparse/tpetra/detail/network.hpp"

namespace reprosparse::tpetra::detail {
namespace {

using reprosparse::detail::Peer;
using reprosparse::detail::Peers;

/// MPI counts in an `int`.
constexpr std::size_t most_bytes_in_a_message = std::size_t{1} << 30;

class MpiTransport final : public reprosparse::detail::Transport {
 public:
  /// With no communicator, it is one rank, and MPI need not have been started.
  explicit MpiTransport(MPI_Comm raw) {
    if (raw != MPI_COMM_NULL) {
      MPI_Comm_rank(raw, &rank_);
      MPI_Comm_size(raw, &size_);
    }
    if (size_ > 1) {
      MPI_Comm_dup(raw, &comm_);
      MPI_Comm_set_errhandler(comm_, MPI_ERRORS_ARE_FATAL);
    }
  }
  ~MpiTransport() override {
    int is_finalised = 0;
    MPI_Finalized(&is_finalised);
    if (size_ > 1 && is_finalised == 0) {
      MPI_Comm_free(&comm_);
    }
  }
  MpiTransport(const MpiTransport&) = delete;
  MpiTransport& operator=(const MpiTransport&) = delete;

  int rank() const override { return rank_; }
  int size() const override { return size_; }
  bool reaches_device() const override { return Tpetra::Details::Behavior::assumeMpiIsGPUAware(); }

  void allreduce(Join join, std::uint64_t* words, std::size_t count) override {
    if (size_ == 1) {
      return;
    }
    // Some MPIs have compared unsigned integers as signed ones, so we give them signed ones.
    const auto flip_signs = [&] {
      for (std::size_t k = 0; k < count && join == Join::maximum; ++k) {
        words[k] ^= std::uint64_t{1} << 63;
      }
    };
    flip_signs();
    MPI_Allreduce(MPI_IN_PLACE, words, static_cast<int>(count),
                  join == Join::sum ? MPI_UINT64_T : MPI_INT64_T,
                  join == Join::sum ? MPI_SUM : MPI_MAX, comm_);
    flip_signs();
  }

  void allgather(std::int64_t own, std::int64_t* all) override {
    all[rank_] = own;
    if (size_ > 1) {
      MPI_Allgather(&own, 1, MPI_INT64_T, all, 1, MPI_INT64_T, comm_);
    }
  }

  void broadcast(int root, void* data, std::size_t bytes) override {
    if (size_ > 1) {
      MPI_Bcast(data, static_cast<int>(bytes), MPI_BYTE, root, comm_);
    }
  }

  /// The non-blocking consensus of Hoefler, Siebert and Lumsdaine (2010): a rank enters a barrier
  /// once its messages have been taken, and takes others' until all have entered.
  Peers senders(const Peers& to) override {
    Peers from;
    if (size_ == 1) {
      return from;
    }
    requests_.clear();
    for (const Peer& peer : to) {
      MPI_Issend(&peer.count, 1, MPI_INT64_T, peer.rank, count_tag, comm_,
                 &requests_.emplace_back());
    }
    bool has_entered = false;
    for (int is_done = 0; is_done == 0;) {
      int has_message = 0;
      MPI_Status status;
      MPI_Iprobe(MPI_ANY_SOURCE, count_tag, comm_, &has_message, &status);
      if (has_message != 0) {
        MPI_Recv(&from.emplace_back(Peer{status.MPI_SOURCE, 0}).count, 1, MPI_INT64_T,
                 status.MPI_SOURCE, count_tag, comm_, MPI_STATUS_IGNORE);
      }
      MPI_Testall(static_cast<int>(requests_.size()), requests_.data(), &is_done,
                  MPI_STATUSES_IGNORE);
      if (is_done != 0 && !std::exchange(has_entered, true)) {
        MPI_Ibarrier(comm_, &requests_.emplace_back());
        is_done = 0;
      }
    }
    std::sort(from.begin(), from.end(),
              [](const Peer& a, const Peer& b) { return a.rank < b.rank; });
    return from;
  }

  void exchange(const Peers& to, const void* out, const Peers& from, void* in,
                std::size_t item_bytes, bool /*on_device*/) override {
    requests_.clear();
    for_each_message(from, item_bytes, [&](int rank, std::size_t first, int bytes) {
      MPI_Irecv(static_cast<char*>(in) + first, bytes, MPI_BYTE, rank, item_tag, comm_,
                &requests_.emplace_back());
    });
    for_each_message(to, item_bytes, [&](int rank, std::size_t first, int bytes) {
      MPI_Isend(static_cast<const char*>(out) + first, bytes, MPI_BYTE, rank, item_tag, comm_,
                &requests_.emplace_back());
    });
    if (!requests_.empty()) {
      MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
    }
  }

 private:
  static constexpr int count_tag = 1;
  static constexpr int item_tag = 2;

  template <class Post>
  static void for_each_message(const Peers& peers, std::size_t item_bytes, const Post& post) {
    std::size_t first = 0;
    for (const Peer& peer : peers) {
      for (const std::size_t end = first + peer.count * item_bytes; first < end;) {
        const std::size_t bytes = std::min(end - first, most_bytes_in_a_message);
        post(peer.rank, first, static_cast<int>(bytes));
        first += bytes;
      }
    }
  }

  int rank_ = 0;
  int size_ = 1;
  MPI_Comm comm_ = MPI_COMM_NULL;
  std::vector<MPI_Request> requests_;
};

/// What all objects on one communicator share. It goes with the communicator.
struct SharedState {
  NetworkPointer network;
  std::map<std::int64_t, std::int64_t> draws;
};

MPI_Comm raw_comm(const Comm& comm) {
  const auto* const mpi = dynamic_cast<const Teuchos::MpiComm<int>*>(&comm);
  return mpi == nullptr ? MPI_COMM_NULL : (*mpi->getRawMpiComm())();
}

SharedState& state_of(MPI_Comm comm) {
  if (comm == MPI_COMM_NULL) {
    thread_local SharedState serial;
    return serial;
  }
  static const int key = [] {
    const auto release = [](MPI_Comm /*comm*/, int /*key*/, void* state, void* /*context*/) {
      delete static_cast<SharedState*>(state);
      return int{MPI_SUCCESS};
    };
    int made = MPI_KEYVAL_INVALID;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, release, &made, nullptr);
    return made;
  }();
  SharedState* state = nullptr;
  int is_there = 0;
  MPI_Comm_get_attr(comm, key, &state, &is_there);
  if (is_there == 0) {
    state = new SharedState;
    MPI_Comm_set_attr(comm, key, state);
  }
  return *state;
}

NetworkPointer network_on(MPI_Comm comm) {
  NetworkPointer& network = state_of(comm).network;
  if (!network) {
    network = std::make_shared<Network>(std::make_unique<MpiTransport>(comm));
  }
  return network;
}

}  // namespace

NetworkPointer network_of_comm(const Comm& comm) { return network_on(raw_comm(comm)); }
NetworkPointer lone_network() { return network_on(MPI_COMM_NULL); }
std::int64_t& draws_of(const Comm& comm, std::int64_t length) {
  // Lengths start far apart, so that they get different numbers.
  return state_of(raw_comm(comm)).draws.try_emplace(length, length << 20).first->second;
}

}  // namespace reprosparse::tpetra::detail
