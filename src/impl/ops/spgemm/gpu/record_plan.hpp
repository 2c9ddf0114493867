// Chooses the rows that a plan records (record.hpp), and keeps the record within its budget.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "impl/ops/spgemm/gpu/listing.hpp"
#include "impl/ops/spgemm/gpu/recording.hpp"
#include "impl/ops/spgemm/gpu/structure.hpp"

namespace reprosparse::impl::gpu {

/// `entries` is about how many the rows have in C.
template <class Gpu>
Record record_rows(Space space, const SpgemmCall& call, RowList rows, Index entries,
                   std::size_t budget) {
  constexpr const char* label = "ReproSparse::spgemm::record";
  const Index slice_products = std::clamp(entries / tuning::recorded_tasks,
                                          tuning::least_slice_products, tuning::most_task_products);
  const Index task_products = std::max(slice_products, tuning::least_task_products);
  const SliceList list =
      cut_into_slices(space, rows, call.c.nnz, Lifetime::call, [&](Indices counts) {
        launch_groups<Gpu>(
            space, rows.count,
            CountRecordedSlices{
                {}, Factors(call.a, call.b), rows, call.c.offsets, slice_products, counts});
      });
  const Slices slices(list, call);
  const Buffer starts = allocate<Index>(space, label, 2 * (list.count + 1), Lifetime::call);
  auto* const first_products = starts.as<Index>();
  Index* const first_spans = first_products + list.count + 1;
  launch_groups<Gpu>(space, list.count, MeasureRecord{{}, slices, first_products, first_spans});
  const Index products = prefix_sums(space, {first_products, true}, list.count);
  const Index spans = prefix_sums(space, {first_spans, true}, list.count);

  const Index blocks = divide_up(list.count, JoinSlices::block);
  const IndexBuffer first_tasks =
      allocate_indices(space, label, blocks + 1, list.count, Lifetime::call);
  const IndexBuffer task_of_slice =
      allocate_indices(space, label, list.count, list.count, Lifetime::call);
  JoinSlices join{slices,  first_products,      first_spans, task_products, first_tasks.view(),
                  nullptr, task_of_slice.view()};
  for_each<Gpu>(space, blocks, join);
  const Index tasks = prefix_sums(space, first_tasks.view(), blocks);
  const Index words = RecordedRound::first_word(tasks, products);
  if (spans > largest_int32 || tasks * sizeof(RecordedTask) + spans * sizeof(RecordedSpan) +
                                       words * sizeof(RecordedRound::Word) >
                                   budget) {
    return {};
  }

  Record record{tasks,
                rows.count == call.a.rows,
                allocate<RecordedTask>(space, label, tasks, Lifetime::plan),
                allocate<RecordedSpan>(space, label, spans, Lifetime::plan),
                allocate<RecordedRound::Word>(space, label, words, Lifetime::plan),
                {}};
  join.tasks = record.tasks.as<RecordedTask>();
  for_each<Gpu>(space, blocks, join);
  launch_groups<Gpu>(space, list.count,
                     WriteRecord<Gpu>{{},
                                      slices,
                                      first_products,
                                      first_spans,
                                      join.tasks,
                                      join.task_of_slice,
                                      record.spans.as<RecordedSpan>(),
                                      record.products.as<std::uint16_t>()});
  return record;
}

/// Whether the merged rows are better replayed too.
inline bool replays_merged_rows(const ProductStructure& structure, const Pattern& a) {
  const MergedRows& merged = structure.merged;
  if (merged.rows == 0 || merged.nodes.runs.rows > 0 || structure.setup.smooths ||
      structure.sorted.runs.count > 0) {
    return false;
  }
  const Index most_bits =
      merged.words >= 2 * a.nnz ? tuning::replayed_bits_in_planes : tuning::replayed_bits;
  return merged.nnz * tuning::replayed_minority < structure.nnz ||
         (merged.products <= tuning::replayed_terms * merged.nnz &&
          merged.products <= most_bits * merged.words);
}

template <class Gpu>
Record record_tasks(Space space, const ProductStructure& structure, const SpgemmCall& call,
                    std::size_t budget) {
  // Recording takes a span's products at once, so no two of them may meet. It counts in 32 bits.
  if (structure.setup.b_has_duplicates || std::max(call.a.nnz, call.b.nnz) > largest_int32 ||
      structure.setup.longest_a_row > largest_int32 / (2 * tuning::slice_entries)) {
    return {};
  }
  Record record;
  if (replays_merged_rows(structure, call.a)) {
    record = record_rows<Gpu>(space, call, {{}, 0, call.a.rows}, structure.nnz, budget);
  }
  if (record.count == 0 && structure.bins.total() > 0) {
    record = record_rows<Gpu>(space, call, structure.bins.all(),
                              structure.nnz - structure.merged.nnz, budget);
  }
  return record;
}

template <class Gpu>
Record record_products(Space space, const ProductStructure& structure, const SpgemmCall& call,
                       std::size_t budget) {
  if (budget <= structure.merged.bytes()) {
    return {};
  }
  budget -= structure.merged.bytes();
  try {
    Record record;
    record.listed = list_products<Gpu>(space, structure, call, budget);
    return record.listed.count > 0 ? record : record_tasks<Gpu>(space, structure, call, budget);
  } catch (const OutOfMemory&) {
    return {};  // The first product's kernels give the same bits.
  }
}

}  // namespace reprosparse::impl::gpu
