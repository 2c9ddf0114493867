// The forms of a matrix that the harness hands to peers, on cases done by hand.
#include "harness/formats.hpp"

#include <gtest/gtest.h>

#include <memory>
#include <numeric>
#include <utility>
#include <vector>

namespace reprosparse::perf {
namespace {

using Indices = generators::Array<std::int32_t>;

/// Its values are 1, 2, 3 and so on.
HostMatrix numbered(int rows, int cols, Indices offsets, Indices columns) {
  generators::Array<double> values(columns.size());
  std::iota(values.begin(), values.end(), 1.0);
  return {std::make_shared<generators::Matrix>(
      generators::Matrix{rows, cols, std::move(offsets), std::move(columns), std::move(values)})};
}

template <class T = double>
std::vector<T> stored_values(const HostMatrix& a) {
  const auto* const values = static_cast<const T*>(a.view().values);
  return {values, values + a.view().nnz + a.padding};
}

TEST(Formats, TransposeTrimAndNarrowAMatrix) {
  const HostMatrix a = numbered(2, 3, {0, 2, 4}, {0, 2, 0, 1});
  const HostMatrix t = transposed(a);
  EXPECT_EQ(t.real->offsets, (Indices{0, 2, 3, 4}));
  EXPECT_EQ(t.real->columns, (Indices{0, 1, 1, 0}));
  EXPECT_EQ(stored_values(t), (std::vector<double>{1, 3, 4, 2}));
  EXPECT_EQ(stored_values(lower_triangle(a.view())), (std::vector<double>{1, 3, 4}));
  EXPECT_EQ(stored_values<float>(narrowed(a)), (std::vector<float>{1, 2, 3, 4}));
}

TEST(Formats, StoreBlocksRowAfterRow) {
  const HostMatrix a = numbered(4, 6, {0, 4, 8, 10, 12}, {0, 1, 4, 5, 0, 1, 4, 5, 2, 3, 2, 3});
  const HostMatrix blocks = in_blocks(a.view(), 2);
  EXPECT_EQ(blocks.real->offsets, (Indices{0, 2, 3}));
  EXPECT_EQ(blocks.real->columns, (Indices{0, 2, 1}));
  EXPECT_EQ(stored_values(blocks), (std::vector<double>{1, 2, 5, 6, 3, 4, 7, 8, 9, 10, 11, 12}));
  EXPECT_EQ(bytes_of(blocks.view()), 6 * sizeof(int) + 12 * sizeof(double));
}

TEST(Formats, RefuseBrokenBlocks) {
  for (const HostMatrix& a :
       {numbered(2, 3, {0, 2, 4}, {0, 1, 0, 1}), numbered(2, 4, {0, 2, 4}, {1, 2, 1, 2}),
        numbered(2, 4, {0, 2, 4}, {0, 1, 2, 3}), numbered(2, 2, {0, 2, 2}, {0, 1})}) {
    EXPECT_THROW(in_blocks(a.view(), 2), std::runtime_error);
  }
}

TEST(Formats, StoreSlicesColumnAfterColumnWithPadding) {
  // 33 rows with column 0, of which row 1 has column 2 as well.
  Indices offsets(34);
  std::iota(offsets.begin(), offsets.end(), 1);
  offsets[0] = 0;
  offsets[1] = 1;
  Indices columns(34, 0);
  columns[2] = 2;
  const HostMatrix ell = in_slices(numbered(33, 3, offsets, columns).view());
  EXPECT_EQ(ell.real->offsets, (Indices{0, 64, 96}));
  EXPECT_EQ(std::pair(ell.view().nnz, ell.view().padding), std::pair(34, 62));

  Indices expected_columns(96, -1);
  std::vector<double> expected_values(96, 0);
  for (int i = 0; i < 33; ++i) {
    expected_columns[i < 32 ? i : 64] = 0;
    expected_values[i < 32 ? i : 64] = offsets[i] + 1;
  }
  expected_columns[33] = 2;
  expected_values[33] = 3;
  EXPECT_EQ(ell.real->columns, expected_columns);
  EXPECT_EQ(stored_values(ell), expected_values);
}

TEST(Formats, SkipSlicesThatAreMostlyPadding) {
  EXPECT_THROW(in_slices(numbered(2, 2, {0, 2, 2}, {0, 1}).view()), Skipped);
}

}  // namespace
}  // namespace reprosparse::perf
