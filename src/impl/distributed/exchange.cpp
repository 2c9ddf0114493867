#include "impl/distributed/exchange.hpp"

#include <utility>

namespace reprosparse::impl {

Exchange::Exchange(NetworkPointer network, Peers to)
    : network_(std::move(network)), to_(std::move(to)), from_(network_->senders(to_)) {}

Index Exchange::total(const Peers& peers) {
  Index sum = 0;
  for (const detail::Peer& peer : peers) {
    sum += peer.count;
  }
  return sum;
}

Exchange Exchange::reversed() const {
  Exchange back;
  back.network_ = network_;
  back.to_ = from_;
  back.from_ = to_;
  return back;
}

Exchange Exchange::with_counts(const std::vector<Index>& counts) const {
  Exchange result = reversed().reversed();
  const auto set = [](Peers& peers, const std::vector<Index>& numbers) {
    for (std::size_t k = 0; k < peers.size(); ++k) {
      peers[k].count = numbers[k];
    }
  };
  set(result.to_, std::vector<Index>(to_.size(), 1));
  set(result.from_, std::vector<Index>(from_.size(), 1));
  set(result.from_, result(counts));
  set(result.to_, counts);
  return result;
}

bool Exchange::is_staged(Space space) const {
  return !space.backend->is_host() && !network_->reaches_device();
}

void Exchange::reserve(Space space, std::size_t bytes) const {
  reserve_items(space, outbox_, sent(), bytes);
  if (is_staged(space)) {
    staging_.resize(larger<std::size_t>(staging_.size(), (sent() + received()) * bytes));
  }
}

void Exchange::send(Space space, const void* array, Indices order, void* in,
                    std::size_t bytes) const {
  reserve(space, bytes);
  void* const out = outbox_.memory.get();
  move_items(space, out, {}, {array}, order, sent(), bytes);
  if (to_.empty() && from_.empty()) {
    return network_->checkpoint();
  }
  if (!is_staged(space)) {
    if (!space.backend->is_host()) {
      space.backend->fence(space);
    }
    return network_->exchange(to_, out, from_, in, bytes, !space.backend->is_host());
  }
  char* const arrived = staging_.data() + sent() * bytes;
  if (sent() > 0) {
    space.backend->download(space, staging_.data(), out, sent() * bytes);
  }
  network_->exchange(to_, staging_.data(), from_, arrived, bytes);
  if (received() > 0) {
    space.backend->upload(space, in, arrived, received() * bytes);
  }
}

Halo::Halo(Space space, const NetworkPointer& network, const std::vector<Address>& ghosts) {
  Peers owners;
  Locals wanted;
  wanted.reserve(ghosts.size());
  for (const Address& ghost : ghosts) {
    if (owners.empty() || owners.back().rank != ghost.owner) {
      owners.push_back({ghost.owner, 0});
    }
    ++owners.back().count;
    wanted.push_back(ghost.place);
  }
  const Exchange requests(network, std::move(owners));
  exchange_ = requests.reversed();
  places_ = requests(wanted);
  device_places_ = on_device(space, places_, Lifetime::plan);
}

}  // namespace reprosparse::impl
