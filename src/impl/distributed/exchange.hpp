// Fixed patterns of messages. All that communicates here is collective.
#pragma once

#include <cstdint>
#include <vector>

#include "impl/distributed/items.hpp"
#include "reprosparse/detail/ops/distributed.hpp"

namespace reprosparse::impl {

using detail::Address;
using detail::Network;
using detail::NetworkPointer;
using detail::Peers;

/// Local indices on the host. No rank has 2^31 unknowns.
using Locals = std::vector<std::int32_t>;

/// So many items go to some ranks, and so many come from some.
class Exchange {
 public:
  Exchange() = default;
  /// The receivers learn of it here.
  Exchange(NetworkPointer network, Peers to);

  const Peers& to() const { return to_; }
  const Peers& from() const { return from_; }
  Index sent() const { return total(to_); }
  Index received() const { return total(from_); }

  Exchange reversed() const;
  /// Between the same ranks, with a new count for each of `to()`.
  Exchange with_counts(const std::vector<Index>& counts) const;

  /// On the host. It returns what arrived.
  template <class Item>
  std::vector<Item> operator()(const std::vector<Item>& out) const {
    std::vector<Item> in(received());
    network_->exchange(to_, out.data(), from_, in.data(), sizeof(Item));
    return in;
  }

  /// Lets `send` take items of this size with no allocation. It is not collective.
  void reserve(Space space, std::size_t bytes) const;
  /// Sends the items of `array` that `order` lists, in a back end's memory.
  void send(Space space, const void* array, Indices order, void* in, std::size_t bytes) const;

 private:
  static Index total(const Peers& peers);
  bool is_staged(Space space) const;

  NetworkPointer network_;
  Peers to_;
  Peers from_;
  mutable Buffer outbox_;
  /// What goes out and then what comes in, where the network cannot reach the device.
  mutable std::vector<char> staging_;
};

/// Brings copies of other ranks' items: the ghosts'.
class Halo {
 public:
  /// The ghosts are listed by rising owner.
  Halo(Space space, const NetworkPointer& network, const std::vector<Address>& ghosts);

  /// From the owners.
  const Exchange& exchange() const { return exchange_; }
  /// The own item behind each that is sent.
  const Locals& places() const { return places_; }
  Indices device_places() const { return device_places_.view(); }

  void update(Space space, const void* own, void* ghosts, std::size_t bytes) const {
    exchange_.send(space, own, device_places(), ghosts, bytes);
  }

 private:
  Exchange exchange_;
  Locals places_;
  IndexBuffer device_places_;
};

}  // namespace reprosparse::impl
