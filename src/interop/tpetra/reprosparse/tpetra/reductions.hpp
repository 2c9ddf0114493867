// Dots, norms and fingerprints of distributed objects. The ranks add only integers, so each
// result is the one-node result, on every rank. All ranks must pass equally many columns.
#pragma once

#include <Tpetra_CrsMatrix.hpp>
#include <Tpetra_MultiVector.hpp>
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "reprosparse/inspect.hpp"
#include "reprosparse/reductions.hpp"
#include "reprosparse/tpetra/detail/columns.hpp"
#include "reprosparse/tpetra/detail/operands.hpp"

namespace reprosparse::tpetra {
namespace detail {

/// The ranks that a reduction runs over.
struct Scope {
  NetworkPointer network;
  bool counts_here;
  /// If not, operands need only have the same length.
  bool compares_maps = true;

  /// Every rank holds all of a replicated object, and only the first counts.
  template <class Map>
  static Scope of(const Map& map) {
    return {network_of(map), map.isDistributed() || map.getComm()->getRank() == 0};
  }
};

using reprosparse::detail::Reduction;

/// Which columns of x and y are multiplied: j with j, or each with each, x's running fastest.
enum class Pairing { alike, all };

/// The sums over all ranks of a reduction's terms. Only a dot reads y.
template <class MultiVector>
auto exact_sums(const Scope& scope, Reduction kind, const MultiVector& x, const MultiVector& y,
                Pairing pairing = Pairing::alike) {
  using Exec = typename MultiVector::execution_space;
  using Sum = ExactSum<typename MultiVector::impl_scalar_type>;
  constexpr std::size_t words_each = core::exact_sum_words;
  const std::size_t width = x.getNumVectors();
  std::vector<Sum> sums(pairing == Pairing::all ? width * y.getNumVectors() : width);
  std::vector<std::int64_t> words(sums.size() * words_each);
  const auto add_up = [&] {
    if (scope.compares_maps) {
      require_map(y, "y", *x.getMap(), "x's map");
    }
    require_count("y's local length", y.getLocalLength(), x.getLocalLength());
    if (pairing == Pairing::alike) {
      require_count("the number of y's columns", y.getNumVectors(), width);
    }
    if (!scope.counts_here) {
      return;
    }
    const Exec exec;
    const core::ProfilingRegion region(core::label_of(kind));
    const auto left = x.getLocalViewDevice(Tpetra::Access::ReadOnly);
    const auto right = y.getLocalViewDevice(Tpetra::Access::ReadOnly);
    for (std::size_t j = 0; j < y.getNumVectors(); ++j) {
      const auto add = [&](std::size_t place, const auto& columns) {
        core::partial_sums(core::space_of(exec), kind, core::raw_dense<Exec>(columns),
                           core::raw_dense<Exec>(column(y, right, j)), &words[place * words_each]);
      };
      if (pairing == Pairing::alike) {
        add(j, column(x, left, j));
      } else {
        for_each_block(
            x, left, [&](std::size_t first, const auto& block) { add(j * width + first, block); });
      }
    }
  };
  const std::exception_ptr failure = attempt(add_up);
  words = scope.network->sum(std::move(words), failure);
  for (std::size_t k = 0; k < sums.size(); ++k) {
    std::copy_n(words.data() + k * words_each, words_each, sums[k].words.begin());
  }
  return sums;
}

/// Columns of x whose squares leave the range are summed again, scaled by their largest part on any
/// rank. Returns those parts, and 0 for the other columns.
template <class MultiVector, class Sum>
std::vector<std::int64_t> rescale(const Scope& scope, const MultiVector& x,
                                  std::vector<Sum>& squares) {
  using Exec = typename MultiVector::execution_space;
  std::vector<std::size_t> columns;
  for (std::size_t j = 0; j < squares.size(); ++j) {
    if (core::needs_scaling(squares[j].words.data(),
                            core::scalar_kind<typename MultiVector::impl_scalar_type>())) {
      columns.push_back(j);
    }
  }
  const auto on_own_part = [&](const auto& work) {
    return attempt([&] {
      const Exec exec;
      const auto local = x.getLocalViewDevice(Tpetra::Access::ReadOnly);
      for (std::size_t k = 0; k < columns.size() && scope.counts_here; ++k) {
        work(k, core::space_of(exec), core::raw_dense<Exec>(column(x, local, columns[k])));
      }
    });
  };
  std::vector<std::int64_t> largest(squares.size());
  if (!columns.empty()) {
    const std::exception_ptr failure = on_own_part([&](std::size_t k, auto space, auto part) {
      largest[columns[k]] = core::largest_part(space, part);
    });
    largest = scope.network->maximum(std::move(largest), failure);
  }
  const auto is_zero = [&](std::size_t j) { return largest[j] == 0; };
  columns.erase(std::remove_if(columns.begin(), columns.end(), is_zero), columns.end());
  if (!columns.empty()) {
    constexpr std::size_t words_each = core::exact_sum_words;
    std::vector<std::int64_t> words(columns.size() * words_each);
    const std::exception_ptr failure = on_own_part([&](std::size_t k, auto space, auto part) {
      core::partial_sums(space, Reduction::norm2, part, part, &words[k * words_each],
                         largest[columns[k]]);
    });
    words = scope.network->sum(std::move(words), failure);
    for (std::size_t k = 0; k < columns.size(); ++k) {
      std::copy_n(&words[k * words_each], words_each, squares[columns[k]].words.begin());
    }
  }
  return largest;
}

template <class MultiVector>
auto roots_of_squares(const Scope& scope, const MultiVector& x) {
  using Real = typename MultiVector::mag_type;
  constexpr auto kind = core::scalar_kind<typename MultiVector::impl_scalar_type>();
  auto squares = exact_sums(scope, Reduction::norm2, x, x);
  const std::vector<std::int64_t> largest = rescale(scope, x, squares);
  std::vector<Real> result(squares.size());
  for (std::size_t j = 0; j < squares.size(); ++j) {
    result[j] =
        core::from_number<Real>(core::root_of_exact_sum(squares[j].words.data(), kind, largest[j]));
  }
  return result;
}

/// The sum over the ranks of what `share()` returns.
template <class Map, class Share>
std::uint64_t joined_fingerprint(const Map& map, const Share& share) {
  std::uint64_t mine = 0;
  const std::exception_ptr failure = attempt([&] { mine = share(); });
  const Scope scope = Scope::of(map);
  const auto word = static_cast<std::int64_t>(scope.counts_here ? mine : 0);
  return static_cast<std::uint64_t>(scope.network->sum({word}, failure)[0]);
}

}  // namespace detail

/// For each column, the exact sum of the rounded products conj(x[i]) * y[i], rounded once.
template <class Scalar, class... Rest>
std::vector<Scalar> dots(const Tpetra::MultiVector<Scalar, Rest...>& x,
                         const Tpetra::MultiVector<Scalar, Rest...>& y) {
  std::vector<Scalar> result;
  for (const auto& sum :
       detail::exact_sums(detail::Scope::of(*x.getMap()), detail::Reduction::dot, x, y)) {
    result.emplace_back(sum.value());
  }
  return result;
}

/// For each column, the square root of its dot with itself, rescaled as by `reprosparse::norm2`.
template <class... Types>
auto norms2(const Tpetra::MultiVector<Types...>& x) {
  return detail::roots_of_squares(detail::Scope::of(*x.getMap()), x);
}

template <class Scalar, class... Rest>
Scalar dot(const Tpetra::Vector<Scalar, Rest...>& x, const Tpetra::Vector<Scalar, Rest...>& y) {
  return tpetra::dots(x, y)[0];
}

template <class... Types>
auto norm2(const Tpetra::Vector<Types...>& x) {
  return tpetra::norms2(x)[0];
}

/// The fingerprint of the whole vector or multivector, with rows counted from the index base.
template <class... Types>
std::uint64_t fingerprint(const Tpetra::MultiVector<Types...>& x) {
  const auto map = x.getMap();
  return detail::joined_fingerprint(*map, [&] {
    const typename Tpetra::MultiVector<Types...>::execution_space exec;
    return detail::core::fingerprint_share(detail::core::space_of(exec), detail::Input(x).dense(),
                                           detail::own_numbers(*map));
  });
}

/// The fingerprint of the whole matrix, with rows and columns counted from the index base.
template <class... Types>
std::uint64_t fingerprint(const Tpetra::CrsMatrix<Types...>& a) {
  return detail::joined_fingerprint(*a.getRowMap(), [&] {
    detail::require_fill_complete(a);
    const std::vector<std::int64_t> rows = detail::global_indices(*a.getRowMap());
    const std::vector<std::int64_t> columns = detail::global_indices(*a.getColMap());
    const std::int64_t first_row = a.getRangeMap()->getIndexBase();
    const std::int64_t first_column = a.getDomainMap()->getIndexBase();
    const auto values = a.getLocalValuesHost(Tpetra::Access::ReadOnly);
    std::uint64_t sum = 0;
    detail::for_each_entry(a, [&](std::size_t entry, std::size_t row, std::size_t column) {
      sum +=
          fingerprint_entry(rows[row] - first_row, columns[column] - first_column, values(entry));
    });
    return sum;
  });
}

}  // namespace reprosparse::tpetra
