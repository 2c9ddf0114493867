#include "impl/runtime/ledger.hpp"

#include <cstdio>
#include <cstdlib>

#include "reprosparse/config.hpp"
#include "reprosparse/error.hpp"

namespace reprosparse::impl {
namespace {

bool is_on(const char* name) { return !environment(name).empty() && environment(name) != "0"; }

}  // namespace

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

void Ledger::count(const char* name) {
  const std::lock_guard lock(mutex_);
  const auto found = taken_.find(std::string_view(name));
  ++(found != taken_.end() ? found->second : taken_[name]);
}

void Ledger::bypass(const char* name) {
  const std::lock_guard lock(mutex_);
  ++bypassed_[name];
  const bool is_strict = is_on("REPROSPARSE_STRICT");
  if (!is_strict && !warned_.insert(name).second) {
    return;
  }
  const std::string cause = std::string(name) + consequence_;
  if (is_strict) {
    throw Error("REPROSPARSE_STRICT: " + cause);
  }
  std::fputs(("ReproSparse warning: " + cause + ".\n").c_str(), stderr);
}

Ledger::Calls Ledger::taken() const {
  const std::lock_guard lock(mutex_);
  return {taken_.begin(), taken_.end()};
}

Ledger::Calls Ledger::bypassed() const {
  const std::lock_guard lock(mutex_);
  return bypassed_;
}

void Ledger::reset() {
  const std::lock_guard lock(mutex_);
  taken_.clear();
  bypassed_.clear();
}

void Ledger::report(const std::string& heading, const std::vector<const char*>& first) const {
  if (!is_on("REPROSPARSE_VERBOSE")) {
    return;
  }
  std::string lines;
  const auto list = [&](const std::string& name, std::uint64_t calls) {
    lines += "\n  " + name + ": " + std::to_string(calls);
  };
  Calls rest = taken();
  for (const char* name : first) {
    if (const auto found = rest.extract(name)) {
      list(found.key(), found.mapped());
    }
  }
  for (const auto& [name, calls] : rest) {
    list(name, calls);
  }
  for (const auto& [name, calls] : bypassed()) {
    list("bypassed " + name, calls);
  }
  // One write, so that the reports of MPI ranks do not interleave.
  std::fputs(("ReproSparse " REPROSPARSE_VERSION " " + heading +
              (lines.empty() ? ": no calls\n" : ":" + lines + "\n"))
                 .c_str(),
             stderr);
}

}  // namespace reprosparse::impl
