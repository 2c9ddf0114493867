#include "selftest/spmv/shapes.hpp"

#include <utility>

#include "selftest/blocks/problem.hpp"

namespace reprosparse::checking::spmv_shapes {
namespace {

void append(HostMatrix& a, const HostMatrix& more) {
  a.rows.insert(a.rows.end(), more.rows.begin(), more.rows.end());
}

HostMatrix with_one_value(Inputs& inputs, HostMatrix a) {
  const Value value = inputs.value();
  for (Row& row : a.rows) {
    for (Entry& entry : row) {
      entry.value = value;
    }
  }
  return a;
}

}  // namespace

HostMatrix short_rows(Inputs& inputs) {
  std::vector<Index> lengths = inputs.lengths(700, 0, 5);
  lengths[99] = 20;
  lengths[333] = 600;
  return inputs.matrix(lengths, 2000, Columns::repeated);
}

HostMatrix small(Inputs& inputs) {
  std::vector<Index> lengths = inputs.lengths(200, 0, 18);
  for (const Index size : around_powers_of_two(32, 256)) {
    lengths.push_back(size);
  }
  inputs.shuffle(lengths);
  return inputs.matrix(lengths, 333, Columns::repeated);
}

HostMatrix long_rows(Inputs& inputs) {
  return inputs.matrix({256, 257, 0, 65'536, 3, 65'537, 0}, 3000, Columns::repeated);
}

HostMatrix stencil(Inputs& inputs) {
  std::vector<Index> diagonals;
  for (const Index line : {-2100, -25, 0, 25, 2100}) {
    diagonals.insert(diagonals.end(), {line - 1, line, line + 1});
  }
  return inputs.stencil(large / length(diagonals) + 1000, diagonals);
}

HostMatrix blocks(Inputs& inputs) {
  HostMatrix a{large / 50 + 300, {}};
  for (Index entries = 0; entries < large; entries += 3 * length(a.rows.back())) {
    a.rows.insert(a.rows.end(), 3, inputs.row(27 + inputs.below(64), length(a.rows), 300));
  }
  return inputs.revalued(std::move(a));
}

HostMatrix nodes(Inputs& inputs) {
  HostMatrix a{12'000, {}};
  for (Index entries = 0; entries < large;) {
    const int run = 2 << inputs.below(2);
    const Index place = length(a.rows) % 97;
    const Index size = place == 5 ? 0 : place < 2 ? 1024 - inputs.below(800) : 8 + inputs.below(60);
    const HostMatrix pattern{0, {inputs.row(size / run, length(a.rows) / run, 300)}};
    const HostMatrix node =
        with_blocks(inputs, pattern, 1 + static_cast<int>(inputs.below(7)), run);
    append(a, node);
    entries += length(node.rows) * length(node.rows[0]);
  }
  return a;
}

HostMatrix chunked_rows(Inputs& inputs) {
  return inputs.matrix({2500, 0, 100, 3000, 257, 256, 2049}, 900, Columns::repeated);
}

HostMatrix small_graph(Inputs& inputs) {
  const Index longest = impl::gpu::tuning::few_chunks * impl::chunk_terms;
  std::vector<Index> lengths = inputs.lengths(70, 0, 12);
  lengths.insert(lengths.end(), {0, 129, 256, 257, 512, 2305, longest});
  inputs.shuffle(lengths);
  return inputs.matrix(lengths, 900, Columns::repeated);
}

HostMatrix seven_a_row(Inputs& inputs) { return inputs.random_matrix(150, 90, 14); }

HostMatrix twenty_a_row(Inputs& inputs) { return inputs.random_matrix(150, 90, 40); }

HostMatrix scattered_square(Inputs& inputs) {
  return inputs.matrix(inputs.lengths(6000, 20, 26), 6000, Columns::repeated);
}

HostMatrix scattered_wide(Inputs& inputs) {
  return inputs.matrix(inputs.lengths(7000, 20, 26), 70'000, Columns::repeated);
}

HostMatrix scattered(Inputs& inputs) {
  return inputs.matrix(inputs.lengths(large / 20 + 1, 20, 26), large, Columns::shuffled);
}

HostMatrix power_law_for(Inputs& inputs, int units) {
  namespace tuning = impl::gpu::tuning;
  const Index least = tuning::least_uses_of_hot_slot << tuning::hot_slot_bits;
  std::vector<Index> lengths = inputs.lengths(units * least / 38, 0, 80);
  lengths[1] = 3000;
  HostMatrix a = inputs.matrix(lengths, least + 11, Columns::repeated);
  for (Row& row : a.rows) {
    for (Entry& entry : row) {
      if (inputs.below(3) == 0) {
        entry.column = 41 * inputs.below(1 + inputs.below(3000));
      }
    }
  }
  return a;
}

HostMatrix power_law(Inputs& inputs) { return power_law_for(inputs, 2); }

HostMatrix one_value(Inputs& inputs) { return with_one_value(inputs, short_rows(inputs)); }

HostMatrix skewed_one_value(Inputs& inputs) { return with_one_value(inputs, skewed(inputs)); }

HostMatrix power_law_one_value(Inputs& inputs) { return with_one_value(inputs, power_law(inputs)); }

HostMatrix skewed(Inputs& inputs) {
  std::vector<Index> lengths = inputs.lengths(6000, 0, 5);
  for (const auto& more : {around_powers_of_two(2, 4096), inputs.lengths(large / 400, 100, 300)}) {
    lengths.insert(lengths.end(), more.begin(), more.end());
  }
  inputs.shuffle(lengths);
  for (const Index place : {length(lengths), length(lengths) / 2, Index{0}}) {
    lengths.insert(lengths.begin() + place, 2500, 0);
  }
  HostMatrix a = inputs.matrix(lengths, 5000, Columns::repeated);
  append(a, long_rows(inputs));
  a.cols = large;
  for (Row& row : a.rows) {
    if (!row.empty()) {
      row.back().column = 17;
    }
  }
  return a;
}

}  // namespace reprosparse::checking::spmv_shapes
