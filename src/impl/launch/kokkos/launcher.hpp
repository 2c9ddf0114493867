// The functions of launch.hpp on any execution space, with a `RangePolicy` and integer atomics.
#pragma once

#include "impl/launch/kokkos/shares.hpp"
#include "impl/launch/kokkos/sort.hpp"

namespace reprosparse::impl::kokkos {

template <class Body>
struct ForEach {
  Body body;

  KOKKOS_FUNCTION void operator()(Share share, Index /*column*/) const {
    for (Index i = share.begin; i < share.end; i += share.step) {
      body(i);
    }
  }
};

template <class Body>
struct Transform {
  Body body;

  KOKKOS_FUNCTION void operator()(Share share, Index j) const {
    const auto column = body.column(j);
    for (Index i = share.begin; i < share.end; i += share.step) {
      column.store(i, column.load(i));
    }
  }
};

template <class Body>
struct Reduce {
  Body body;
  Totals* all;

  KOKKOS_FUNCTION void operator()(Share share, Index /*column*/) const {
    Totals totals{};
    for (Index i = share.begin; i < share.end; i += share.step) {
      body(i, totals);
    }
    for (int i = 0; i < Totals::size; ++i) {
      Kokkos::atomic_fetch_add(&all->sums[i], totals.sums[i]);
      Kokkos::atomic_fetch_max(&all->maxima[i], totals.maxima[i]);
    }
  }
};

template <class Body>
struct RaiseMaxima {
  Body body;
  std::uint64_t* maxima;

  KOKKOS_FUNCTION void operator()(Share share, Index j) const {
    if (!body.skips(j)) {
      const auto term = body.column(j);
      std::uint64_t largest = 0;
      for (Index i = share.begin; i < share.end; i += share.step) {
        largest = larger(largest, term(i));
      }
      Kokkos::atomic_fetch_max(&maxima[j], largest);
    }
  }
};

template <class Body>
struct AddExactly {
  static constexpr int parts = ScalarTraits<typename Body::Scalar>::parts;
  Body body;
  LongAccumulator* sums;

  KOKKOS_FUNCTION void operator()(Share share, Index j) const {
    if (body.skips(j)) {
      return;
    }
    const auto term = body.column(j);
    for (int part = 0; part < parts; ++part) {
      LongAccumulator own{};
      for (Index i = share.begin, done = 1; i < share.end; i += share.step, ++done) {
        own.add(part_of(term(i), part));
        if (done % LongAccumulator::terms_between_carries == 0) {
          own.carry();
        }
      }
      for (int word = 0; word < LongAccumulator::size; ++word) {
        if (const std::int64_t amount = own.carried_word(word); amount != 0) {
          Kokkos::atomic_fetch_add(&sums[j * parts + part].words[word], amount);
        }
      }
    }
  }
};

struct PrefixSums {
  using value_type = Index;
  Indices numbers;
  Index count;

  KOKKOS_FUNCTION void operator()(Index i, Index& sum, bool is_final) const {
    const Index number = i < count ? numbers[i] : 0;
    if (is_final) {
      numbers.set(i, sum);
    }
    sum += number;
  }
};

template <class Exec>
struct Launcher {
  /// The least items of a thread that ends with atomics.
  static constexpr Index joined_grain = 256;

  Space space;

  template <class Body>
  void for_each(Index count, const Body& body, Index /*work*/ = 0) const {
    for_each_share<Exec>(space, Body::label, count, 1, 1, ForEach<Body>{body});
  }

  template <class Body>
  void for_each_entry(const Pattern& a, const Body& body) const {
    for_each(a.nnz, SearchingForRows<Body>{body, a});
  }

  template <class Body>
  void transform(Index rows, Index columns, const Body& body) const {
    for_each_share<Exec>(space, Body::label, rows, columns, 1, Transform<Body>{body});
  }

  template <class Body>
  Totals reduce(Index count, const Body& body) const {
    const Buffer all = zeroed_counters(space, "ReproSparse::totals", Index{2} * Totals::size);
    for_each_share<Exec>(space, Body::label, count, 1, joined_grain,
                         Reduce<Body>{body, all.as<Totals>()});
    return read(space, all.as<Totals>());
  }

  template <Summation How, class Body>
  void sum_rows(const RowCounts& counts, const Body& body) const {
    for_each(counts.rows, ThreadPerRow<How, Body>{body, counts.vectors});
  }

  template <class Body>
  void add_exactly(Index rows, Index columns, const Body& body, LongAccumulator* sums) const {
    for_each_share<Exec>(space, Body::label, rows, columns, joined_grain,
                         AddExactly<Body>{body, sums});
  }

  template <class Body>
  void raise_maxima(Index rows, Index columns, const Body& body, std::uint64_t* maxima) const {
    for_each_share<Exec>(space, Body::label, rows, columns, joined_grain,
                         RaiseMaxima<Body>{body, maxima});
  }

  Index prefix_sums(Indices numbers, Index count) const {
    Kokkos::parallel_scan("ReproSparse::prefix_sums", policy<Exec>(space, count + 1),
                          PrefixSums{numbers, count});
    return read(space, numbers, count);
  }

  Sorted sort(Indices keys, Index count, Index bound, Lifetime lifetime) const {
    return radix_sort(*this, keys, count, bound, lifetime);
  }
};

}  // namespace reprosparse::impl::kokkos
