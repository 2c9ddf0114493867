// Entries of C that each add one run of a list of products, in order.
//
// A team forms the products of a window of the list, in scratch. Then a thread adds each run that
// starts in the window's first part. Only the last of them can go on into further windows.
#pragma once

#include "impl/ops/spgemm/gpu/product_runs.hpp"
#include "impl/ops/spgemm/gpu/walk.hpp"

namespace reprosparse::impl::gpu {

/// Where the sums go. With no rows, the runs are C's entries.
struct RunPlaces {
  RowList rows;
  /// For each row.
  Indices first_runs;
  Indices c_offsets;
  /// Absent if C's columns are written already.
  Indices c_columns;
  Indices run_columns;

  REPROSPARSE_DEVICE Index entry_of(Index run) const {
    if (rows.count == 0) {
      return run;
    }
    const Index owner = first_runs.lower_bound(0, rows.count, run + 1) - 1;
    return c_offsets[rows[owner]] + run - first_runs[owner];
  }
};

template <class Scalar>
struct SumProductRuns {
  static constexpr const char* label = "ReproSparse::spgemm::sum_runs";
  static constexpr int team_size = 256;
  static constexpr int teams_per_unit = is_complex<Scalar> ? 4 : 8;
  static constexpr int window = tuning::run_window;
  static constexpr int per_thread = window / team_size;
  struct Scratch {
    Scalar terms[window];
  };

  Index products;
  Indices a_entries;
  Indices b_entries;
  Indices starts;
  Indices team_runs;
  Values<Scalar> values;
  RunPlaces places;

  template <class Team>
  REPROSPARSE_DEVICE void operator()(const Team& team, Scratch& scratch) const {
    const Index first = team.index() * tuning::run_stride;
    const Range runs{team_runs[team.index()], team_runs[team.index() + 1]};
    form_terms(team, scratch, first);
    const Index end = runs.begin < runs.end ? starts[runs.end] : first;
    const auto slot_of = [&](Index run) {
      return static_cast<int>(smaller<Index>(starts[smaller(run, runs.end)] - first, window));
    };
    Index run = runs.begin + team.rank();
    int slots[] = {slot_of(run), slot_of(run + 1)};
    team.barrier();
    bool goes_on = false;
    Scalar sum{};
    REPROSPARSE_NO_UNROLL
    for (; run < runs.end; run += team_size) {
      const int next[] = {slot_of(run + team_size), slot_of(run + team_size + 1)};
      sum = add_terms(scratch, Scalar{}, slots[0], slots[1]);
      goes_on = run + 1 == runs.end && end > first + window;
      if (!goes_on) {
        store(run, sum);
      }
      slots[0] = next[0];
      slots[1] = next[1];
    }
    REPROSPARSE_NO_UNROLL
    for (Index later = first + window; later < end; later += window) {
      team.barrier();  // The terms are added before the next ones replace them.
      form_terms(team, scratch, later);
      team.barrier();
      if (goes_on) {
        sum = add_terms(scratch, sum, 0, static_cast<int>(smaller<Index>(end - later, window)));
      }
    }
    if (goes_on) {
      store(runs.end - 1, sum);
    }
  }

 private:
  template <class Team>
  REPROSPARSE_DEVICE void form_terms(const Team& team, Scratch& scratch, Index first) const {
    Index of_a[per_thread];
    Index of_b[per_thread];
    REPROSPARSE_UNROLL
    for (Index j = 0; j < per_thread; ++j) {
      const Index product = smaller(first + j * team_size + team.rank(), products - 1);
      of_a[j] = a_entries[product];
      of_b[j] = b_entries[product];
    }
    Scalar terms[per_thread];
    REPROSPARSE_UNROLL
    for (int j = 0; j < per_thread; ++j) {
      terms[j] = multiply(values.a[of_a[j]], values.b[of_b[j]]);
    }
    REPROSPARSE_UNROLL
    for (int j = 0; j < per_thread; ++j) {
      scratch.terms[j * team_size + team.rank()] = terms[j];
    }
  }

  static REPROSPARSE_DEVICE Scalar add_terms(const Scratch& scratch, Scalar sum, int begin,
                                             int end) {
    constexpr int batch = 8;
    REPROSPARSE_NO_UNROLL
    for (; begin + batch <= end; begin += batch) {
      REPROSPARSE_UNROLL
      for (int k = 0; k < batch; ++k) {
        sum = add(sum, scratch.terms[begin + k]);
      }
    }
    REPROSPARSE_NO_UNROLL
    for (; begin < end; ++begin) {
      sum = add(sum, scratch.terms[begin]);
    }
    return sum;
  }

  REPROSPARSE_DEVICE void store(Index run, Scalar sum) const {
    const Index entry = places.entry_of(run);
    values.c[entry] = canonical(sum);
    if (places.c_columns.data != nullptr) {
      places.c_columns.set(entry, places.run_columns[run]);
    }
  }
};

template <class Gpu, class Scalar>
void sum_runs(Space space, const ProductRuns& runs, const Values<Scalar>& values,
              const RunPlaces& places) {
  Gpu::launch(space, runs.teams(),
              SumProductRuns<Scalar>{runs.products, runs.a_entries.view(), runs.b_entries.view(),
                                     runs.starts.view(), runs.team_runs.view(), values, places});
}

}  // namespace reprosparse::impl::gpu
