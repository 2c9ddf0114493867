// Tpetra's maps and matrices as the library's raw operands, and its results as Tpetra's matrices.
#pragma once

#include <Tpetra_CrsMatrix.hpp>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include "reprosparse/detail/unwrap.hpp"
#include "reprosparse/tpetra/detail/maps.hpp"

namespace reprosparse::tpetra::detail {

/// Of the template with the four types of a Tpetra object.
template <template <class...> class Template, class Object>
using like = Template<typename Object::scalar_type, typename Object::local_ordinal_type,
                      typename Object::global_ordinal_type, typename Object::node_type>;

/// The plain matrix behind one that may be derived from it, such as an `FECrsMatrix`.
template <class Matrix>
using crs_of = like<Tpetra::CrsMatrix, Matrix>;

template <class Pointer>
const Pointer& not_null(const Pointer& pointer, const char* name) {
  if (pointer.is_null()) {
    throw Error(std::string(name) + " is null");
  }
  return pointer;
}

inline bool transposes(Mode mode) {
  return mode == Mode::transpose || mode == Mode::conjugate_transpose;
}

// The functions below that take a network are collective, and run within `together`.

/// Throws on all ranks unless `a` is ready to be multiplied.
template <class Crs>
void require_operand(Network& network, const Crs& a) {
  require_fill_complete(a);
  if (!is_one_to_one(network, *a.getDomainMap()) || !is_one_to_one(network, *a.getRangeMap())) {
    throw Error("a matrix's domain and range maps must be one-to-one");
  }
}

/// This rank's arrays on the device. It holds no View: Tpetra refuses access on the host while
/// anyone holds one.
template <class Crs>
core::Matrix local_matrix(const Crs& a) {
  using Exec = typename Crs::execution_space;
  const auto entries = static_cast<std::int64_t>(a.getLocalNumEntries());
  core::Matrix local{static_cast<std::int64_t>(a.getLocalNumRows()),
                     static_cast<std::int64_t>(a.getColMap()->getLocalNumElements()),
                     core::raw_indices<Exec>(a.getLocalRowPtrsDevice()),
                     core::raw_indices<Exec>(a.getLocalIndicesDevice()),
                     core::address_of<Exec>(a.getLocalValuesDevice(Tpetra::Access::ReadOnly)),
                     entries,
                     core::scalar_kind<typename Crs::impl_scalar_type>()};
  local.columns.size = entries;
  return local;
}

/// For a matrix that has passed `require_operand`, with these owners of its rows and columns.
template <class Crs, class Map>
core::RankOperand operand_of(Network& network, const Crs& a, const Map& rows, const Map& columns,
                             KnownNumbers& numbers) {
  return {
      local_matrix(a), overlap_of(network, *a.getRowMap(), rows, numbers),
      overlap_of(network, *a.getColMap(), columns, a.getCrsGraph()->getImporter().get(), numbers)};
}

template <class Crs>
core::RankOperand operand_of(Network& network, const Crs& a) {
  require_operand(network, a);
  KnownNumbers numbers;
  return operand_of(network, a, *a.getRangeMap(), *a.getDomainMap(), numbers);
}

template <class View, class... Extents>
View allocate(const char* label, Extents... extents) {
  try {
    return View(Kokkos::view_alloc(Kokkos::WithoutInitializing, std::string(label)), extents...);
  } catch (const std::exception&) {
    throw OutOfMemory(label, (sizeof(typename View::value_type) * ... * extents));
  }
}

/// The arrays of a result, as a `core::AllocateResult`, and then its graph.
template <class Crs>
class ResultArrays {
 public:
  using Graph = typename Crs::crs_graph_type;
  using Map = typename Crs::map_type;
  using Values = typename Crs::local_matrix_device_type::values_type;

  core::Matrix operator()(std::int64_t rows, std::int64_t entries) {
    using Exec = typename Crs::execution_space;
    if (static_cast<std::uint64_t>(entries) >
        static_cast<std::uint64_t>(std::numeric_limits<typename Offsets::value_type>::max())) {
      throw Error(std::to_string(entries) + " entries overflow Tpetra's offsets; use more ranks");
    }
    offsets_ = allocate<Offsets>("ReproSparse::tpetra::offsets", rows + 1);
    columns_ = allocate<Columns>("ReproSparse::tpetra::columns", entries);
    values = allocate<Values>("ReproSparse::tpetra::values", entries);
    return {rows,
            0,
            core::raw_indices<Exec>(offsets_),
            core::raw_indices<Exec>(columns_),
            values.data(),
            entries,
            core::scalar_kind<typename Crs::impl_scalar_type>()};
  }

  /// It takes the indices.
  Teuchos::RCP<const Graph> graph(Network& network, const Teuchos::RCP<const Map>& range,
                                  const Teuchos::RCP<const Map>& domain,
                                  const std::vector<core::Address>& ghosts) {
    using Global = typename Map::global_ordinal_type;
    Teuchos::RCP<const Map> columns = domain;
    Teuchos::RCP<const typename Graph::import_type> importer;
    const bool has_ghosts = network.agree(nullptr, {}, {}, !ghosts.empty());
    if (has_ghosts) {
      const std::vector<std::int64_t> own = global_indices(*domain);
      std::vector<Global> ids(own.begin(), own.end());
      Teuchos::Array<int> owners;
      for (const core::Address& ghost : ghosts) {
        ids.push_back(static_cast<Global>(ghost.number + domain->getIndexBase()));
        owners.push_back(ghost.owner);
      }
      network.checkpoint();
      columns = Teuchos::rcp(new Map(Teuchos::OrdinalTraits<Tpetra::global_size_t>::invalid(),
                                     Teuchos::arrayViewFromVector(std::as_const(ids)),
                                     domain->getIndexBase(), domain->getComm()));
      importer = Teuchos::rcp(new typename Graph::import_type(domain, columns, owners));
    }
    const typename Graph::local_graph_device_type pattern(std::exchange(columns_, {}),
                                                          std::exchange(offsets_, {}));
    return Teuchos::rcp(new Graph(pattern, range, columns, domain, range, importer, Teuchos::null));
  }

  Values values;

 private:
  using Offsets = typename Graph::local_graph_device_type::row_map_type::non_const_type;
  using Columns = typename Graph::local_graph_device_type::entries_type::non_const_type;

  Offsets offsets_;
  Columns columns_;
};

/// Collective. A fill-complete matrix, which takes the values.
template <class Crs, class Values>
Teuchos::RCP<Crs> matrix_on(const Teuchos::RCP<const typename Crs::crs_graph_type>& graph,
                            Values& values) {
  auto a = Teuchos::rcp(new Crs(graph, values));
  values = {};
  a->fillComplete(graph->getDomainMap(), graph->getRangeMap());
  return a;
}

}  // namespace reprosparse::tpetra::detail
