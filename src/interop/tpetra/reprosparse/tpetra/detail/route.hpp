// Brings whole rows of a distributed matrix to the ranks that want them.
//
// Adding up partial sums from several ranks, as a transposed Tpetra product does, makes the result
// depend on the partition. So entries travel instead, once, and each row is summed in one place.
// Any ranks may hold parts of a row and any may want it. Both kinds tell the row's home rank, which
// tells the holders where to send their parts. New values later follow the same route.
#pragma once

#include <Teuchos_RCP.hpp>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "reprosparse/tpetra/detail/collective.hpp"

namespace Tpetra {
class Distributor;
}

namespace reprosparse::tpetra::detail {

/// Global row indices, each with a home rank that all ranks agree on.
struct RowList {
  std::vector<std::int64_t> ids;
  std::vector<int> homes;
};

/// A rank's stored entries.
struct HeldEntries {
  RowList rows;
  /// For each entry, the position of its row in `rows`, and its global column.
  std::vector<std::size_t> row_of;
  std::vector<std::int64_t> column_of;
};

/// The pattern of the rows that a rank wanted.
struct RoutedRows {
  struct Entry {
    std::int64_t column;
    /// Where the value is: among the rank's own values, followed by those it receives.
    std::size_t source;
  };

  std::vector<std::size_t> offsets;
  std::vector<Entry> entries;
  /// The rank's own values that it sends, in order.
  std::vector<std::size_t> sent;
  /// The rank that each received value comes from.
  std::vector<int> senders;

  /// Sorts each row by column. Duplicates keep their stored order.
  void sort();
};

/// One fixed exchange of equally sized items.
class Exchange {
 public:
  Exchange() = default;
  /// Collective. `destinations` has the rank that each item goes to, in rising order.
  Exchange(const Teuchos::RCP<const Comm>& comm, const std::vector<int>& destinations);

  std::size_t received() const;
  /// Collective. Both arrays are on the host, and items are a multiple of 4 bytes long.
  void run(const void* from, void* to, std::size_t item_bytes) const;

 private:
  std::shared_ptr<Tpetra::Distributor> distributor_;
  std::size_t sent_ = 0;
};

struct Route {
  RoutedRows rows;
  /// Carries the values listed in `rows.sent`.
  Exchange exchange;
};

/// Collective.
Route find_route(const Teuchos::RCP<const Comm>& comm, const HeldEntries& held,
                 const RowList& wanted);

}  // namespace reprosparse::tpetra::detail
