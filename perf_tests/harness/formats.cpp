#include "harness/formats.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdint>
#include <limits>
#include <memory>
#include <numeric>
#include <utility>

#include "generators/patterns.hpp"

namespace reprosparse::perf {
namespace {

/// Sliced ELL of more than this many times the entries cannot beat CSR, and may not fit in memory.
constexpr std::int64_t most_padded = 3;

/// Its values are unwritten.
HostMatrix with_pattern(generators::Matrix pattern, Scalar scalar, std::int64_t values) {
  return {std::make_shared<generators::Matrix>(std::move(pattern)), scalar,
          std::make_shared<Bytes>(values * size_of(scalar))};
}

void copy_values(const Sparse& from, std::int64_t first, std::int64_t count, const HostMatrix& to,
                 std::int64_t place) {
  const std::size_t width = size_of(from.scalar);
  std::copy_n(static_cast<const unsigned char*>(from.values) + first * width, count * width,
              to.other_values->data() + place * width);
}

int row_length(const Sparse& a, std::int64_t i) {
  return i < a.rows ? a.offsets[i + 1] - a.offsets[i] : 0;
}

bool has_whole_blocks(const Sparse& a, int block) {
  if (a.rows % block != 0 || a.cols % block != 0) {
    return false;
  }
  std::atomic<bool> whole{true};
  generators::for_each(a.rows, generators::row_grain, [&](std::int64_t i) {
    const int* const row = a.columns + a.offsets[i];
    const int* const top = a.columns + a.offsets[i - i % block];
    const int length = row_length(a, i);
    bool fits = length % block == 0 && length == row_length(a, i - i % block) &&
                std::equal(row, row + length, top);
    for (int k = 0; fits && k < length; k += block) {
      fits = row[k] % block == 0 && row[k + block - 1] == row[k] + block - 1;
    }
    if (!fits) {
      whole = false;
    }
  });
  return whole;
}

}  // namespace

HostMatrix transposed(const HostMatrix& a) {
  const Sparse source = a.view();
  HostMatrix t = with_pattern(generators::transposed_pattern(*a.real), a.scalar, source.nnz);
  const Sparse target = t.view();
  generators::for_each(target.rows, generators::row_grain, [&](std::int64_t j) {
    for (int k = target.offsets[j]; k < target.offsets[j + 1]; ++k) {
      const int* const row = source.columns + source.offsets[target.columns[k]];
      const int* const entry =
          std::lower_bound(row, row + row_length(source, target.columns[k]), j);
      copy_values(source, entry - source.columns, 1, t, k);
    }
  });
  return t;
}

HostMatrix smoother(const Sparse& a, const double* d) {
  const auto s =
      std::make_shared<generators::Matrix>(generators::Matrix{a.rows,
                                                              a.cols,
                                                              {a.offsets, a.offsets + a.rows + 1},
                                                              {a.columns, a.columns + a.nnz},
                                                              generators::Array<double>(a.nnz)});
  generators::for_each(a.rows, generators::row_grain, [&](std::int64_t i) {
    for (int k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
      s->values[k] = (a.columns[k] == i ? 1 : 0) -
                     alpha_value * d[i] * static_cast<const double*>(a.values)[k];
    }
  });
  return {s};
}

HostTriplets in_triplets(const Sparse& a) {
  constexpr double shares[] = {0.1, 0.2, 0.3, 0.4};
  constexpr std::int64_t parts = std::size(shares);
  constexpr std::int64_t window = 2048;
  constexpr std::int64_t odd_stride = 1237;
  const std::int64_t count = parts * a.nnz;
  if (count > std::numeric_limits<int>::max()) {
    throw Skipped("it has too many triplets for 32-bit indices");
  }
  HostTriplets coo{generators::Array<int>(count), generators::Array<int>(count),
                   generators::Array<double>(count)};
  generators::for_each(a.rows, generators::row_grain, [&](std::int64_t i) {
    for (std::int64_t part = parts * a.offsets[i]; part < parts * a.offsets[i + 1]; ++part) {
      const std::int64_t first = part - part % window;
      const std::int64_t place = first + window > count ? part : first + part * odd_stride % window;
      coo.rows[place] = static_cast<int>(i);
      coo.columns[place] = a.columns[part / parts];
      coo.values[place] = shares[part % parts] * static_cast<const double*>(a.values)[part / parts];
    }
  });
  return coo;
}

HostMatrix with_dominant_diagonal(const HostMatrix& a) {
  const Sparse source = a.view();
  HostMatrix dominant{a.real, a.scalar, std::make_shared<Bytes>(source.nnz * sizeof(double))};
  const auto* const from = static_cast<const double*>(source.values);
  auto* const to = static_cast<double*>(dominant.view().values);
  generators::for_each(source.rows, generators::row_grain, [&](std::int64_t i) {
    double rest = 0;
    for (int k = source.offsets[i]; k < source.offsets[i + 1]; ++k) {
      rest += source.columns[k] == i ? 0 : std::abs(from[k]);
    }
    for (int k = source.offsets[i]; k < source.offsets[i + 1]; ++k) {
      to[k] = source.columns[k] == i ? 1 + 2 * rest : from[k];
    }
  });
  return dominant;
}

HostMatrix lower_triangle(const Sparse& a) {
  const auto length = [&](std::int64_t i) {
    const int* const row = a.columns + a.offsets[i];
    return std::upper_bound(row, row + row_length(a, i), i) - row;
  };
  generators::Matrix pattern =
      generators::build_pattern(a.rows, a.cols, length, [&](std::int64_t i, std::int32_t* columns) {
        std::copy_n(a.columns + a.offsets[i], length(i), columns);
      });
  const std::int64_t nnz = pattern.nnz();
  HostMatrix lower = with_pattern(std::move(pattern), a.scalar, nnz);
  const Sparse target = lower.view();
  generators::for_each(a.rows, generators::row_grain, [&](std::int64_t i) {
    copy_values(a, a.offsets[i], row_length(target, i), lower, target.offsets[i]);
  });
  return lower;
}

HostMatrix narrowed(const HostMatrix& a) {
  const Sparse source = a.view();
  const Scalar scalar = a.scalar == Scalar::complex64 ? Scalar::complex32 : Scalar::real32;
  HostMatrix narrow{a.real, scalar, std::make_shared<Bytes>(source.nnz * size_of(scalar))};
  const auto* const from = static_cast<const double*>(source.values);
  auto* const to = static_cast<float*>(narrow.view().values);
  generators::for_each(static_cast<std::int64_t>(narrow.other_values->size() / sizeof(float)),
                       generators::element_grain,
                       [&](std::int64_t k) { to[k] = static_cast<float>(from[k]); });
  return narrow;
}

HostMatrix in_blocks(const Sparse& a, int block) {
  if (!has_whole_blocks(a, block)) {
    throw std::runtime_error("the matrix has no whole blocks of size " + std::to_string(block));
  }
  const auto for_blocks = [&](std::int64_t i, auto emit) {
    for (int k = a.offsets[i * block]; k < a.offsets[i * block + 1]; k += block) {
      emit(a.columns[k] / block);
    }
  };
  HostMatrix blocks = with_pattern(
      generators::build_pattern(a.rows / block, a.cols / block, for_blocks), a.scalar, a.nnz);
  blocks.format = Format::bsr;
  blocks.block = block;
  generators::for_each(a.rows, generators::row_grain, [&](std::int64_t i) {
    const std::int64_t start = a.offsets[i - i % block] + i % block * block;
    for (std::int64_t k = 0; k < row_length(a, i); k += block) {
      copy_values(a, a.offsets[i] + k, block, blocks, start + k * block);
    }
  });
  return blocks;
}

HostMatrix in_slices(const Sparse& a) {
  const std::int64_t slices = (std::int64_t{a.rows} + slice_rows - 1) / slice_rows;
  generators::Array<std::int64_t> sizes(slices, 0);
  generators::for_each(slices, generators::row_grain, [&](std::int64_t slice) {
    for (std::int64_t i = slice * slice_rows; i < (slice + 1) * slice_rows; ++i) {
      sizes[slice] = std::max(sizes[slice], std::int64_t{slice_rows} * row_length(a, i));
    }
  });
  const std::int64_t stored = std::accumulate(sizes.begin(), sizes.end(), std::int64_t{0});
  if (stored > most_padded * a.nnz || stored > std::numeric_limits<int>::max()) {
    throw Skipped("sliced ELL would store " + std::to_string(stored) + " entries for " +
                  std::to_string(a.nnz));
  }

  generators::Matrix pattern{a.rows,
                             a.cols,
                             generators::Array<std::int32_t>(slices + 1),
                             generators::Array<std::int32_t>(stored),
                             {}};
  std::copy(sizes.begin(), sizes.end(), pattern.offsets.begin());
  generators::lengths_to_offsets(pattern.offsets);
  HostMatrix ell = with_pattern(std::move(pattern), a.scalar, stored);
  ell.format = Format::sliced_ell;
  ell.padding = static_cast<int>(stored - a.nnz);
  const std::size_t width = size_of(a.scalar);
  generators::for_each(slices, 1, [&](std::int64_t slice) {
    const std::int64_t start = ell.real->offsets[slice];
    std::int32_t* const columns = ell.real->columns.data();
    std::fill_n(columns + start, sizes[slice], -1);
    std::fill_n(ell.other_values->data() + start * width, sizes[slice] * width, 0);
    for (std::int64_t i = slice * slice_rows; i < (slice + 1) * slice_rows; ++i) {
      for (std::int64_t k = 0; k < row_length(a, i); ++k) {
        const std::int64_t place = start + k * slice_rows + i % slice_rows;
        columns[place] = a.columns[a.offsets[i] + k];
        copy_values(a, a.offsets[i] + k, 1, ell, place);
      }
    }
  });
  return ell;
}

}  // namespace reprosparse::perf
