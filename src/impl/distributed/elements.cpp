// Assembly from elements, summed exactly.
//
// An incidence is one unknown of one element: it brings a row of that element's matrix, or an
// entry of its vector. Those of a ghost travel to its owner as they are, so nothing is rounded on
// the way. Incidence t of all, own ones first, has its contributions at t times their number.
#include <algorithm>
#include <numeric>
#include <utility>

#include "impl/distributed/rows.hpp"
#include "impl/launch/launch.hpp"
#include "impl/ops/spgemm/product.hpp"
#include "impl/ops/transpose/transpose.hpp"
#include "impl/runtime/host_indices.hpp"

namespace reprosparse::impl {
namespace {

/// For each row, visits the entry of each contribution. It raises the entry's counter, and with an
/// `order` it also lists the contribution where the counter stood.
struct PlaceContributions {
  static constexpr const char* label = "ReproSparse::assemble::place_contributions";
  /// Its columns are elements.
  Pattern incidences;
  Indices incidence_numbers;
  const std::int32_t* elements;
  Index width;
  Pattern matrix;
  Indices counters;
  Indices order;

  REPROSPARSE_INLINE void operator()(Index row) const {
    const Range entries{matrix.offsets[row], matrix.offsets[row + 1]};
    for (Index t = incidences.offsets[row], end = incidences.offsets[row + 1]; t < end; ++t) {
      const std::int32_t* const columns = elements + incidences.columns[t] * width;
      Index entry = entries.end;
      for (Index j = 0; j < width; ++j) {
        if (columns[j] < 0) {
          continue;
        }
        ++entry;
        if (entry >= entries.end || matrix.columns[entry] != columns[j]) {
          entry = matrix.columns.lower_bound(entries.begin, entries.end, columns[j]);
        }
        const Index place = counters[entry];
        counters.set(entry, place + 1);
        if (order.data != nullptr) {
          order.set(place, incidence_numbers[t] * width + j);
        }
      }
    }
  }
};

/// A lone contribution is not a sum, so -0 stays -0.
template <class Value>
struct SumContributions {
  static constexpr const char* label = "ReproSparse::assemble::sum_contributions";
  using Scalar = Value;

  struct Terms {
    ItemSources in;
    Indices order;
    Index vectors;
    Index vector;

    REPROSPARSE_INLINE Scalar operator()(Index k) const {
      const Index item = order[k];
      return item < in.own_count
                 ? static_cast<const Scalar*>(in.own)[item * vectors + vector]
                 : static_cast<const Scalar*>(in.arrived)[(item - in.own_count) * vectors + vector];
    }
  };

  Indices starts;
  Indices order;
  ItemSources in;
  Index vectors;
  Scalar of_none;
  Strided<Scalar> out;

  REPROSPARSE_INLINE Range entries(Index i) const { return {starts[i], starts[i + 1]}; }
  REPROSPARSE_INLINE Terms terms(Index /*i*/, Index vector) const {
    return {in, order, vectors, vector};
  }
  REPROSPARSE_INLINE void store(Index i, Index vector, Scalar sum) const {
    const Index count = starts[i + 1] - starts[i];
    out(i, vector) = canonical(count > 1    ? sum
                               : count == 1 ? terms(i, vector)(starts[i])
                                            : of_none);
  }
};

class ElementAssembly final : public detail::RankAssemblyState {
 public:
  ElementAssembly(Space space, const NetworkPointer& network, const detail::RankElements& in,
                  ScalarKind scalar)
      : scalar_(scalar),
        own_incidences_(static_cast<Index>(in.positions.size())),
        width_(network->maximum({own_incidences_ > 0 ? in.width : 1})[0]),
        elements_(in.positions) {
    if (own_incidences_ > 0 && in.width != width_) {
      fail("this rank's elements have ", in.width, " unknowns but another's have ", width_,
           "; pad the shorter ones with negative indices");
    }
    const Placement unknowns(space, network, in.unknowns);
    renumber(unknowns.columns);
    const ColumnMap& map = *unknowns.map;
    // The column after the last stands for all that are left out.
    const OrderedPattern own = element_pattern(space, map.size() + 1, [&](auto /*first*/) {
      return static_cast<std::int32_t>(map.size());
    });
    deliver(space, map, own, OrderedPattern::of(transposed(space, own.pattern, Lifetime::call)));
    space.backend->fence(space);
  }

  std::vector<Address> write_pattern(Space space, const detail::AllocateResult& allocate) override {
    // Repeating an unknown of the element adds no entry.
    const OrderedPattern elements = element_pattern(space, map_->size(), [&](auto first) {
      return larger(*std::max_element(first, first + width_), 0);
    });
    Pattern incidences = incidences_.pattern;
    incidences.cols = elements.pattern.rows;
    Product product(space, {space, incidences}, {space, elements.pattern},
                    {scalar_, Lifetime::call, {}});
    const Matrix room = allocate(incidences.rows, product.nnz());
    const Pattern matrix{incidences.rows, map_->size(), product.nnz(), room.offsets, room.columns};
    const Buffer zeros =
        zeroed_items(space, larger(incidences.nnz, elements.pattern.nnz), size_of(scalar_));
    product.multiply(space, Pass::fill, {incidences, zeros.memory.get()},
                     {elements.pattern, zeros.memory.get()}, {matrix, room.values});
    if (!starts_.buffer.memory) {
      list_contributions(space, matrix);
    }
    return map_->narrowed(space, matrix, {}, matrix.columns)->ghosts();
  }

  void sum_matrix(Space space, const void* contributions, const Number& diagonal,
                  void* values) override {
    sum(space, contributions, width_, {entries_, 0, contributions_, starts_.view(), order_.view()},
        diagonal, {values, entries_, 1, 1, 0, scalar_});
  }

  void sum_vectors(Space space, const void* contributions, const Dense& out) override {
    Pattern runs = incidences_.pattern;
    runs.columns = incidences_.order();
    sum(space, contributions, 1, runs, {}, out);
  }

 private:
  void renumber(const Locals& table) {
    for (std::size_t k = 0; k < elements_.size() && !table.empty(); ++k) {
      elements_[k] = elements_[k] < 0 ? -1 : table[elements_[k]];
    }
  }

  /// A row for each element, for this call. `substitute(first)` replaces the unknowns that are left
  /// out of the element that starts there.
  template <class Substitute>
  OrderedPattern element_pattern(Space space, Index cols, const Substitute& substitute) const {
    const auto nnz = static_cast<Index>(elements_.size());
    std::vector<Index> offsets(nnz / width_ + 1, nnz);
    Locals columns = elements_;
    for (Index element = 0; element < nnz / width_; ++element) {
      offsets[element] = element * width_;
      const auto first = columns.begin() + element * width_;
      std::replace_if(
          first, first + width_, [](std::int32_t column) { return column < 0; }, substitute(first));
    }
    return OrderedPattern::of({nnz / width_, cols, nnz, on_device(space, offsets, Lifetime::call),
                               on_device(space, columns, Lifetime::call), IndexBuffer{}});
  }

  /// Each incidence that arrives brings its element's unknowns, as one more element.
  void deliver(Space space, const ColumnMap& map, const OrderedPattern& own,
               OrderedPattern by_unknown) {
    const Halo& halo = map.halo(space);
    const Exchange to_owners = halo.exchange().reversed();
    const HostIndices offsets(space, by_unknown.pattern.offsets, map.size() + 1);
    Locals lengths;
    std::vector<Index> counts;
    for (const detail::Peer& peer : to_owners.to()) {
      const Index first = map.own() + static_cast<Index>(lengths.size());
      for (Index row = first; row < first + peer.count; ++row) {
        lengths.push_back(static_cast<std::int32_t>(offsets[row + 1] - offsets[row]));
      }
      counts.push_back(offsets[first + peer.count] - offsets[first]);
    }
    lengths = to_owners(lengths);
    exchange_ = to_owners.with_counts(counts);
    const Index leaving = offsets[map.own()];
    sent_ = gathered(space, by_unknown.order().from(leaving), {}, exchange_.sent(), own_incidences_,
                     Lifetime::plan);
    const Shipment in = ship_rows(space,
                                  select_rows(space, own, by_unknown.pattern.columns.from(leaving),
                                              exchange_.sent(), Lifetime::call)
                                      .pattern,
                                  map, exchange_);
    map_ = in.wider.map;
    renumber(in.wider.moved);
    elements_.insert(elements_.end(), in.columns.begin(), in.columns.end());
    real_entries_ = static_cast<Index>(elements_.size());

    // A row that no element names gets one of its own, for the diagonal.
    Locals places = halo.places();
    std::vector<bool> has_arrivals(map.own());
    for (std::size_t k = 0; k < places.size(); ++k) {
      has_arrivals[places[k]] = has_arrivals[places[k]] || lengths[k] > 0;
    }
    for (std::int32_t row = 0; row < map.own(); ++row) {
      if (offsets[row] == offsets[row + 1] && !has_arrivals[row]) {
        places.push_back(row);
        lengths.push_back(1);
        elements_.resize(elements_.size() + width_, row);
      }
    }
    Locals added((elements_.size() - own_incidences_) / width_);
    std::iota(added.begin(), added.end(), own.pattern.rows);
    by_unknown.pattern.cols = static_cast<Index>(elements_.size()) / width_;
    incidences_ = with_arrivals(space, by_unknown, map.own(),
                                {places, lengths, added, own_incidences_}, Lifetime::plan);
  }

  void list_contributions(Space space, const Pattern& matrix) {
    Locals real = elements_;
    std::fill(real.begin() + real_entries_, real.end(), -1);
    const IndexBuffer elements = on_device(space, real, Lifetime::call);
    const Index most = incidences_.pattern.nnz * width_;
    const IndexBuffer starts =
        allocate_indices(space, distributed_label, matrix.nnz + 2, most, Lifetime::plan);
    fill_indices(space, starts.view(), matrix.nnz + 2, 0);
    // Listing moves each counter from its entry's start to its end, which is the next one's start.
    PlaceContributions body{incidences_.pattern,
                            incidences_.order(),
                            elements.buffer.as<std::int32_t>(),
                            width_,
                            matrix,
                            starts.view().from(1),
                            {}};
    for_each(space, matrix.rows, body, most);
    contributions_ = prefix_sums(space, body.counters, matrix.nnz);
    order_ = allocate_indices(space, distributed_label, contributions_,
                              (own_incidences_ + exchange_.received()) * width_, Lifetime::plan);
    body.order = order_.view();
    for_each(space, contributions_ > 0 ? matrix.rows : 0, body, most);
    entries_ = matrix.nnz;
    starts_ = starts;
  }

  /// An incidence has `per_incidence` items, each with a number for each column of `out`. The
  /// "columns" of `runs` list the items of each sum.
  void sum(Space space, const void* contributions, Index per_incidence, const Pattern& runs,
           const Number& of_none, const Dense& out) {
    const std::size_t bytes = per_incidence * out.cols * size_of(out.scalar);
    // The elements that only make a diagonal bring zeros.
    const Buffer arrived = zeroed_items(
        space, (static_cast<Index>(elements_.size()) - own_incidences_) / width_, bytes);
    exchange_.send(space, contributions, sent_.view(), arrived.memory.get(), bytes);
    const ItemSources in{contributions, own_incidences_ * per_incidence, arrived.memory.get()};
    visit_scalar(out.scalar, [&](auto zero) {
      using Scalar = decltype(zero);
      sum_rows<Summation::exact>(
          space, {runs.rows, runs.nnz, out.cols},
          SumContributions<Scalar>{runs.offsets, runs.columns, in, out.cols,
                                   bit_cast<Scalar>(of_none), Strided<Scalar>(out)});
    });
  }

  ScalarKind scalar_;
  Index own_incidences_;
  Index width_;
  /// Columns of `map_`, or -1: those of own elements, of arrived ones and, from `real_entries_` on,
  /// of those that only make a diagonal.
  Locals elements_;
  Index real_entries_ = 0;
  ColumnMapPointer map_;
  /// For each own row. Its order has the incidences' numbers.
  OrderedPattern incidences_;
  Exchange exchange_;
  IndexBuffer sent_;
  /// Each entry's contributions, once the pattern has been written.
  Index entries_ = 0;
  Index contributions_ = 0;
  IndexBuffer starts_;
  IndexBuffer order_;
};

}  // namespace
}  // namespace reprosparse::impl

namespace reprosparse::detail {

std::unique_ptr<RankAssemblyState> plan_rank_assembly(Space space, const NetworkPointer& network,
                                                      const RankElements& elements,
                                                      ScalarKind scalar) {
  return std::make_unique<impl::ElementAssembly>(space, network, elements, scalar);
}

}  // namespace reprosparse::detail
