// KokkosGraph's distance-1 colouring and distance-2 independent set.
#pragma once

#include <cstdint>

#include "reprosparse/kokkos_kernels/compiled.hpp"
#include "reprosparse/kokkos_kernels/dispatch.hpp"
#include "reprosparse/kokkos_kernels/operands.hpp"

namespace reprosparse::kokkos_kernels::detail {

template <class Exec, class Offsets, class Columns>
Matrix raw_graph(std::int64_t rows, const Offsets& offsets, const Columns& columns) {
  return raw_matrix<Exec>(pattern<AnyScalar>(rows, any_columns<Columns>, offsets, columns));
}

/// Returns false if the handle asks to complete or repair a colouring.
template <class Exec, class Settings, class Offsets, class Columns>
bool try_colouring(Settings& settings, std::int64_t rows, const Offsets& offsets,
                   const Columns& columns) {
  const core::ProfilingRegion region("ReproSparse::graph_color");
  const Kokkos::Timer timer;
  auto colours = settings.get_vertex_colors();
  if (colours.use_count() == 0) {
    colours = decltype(colours)("Graph Colors", rows);
  }
  if (settings.get_use_vtx_list() ||
      !colour_graph(space_of(default_instance<Exec>()), raw_graph<Exec>(rows, offsets, columns),
                    raw_indices<Exec>(first(colours, rows)))) {
    return false;
  }
  settings.set_vertex_colors(colours);
  settings.set_num_phases(1);
  settings.set_coloring_time(timer.seconds());
  settings.add_to_overall_coloring_time(settings.get_coloring_time());
  count("graph_color");
  return true;
}

/// A View that our specialisations do not fit.
template <class View>
struct Unmatched : View {};

template <template <class...> class Stock, class Device, class Offsets, class Columns,
          class Members>
class IndependentSet {
 public:
  IndependentSet(const Offsets& offsets, const Columns& columns)
      : offsets_(offsets), columns_(columns) {}

  /// Only Kokkos Kernels' aggregation passes a mask.
  template <class... Mask>
  Members compute(const Mask&... mask) const {
    using Exec = typename Device::execution_space;
    if constexpr (sizeof...(Mask) == 0 && is_index<element_of<Members>> &&
                  takes_types<Exec, element_of<Offsets>, element_of<Columns>>) {
      const core::ProfilingRegion region("ReproSparse::graph_d2_mis");
      const std::int64_t rows = rows_of(offsets_);
      Members members("D2MIS", rows);
      Kokkos::resize(members, list_independent_set(space_of(default_instance<Exec>()),
                                                   raw_graph<Exec>(rows, offsets_, columns_),
                                                   raw_indices<Exec>(members)));
      count("graph_d2_mis");
      return members;
    } else {
      const Bypass bypass("KokkosGraph::graph_d2_mis");
      return Stock<Device, Unmatched<Offsets>, Columns, Members>({offsets_}, columns_)
          .compute(mask...);
    }
  }

 private:
  Offsets offsets_;
  Columns columns_;
};

}  // namespace reprosparse::kokkos_kernels::detail

namespace KokkosGraph {

// `graph_d2_mis` takes an enum that cannot be named yet, so the hook specialises the classes of its
// two algorithms.
namespace Impl {

template <class, class, class, class>
struct D2_MIS_RandomPriority;
template <class, class, class, class>
struct D2_MIS_FixedPriority;

template <class Device, class Columns, class Members, class... P>
struct D2_MIS_RandomPriority<Device, Kokkos::View<P...>, Columns, Members>
    : reprosparse::kokkos_kernels::detail::IndependentSet<
          KokkosGraph::Impl::D2_MIS_RandomPriority, Device, Kokkos::View<P...>, Columns, Members> {
  using D2_MIS_RandomPriority::IndependentSet::IndependentSet;
};

template <class Device, class Columns, class Members, class... P>
struct D2_MIS_FixedPriority<Device, Kokkos::View<P...>, Columns, Members>
    : reprosparse::kokkos_kernels::detail::IndependentSet<
          KokkosGraph::Impl::D2_MIS_FixedPriority, Device, Kokkos::View<P...>, Columns, Members> {
  using D2_MIS_FixedPriority::IndependentSet::IndependentSet;
};

}  // namespace Impl

namespace Experimental {

template <class Handle, class = void, class Columns, class... P>
void graph_color_symbolic(Handle* handle, typename Handle::nnz_lno_t rows,
                          typename Handle::nnz_lno_t cols, Kokkos::View<P...> offsets,
                          Columns columns, bool is_symmetric = true) {
  namespace hook = reprosparse::kokkos_kernels::detail;
  using Offsets = Kokkos::View<P...>;
  using Exec = typename Handle::HandleExecSpace;
  const auto stock = [&] {
    graph_color_symbolic<Handle, Offsets>(handle, rows, cols,
                                          hook::disguised<ReproSparseExperimental>(offsets),
                                          columns, is_symmetric);
  };
  auto& settings = *handle->get_graph_coloring_handle();
  const auto algorithm = settings.get_coloring_algo_type();
  using Algorithm = decltype(algorithm);
  // These two define their colours, whatever the schedule, and are never the default.
  if (algorithm == Algorithm::COLORING_VBD || algorithm == Algorithm::COLORING_VBDBIT) {
    return stock();
  }
  if constexpr (hook::takes_types<Exec, hook::element_of<Offsets>, hook::element_of<Columns>>) {
    if (hook::try_colouring<Exec>(settings, rows, offsets, columns)) {
      return;
    }
  }
  const hook::Bypass bypass("KokkosGraph::graph_color");
  stock();
}

}  // namespace Experimental
}  // namespace KokkosGraph
