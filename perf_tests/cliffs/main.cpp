// Times products of unusual shapes against a usual one, and checks their bits. docs/benchmarking.md
// describes the tables.
#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <numeric>
#include <string>
#include <vector>

#include "cliffs/blocks.hpp"
#include "cliffs/entries.hpp"
#include "selftest/multigrid/problem.hpp"
#include "selftest/spmv/problem.hpp"

namespace reprosparse::perf {
namespace {

struct Settings {
  Index size = 1'000'000;
  std::string filter;
  bool on_host = false;
};

/// The textbook transpose, which allocates its result in zero-filled vectors.
HostCsr transposed_by_counting(const HostCsr& a, Index cols) {
  HostCsr t{std::vector<int>(cols + 2), std::vector<int>(a.columns.size()),
            std::vector<double>(a.values.size())};
  for (const int column : a.columns) {
    ++t.offsets[column + 2];
  }
  std::partial_sum(t.offsets.begin(), t.offsets.end(), t.offsets.begin());
  for (int row = 0; row + 1 < static_cast<int>(a.offsets.size()); ++row) {
    for (int k = a.offsets[row]; k < a.offsets[row + 1]; ++k) {
      const int place = t.offsets[a.columns[k] + 1]++;
      t.columns[place] = row;
      t.values[place] = a.values[k];
    }
  }
  t.offsets.pop_back();
  return t;
}

/// The same product with no mode, and with only the inner indices that occur, so that the
/// reference needs no row for the others.
Factors without_modes(const checking::Reference& reference, Factors in) {
  if (in.options.mode_b == Mode::transpose) {
    std::vector<Index> used;
    const auto for_each_column = [&](const auto& visit) {
      for (HostMatrix* factor : {&in.a, &in.b}) {
        for (checking::Row& row : factor->rows) {
          std::for_each(row.begin(), row.end(), [&](auto& entry) { visit(entry.column); });
        }
      }
    };
    for_each_column([&](Index column) { used.push_back(column); });
    std::sort(used.begin(), used.end());
    for_each_column([&](Index& column) {
      column = std::lower_bound(used.begin(), used.end(), column) - used.begin();
    });
    in.a.cols = in.b.cols = checking::length(used);
  }
  return {reference.apply(in.options.mode_a, in.a), reference.apply(in.options.mode_b, in.b)};
}

template <class Exec>
class Cliffs {
 public:
  explicit Cliffs(const Settings& settings) : settings_(settings) {}

  void run() {
    std::puts("spgemm\tproducts\tonce_ms\tover_usual\trepeated_ms\tover_usual");
    for_each_shape("spgemm", spgemm_shapes(settings_.size), &Cliffs::spgemm_row);
    std::puts("\nspmv\tproducts\tonce_ms\tover_usual\tplanned_ms\tover_usual");
    for_each_shape("spmv", spmv_shapes(settings_.size), &Cliffs::spmv_row<Summation::ordered>);
    std::puts("\nexact\tproducts\tonce_ms\tover_usual\tplanned_ms\tover_usual");
    for_each_shape("exact", exact_shapes(settings_.size), &Cliffs::spmv_row<Summation::exact>);
    std::puts("\ntranspose\tms\tcounting_loop_ms\tratio");
    for_each_shape("transpose", transpose_shapes(settings_.size), &Cliffs::transpose_row);
    std::puts("\njacobi\trepeated_ms\tproduct_ms\tratio\tplan_mb\tproduct_plan_mb");
    for_each_shape("jacobi", jacobi_shapes(settings_.size), &Cliffs::jacobi_row);
    std::puts(
        "\nentries\tdiagonal_ms\tscale_rows_ms\tscale_columns_ms\tsort_rows_ms\tassemble_ms"
        "\tassemble_exact_ms\tgradient_ms");
    for_each_shape("entries", spmv_shapes(settings_.size), &Cliffs::entries_row);
    std::puts(
        "\nblocks\tspgemm_ms\tcsr_ms\trepeated_ms\tcsr_ms\tgalerkin_ms\tcsr_ms\ttranspose_ms\tcsr_"
        "ms"
        "\tspadd_ms\tcsr_ms");
    for_each_shape("blocks", block_shapes(settings_.size), &Cliffs::blocks_row);
  }

 private:
  template <class Operands>
  void for_each_shape(const std::string& table, const std::vector<Shape<Operands>>& shapes,
                      void (Cliffs::*row)(const Operands&)) {
    usual_.clear();
    const auto is_wanted = [&](const Shape<Operands>& shape) {
      return (table + "/" + shape.name).find(settings_.filter) != std::string::npos;
    };
    const bool any = std::any_of(shapes.begin(), shapes.end(), is_wanted);
    for (const Shape<Operands>& shape : shapes) {
      if (is_wanted(shape) || (any && &shape == shapes.data())) {
        std::printf("%-24s", shape.name.c_str());
        (this->*row)(shape.make());
        std::fflush(stdout);
      }
    }
  }

  void spgemm_row(const Factors& in) {
    const auto a = bench_.upload(in.a);
    const auto b = in.b_is_a ? a : bench_.upload(in.b);
    const Factors plain = without_modes(reference_, in);
    const std::uint64_t expected =
        reference_.fingerprint(reference_product(reference_, plain.a, plain.b));
    bench_.require_bits(spgemm(exec_, a, b, in.options), expected);
    const double once = bench_.milliseconds([&] { spgemm(exec_, a, b, in.options); });
    SpgemmPlan plan(exec_, a, b, in.options);
    const auto c = plan.numeric(exec_, a, b);
    const double repeated = bench_.milliseconds([&] { plan.numeric(exec_, a, b, c); });
    Kokkos::deep_copy(c.values, 0);
    plan.numeric(exec_, a, b, c);
    bench_.require_bits(c, expected);
    Index products = 0;
    for (const checking::Row& row : plain.a.rows) {
      for (const checking::Entry& entry : row) {
        products += checking::length(plain.b.rows[entry.column]);
      }
    }
    print_against_usual(products, {once, repeated});
  }

  template <Summation Kind>
  void spmv_row(const HostMatrix& host) {
    const SpmvOptions options{Mode::normal, Kind};
    const auto a = bench_.upload(host);
    const auto x = bench_.upload(std::vector<double>(a.cols, 0.3));
    const auto y = bench_.upload(std::vector<double>(a.rows));
    const checking::Vectors host_x(1, checking::Vector(a.cols, 0.3));
    const checking::Vectors host_y(1, checking::Vector(a.rows));
    const std::uint64_t expected = reference_.fingerprint(reference_result(
        reference_.scalar(), checking::SpmvProblem{host, host_x, host_y, 1, 0, options, {}}));
    const double once = bench_.milliseconds([&] { spmv(exec_, a, x, y, options); });
    bench_.require_bits(y, expected);
    Kokkos::deep_copy(y, 0);
    SpmvPlan plan(exec_, a, options);
    const double planned = bench_.milliseconds([&] { plan.apply(exec_, a, x, y); });
    bench_.require_bits(y, expected);
    print_against_usual(static_cast<Index>(a.values.size()), {once, planned});
  }

  void transpose_row(const HostMatrix& host) {
    const auto a = bench_.upload(host);
    const HostCsr flat = flattened(host);
    HostCsr t;
    const double loop = bench_.milliseconds([&] { t = transposed_by_counting(flat, a.cols); });
    bench_.require_bits(transpose(exec_, a), fingerprint(exec_, bench_.upload(t, a.rows)));
    const double ours = bench_.milliseconds([&] { transpose(exec_, a); });
    std::printf("\t%.3f\t%.3f\t%.2f\n", ours, loop, ours / loop);
  }

  void jacobi_row(const Factors& in) {
    const auto a = bench_.upload(in.a);
    const auto t = bench_.upload(in.b);
    const auto d = bench_.upload(std::vector<double>(a.rows, 0.3));
    JacobiPlan smoothing(exec_, a, t);
    const auto p = smoothing.numeric(exec_, 0.7, d, a, t);
    const double ours = bench_.milliseconds([&] { smoothing.numeric(exec_, 0.7, d, a, t, p); });
    bench_.require_bits(
        p, reference_.fingerprint(
               checking::JacobiProblem{in.a, in.b, 0.7, checking::Vector(a.rows, 0.3)}.reference(
                   reference_)));
    SpgemmPlan plan(exec_, a, t);
    const auto c = plan.numeric(exec_, a, t);
    const double product = bench_.milliseconds([&] { plan.numeric(exec_, a, t, c); });
    std::printf("\t%.3f\t%.3f\t%.2f\t%.1f\t%.1f\n", ours, product, ours / product,
                static_cast<double>(smoothing.memory_bytes()) / 1e6,
                static_cast<double>(plan.memory_bytes()) / 1e6);
  }

  void entries_row(const HostMatrix& host) { print(time_entry_kernels(bench_, reference_, host)); }
  void blocks_row(const BlockFactors& in) { print(time_block_operations(bench_, in)); }

  static void print(const std::vector<double>& times) {
    for (const double time : times) {
      std::printf("\t%.3f", time);
    }
    std::puts("");
  }

  /// The first row of a table sets the usual time for a scalar product.
  void print_against_usual(Index products, const std::vector<double>& times) {
    std::printf("\t%lld", static_cast<long long>(products));
    for (std::size_t k = 0; k < times.size(); ++k) {
      const double each = times[k] / static_cast<double>(products);
      if (usual_.size() == k) {
        usual_.push_back(each);
      }
      std::printf("\t%.3f\t%.2f", times[k], each / usual_[k]);
    }
    std::puts("");
  }

  Settings settings_;
  Exec exec_;
  Bench<Exec> bench_{exec_};
  checking::Reference reference_{detail::ScalarKind::real64};
  std::vector<double> usual_;
};

Settings parse(int argc, char** argv) {
  constexpr Index least_size = 2000;
  constexpr Index most_size = 10'000'000;
  Settings settings;
  for (const std::string& argument : std::vector<std::string>(argv + 1, argv + argc)) {
    const std::string value = argument.substr(argument.find('=') + 1);
    if (argument.rfind("--size=", 0) == 0) {
      settings.size = std::strtoll(value.c_str(), nullptr, 10);
    } else if (argument.rfind("--filter=", 0) == 0) {
      settings.filter = value;
    } else if (argument == "--host") {
      settings.on_host = true;
    } else {
      throw Error("usage: reprosparse_cliffs [--size=1000000] [--filter=TEXT] [--host]");
    }
  }
  if (settings.size < least_size || settings.size > most_size) {
    throw Error("--size must be from 2000 to 10000000");
  }
  return settings;
}

}  // namespace
}  // namespace reprosparse::perf

int main(int argc, char** argv) {
  using reprosparse::perf::Cliffs;
  try {
    const Kokkos::ScopeGuard guard(argc, argv);
    const auto settings = reprosparse::perf::parse(argc, argv);
    if (settings.on_host) {
      Cliffs<Kokkos::DefaultHostExecutionSpace>(settings).run();
    } else {
      Cliffs<Kokkos::DefaultExecutionSpace>(settings).run();
    }
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "\nreprosparse_cliffs: %s\n", error.what());
    return 1;
  }
}
