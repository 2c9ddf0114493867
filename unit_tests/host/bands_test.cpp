// A Galerkin product in bands has the bits of two whole products.
#include <algorithm>

#include "impl/ops/spgemm/host/banded_product.hpp"
#include "selftest/blocks/problem.hpp"
#include "selftest/spgemm/problem.hpp"
#include "support/backend_test.hpp"

namespace reprosparse::test {
namespace {

namespace host = impl::host;

ON_EACH_BACKEND(BandedProducts);

/// The pattern of a matrix's blocks, and its values as in CSR.
class Blocks {
 public:
  Blocks(const HostMatrix& a, BlockSize block) : cols_(a.cols / block.cols) {
    for (Index i = 0; i < length(a.rows); ++i) {
      for (const Entry& entry : a.rows[i]) {
        doubles.push_back(entry.value.re);
        floats.push_back(static_cast<float>(entry.value.re));
        if (i % block.rows == 0 && entry.column % block.cols == 0) {
          columns_.push_back(static_cast<std::int32_t>(entry.column / block.cols));
        }
      }
      if (i % block.rows == 0) {
        offsets_.push_back(static_cast<std::int32_t>(columns_.size()));
      }
    }
  }

  impl::Factor factor(bool is_single = false) {
    return {{length(offsets_) - 1,
             cols_,
             length(columns_),
             {offsets_.data(), false},
             {columns_.data(), false}},
            is_single ? static_cast<void*>(floats.data()) : doubles.data()};
  }

  std::vector<double> doubles;
  std::vector<float> floats;

 private:
  Index cols_;
  std::vector<std::int32_t> offsets_{0};
  std::vector<std::int32_t> columns_;
};

/// Each row has up to `longest` blocks, within `reach` columns near the diagonal.
HostMatrix random_blocks(Inputs& inputs, Index rows, Index cols, Index longest, Index reach,
                         BlockSize block) {
  HostMatrix graph{cols, {}};
  for (Index row = 0; row < rows; ++row) {
    graph.rows.push_back(inputs.row(inputs.below(longest + 1), row * (cols - reach) / rows, reach));
  }
  return with_blocks(inputs, graph, block.rows, block.cols);
}

Vectors as_vector(const std::vector<double>& values) {
  return {Vector(values.begin(), values.end())};
}

TEST_P(BandedProducts, HaveTheBitsOfTheReferenceForAnyShapeNumberingAndWidth) {
  if (!space.backend->is_host() || target.scalar != ScalarKind::real64) {
    GTEST_SKIP() << "skipped: bands are for a host, in double";
  }
  constexpr Index nodes = 300;
  constexpr Index coarse_nodes = 40;
  const Reference reference(ScalarKind::real64);
  for (int round = 0; round < 16; ++round) {
    const BlockSize block = host::banded_blocks[round % 4];
    const bool is_single = round / 4 % 2 == 0;
    const Values kind = round % 3 == 0 ? Values::special : Values::plain;
    Inputs of_a(ScalarKind::real64, round, kind);
    Inputs of_p(is_single ? ScalarKind::real32 : ScalarKind::real64, round + 16, kind);
    const Index reach = round < 8 ? 4 : coarse_nodes;
    const HostMatrix a = random_blocks(of_a, nodes, nodes, 4, 5 * reach, {block.rows, block.rows});
    const HostMatrix p = random_blocks(of_p, nodes, coarse_nodes, 3, reach, block);
    // R need not be P's transpose, and so has empty rows too.
    const BlockSize flipped = block.under(Mode::transpose);
    const HostMatrix r = random_blocks(of_p, coarse_nodes, nodes, 12, 7 * reach, flipped);
    const HostMatrix ap = reference_product(reference, a, p);
    const Blocks expected(reference_product(reference, r, ap), {block.cols, block.cols});

    Blocks factors[] = {{r, flipped}, {a, {block.rows, block.rows}}, {p, block}, {ap, block}};
    for (const Index worker_bytes : {Index{0}, Index{5000}, host::band_bytes}) {
      Blocks c = expected;
      std::fill(c.doubles.begin(), c.doubles.end(), 7);
      const host::TripleProduct product{block,
                                        factors[0].factor(is_single),
                                        factors[1].factor(),
                                        factors[2].factor(is_single),
                                        is_single,
                                        {factors[3].factor().pattern},
                                        c.factor()};
      ASSERT_TRUE(host::can_multiply_in_bands(product));
      host::multiply_in_bands(space, product, worker_bytes);
      EXPECT_TRUE(same_bits(as_vector(c.doubles), as_vector(expected.doubles)))
          << "round " << round << ", " << worker_bytes << " bytes";
    }
  }
}

}  // namespace
}  // namespace reprosparse::test
