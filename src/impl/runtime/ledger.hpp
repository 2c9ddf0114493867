// Counts the calls that ReproSparse takes from another library, and those that it leaves to it.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace reprosparse::impl {

/// The value of an environment variable, or "".
std::string_view environment(const char* name);

class Ledger {
 public:
  using Calls = std::map<std::string, std::uint64_t>;

  /// A warning is the call's name, and then `consequence`.
  explicit Ledger(const char* consequence) : consequence_(consequence) {}

  void count(const char* name);
  /// Counts the call and warns of the first, or throws under REPROSPARSE_STRICT.
  void bypass(const char* name);
  Calls taken() const;
  Calls bypassed() const;
  void reset();

  /// Under REPROSPARSE_VERBOSE, prints all counts below a heading. Those of `first` lead.
  void report(const std::string& heading, const std::vector<const char*>& first = {}) const;

 private:
  const char* consequence_;
  mutable std::mutex mutex_;
  /// Searched with no copy of the name.
  std::map<std::string, std::uint64_t, std::less<>> taken_;
  Calls bypassed_;
  std::set<std::string> warned_;
};

}  // namespace reprosparse::impl
