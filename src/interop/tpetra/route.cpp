#include "reprosparse/tpetra/detail/route.hpp"

#include <Tpetra_Distributor.hpp>
#include <algorithm>
#include <limits>
#include <numeric>
#include <string>
#include <tuple>
#include <utility>

#include "reprosparse/error.hpp"

namespace reprosparse::tpetra::detail {
namespace {

using Packet = int;

/// A rank, and a position in that rank's list of rows.
struct Place {
  int rank;
  int position;
};

/// To a row's home: the row is held, or wanted, at this place.
struct Claim {
  std::int64_t row;
  Place place;
};

/// To a holder: its row at `position` is wanted at this place.
struct Order {
  int position;
  Place place;
};

/// To a rank that wants a row: one entry of the row at `position` in its list.
struct Delivery {
  int position;
  int sender;
  std::int64_t column;
};

/// MPI counts a message's packets in an `int`.
constexpr std::size_t most_items_in_a_message =
    std::numeric_limits<int>::max() / (sizeof(Delivery) / sizeof(Packet));

/// Items for each rank.
template <class Item>
using Mail = std::vector<std::vector<Item>>;

/// Sends the mail that `write` writes, and returns what arrived.
template <class Item, class Write>
std::vector<Item> post(const Teuchos::RCP<const Comm>& comm, Exchange& exchange,
                       const Write& write) {
  std::vector<Item> items;
  std::vector<int> destinations;
  together(*comm, [&] {
    Mail<Item> mail(comm->getSize());
    write(mail);
    for (int rank = 0; rank < comm->getSize(); ++rank) {
      if (mail[rank].size() > most_items_in_a_message) {
        throw Error(std::to_string(mail[rank].size()) +
                    " entries are too many for a message to rank " + std::to_string(rank) +
                    "; use more ranks");
      }
      items.insert(items.end(), mail[rank].begin(), mail[rank].end());
      destinations.resize(items.size(), rank);
    }
  });
  exchange = Exchange(comm, destinations);
  std::vector<Item> arrived;
  together(*comm, [&] { arrived.resize(exchange.received()); });
  exchange.run(items.data(), arrived.data(), sizeof(Item));
  return arrived;
}

std::vector<Claim> tell_homes(const Teuchos::RCP<const Comm>& comm, const RowList& rows) {
  Exchange exchange;
  std::vector<Claim> claims = post<Claim>(comm, exchange, [&](Mail<Claim>& mail) {
    const int me = comm->getRank();
    for (std::size_t i = 0; i < rows.ids.size(); ++i) {
      mail[rows.homes[i]].push_back({rows.ids[i], {me, static_cast<int>(i)}});
    }
  });
  std::stable_sort(claims.begin(), claims.end(),
                   [](const Claim& a, const Claim& b) { return a.row < b.row; });
  return claims;
}

std::vector<Order> find_orders(const Teuchos::RCP<const Comm>& comm, const RowList& held,
                               const RowList& wanted) {
  const std::vector<Claim> holders = tell_homes(comm, held);
  const std::vector<Claim> askers = tell_homes(comm, wanted);
  Exchange exchange;
  return post<Order>(comm, exchange, [&](Mail<Order>& mail) {
    auto first = askers.begin();
    for (const Claim& holder : holders) {
      while (first != askers.end() && first->row < holder.row) {
        ++first;
      }
      for (auto asker = first; asker != askers.end() && asker->row == holder.row; ++asker) {
        mail[holder.place.rank].push_back({holder.place.position, asker->place});
      }
    }
  });
}

/// A counting sort. `list(emit)` calls `emit(group, item)` for every item; it runs twice.
template <class Item, class List>
void group(std::size_t groups, const List& list, std::vector<std::size_t>& offsets,
           std::vector<Item>& items) {
  offsets.assign(groups + 2, 0);
  list([&](std::size_t key, const Item& /*item*/) { ++offsets[key + 2]; });
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  items.resize(offsets.back());
  list([&](std::size_t key, const Item& item) { items[offsets[key + 1]++] = item; });
  offsets.pop_back();
}

/// Where each of a rank's entries is wanted.
class Demand {
 public:
  Demand() = default;

  Demand(const HeldEntries& held, const std::vector<Order>& orders) : held_(&held) {
    const auto list = [&](const auto& emit) {
      for (const Order& order : orders) {
        emit(order.position, order.place);
      }
    };
    group(held.rows.ids.size(), list, offsets_, places_);
  }

  /// Calls `visit(entry, place)` in stored order.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (std::size_t entry = 0; entry < held_->row_of.size(); ++entry) {
      const std::size_t row = held_->row_of[entry];
      for (std::size_t k = offsets_[row]; k < offsets_[row + 1]; ++k) {
        visit(entry, places_[k]);
      }
    }
  }

 private:
  const HeldEntries* held_ = nullptr;
  std::vector<std::size_t> offsets_;
  std::vector<Place> places_;
};

}  // namespace

void RoutedRows::sort() {
  for (std::size_t row = 0; row + 1 < offsets.size(); ++row) {
    std::sort(entries.data() + offsets[row], entries.data() + offsets[row + 1],
              [](const Entry& a, const Entry& b) {
                return std::tie(a.column, a.source) < std::tie(b.column, b.source);
              });
  }
}

Exchange::Exchange(const Teuchos::RCP<const Comm>& comm, const std::vector<int>& destinations)
    : distributor_(std::make_shared<Tpetra::Distributor>(comm)), sent_(destinations.size()) {
  distributor_->createFromSends(Teuchos::ArrayView<const int>(destinations));
}

std::size_t Exchange::received() const { return distributor_->getTotalReceiveLength(); }

void Exchange::run(const void* from, void* to, std::size_t item_bytes) const {
  const std::size_t packets = item_bytes / sizeof(Packet);
  const Kokkos::View<const Packet*, Kokkos::HostSpace> exports(static_cast<const Packet*>(from),
                                                               sent_ * packets);
  const Kokkos::View<Packet*, Kokkos::HostSpace> imports(static_cast<Packet*>(to),
                                                         received() * packets);
  distributor_->doPostsAndWaits(exports, packets, imports);
}

Route find_route(const Teuchos::RCP<const Comm>& comm, const HeldEntries& held,
                 const RowList& wanted) {
  const int me = comm->getRank();
  const std::vector<Order> orders = find_orders(comm, held.rows, wanted);
  Route route;
  Demand demand;
  const std::vector<Delivery> arrived =
      post<Delivery>(comm, route.exchange, [&](Mail<Delivery>& mail) {
        demand = Demand(held, orders);
        Mail<std::size_t> sent(mail.size());
        demand.for_each([&](std::size_t entry, Place place) {
          if (place.rank != me) {
            mail[place.rank].push_back({place.position, me, held.column_of[entry]});
            sent[place.rank].push_back(entry);
          }
        });
        for (const std::vector<std::size_t>& entries : sent) {
          route.rows.sent.insert(route.rows.sent.end(), entries.begin(), entries.end());
        }
      });
  const auto list = [&](const auto& emit) {
    demand.for_each([&](std::size_t entry, Place place) {
      if (place.rank == me) {
        emit(place.position, {held.column_of[entry], entry});
      }
    });
    for (std::size_t k = 0; k < arrived.size(); ++k) {
      emit(arrived[k].position, {arrived[k].column, held.row_of.size() + k});
    }
  };
  together(*comm, [&] {
    group(wanted.ids.size(), list, route.rows.offsets, route.rows.entries);
    for (const Delivery& delivery : arrived) {
      route.rows.senders.push_back(delivery.sender);
    }
  });
  return route;
}

}  // namespace reprosparse::tpetra::detail
