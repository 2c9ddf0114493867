#include "harness/suite.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <iostream>
#include <stdexcept>
#include <utility>

#include "reprosparse/io.hpp"

namespace reprosparse::perf {
namespace {

namespace fs = std::filesystem;
using Tasks = std::vector<Task>;

/// The tasks that `meets_spmv` names must follow each other, so that they can take turns.
Tasks spmv_tasks() {
  return {{Operation::spmv},
          {Operation::spmv_mixed},
          {Operation::spmv_exact},
          {Operation::spmv_oneshot},
          {Operation::spmv_t},
          {Operation::spmm, 4, false},
          {Operation::spmm, 4, true},
          {Operation::spmm, most_vectors, false},
          {Operation::spmm, most_vectors, true},
          {Operation::spadd},
          {Operation::spadd_reuse},
          {Operation::fingerprint},
          {Operation::pattern_hash}};
}

Tasks fused_tasks() {
  return {{Operation::spmv_residual}, {Operation::spmv_update}, {Operation::spmv_dot}};
}

Tasks spgemm_tasks() { return {{Operation::spgemm}, {Operation::spgemm_reuse}}; }

Tasks joined(Tasks first, const Tasks& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

class Suite {
 public:
  explicit Suite(const Settings& settings) : scale_(settings.scale), data_(settings.data) {
    add_spmv();
    add_block_sizes();
    add_spgemm();
    add_smoothing();
    add_sweeps();
    add_systems();
    add_small();
    add_vectors();
    add("small_vector_100k", {{Operation::dot}}, "", Source::vectors).size = 100000;
    if (!missing_.empty()) {
      std::cerr << "Skipped the tiled cases of" << missing_ << ": no such files in " << data_
                << " (--data)\n";
    }
  }

  std::vector<Workload> take() { return std::move(all_); }

 private:
  std::int64_t scaled(double size) const { return std::max(std::llround(size * scale_), 1LL); }

  std::string rows(double size) const { return ":" + std::to_string(scaled(size)); }

  /// The side of a grid with `scale` times the nodes of an n^3 grid.
  static std::string side(int n, double scale) {
    return ":" + std::to_string(std::max(std::llround(n * std::cbrt(scale)), 2LL));
  }

  /// The side of a mesh with `scale` times n^3 inner nodes.
  static std::string mesh_side(double n, double scale) {
    return ":" + std::to_string(std::max(std::llround(n * std::cbrt(scale)), 2LL) + 2);
  }

  /// R-MAT, whose work grows by a factor of `growth` with each level.
  std::string rmat(int levels, double growth) const {
    const long long more = std::llround(std::ceil(std::log2(scale_) / std::log2(growth)));
    return "rmat:" + std::to_string(std::max(levels + more, 2LL));
  }

  Workload& add(const std::string& name, const Tasks& tasks, const std::string& a,
                Source source = Source::generator) {
    all_.push_back({name, tasks, source, a});
    return all_.back();
  }

  /// Repeats the last workload in the other value types.
  void add_other_scalars(const Tasks& tasks) {
    const Workload original = all_.back();
    for (const auto& [prefix, scalar] :
         {std::pair{"float_", Scalar::real32}, std::pair{"cfloat_", Scalar::complex32},
          std::pair{"complex_", Scalar::complex64}}) {
      add(prefix + original.name, tasks, original.a).scalar = scalar;
    }
  }

  void add_tiled(const Tasks& tasks, Source source, double size) {
    missing_.clear();
    for (const std::string name :
         {"pkustk02", "memplus", "wiki-Vote", "luxembourg_osm", "bayer10"}) {
      const fs::path plain = data_ / (name + ".mtx");
      const fs::path path = fs::exists(plain) ? plain : data_ / (name + ".mtx.gz");
      if (fs::exists(path)) {
        add("tiled_" + name, tasks, path, source).size = scaled(size);
        all_.back().unknowns = name == "pkustk02" ? 6 : 1;
      } else {
        missing_.append(" ").append(name);
      }
    }
  }

  void add_spmv() {
    const Tasks tasks = spmv_tasks();
    add("laplace7", joined(tasks, fused_tasks()), "laplace7" + side(200, scale_));
    add_other_scalars({{Operation::spmv}});
    add("flat_poisson7", {{Operation::spmv}, {Operation::spmv_exact}},
        "poisson7" + side(200, scale_))
        .nearly_constant_x = true;
    add("brick27", tasks, "brick27" + side(128, scale_));
    add_other_scalars({{Operation::spmv}});
    // The last of those is in complex double.
    all_.back().tasks.push_back({Operation::spmv_mixed});
    const Tasks on_blocks = joined({{Operation::bsr_spmv}}, tasks);
    add("elasticity", on_blocks, "elasticity" + side(64, scale_)).unknowns = 3;
    add("tet", joined(tasks, fused_tasks()), "tet" + mesh_side(128, scale_));
    add("tet_elasticity", joined(on_blocks, fused_tasks()), "tet_elasticity" + side(77, scale_))
        .unknowns = 3;
    add("geometric", tasks, "geometric" + rows(3e6));
    add("rmat", tasks, rmat(21, 2));
    add_other_scalars({{Operation::spmv}});
    add("uniform", tasks, "uniform" + rows(4e6));
    add("circuit", tasks, "circuit" + rows(8e6));
    add("wide", tasks, "wide" + rows(16e3));
    add_tiled(tasks, Source::tiled_to_entries, 40e6);
  }

  /// About 40 million entries each, at 15 blocks a node.
  void add_block_sizes() {
    for (const int size : {2, 4, 5, 6}) {
      const std::string k = std::to_string(size);
      add("block_tet" + k, {{Operation::bsr_spmv}, {Operation::spmv}, {Operation::spmv_mixed}},
          "tet_blocks" +
              mesh_side(std::cbrt(40e6 / 15 / size / size), scale_).append(":").append(k))
          .unknowns = size;
    }
  }

  void add_spgemm() {
    const Tasks tasks = spgemm_tasks();
    const Tasks transposed = joined(tasks, {{Operation::transpose}});
    const Tasks assembled = joined(transposed, {{Operation::assemble}});
    const Tasks coarsened = joined(tasks, {{Operation::galerkin}});
    add("laplace7", assembled, "laplace7" + side(128, scale_));
    add_other_scalars(tasks);
    add("brick27", transposed, "brick27" + side(80, scale_));
    add_other_scalars(tasks);
    add("elasticity", tasks, "elasticity" + side(32, scale_)).unknowns = 3;
    add("tet", assembled, "tet" + mesh_side(100, scale_));
    add("tet_elasticity", assembled, "tet_elasticity" + side(42, scale_)).unknowns = 3;
    const std::string n = side(120, scale_);
    add("ap", coarsened, "brick27" + n).b = "prolongator" + n;
    add("rap", transposed, "restrictor" + n).b = "ap" + n;
    const std::string mesh = mesh_side(128, scale_);
    add("tet_ap", coarsened, "tet" + mesh).b = "tet_prolongator" + mesh;
    add("tet_rap", transposed, "tet_restrictor" + mesh).b = "tet_ap" + mesh;
    add("geometric", tasks, "geometric" + rows(1e6));
    add("uniform", assembled, "uniform" + rows(1e6) + ":8");
    add("rmat", tasks, rmat(16, 2.8));
    add_tiled(tasks, Source::tiled_to_products, 300e6);
    // It outgrows any cache as it is, and soon after that 32-bit offsets.
    add("brick27_large", tasks, "brick27" + side(160, std::min(scale_, 1.0)));
  }

  /// A times an aggregation T, with and without the Jacobi smoother, and the transpose of P.
  void add_smoothing() {
    const Tasks tasks = {{Operation::spgemm}, {Operation::jacobi}};
    const std::string n = side(120, scale_);
    const std::string mesh = mesh_side(128, scale_);
    add("smoothing_brick27", tasks, "brick27" + n).b = "tentative" + n;
    add("smoothing_tet", tasks, "tet" + mesh).b = "tet_tentative" + mesh;
    add("prolongator", {{Operation::transpose}}, "prolongator" + n);
    add("tet_prolongator", {{Operation::transpose}}, "tet_prolongator" + mesh);
  }

  void add_sweeps() {
    const Tasks tasks = {{Operation::sptrsv},
                         {Operation::sptrsv_analysis},
                         {Operation::ilu},
                         {Operation::gauss_seidel}};
    add("laplace7", tasks, "laplace7" + side(160, scale_));
    add("brick27", tasks, "brick27" + side(128, scale_));
    add("elasticity", tasks, "elasticity" + side(64, scale_));
    add("tet", tasks, "tet" + mesh_side(128, scale_));
    add("tet_elasticity", tasks, "tet_elasticity" + side(77, scale_));
    for (const auto& [name, generator] :
         {std::pair{"laplace7_100k", "laplace7:25"}, std::pair{"laplace7_1m", "laplace7:53"},
          std::pair{"brick27_100k", "brick27:16"}, std::pair{"brick27_1m", "brick27:34"},
          std::pair{"tet_100k", "tet:22"}, std::pair{"tet_1m", "tet:44"},
          std::pair{"tet_elasticity_100k", "tet_elasticity:10"},
          std::pair{"tet_elasticity_1m", "tet_elasticity:20"}}) {
      add(std::string("small_") + name, tasks, generator);
    }
  }

  /// About 2 million rows, a tenth of that, and 100,000. A solve takes too long to scale up.
  void add_systems() {
    const Tasks tasks = {
        {Operation::solve}, {Operation::multigrid_setup}, {Operation::multigrid_update}};
    const auto add_all = [&](const std::string& prefix, const std::string& suffix, double scale) {
      const auto add_one = [&](const std::string& name, const std::string& size) -> auto& {
        return add(prefix + name + suffix, tasks, name + size);
      };
      for (const char* name : {"poisson7", "poisson27", "anisotropic7"}) {
        add_one(name, side(126, scale));
      }
      add_one("tet", mesh_side(126, scale));
      add_one("tet_jumps", mesh_side(126, scale));
      add_one("tet_elasticity", side(88, scale)).unknowns = 3;
    };
    const double whole = std::min(scale_, 1.0);
    add_all("", "", whole);
    add_all("tenth_", "", whole / 10);
    add_all("small_", "_100k_rows", 0.05);
  }

  void add_vectors() {
    Tasks tasks;
    for (const Operation operation :
         {Operation::dot, Operation::sum, Operation::norm1, Operation::norm2, Operation::norm_inf,
          Operation::axpby, Operation::scale, Operation::multiply_entries,
          Operation::divide_entries, Operation::reciprocal}) {
      tasks.push_back({operation});
    }
    const std::int64_t size = std::max<std::int64_t>(scaled(64e6), most_vectors);
    const auto square = static_cast<int>(std::sqrt(static_cast<double>(size)));
    tasks.insert(tasks.end(), {{Operation::dots, 4}, {Operation::dots, most_vectors}});
    for (const int columns : {most_vectors, square}) {
      tasks.insert(tasks.end(), {{Operation::gemv, columns}, {Operation::gemv_t, columns}});
    }
    add("vector", tasks, "", Source::vectors).size = size;
  }

  /// Named after their numbers of entries.
  void add_small() {
    const Tasks tasks = joined({{Operation::spmv},
                                {Operation::spmv_mixed},
                                {Operation::spmv_oneshot},
                                {Operation::spmv_t}},
                               spgemm_tasks());
    const std::pair<const char*, const char*> matrices[] = {
        {"laplace7_10k", "laplace7:12"},      {"brick27_10k", "brick27:8"},
        {"geometric_10k", "geometric:620"},   {"rmat_10k", "rmat:10"},
        {"laplace7_100k", "laplace7:25"},     {"brick27_100k", "brick27:16"},
        {"geometric_100k", "geometric:5400"}, {"rmat_100k", "rmat:13"},
        {"laplace7_1m", "laplace7:53"},       {"brick27_1m", "brick27:34"},
        {"geometric_1m", "geometric:51000"}};
    for (const auto& [name, generator] : matrices) {
      const std::string full_name = std::string("small_") + name;
      const bool fuses = full_name == "small_laplace7_10k" || full_name == "small_geometric_1m";
      add(full_name, fuses ? joined(tasks, fused_tasks()) : tasks, generator);
    }
  }

  double scale_;
  fs::path data_;
  std::string missing_;
  std::vector<Workload> all_;
};

fs::path without_gz(const fs::path& path) {
  return path.extension() == ".gz" ? path.stem() : path.filename();
}

std::vector<fs::path> matrix_files(const fs::path& place) {
  if (!fs::exists(place)) {
    throw std::runtime_error(place.string() + " does not exist");
  }
  if (!fs::is_directory(place)) {
    return {place};
  }
  std::vector<fs::path> paths;
  for (const fs::directory_entry& entry : fs::directory_iterator(place)) {
    if (without_gz(entry.path()).extension() == ".mtx") {
      paths.push_back(entry.path());
    }
  }
  if (paths.empty()) {
    throw std::runtime_error(place.string() + " has no .mtx or .mtx.gz file");
  }
  std::sort(paths.begin(), paths.end());
  return paths;
}

Scalar scalar_of(const fs::path& path) {
  try {
    return io::Reader(path).info().is_complex ? Scalar::complex64 : Scalar::real64;
  } catch (const Error&) {
    // Its cases will meet the same error, and record it.
    return Scalar::real64;
  }
}

}  // namespace

std::vector<Workload> workloads(const Settings& settings) {
  if (settings.matrices.empty()) {
    return Suite(settings).take();
  }
  std::vector<Workload> all;
  for (const fs::path& path : matrix_files(settings.matrices)) {
    all.push_back({"file_" + without_gz(path).stem().string(), joined(spmv_tasks(), spgemm_tasks()),
                   Source::file, path});
    all.back().scalar = scalar_of(path);
  }
  return all;
}

std::string case_name(const Task& task, const Variant& variant, const Workload& workload) {
  std::string name = info(task.operation).name + ("/" + variant.name + "/" + workload.name);
  if (task.operation == Operation::spmm) {
    name += "_" + std::to_string(task.vectors) + (task.row_major ? "right" : "left");
  } else if (task.vectors > 1) {
    name += "_" + std::to_string(task.vectors) + "columns";
  }
  return name;
}

}  // namespace reprosparse::perf
