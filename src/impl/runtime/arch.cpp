#include "impl/runtime/arch.hpp"

#include <array>
#include <charconv>

#include "reprosparse/error.hpp"

namespace reprosparse::impl::arch {
namespace {

bool remove_prefix(std::string_view& text, std::string_view prefix) {
  const bool found = text.substr(0, prefix.size()) == prefix;
  text.remove_prefix(found ? prefix.size() : 0);
  return found;
}

bool remove_suffix(std::string_view& text, std::string_view suffix) {
  const bool found =
      text.size() >= suffix.size() && text.substr(text.size() - suffix.size()) == suffix;
  text.remove_suffix(found ? suffix.size() : 0);
  return found;
}

/// One or two decimal digits with no leading zero.
bool parse_major(std::string_view text, int& major) {
  if (text.empty() || text.size() > 2 || text[0] < '1') {
    return false;
  }
  const char* end = text.data() + text.size();
  return std::from_chars(text.data(), end, major).ptr == end;
}

bool parse_digit(char c, int base, int& digit) {
  digit = static_cast<int>(std::string_view("0123456789abcdef").find(c));
  return digit >= 0 && digit < base;
}

/// `text` follows "sm_": the version, then maybe a letter for architecture-specific features.
bool parse_nvidia(std::string_view text, Architecture& a) {
  if (!remove_suffix(text, "a")) {
    remove_suffix(text, "f");
  }
  if (text.empty() || !parse_digit(text.back(), 10, a.minor) ||
      !parse_major(text.substr(0, text.size() - 1), a.major)) {
    return false;
  }
  a.independent_threads = a.major >= 7;
  return true;
}

/// `text` follows "gfx": a decimal major version and two hex digits, or "MAJOR[-MINOR]-generic".
bool parse_amd_processor(std::string_view text, Architecture& a) {
  a.generic = remove_suffix(text, "-generic");
  if (a.generic) {
    const std::size_t hyphen = text.find('-');
    return parse_major(text.substr(0, hyphen), a.major) &&
           (hyphen == std::string_view::npos ||
            (hyphen + 2 == text.size() && parse_digit(text.back(), 16, a.minor)));
  }
  return text.size() > 2 && parse_major(text.substr(0, text.size() - 2), a.major) &&
         parse_digit(text[text.size() - 2], 16, a.minor) &&
         parse_digit(text.back(), 16, a.stepping);
}

/// One "NAME+" or "NAME-". Features that we do not know are let through, as new ones may come.
bool parse_amd_feature(std::string_view text, Architecture& a) {
  const bool on = remove_suffix(text, "+");
  if ((!on && !remove_suffix(text, "-")) || text.empty() || text.back() == '-' ||
      text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") != std::string_view::npos) {
    return false;
  }
  if (text != "xnack" && text != "sramecc") {
    return true;
  }
  std::optional<bool>& feature = text == "xnack" ? a.xnack : a.sramecc;
  const bool repeated = feature.has_value();
  feature = on;
  return !repeated;
}

bool parse_amd(std::string_view text, Architecture& a) {
  std::size_t colon = text.find(':');
  bool valid = parse_amd_processor(text.substr(0, colon), a);
  while (valid && colon != std::string_view::npos) {
    text.remove_prefix(colon + 1);
    colon = text.find(':');
    valid = parse_amd_feature(text.substr(0, colon), a);
  }
  a.vendor = Vendor::amd;
  a.lanes = a.major < 10 ? 64 : 32;
  a.independent_threads = false;
  return valid;
}

}  // namespace

std::optional<Architecture> try_parse(std::string_view name) {
  Architecture a;
  a.processor = name.substr(0, name.find(':'));
  const bool valid = remove_prefix(name, "sm_") ? parse_nvidia(name, a)
                                                : remove_prefix(name, "gfx") && parse_amd(name, a);
  if (!valid) {
    return std::nullopt;
  }
  a.family = generation_of(a.vendor, a.major, 16 * a.minor + a.stepping).family;
  return a;
}

Architecture parse(std::string_view name) {
  if (auto architecture = try_parse(name)) {
    return *architecture;
  }
  throw Error("malformed architecture name '" + std::string(name) +
              "': expected one like sm_90, gfx942, gfx90a:xnack- or gfx9-4-generic");
}

const char* name_of(Vendor vendor) { return vendor == Vendor::amd ? "AMD" : "NVIDIA"; }

const char* name_of(Family family) {
  constexpr std::array names{"unknown", "Kepler", "Maxwell", "Pascal", "Volta",
                             "Turing",  "Ampere", "Ada",     "Hopper", "Blackwell",
                             "GCN",     "CDNA 1", "CDNA 2",  "CDNA 3", "CDNA 4",
                             "RDNA 1",  "RDNA 2", "RDNA 3",  "RDNA 4"};
  static_assert(names.size() == static_cast<std::size_t>(Family::rdna4) + 1);
  return names.at(static_cast<std::size_t>(family));
}

Tuning tuning_for(const Architecture& a) {
  return generation_of(a.vendor, a.major, 16 * a.minor + a.stepping).tuning();
}

void require_lane_width(std::string_view architecture, int device_lanes, int built_lanes) {
  if (device_lanes != built_lanes) {
    throw Error("the device (" + std::string(architecture) + ") has " +
                std::to_string(device_lanes) + " lanes, but ReproSparse was built for " +
                std::to_string(built_lanes) +
                ": rebuild Kokkos with this device's Kokkos_ARCH_* option, then ReproSparse");
  }
}

}  // namespace reprosparse::impl::arch
