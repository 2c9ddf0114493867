// Sparse matrices as bundles of the caller's Views. They copy no entries.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>

namespace reprosparse {

/// Compressed sparse rows. The Views have rank 1 and may be const or unmanaged.
/// The offsets may start above 0 and end before the arrays do; what lies outside is never used.
/// Anything shaped like `KokkosSparse::CrsMatrix` is accepted wherever a `Csr` is.
template <class Offsets, class Columns, class Values>
struct Csr {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  Offsets offsets;
  Columns columns;
  Values values;
};

template <class Offsets, class Columns, class Values>
Csr(std::int64_t, std::int64_t, Offsets, Columns, Values) -> Csr<Offsets, Columns, Values>;

/// A `Csr` of managed Views.
template <class Scalar, class Space = Kokkos::DefaultExecutionSpace, class Ordinal = int,
          class Offset = int>
using CsrMatrix = Csr<Kokkos::View<Offset*, typename Space::device_type>,
                      Kokkos::View<Ordinal*, typename Space::device_type>,
                      Kokkos::View<Scalar*, typename Space::device_type>>;

/// Block sparse rows. `rows` and `cols` count scalars; the offsets and columns count blocks. Each
/// block's values are contiguous, row after row. `KokkosSparse::Experimental::BsrMatrix` is
/// accepted wherever a `Bsr` is.
template <class Offsets, class Columns, class Values>
struct Bsr {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  int block_rows = 1;
  int block_cols = 1;
  Offsets offsets;
  Columns columns;
  Values values;
};

template <class Offsets, class Columns, class Values>
Bsr(std::int64_t, std::int64_t, int, int, Offsets, Columns, Values)
    -> Bsr<Offsets, Columns, Values>;

/// A `Bsr` of managed Views.
template <class Scalar, class Space = Kokkos::DefaultExecutionSpace, class Ordinal = int,
          class Offset = int>
using BsrMatrix = Bsr<Kokkos::View<Offset*, typename Space::device_type>,
                      Kokkos::View<Ordinal*, typename Space::device_type>,
                      Kokkos::View<Scalar*, typename Space::device_type>>;

/// Entries in any order, duplicates allowed.
template <class Rows, class Columns, class Values>
struct Coo {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  Rows row_indices;
  Columns columns;
  Values values;
};

template <class Rows, class Columns, class Values>
Coo(std::int64_t, std::int64_t, Rows, Columns, Values) -> Coo<Rows, Columns, Values>;

}  // namespace reprosparse
