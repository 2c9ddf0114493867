// Matrices and vectors from the contributions of elements, which may lie on any rank.
#pragma once

#include <Tpetra_CrsMatrix.hpp>
#include <Tpetra_MultiVector.hpp>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <type_traits>
#include <unordered_map>
#include <vector>

#include "reprosparse/tpetra/detail/columns.hpp"
#include "reprosparse/tpetra/detail/operands.hpp"

namespace reprosparse::tpetra {

/// Each entry is the exact sum of its contributions, rounded once. So neither the partition nor the
/// order of the elements matters. Every call is collective.
///
/// The Views may have any layout, and lie on the host or the device.
template <class Matrix = Tpetra::CrsMatrix<>>
class AssemblyPlan {
  using Crs = detail::crs_of<Matrix>;
  using Scalar = typename Crs::scalar_type;
  using Map = typename Crs::map_type;
  using MultiVector = detail::like<Tpetra::MultiVector, Crs>;

 public:
  /// `map` is one-to-one, and gives the results their rows. `unknowns(e, i)` is the global index of
  /// unknown i of this rank's element e. A negative one is left out: it is constrained, or padding.
  template <class Unknowns>
  AssemblyPlan(const Teuchos::RCP<const Map>& map, const Unknowns& unknowns)
      : map_(detail::not_null(map, "the map")),
        network_(detail::network_of(*map_)),
        elements_(unknowns.extent(0)),
        width_(unknowns.extent(1)) {
    static_assert(Unknowns::rank == 2 && std::is_integral_v<typename Unknowns::value_type>,
                  "ReproSparse: the unknowns are integers, with a row for each element");
    together([&](detail::core::Space space) {
      if (!detail::is_one_to_one(*network_, *map_)) {
        throw Error("an assembly's map must be one-to-one");
      }
      state_ = detail::core::plan_rank_assembly(
          space, network_,
          located(Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), unknowns)),
          detail::core::scalar_kind<Value>());
    });
  }

  /// A fill-complete matrix from `matrices(e, i, j)`. A row that no element names, such as that of
  /// a constrained unknown, gets only this diagonal. All results share one graph.
  template <class Matrices>
  Teuchos::RCP<Crs> numeric(const Matrices& matrices, Scalar diagonal = Scalar(1)) {
    detail::ResultArrays<Crs> arrays;
    together([&](detail::core::Space space) {
      if (graph_.is_null()) {
        graph_ =
            arrays.graph(*network_, map_, map_, state_->write_pattern(space, std::ref(arrays)));
      } else {
        arrays.values = detail::allocate<decltype(arrays.values)>("ReproSparse::tpetra::values",
                                                                  graph_->getLocalNumEntries());
      }
      sum_matrix(space, matrices, diagonal, arrays.values.data());
    });
    return detail::matrix_on<Crs>(graph_, arrays.values);
  }

  /// Replaces the values of a matrix on the graph of `numeric`'s results.
  template <class Matrices>
  void numeric_into(const Matrices& matrices, Crs& a, Scalar diagonal = Scalar(1)) {
    together([&](detail::core::Space space) {
      if (graph_.is_null() || a.getCrsGraph().get() != graph_.get()) {
        throw Error("the matrix is not on this plan's graph: make it with numeric()");
      }
      sum_matrix(space, matrices, diagonal,
                 a.getLocalValuesDevice(Tpetra::Access::ReadWrite).data());
    });
  }

  /// Sets b from `loads(e, i)`, or its columns from `loads(e, i, column)`. A row that no element
  /// names gets 0.
  template <class Loads>
  void numeric_into(const Loads& loads, MultiVector& b) {
    static_assert(Loads::rank == 2 || Loads::rank == 3, "ReproSparse: loads have rank 2 or 3");
    together([&](detail::core::Space space) {
      detail::require_map(b, "b", *map_, "the plan's map");
      const auto given = contiguous(loads, b.getNumVectors());
      detail::Output<MultiVector> out(b);
      network_->agree(nullptr, {"the number of b's columns", out.dense().cols});
      state_->sum_vectors(space, given.data(), out.dense());
      out.finish();
    });
  }

 private:
  using Exec = typename Crs::execution_space;
  using Value = typename Crs::impl_scalar_type;

  template <class Work>
  void together(const Work& work) const {
    const detail::core::ProfilingRegion region("ReproSparse::tpetra::assemble");
    network_->together([&] {
      const Exec exec;
      work(detail::core::space_of(exec));
      exec.fence();
    });
  }

  template <class Unknowns>
  detail::core::RankElements located(const Unknowns& unknowns) const {
    const auto own = static_cast<std::int32_t>(map_->getLocalNumElements());
    detail::core::RankElements in{
        {detail::KnownNumbers().of(*map_), own}, {}, static_cast<std::int64_t>(width_)};
    in.positions.reserve(elements_ * width_);
    auto& foreign = in.unknowns.rest;
    std::unordered_map<std::int64_t, std::int32_t> positions;
    const auto position_of = [&](std::int64_t id) {
      const auto place = map_->getLocalElement(static_cast<typename Map::global_ordinal_type>(id));
      if (place != Teuchos::OrdinalTraits<typename Map::local_ordinal_type>::invalid()) {
        return static_cast<std::int32_t>(place);
      }
      const auto [found, is_new] = positions.try_emplace(id, own + foreign.size());
      if (is_new) {
        foreign.push_back({id - map_->getIndexBase(), -1, 0});
      }
      return found->second;
    };
    for (std::size_t e = 0; e < elements_; ++e) {
      for (std::size_t i = 0; i < width_; ++i) {
        const auto id = static_cast<std::int64_t>(unknowns(e, i));
        in.positions.push_back(id < 0 ? -1 : position_of(id));
      }
    }
    detail::find_owners(*network_, *map_, foreign);
    return in;
  }

  /// On the device and in row-major order, which may take a copy.
  template <class View>
  auto contiguous(const View& view, std::size_t last_extent) const {
    static_assert(std::is_same_v<typename View::non_const_value_type, Value>,
                  "ReproSparse: contributions have the matrix's impl_scalar_type");
    using Rows = Kokkos::View<std::conditional_t<View::rank == 3, Value***, Value**>,
                              Kokkos::LayoutRight, typename Crs::device_type>;
    detail::require_count("the number of elements", view.extent(0), elements_);
    if (elements_ == 0) {
      return typename Rows::const_type();
    }
    detail::require_count("the number of an element's rows", view.extent(1), width_);
    detail::require_count("the number of an element's columns", view.extent(2), last_extent);
    if constexpr (std::is_same_v<typename View::array_layout, Kokkos::LayoutRight> &&
                  Kokkos::SpaceAccessibility<Exec, typename View::memory_space>::accessible) {
      if (view.span_is_contiguous()) {
        return typename Rows::const_type(view);
      }
    }
    constexpr const char* label = "ReproSparse::tpetra::contributions";
    Rows rows;
    if constexpr (View::rank == 3) {
      rows = detail::allocate<Rows>(label, elements_, width_, last_extent);
    } else {
      rows = detail::allocate<Rows>(label, elements_, width_);
    }
    Kokkos::deep_copy(rows,
                      Kokkos::create_mirror_view_and_copy(typename Rows::memory_space(), view));
    return typename Rows::const_type(rows);
  }

  template <class Matrices>
  void sum_matrix(detail::core::Space space, const Matrices& matrices, Value diagonal,
                  void* values) {
    static_assert(Matrices::rank == 3, "ReproSparse: element matrices are a View of rank 3");
    state_->sum_matrix(space, contiguous(matrices, width_).data(),
                       detail::core::to_number(diagonal), values);
  }

  Teuchos::RCP<const Map> map_;
  detail::NetworkPointer network_;
  std::size_t elements_;
  std::size_t width_;
  std::unique_ptr<detail::core::RankAssemblyState> state_;
  Teuchos::RCP<const typename Crs::crs_graph_type> graph_;
};

}  // namespace reprosparse::tpetra
