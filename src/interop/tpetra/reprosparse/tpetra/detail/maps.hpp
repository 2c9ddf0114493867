// Tpetra's maps as the library's lists of unknowns, each with its owner.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "reprosparse/tpetra/detail/network.hpp"
#include "reprosparse/tpetra/detail/pattern.hpp"

namespace reprosparse::tpetra::detail {

namespace core = reprosparse::detail;

/// This rank's global indices, counted from the index base.
template <class Map>
std::vector<std::int64_t> own_numbers(const Map& map) {
  return global_indices(map, map.getIndexBase());
}

/// Makes the numbers of each map once. The maps must outlive it.
class KnownNumbers {
 public:
  template <class Map>
  core::SharedNumbers of(const Map& map) {
    core::SharedNumbers& numbers = known_[&map];
    if (!numbers) {
      numbers = std::make_shared<std::vector<std::int64_t>>(own_numbers(map));
    }
    return numbers;
  }

 private:
  std::map<const void*, core::SharedNumbers> known_;
};

/// Collective. Tpetra takes an empty map for a replicated one.
template <class Map>
bool overlaps(const Map& map) {
  return map.getGlobalNumElements() > 0 && !map.isOneToOne();
}

// The functions below that take a network are collective, and run within `together`.

template <class Map>
bool is_one_to_one(Network& network, const Map& map) {
  network.checkpoint();
  return !overlaps(map);
}

/// The address of each unknown that an Import brings to this rank.
template <class Import>
std::vector<core::Address> imported_addresses(Network& network, const Import& importer) {
  const auto& source = *importer.getSourceMap();
  const auto places = importer.getExportLIDs();
  const auto ranks = importer.getExportPIDs();
  std::vector<int> order(places.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return ranks[a] < ranks[b]; });
  core::Peers to;
  std::vector<core::Address> out;
  for (const int k : order) {
    if (to.empty() || to.back().rank != ranks[k]) {
      to.push_back({ranks[k], 0});
    }
    ++to.back().count;
    out.push_back({source.getGlobalElement(places[k]) - source.getIndexBase(), network.rank(),
                   static_cast<int>(places[k])});
  }
  const core::Peers from = network.senders(to);
  std::vector<core::Address> in;
  for (const core::Peer& peer : from) {
    in.resize(in.size() + peer.count);
  }
  network.exchange(to, out.data(), from, in.data(), sizeof(core::Address));
  return in;
}

/// Finds each address that has no owner yet. Only one of another rank's asks Tpetra's directory.
template <class Map>
void find_owners(Network& network, const Map& owners, std::vector<core::Address>& addresses) {
  using Global = typename Map::global_ordinal_type;
  std::vector<Global> foreign;
  for (core::Address& address : addresses) {
    const auto id = static_cast<Global>(address.number + owners.getIndexBase());
    if (address.owner < 0 && owners.isNodeGlobalElement(id)) {
      address = {address.number, network.rank(), static_cast<int>(owners.getLocalElement(id))};
    } else if (address.owner < 0) {
      foreign.push_back(id);
    }
  }
  std::vector<int> ranks(foreign.size(), -1);
  std::vector<typename Map::local_ordinal_type> places(foreign.size());
  if (network.agree(nullptr, {}, {}, !foreign.empty()) && owners.getGlobalNumElements() > 0) {
    owners.getRemoteIndexList(Teuchos::arrayViewFromVector(std::as_const(foreign)),
                              Teuchos::arrayViewFromVector(ranks),
                              Teuchos::arrayViewFromVector(places));
  }
  std::size_t next = 0;
  for (core::Address& address : addresses) {
    if (address.owner < 0) {
      if (ranks[next] < 0) {
        throw Error("index " + std::to_string(foreign[next]) +
                    " is missing from the map that should own it");
      }
      address.owner = ranks[next];
      address.place = static_cast<int>(places[next++]);
    }
  }
}

/// With no owners yet.
template <class Map>
core::Overlap bare_overlap(const Map& list, const Map& owners, KnownNumbers& numbers) {
  core::Overlap overlap{numbers.of(owners)};
  overlap.leading = static_cast<std::int64_t>(overlap.own->size());
  if (&list != &owners) {
    const auto ids = list.getLocalElementList();
    const std::int64_t base = owners.getIndexBase();
    const auto is_same = [base](std::int64_t id, std::int64_t number) {
      return id - base == number;
    };
    const auto first =
        std::mismatch(ids.begin(), ids.end(), overlap.own->begin(), overlap.own->end(), is_same)
            .first;
    overlap.leading = first - ids.begin();
    overlap.rest.reserve(ids.end() - first);
    for (auto id = first; id != ids.end(); ++id) {
      overlap.rest.push_back({*id - base, -1, 0});
    }
  }
  return overlap;
}

template <class Map>
core::Overlap overlap_of(Network& network, const Map& list, const Map& owners,
                         KnownNumbers& numbers) {
  core::Overlap overlap = bare_overlap(list, owners, numbers);
  find_owners(network, owners, overlap.rest);
  return overlap;
}

/// If the Import goes from `owners` to `list`, only neighbours speak. It may be null.
template <class Map, class Import>
core::Overlap overlap_of(Network& network, const Map& list, const Map& owners,
                         const Import* importer, KnownNumbers& numbers) {
  core::Overlap overlap = bare_overlap(list, owners, numbers);
  const bool serves = importer != nullptr && importer->getSourceMap()->locallySameAs(owners) &&
                      importer->getTargetMap()->locallySameAs(list);
  if (!network.agree(nullptr, {}, {}, !serves)) {
    // They come in the order of the Import's remote entries.
    const std::vector<core::Address> imported = imported_addresses(network, *importer);
    const auto places = importer->getRemoteLIDs();
    for (std::size_t k = 0; k < imported.size(); ++k) {
      core::Address& address = overlap.rest.at(places[k] - overlap.leading);
      address = address.number == imported[k].number ? imported[k] : address;
    }
  }
  find_owners(network, owners, overlap.rest);
  return overlap;
}

}  // namespace reprosparse::tpetra::detail
