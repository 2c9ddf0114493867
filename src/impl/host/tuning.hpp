// Tuning constants of the host back ends. None of them changes a result.
#pragma once

#include <cstddef>

#include "impl/operands.hpp"

namespace reprosparse::impl::host {

constexpr std::size_t cache_line_bytes = 64;

/// Less work than this stays on the calling thread.
constexpr Index least_threaded_work = 6144;
/// A worker gets at least this much.
constexpr Index least_work_share = 768;
/// A task that another worker may take over holds at least this much.
constexpr Index least_task_work = 16384;
constexpr Index tasks_per_worker = 16;

/// An SpMV tile's columns and products stay in the first-level cache.
constexpr int tile_entries = 1024;
constexpr int tile_rows = 256;
/// How far ahead the matrix is prefetched.
constexpr int prefetch_bytes = 4096;
/// A plan encodes the columns of matrices from this size up.
constexpr Index least_encoded_entries = 32768;
/// A plan's tasks hold at most this much work.
constexpr Index segment_work = 65536;

/// The widest dense window of an SpGEMM worker, in columns.
constexpr Index widest_window = Index{1} << 18;
constexpr Index narrowest_window = 4096;
/// Up to this many columns are put in order by counting the smaller ones.
constexpr int most_ranked_keys = 128;
constexpr int most_ranked_in_window = 32;
constexpr Index cached_window = 32768;
constexpr Index least_swept_products = 2048;
constexpr Index products_per_search = 4;
constexpr Index slots_per_key = 16;
constexpr Index cached_slots = 8192;
constexpr Index b_rows_ahead = 16;
constexpr int repeat_period = 3;
constexpr Index least_repeated_products = 8;
constexpr Index work_per_product = 4;
/// SpGEMM rows differ in work far more than their entries show.
constexpr Index spgemm_tasks_per_worker = 64;

}  // namespace reprosparse::impl::host
