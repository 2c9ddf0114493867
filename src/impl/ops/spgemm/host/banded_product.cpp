#include "impl/ops/spgemm/host/banded_product.hpp"

#include <algorithm>
#include <vector>

#include "impl/ops/spgemm/host/loops.hpp"

namespace reprosparse::impl::host {
namespace {

struct Band {
  Range nodes;
  /// They include all rows of R with a column among the nodes.
  Range coarse_rows;
};

/// From the first column of a row to its last.
Range span_of(const Pattern& a, Index row) {
  const Range entries{a.offsets[row], a.offsets[row + 1]};
  return entries.begin == entries.end
             ? Range{0, 0}
             : Range{a.columns[entries.begin], a.columns[entries.end - 1] + 1};
}

std::vector<Band> choose_bands(const TripleProduct& product, Index bytes) {
  const Pattern& r = product.r.pattern;
  Index spans = 0;
  for (Index row = 0; row < r.rows; ++row) {
    const Range span = span_of(r, row);
    spans += span.end - span.begin;
  }
  const Index node_bytes =
      Index{sizeof(double)} * product.block.entries() * divide_up(product.ap.pattern.nnz, r.cols);
  const Index width = std::max({Index{1}, bytes / node_bytes, spans / r.rows / most_bands_per_row});
  std::vector<Band> bands;
  for (Index first = 0; first < r.cols; first += width) {
    bands.push_back({{first, smaller(first + width, r.cols)}, {r.rows, r.rows}});
  }
  for (Index row = 0; row < r.rows; ++row) {
    const Range span = span_of(r, row);
    for (Index k = span.begin / width; k < divide_up(span.end, width); ++k) {
      bands[k].coarse_rows = {smaller(bands[k].coarse_rows.begin, row), row + 1};
    }
  }
  return bands;
}

}  // namespace

bool can_multiply_in_bands(const TripleProduct& product) {
  const auto is_block = [&](BlockSize size) { return !(size != product.block); };
  const auto is_narrow = [](const Factor& factor) {
    const Pattern& a = factor.pattern;
    return a.nnz > 0 && !a.offsets.wide && !a.columns.wide;
  };
  const auto factors = {product.r, product.a, product.p, product.ap, product.c};
  return std::any_of(std::begin(banded_blocks), std::end(banded_blocks), is_block) &&
         std::all_of(factors.begin(), factors.end(), is_narrow);
}

void multiply_in_bands(Space space, TripleProduct product, Index worker_bytes) {
  const Pattern& ap = product.ap.pattern;
  const Workers workers(space, ap.nnz * product.block.entries());
  const std::vector<Band> bands = choose_bands(product, workers.count() * worker_bytes);
  Index most_blocks = 0;
  for (const Band& band : bands) {
    most_blocks = larger(most_blocks, ap.offsets[band.nodes.end] - ap.offsets[band.nodes.begin]);
  }
  const Buffer values = allocate<double>(space, "ReproSparse::spgemm::band",
                                         most_blocks * product.block.entries(), Lifetime::call);
  const Index places_step = ap.cols + Index{cache_line_bytes / sizeof(std::int32_t)};
  const Buffer places = allocate<std::int32_t>(space, "ReproSparse::spgemm::band_places",
                                               workers.count() * places_step, Lifetime::call);
  product.ap.values = values.memory.get();

  const SpgemmLoops& loops = spgemm_loops(ScalarKind::real64);
  const Index tasks = workers.tasks(tasks_per_worker);
  const auto run = [&](const char* label, const Band& band, BandStage stage, Range rows) {
    workers.run(label, tasks, [&](Index task, int worker) {
      const Range share = share_of(rows.end - rows.begin, tasks, task);
      loops.sum_band({product,
                      band.nodes,
                      stage,
                      {rows.begin + share.begin, rows.begin + share.end},
                      places.as<std::int32_t>() + worker * places_step});
    });
  };
  for (const Band& band : bands) {
    run("ReproSparse::spgemm::form_band", band, BandStage::form, band.nodes);
    run("ReproSparse::spgemm::add_band", band, BandStage::add, band.coarse_rows);
  }
}

}  // namespace reprosparse::impl::host
