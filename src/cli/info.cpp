// The commands info and selftest.
#include "cli/commands.hpp"
#include "cli/text.hpp"
#include "impl/runtime/arch.hpp"
#include "reprosparse/config.hpp"
#include "reprosparse/selftest_report.hpp"

namespace reprosparse::cli {
namespace {

namespace arch = impl::arch;

void print_lanes(int lanes, bool independent_threads, std::ostream& out) {
  out << "lanes: " << lanes << "\nsync: " << (independent_threads ? "independent" : "lockstep")
      << '\n';
}

void print_feature(const char* name, const std::optional<bool>& feature, std::ostream& out) {
  if (feature) {
    out << name << ": " << (*feature ? "on" : "off") << '\n';
  }
}

}  // namespace

void info(const std::vector<Space>& spaces, std::ostream& out) {
  out << "version: " REPROSPARSE_VERSION "\nscalars:" << (REPROSPARSE_HAS_FLOAT ? " float" : "")
      << (REPROSPARSE_HAS_DOUBLE ? " double" : "")
      << (REPROSPARSE_HAS_COMPLEX_FLOAT ? " complex_float" : "")
      << (REPROSPARSE_HAS_COMPLEX_DOUBLE ? " complex_double" : "") << "\nbackends:";
  for (const Space space : spaces) {
    out << ' ' << space.backend->name();
  }
  out << '\n';
  for (const Space space : spaces) {
    const impl::BackendInfo backend = space.backend->info(space);
    out << "\nbackend: " << space.backend->name() << '\n';
    if (space.backend->is_host()) {
      out << "device: CPU\ninstruction set: " << backend.device << "\nthreads: " << backend.threads
          << '\n';
      continue;
    }
    out << "device: " << backend.device << '\n';
    if (backend.lanes > 0) {
      const auto architecture = arch::try_parse(backend.architecture);
      out << "architecture: " << backend.architecture << "\nfamily: "
          << arch::name_of(architecture ? architecture->family : arch::Family::unknown) << '\n';
      print_lanes(backend.lanes, backend.independent_threads, out);
    }
  }
}

void architecture_info(const std::string& name, std::ostream& out) {
  const arch::Architecture architecture = arch::parse(name);
  const arch::Tuning tuning = arch::tuning_for(architecture);
  out << "processor: " << architecture.processor
      << "\nvendor: " << arch::name_of(architecture.vendor)
      << "\nfamily: " << arch::name_of(architecture.family) << '\n';
  print_feature("sramecc", architecture.sramecc, out);
  print_feature("xnack", architecture.xnack, out);
  print_lanes(architecture.lanes, architecture.independent_threads, out);
  out << "tuning: " << tuning.resident_threads << " threads and " << tuning.scratch_bytes / 1024
      << " KiB of scratch per unit\n";
}

bool selftest(const std::vector<Space>& spaces, std::ostream& out) {
  bool passed = true;
  for (const Space space : spaces) {
    const SelftestReport report = detail::selftest(space);
    std::size_t good = 0;
    for (const SelftestCheck& check : report.checks) {
      if (check.failure.empty()) {
        ++good;
      } else {
        out << "FAILED on " << space.backend->name() << ": " << check.name << ": " << check.failure
            << '\n';
      }
    }
    out << describe(space) << ": " << good << " of " << report.checks.size() << " checks passed\n"
        << std::flush;
    passed = passed && report.passed();
  }
  out << (passed ? "selftest passed\n" : "selftest FAILED\n");
  return passed;
}

}  // namespace reprosparse::cli
