// FECrsMatrix and FEMultiVector, summed exactly. At the end, the terms of a shared row go to its
// owner unrounded, and Trilinos' own export then adds only zeros.
#include <Tpetra_FECrsGraph.hpp>
#include <Tpetra_FECrsMatrix.hpp>
#include <Tpetra_FEMultiVector.hpp>
#include <algorithm>
#include <list>
#include <map>
#include <mutex>
#include <vector>

#include "impl/distributed/exchange.hpp"
#include "impl/numerics/float_environment.hpp"
#include "interop/tpetra_override/override.hpp"
#include "interop/tpetra_override/running_sums.hpp"
#include "reprosparse/tpetra/detail/operands.hpp"

namespace reprosparse::tpetra_override {
namespace {

using FeMatrix = Tpetra::FECrsMatrix<double>;
using FeVector = Tpetra::FEMultiVector<double>;
using FillState = Teuchos::RCP<Tpetra::FE::FillState>;

struct OpenAssembly {
  OpenAssembly(const FillState& state, double* values, std::size_t size)
      : owner(state.create_weak()), sums(values, size) {}

  /// It dies with the matrix or vector.
  FillState owner;
  RunningSums sums;
};

/// As in Tpetra, one thread begins and ends an assembly, while no other adds to one.
std::list<OpenAssembly>& open_assemblies() {
  static auto* const open = new std::list<OpenAssembly>;
  return *open;
}

void begin_assembly(const FillState& state, double* values, std::size_t size) {
  open_assemblies().remove_if([](const OpenAssembly& open) { return !open.owner.is_valid_ptr(); });
  open_assemblies().emplace_back(state, values, size);
}

/// By address, so that views of a vector reach it too.
RunningSums* sums_at(const double* address) {
  for (OpenAssembly& open : open_assemblies()) {
    if (open.sums.holds(address) && open.owner.is_valid_ptr()) {
      return &open.sums;
    }
  }
  return nullptr;
}

std::unique_lock<std::mutex> lock_row(RunningSums& sums, const double* row, bool atomic) {
  return atomic ? std::unique_lock(sums.mutex_of(sums.position_of(row)))
                : std::unique_lock<std::mutex>();
}

/// A term of a shared row.
struct Term {
  /// A global column of a matrix, or a column of a multivector.
  std::int64_t column;
  double value;
  /// On the sender, then on the owner.
  std::int64_t row;
};

/// Collective. Sends each term to the owner of its row in `shared`, which starts with `owned`.
std::vector<Term> deliver(const detail::NetworkPointer& network, const Map& shared,
                          const Map& owned, std::vector<Term> terms) {
  tpetra::detail::KnownNumbers numbers;
  const detail::Overlap overlap = tpetra::detail::overlap_of(*network, shared, owned, numbers);
  const auto address = [&](const Term& term) {
    return overlap.rest.at(term.row - overlap.leading);
  };
  std::map<int, std::vector<Term>> by_owner;
  for (const Term& term : terms) {
    by_owner[address(term).owner].push_back({term.column, term.value, address(term).place});
  }
  detail::Peers owners;
  terms.clear();
  for (const auto& [owner, some] : by_owner) {
    owners.push_back({owner, static_cast<std::int64_t>(some.size())});
    terms.insert(terms.end(), some.begin(), some.end());
  }
  return impl::Exchange(network, std::move(owners))(terms);
}

/// Collective. If the object has an open assembly, `share(network, sums)` moves the terms of its
/// shared rows, and `stock()` runs unreported.
template <class Share, class StockEnding>
void end_assembly(const char* name, const FillState& state, const Map& map, const Share& share,
                  const StockEnding& stock) {
  std::list<OpenAssembly>& all = open_assemblies();
  const auto open = std::find_if(all.begin(), all.end(), [&](const OpenAssembly& other) {
    return other.owner.is_valid_ptr() && other.owner.get() == state.get();
  });
  if (open == all.end()) {
    return stock();
  }
  std::list<OpenAssembly> closing;
  closing.splice(closing.end(), all, open);
  const detail::NetworkPointer network = tpetra::detail::network_of(map);
  network->together([&] {
    const impl::FloatEnvironment environment;
    share(network, open->sums);
    open->sums.round();
  });
  ledger().count(name);
  {
    const Stock unreported;
    stock();
  }
  if (network->agree(nullptr, {}, {}, open->sums.was_overwritten())) {
    const Stock reported("Assembly with writes other than sumInto (move them after beginModify)");
  }
}

/// The entry of a sorted row with this column, or the row's length. It tries after `last` first.
template <class Row>
std::size_t find_entry(const Row& columns, Local column, std::size_t last) {
  const std::size_t length = columns.extent(0);
  if (last + 1 < length && columns(last + 1) == column) {
    return last + 1;
  }
  const Local* const found = std::lower_bound(columns.data(), columns.data() + length, column);
  return found != columns.data() + length && *found == column ? found - columns.data() : length;
}

/// Returns how many of the columns `column_of(j)` the row has.
template <class ColumnOf>
Local sum_into_row(RunningSums& sums, const double* values, const Crs::crs_graph_type& graph,
                   const Tpetra::RowInfo& row, const ColumnOf& column_of, const double* terms,
                   Local count, bool atomic) {
  Crs::local_inds_host_view_type columns;
  graph.getLocalRowView(static_cast<Local>(row.localRow), columns);
  const auto lock = lock_row(sums, values, atomic);
  const impl::FloatEnvironment environment;
  const std::size_t first = sums.position_of(values);
  Local found = 0;
  std::size_t entry = columns.extent(0);
  for (Local j = 0; j < count; ++j) {
    entry = find_entry(columns, column_of(j), entry);
    if (entry < columns.extent(0)) {
      sums.add(first + entry, terms[j]);
      ++found;
    }
  }
  return found;
}

/// `a` has its shared rows after those of `owned`, which is null if there are none.
void share_rows(const detail::NetworkPointer& network, RunningSums& sums, const Crs& a,
                const Crs* owned) {
  if (owned == nullptr) {
    return;
  }
  const auto graph = a.getCrsGraph()->getLocalGraphHost();
  const Map& columns = *a.getColMap();
  std::vector<Term> terms;
  std::size_t row = owned->getLocalNumRows();
  if (sums.size() > 0) {
    sums.drain(graph.row_map(row), graph.row_map(a.getLocalNumRows()),
               [&](std::size_t entry, double value) {
                 while (entry >= graph.row_map(row + 1)) {
                   ++row;
                 }
                 terms.push_back({columns.getGlobalElement(graph.entries(entry)), value,
                                  static_cast<std::int64_t>(row)});
               });
  }
  std::size_t entry = 0;
  for (const Term& term : deliver(network, *a.getRowMap(), *owned->getRowMap(), std::move(terms))) {
    const std::size_t first = graph.row_map(term.row);
    const Kokkos::View<const Local*, Kokkos::HostSpace, Kokkos::MemoryUnmanaged> own(
        graph.entries.data() + first, graph.row_map(term.row + 1) - first);
    entry = find_entry(own, columns.getLocalElement(term.column), entry);
    if (entry == own.extent(0)) {
      throw Error("a shared row has an entry that its owner's graph lacks");
    }
    sums.add(first + entry, term.value);
  }
}

void share_rows(const detail::NetworkPointer& network, RunningSums& sums, const MultiVector& x,
                const MultiVector* owned) {
  if (owned == nullptr) {
    return;
  }
  const std::size_t stride = x.getStride();
  std::vector<Term> terms;
  for (std::size_t j = 0; j < x.getNumVectors() && sums.size() > 0; ++j) {
    sums.drain(j * stride + owned->getLocalLength(), j * stride + x.getLocalLength(),
               [&](std::size_t position, double value) {
                 terms.push_back({static_cast<std::int64_t>(j), value,
                                  static_cast<std::int64_t>(position - j * stride)});
               });
  }
  for (const Term& term : deliver(network, *x.getMap(), *owned->getMap(), std::move(terms))) {
    sums.add(term.column * stride + term.row, term.value);
  }
}

template <class StockEnding>
void end_matrix(const FillState& state, Crs& a, const Crs* owned, const StockEnding& stock) {
  end_assembly(
      "FECrsMatrix assembly", state, *a.getRowMap(),
      [&](const auto& network, RunningSums& sums) {
        const auto on_host = a.getLocalValuesHost(Tpetra::Access::ReadWrite);
        share_rows(network, sums, a, owned);
      },
      stock);
}

template <class StockEnding>
void end_vector(const FillState& state, MultiVector& x, const MultiVector* owned,
                const StockEnding& stock) {
  end_assembly(
      "FEMultiVector assembly", state, *x.getMap(),
      [&](const auto& network, RunningSums& sums) {
        const auto on_host = x.getLocalViewHost(Tpetra::Access::ReadWrite);
        share_rows(network, sums, x, owned);
      },
      stock);
}

}  // namespace
}  // namespace reprosparse::tpetra_override

namespace Tpetra {

using namespace reprosparse::tpetra_override;

template <>
void FeMatrix::beginAssembly() {
  static const auto stock = original<void, FeMatrix*>("Tpetra::FECrsMatrix::beginAssembly");
  stock(this);
  const auto values = getLocalValuesHost(Access::ReadWrite);
  begin_assembly(fillState_, values.data(), values.extent(0));
}

template <>
Local FeMatrix::sumIntoGlobalValuesImpl(double* values, const crs_graph_type& graph,
                                        const RowInfo& row, const Global* columns,
                                        const double* terms, const Local count, const bool atomic) {
  static const auto stock =
      original<Local, FeMatrix*, double*, const crs_graph_type&, const RowInfo&, const Global*,
               const double*, Local, bool>("Tpetra::FECrsMatrix::sumIntoGlobalValuesImpl");
  RunningSums* const sums = sums_at(values);
  if (sums == nullptr) {
    return stock(this, values, graph, row, columns, terms, count, atomic);
  }
  const auto& map = *graph.getColMap();
  return sum_into_row(
      *sums, values, graph, row, [&](Local j) { return map.getLocalElement(columns[j]); }, terms,
      count, atomic);
}

template <>
Local FeMatrix::sumIntoLocalValuesImpl(double* values, const crs_graph_type& graph,
                                       const RowInfo& row, const Local* columns,
                                       const double* terms, const Local count, const bool atomic) {
  static const auto stock =
      original<Local, FeMatrix*, double*, const crs_graph_type&, const RowInfo&, const Local*,
               const double*, Local, bool>("Tpetra::FECrsMatrix::sumIntoLocalValuesImpl");
  RunningSums* const sums = sums_at(values);
  if (sums == nullptr) {
    return stock(this, values, graph, row, columns, terms, count, atomic);
  }
  return sum_into_row(
      *sums, values, graph, row, [&](Local j) { return columns[j]; }, terms, count, atomic);
}

// `globalAssemble` calls this.
template <>
void FeMatrix::endFill() {
  static const auto stock = original<void, FeMatrix*>("Tpetra::FECrsMatrix::endFill");
  end_matrix(fillState_, *this, inactiveCrsMatrix_.get(), [&] { stock(this); });
}

template <>
void FeMatrix::endAssembly() {
  static const auto stock = original<void, FeMatrix*>("Tpetra::FECrsMatrix::endAssembly");
  end_matrix(fillState_, *this, inactiveCrsMatrix_.get(), [&] { stock(this); });
}

template <>
void FeVector::beginAssembly() {
  static const auto stock = original<void, FeVector*>("Tpetra::FEMultiVector::beginAssembly");
  stock(this);
  const auto values = getLocalViewHost(Access::ReadWrite);
  begin_assembly(fillState_, values.data(), values.span());
}

template <>
void FeVector::endAssembly() {
  static const auto stock = original<void, FeVector*>("Tpetra::FEMultiVector::endAssembly");
  end_vector(fillState_, *this, inactiveMultiVector_.get(), [&] { stock(this); });
}

template <>
void FeVector::globalAssemble() {
  static const auto stock = original<void, FeVector*>("Tpetra::FEMultiVector::globalAssemble");
  end_vector(fillState_, *this, inactiveMultiVector_.get(), [&] { stock(this); });
}

template <>
void MultiVector<double>::sumIntoLocalValue(const Local row, const std::size_t column,
                                            const double& term, const bool atomic) {
  static const auto stock = original<void, MultiVector*, Local, std::size_t, const double&, bool>(
      "Tpetra::MultiVector::sumIntoLocalValue");
  const auto values = getLocalViewHost(Access::ReadWrite);
  const double* const entry = &values(row, isConstantStride() ? column : whichVectors_[column]);
  RunningSums* const sums = sums_at(entry);
  if (sums == nullptr) {
    return stock(this, row, column, term, atomic);
  }
  const auto lock = lock_row(*sums, entry, atomic);
  const reprosparse::impl::FloatEnvironment environment;
  sums->add(sums->position_of(entry), term);
}

template <>
void MultiVector<double>::sumIntoGlobalValue(const Global row, const std::size_t column,
                                             const double& term, const bool atomic) {
  sumIntoLocalValue(getMap()->getLocalElement(row), column, term, atomic);
}

}  // namespace Tpetra
