// Spreads whole matrices and vectors over the ranks, and views them as one node would.
// Tests use EXPECT and not ASSERT: a rank that left a test early would leave the others waiting.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <Teuchos_DefaultMpiComm.hpp>
#include <Tpetra_Core.hpp>
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "generators/generators.hpp"
#include "reprosparse/reprosparse.hpp"
#include "reprosparse/tpetra.hpp"

namespace reprosparse::tpetra::testbed {

using Crs = Tpetra::CrsMatrix<double>;
using MultiVector = Tpetra::MultiVector<double>;
using Vector = Tpetra::Vector<double>;
using Map = Crs::map_type;
using Global = Map::global_ordinal_type;
using Exec = Crs::execution_space;
using CommPtr = Teuchos::RCP<const Teuchos::Comm<int>>;
using MapPtr = Teuchos::RCP<const Map>;
using Whole = generators::Matrix;

inline CommPtr world() { return Tpetra::getDefaultComm(); }
inline CommPtr alone() { return Teuchos::rcp(new Teuchos::MpiComm<int>(MPI_COMM_SELF)); }
inline bool on_last_rank() { return world()->getRank() == world()->getSize() - 1; }

enum class Layout {
  contiguous,
  scattered,  ///< Rows go to ranks at random, and are stored in falling order.
  gaps        ///< Only the last rank and every second before it have rows.
};

inline std::string name_of(const testing::TestParamInfo<Layout>& layout) {
  return std::vector<std::string>{"contiguous", "scattered", "gaps"}[layout.index];
}

/// The fixture of tests that run once for each layout.
class EachLayout : public testing::TestWithParam<Layout> {};

inline auto layouts() {
  return testing::Values(Layout::contiguous, Layout::scattered, Layout::gaps);
}

inline MapPtr map_of(const std::vector<Global>& ids, const CommPtr& comm = world(),
                     Global base = 0) {
  return Teuchos::rcp(new Map(Teuchos::OrdinalTraits<Tpetra::global_size_t>::invalid(),
                              Teuchos::arrayViewFromVector(ids), base, comm));
}

inline MapPtr make_map(std::int64_t size, Layout layout, const CommPtr& comm = world()) {
  if (layout == Layout::contiguous) {
    return Teuchos::rcp(new Map(size, 0, comm));
  }
  const int ranks = comm->getSize();
  std::vector<Global> mine;
  for (Global id = size - 1; id >= 0; --id) {
    const auto draw = static_cast<int>(fingerprint_entry(id, 0, 0.0) % ranks);
    const int owner = layout == Layout::scattered ? draw : ranks - 1 - draw / 2 * 2;
    if (owner == comm->getRank()) {
      mine.push_back(id);
    }
  }
  return map_of(mine, comm);
}

/// The entries of `a` in the rows of `rows` for which `keep(column)` holds.
template <class Keep>
Teuchos::RCP<Crs> distribute(const Whole& a, const MapPtr& rows, const MapPtr& domain,
                             const MapPtr& range, const Keep& keep) {
  const Global base = rows->getIndexBase();
  std::vector<std::size_t> room;
  for (const Global row : rows->getLocalElementList()) {
    room.push_back(a.offsets[row - base + 1] - a.offsets[row - base]);
  }
  auto matrix = Teuchos::rcp(new Crs(rows, Teuchos::ArrayView<const std::size_t>(room)));
  for (const Global row : rows->getLocalElementList()) {
    std::vector<Global> columns;
    std::vector<double> values;
    for (int k = a.offsets[row - base]; k < a.offsets[row - base + 1]; ++k) {
      if (keep(a.columns[k])) {
        columns.push_back(a.columns[k] + base);
        values.push_back(a.values[k]);
      }
    }
    matrix->insertGlobalValues(row, static_cast<int>(values.size()), values.data(), columns.data());
  }
  matrix->fillComplete(domain, range);
  return matrix;
}

inline Teuchos::RCP<Crs> distribute(const Whole& a, const MapPtr& rows, const MapPtr& domain,
                                    const MapPtr& range) {
  return distribute(a, rows, domain, range, [](int /*column*/) { return true; });
}

inline Teuchos::RCP<Crs> distribute(const Whole& a, Layout layout, const CommPtr& comm = world()) {
  const MapPtr rows = make_map(a.rows, layout, comm);
  return distribute(a, rows, a.cols == a.rows ? rows : make_map(a.cols, layout, comm), rows);
}

/// Entry (i, j) is entry `i + (first + j) * rows` of the default vector.
inline Teuchos::RCP<MultiVector> sample(const MapPtr& map, int columns = 1, int first = 0) {
  const auto rows = static_cast<std::int64_t>(map->getGlobalNumElements());
  const auto numbers = generators::default_vector(rows * (first + columns));
  auto x = Teuchos::rcp(new MultiVector(map, columns));
  const auto local = x->getLocalViewHost(Tpetra::Access::OverwriteAll);
  for (int j = 0; j < columns; ++j) {
    for (int i = 0; i < static_cast<int>(map->getLocalNumElements()); ++i) {
      local(i, j) = numbers[map->getGlobalElement(i) - map->getIndexBase() + (first + j) * rows];
    }
  }
  return x;
}

/// The whole of what `sample` distributes.
inline auto whole_sample(std::int64_t rows, int columns = 1, int first = 0) {
  return sample(make_map(rows, Layout::contiguous, alone()), columns, first)
      ->getLocalViewDevice(Tpetra::Access::ReadWrite);
}

template <class T>
Kokkos::View<T*, Exec> view_of(const generators::Array<T>& array) {
  Kokkos::View<T*, Exec> view("ReproSparse::test::array", array.size());
  Kokkos::deep_copy(view, Kokkos::View<const T*, Kokkos::HostSpace>(array.data(), array.size()));
  return view;
}

inline CsrMatrix<double, Exec> one_node(const Whole& a) {
  return {a.rows, a.cols, view_of(a.offsets), view_of(a.columns), view_of(a.values)};
}

inline Whole no_entries(std::int64_t rows, std::int64_t cols) {
  Whole a;
  a.rows = rows;
  a.cols = cols;
  a.offsets.assign(rows + 1, 0);
  return a;
}

/// Multiplies the values of both forms of a matrix by 0.3, in place.
inline void change_values(Whole& whole, Crs& a) {
  for (double& value : whole.values) {
    value *= 0.3;
  }
  const MapPtr domain = a.getDomainMap();
  const MapPtr range = a.getRangeMap();
  a.resumeFill();
  a.scale(0.3);
  a.fillComplete(domain, range);
}

/// A number of either sign, between 2^-100 and 2^100, that depends on its arguments alone.
inline double wide_number(Global i, Global j, int seed) {
  const std::uint64_t bits = fingerprint_entry(i, j, static_cast<double>(seed));
  return std::ldexp(static_cast<double>(static_cast<std::int64_t>(bits)),
                    static_cast<int>(bits % 200) - 163);
}

/// A 7-point operator with a varying diagonal. `wind` makes it non-symmetric.
inline Whole diffusion(double wind, int side = 6) {
  Whole a = generators::generate("poisson7:" + std::to_string(side));
  for (int row = 0; row < a.rows; ++row) {
    for (int k = a.offsets[row]; k < a.offsets[row + 1]; ++k) {
      if (a.columns[k] == row) {
        a.values[k] += 0.7 * (row % 5);
      } else {
        a.values[k] += a.columns[k] < row ? -wind : wind;
      }
    }
  }
  return a;
}

/// Iterations, and the solution's fingerprint.
using Outcome = std::pair<int, std::uint64_t>;

template <class Thrown = Error, class Work>
void expect_error(const std::string& cause, const Work& work) {
  // A matcher would run the work a second time to explain a failure, and on one rank only.
  std::string message = "nothing was thrown";
  try {
    work();
  } catch (const Thrown& error) {
    message = error.what();
  }
  EXPECT_THAT(message, testing::HasSubstr(cause));
}

inline std::string from_last_rank(const std::string& cause) {
  return "rank " + std::to_string(world()->getSize() - 1) + ": " + cause;
}

}  // namespace reprosparse::tpetra::testbed
