#include "generators/generators.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <set>
#include <string>
#include <utility>
#include <vector>
#ifdef _OPENMP
#include <omp.h>
#endif

#include "entries.hpp"
#include "generators/random.hpp"
#include "reprosparse/error.hpp"

namespace reprosparse::generators {
namespace {

struct Pinned {
  const char* name;
  std::uint64_t fingerprint;
};

const Pinned pinned[] = {{"laplace7:11", 0x20c909dd9f46acf4U},
                         {"poisson7:11", 0xd6c27014cdabac0cU},
                         {"brick27:25", 0x7b7465d8cc237813U},
                         {"elasticity:5", 0x6589e1df0beb5130U},
                         {"geometric:3000", 0x9f0894e9be968925U},
                         {"rmat:15", 0xa970341ee1cfff1cU},
                         {"uniform:900:7", 0x115e9ef525590efbU},
                         {"wide:70:5000:300", 0xd9e31624dd879fb1U},
                         {"circuit:5000", 0xf9e8435162cde513U},
                         {"prolongator:10", 0x6118cf2550d059d8U},
                         {"restrictor:10", 0x0c20ee3a0d040281U},
                         {"ap:10", 0x9423539696a47666U},
                         {"rap:20", 0x8701ff455ad1a99aU},
                         {"poisson27:9", 0x75ddf65b62b894f8U},
                         {"anisotropic7:9", 0x1706ebb021095478U},
                         {"tet:21", 0x4cb7bbf4b43e7441U},
                         {"tet_jumps:20", 0x4d421746e446a09bU},
                         {"tet_elasticity:9", 0x02acfa56ba77a1beU},
                         {"tet_blocks:8:5", 0x08e1ab3c6ff9a4cbU},
                         {"tet_prolongator:14", 0x37d0f79930930966U},
                         {"tet_restrictor:14", 0xf88d2cf13b8a96a0U},
                         {"tet_ap:14", 0x78271022c59dd95bU},
                         {"tet_rap:20", 0xc08bb8f83d8d92cfU}};

std::uint64_t fingerprint(const Matrix& a) {
  std::uint64_t sum = 0;
  for_entries(a, [&](int i, int j, double value) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &value, sizeof bits);
    sum += mix(mix(mix(i) + j) + bits);
  });
  return sum;
}

bool is_sorted_csr(const Matrix& a) {
  std::pair<int, int> last{0, -1};
  bool good = a.offsets.front() == 0 && a.offsets.at(a.rows) == a.nnz() &&
              a.values.size() == a.columns.size();
  for_entries(a, [&](int i, int j, double) {
    good = good && last < std::pair(i, j) && j >= 0 && j < a.cols;
    last = {i, j};
  });
  return good;
}

std::string error_of(const std::string& name) {
  try {
    generate(name);
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

TEST(Generators, GiveThePinnedBits) {
  for (const Pinned& pin : pinned) {
    EXPECT_EQ(fingerprint(generate(pin.name)), pin.fingerprint) << pin.name;
  }
}

TEST(Generators, DoNotDependOnTheThreadCount) {
#ifdef _OPENMP
  const int before = omp_get_max_threads();
  for (const int threads : {1, 7}) {
    omp_set_num_threads(threads);
    for (const Pinned& pin : pinned) {
      EXPECT_EQ(fingerprint(generate(pin.name)), pin.fingerprint) << pin.name << " " << threads;
    }
  }
  omp_set_num_threads(before);
#else
  GTEST_SKIP() << "built without OpenMP";
#endif
}

TEST(Generators, GiveSortedRowsAtEverySize) {
  for (const Pinned& pin : pinned) {
    const std::string name = pin.name;
    EXPECT_TRUE(is_sorted_csr(generate(name))) << name;
    for (int size = name.rfind("tet", 0) == 0 ? 3 : 1; size <= 9; ++size) {
      const std::string tiny = name.substr(0, name.find(':') + 1) + std::to_string(size);
      EXPECT_TRUE(is_sorted_csr(generate(tiny))) << tiny;
    }
  }
}

TEST(Generators, FollowTheSeed) {
  EXPECT_NE(generate("rmat:6", 1).columns, generate("rmat:6", 2).columns);
  EXPECT_NE(generate("tet:6", 1).columns, generate("tet:6", 2).columns);
  EXPECT_NE(generate("brick27:3", 1).values, generate("brick27:3", 2).values);
}

TEST(Generators, SpreadValuesOverTheOpenUnitInterval) {
  const Array<double> values = generate("brick27:16").values;
  const auto [least, most] = std::minmax_element(values.begin(), values.end());
  EXPECT_TRUE(*least > -1 && *least < -0.999 && *most > 0.999 && *most < 1);
  EXPECT_LT(std::abs(std::accumulate(values.begin(), values.end(), 0.0)), 0.01 * values.size());
}

TEST(Stencils, CoupleTheNeighboursOfANode) {
  EXPECT_EQ(row(generate("laplace7:3"), 13), (std::vector{4, 10, 12, 13, 14, 16, 22}));
  EXPECT_EQ(row(generate("brick27:3"), 0), (std::vector{0, 1, 3, 4, 9, 10, 12, 13}));
  EXPECT_EQ(generate("brick27:10").nnz(), 28 * 28 * 28);
  EXPECT_EQ(generate("elasticity:10").nnz(), 9 * 28 * 28 * 28);
  for_entries(generate("poisson7:3"),
              [](int i, int j, double value) { EXPECT_EQ(value, i == j ? 6 : -1); });
  EXPECT_TRUE(entries(generate("poisson27:3")) == entries(generate("brick27:3")));
  for_entries(generate("poisson27:3"),
              [](int i, int j, double value) { EXPECT_EQ(value, i == j ? 26 : -1); });
}

TEST(Stencils, AnisotropicIsWeakAlongZ) {
  const Matrix a = generate("anisotropic7:3");
  EXPECT_EQ(std::vector(a.values.begin() + a.offsets[13], a.values.begin() + a.offsets[14]),
            (std::vector<double>{-0.001, -1, -1, 4.002, -1, -1, -0.001}));
}

TEST(Stencils, OfMultigridAreThePatternsOfTheirProducts) {
  for (const int n : {6, 7, 8}) {
    const auto make = [n](const std::string& name) {
      return generate(name + ":" + std::to_string(n));
    };
    const int m = (n + 2) / 3;
    Entries smoothed;
    for_entries(make("brick27"), [&](int i, int j, double) {
      smoothed.emplace(i, (j / n / n / 3 * m + j / n % n / 3) * m + j % n / 3);
    });
    EXPECT_TRUE(entries(make("prolongator")) == smoothed);
    EXPECT_TRUE(entries(make("restrictor")) == transposed_entries(make("prolongator")));
    EXPECT_TRUE(entries(make("ap")) == product_entries(make("brick27"), make("prolongator")));
    EXPECT_TRUE(entries(make("rap")) == product_entries(make("restrictor"), make("ap")));
  }
}

TEST(Graphs, GeometricIsSymmetricWithAboutTwentyNeighbours) {
  const Matrix a = generate("geometric:4000");
  EXPECT_TRUE(entries(a) == transposed_entries(a));
  EXPECT_TRUE(a.nnz() > 18 * a.rows && a.nnz() < 21 * a.rows) << a.nnz();
}

TEST(Graphs, RmatCrowdsTheFirstRows) {
  const Matrix a = generate("rmat:14");
  EXPECT_TRUE(a.nnz() > 13 * a.rows && a.nnz() < 16 * a.rows) << a.nnz();
  EXPECT_NEAR(static_cast<double>(a.offsets[a.rows / 2]) / a.nnz(), 0.76, 0.04);
}

TEST(Graphs, UniformAndWideHaveExactlyKColumnsARow) {
  EXPECT_EQ(generate("uniform:100").nnz(), 1200);
  EXPECT_EQ(row(generate("uniform:3:3"), 1), (std::vector{0, 1, 2}));
  const Matrix wide = generate("wide:4");
  EXPECT_EQ(wide.cols, 1000000);
  EXPECT_EQ(wide.nnz(), 10000);
}

TEST(Graphs, CircuitIsBandedButForEightLongRows) {
  const Matrix a = generate("circuit:16000");
  int long_rows = 0;
  for (int i = 0; i < a.rows; ++i) {
    const std::vector<int> columns = row(a, i);
    ASSERT_TRUE(std::binary_search(columns.begin(), columns.end(), i));
    if (columns.size() > 1500) {
      ++long_rows;
    } else {
      ASSERT_TRUE(columns.size() >= 2 && columns.size() <= 8);
      ASSERT_TRUE(columns.front() >= i - 1000 && columns.back() <= i + 1000);
    }
  }
  EXPECT_EQ(long_rows, 8);
}

TEST(Tiling, RepeatsASmallBlockAlongTheDiagonal) {
  const Matrix block{2, 3, {0, 0, 2}, {0, 2}, {5, 7}};
  const Matrix a = tile(block, 2);
  EXPECT_EQ(std::pair(a.rows, a.cols), (std::pair<std::int64_t, std::int64_t>(4, 6)));
  EXPECT_EQ(a.offsets, (Array<std::int32_t>{0, 0, 2, 2, 4}));
  EXPECT_EQ(a.columns, (Array<std::int32_t>{0, 2, 3, 5}));
  EXPECT_EQ(a.values, (Array<double>{5, 7, 5, 7}));
  EXPECT_THROW(tile(block, 0), Error);
  EXPECT_THROW(tile(block, std::int64_t{1} << 62), Error);
}

/// Entry (i, j) has the value `i * cols + j`.
Matrix full_matrix(int rows, int cols) {
  Matrix a = generate("wide:" + std::to_string(rows) + ":" + std::to_string(cols) + ":" +
                      std::to_string(cols));
  std::iota(a.values.begin(), a.values.end(), 0.0);
  return a;
}

TEST(Tiling, DropsOtherRowsAndColumnsFromEachCopy) {
  constexpr int rows = 300;
  constexpr int copies = 4;
  for (const int cols : {rows, 250}) {
    const Matrix a = tile(full_matrix(rows, cols), copies);
    const int kept_rows = rows - rows / 100;
    const int kept_cols = cols - cols / 100;
    ASSERT_TRUE(is_sorted_csr(a));
    ASSERT_EQ(a.nnz(), copies * kept_rows * kept_cols);
    std::vector<std::set<int>> rows_of(copies);
    std::vector<std::set<int>> cols_of(copies);
    for_entries(a, [&](int i, int j, double value) {
      ASSERT_EQ(i / kept_rows, j / kept_cols);
      rows_of[i / kept_rows].insert(static_cast<int>(value) / cols);
      cols_of[i / kept_rows].insert(static_cast<int>(value) % cols);
    });
    EXPECT_EQ(std::set(rows_of.begin(), rows_of.end()).size(), copies);
    EXPECT_EQ(std::set(cols_of.begin(), cols_of.end()).size(), copies);
    EXPECT_EQ(rows_of == cols_of, rows == cols);
  }
  EXPECT_EQ(fingerprint(tile(generate("rmat:9"), 5)), 0xb88d221822900e03U);
}

TEST(Products, AreCountedWithoutMultiplying) {
  EXPECT_EQ(count_products(generate("wide:5:40:3"), generate("uniform:40:4")), 5 * 3 * 4);
  EXPECT_THROW(count_products(generate("brick27:2"), generate("brick27:3")), Error);
}

TEST(DefaultVector, StartsWithSplitMix64OfZero) {
  EXPECT_EQ(default_vector(1)[0], (0xE220A8397B1DCDAFU >> 11) * 0x1p-52 - 1);
}

TEST(Names, AreToldFromFiles) {
  EXPECT_TRUE(is_generator("brick27:40") && is_generator("brick27"));
  EXPECT_FALSE(is_generator("brick27.mtx") || is_generator("./rmat:4") || is_generator(""));
}

TEST(Names, ThatAreWrongGetAnErrorWithTheCause) {
  const std::pair<const char*, const char*> cases[] = {
      {"brick28:4", "is not a generator"},
      {"brick27", "expected brick27:N"},
      {"brick27:4:4", "expected brick27:N"},
      {"brick27:", "'' is not a whole number"},
      {"brick27:0", "'0' is not a whole number"},
      {"brick27:-4", "'-4' is not a whole number"},
      {"brick27:4x", "'4x' is not a whole number"},
      {"brick27:99999999999", "is not a whole number"},
      {"brick27:500", "more than 2147483647 entries"},
      {"laplace7:2147483647", "more than 2147483647 rows"},
      {"rmat:2147483647", "more than 2147483647 rows"},
      {"tet:2", "tet:2: the mesh has no free node unless N is 3 or more"},
      {"tet_rap:1", "unless N is 3 or more"},
      {"tet_elasticity:1", "unless N is 2 or more"},
      {"tet_jumps:600", "more than 2147483647 entries"},
      {"tet_elasticity:2147483647", "more than 2147483647 rows"},
      {"tet_blocks:3:100000", "more than 2147483647 entries"},
      {"uniform:4:5", "uniform:4:5: a row cannot have 5 entries in 4 columns"}};
  for (const auto& [name, cause] : cases) {
    EXPECT_NE(error_of(name).find(cause), std::string::npos) << error_of(name);
  }
}

}  // namespace
}  // namespace reprosparse::generators
