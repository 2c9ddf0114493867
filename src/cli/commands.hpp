// The program's commands. Each throws an `Error` if it cannot do its work. Those that give a
// verdict return whether it is good.
#pragma once

#include <cstdint>
#include <ostream>
#include <vector>

#include "cli/settings.hpp"
#include "reprosparse/detail/raw.hpp"

namespace reprosparse::cli {

/// The most threads that `check` tries, unless the machine has more.
constexpr int check_threads = 7;

/// Beyond these, `check` multiplies only A's first rows. They do not depend on the machine, so
/// that fingerprints from different machines compare.
struct CheckLimits {
  /// Some seconds on one thread.
  std::int64_t products = std::int64_t{1} << 30;
  /// 1.6 GB of doubles and columns.
  std::int64_t entries = std::int64_t{1} << 27;
};

void spmv(const Settings& settings, detail::Space space, std::ostream& out);
void spgemm(const Settings& settings, detail::Space space, std::ostream& out);
void spadd(const Settings& settings, detail::Space space, std::ostream& out);
void trsv(const Settings& settings, detail::Space space, std::ostream& out);
void ilu(const Settings& settings, detail::Space space, std::ostream& out);
/// If it does not converge, it reports how far it came, and throws.
void solve(const Settings& settings, detail::Space space, std::ostream& out);

/// Each back end at each thread count worth trying that its instance has.
std::vector<detail::Space> with_thread_counts(const std::vector<detail::Space>& spaces,
                                              int usual_threads);
bool check(const Settings& settings, const std::vector<detail::Space>& spaces, std::ostream& out,
           const CheckLimits& limits = {});

bool diff(const Settings& settings, std::ostream& out);
bool selftest(const std::vector<detail::Space>& spaces, std::ostream& out);
void info(const std::vector<detail::Space>& spaces, std::ostream& out);
void architecture_info(const std::string& name, std::ostream& out);

}  // namespace reprosparse::cli
