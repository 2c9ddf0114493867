#include "cli/text.hpp"

#include <array>
#include <cinttypes>
#include <cstdio>

namespace reprosparse::cli {

std::string counted(std::uint64_t count, const char* one, const char* many) {
  return std::to_string(count) + " " + (count == 1 ? one : many);
}

std::string hex_text(std::uint64_t fingerprint) {
  std::array<char, 17> text{};
  std::snprintf(text.data(), text.size(), "%016" PRIx64, fingerprint);
  return text.data();
}

std::string milliseconds_text(double seconds) {
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%.3f ms", 1e3 * seconds);
  return text.data();
}

const char* scalar_text(ScalarKind scalar) {
  return std::array{"float", "double", "complex float", "complex double"}.at(
      static_cast<std::size_t>(scalar));
}

const char* mode_text(Mode mode) {
  return std::array{"N", "C", "T", "H"}.at(static_cast<std::size_t>(mode));
}

const char* summation_text(Summation summation) {
  return summation == Summation::exact ? "exact" : "ordered";
}

const char* solver_text(Solver solver) {
  constexpr const char* names[] = {"cg", "gmres", "flexible gmres", "bicgstab"};
  return names[static_cast<int>(solver)];
}

std::string describe(const detail::Matrix& a) {
  return shape_text(a.rows, a.cols) + ", " + counted(a.num_values, "entry", "entries") + ", " +
         scalar_text(a.scalar);
}

std::string describe(Space space) {
  const impl::BackendInfo info = space.backend->info(space);
  return space.backend->name() +
         (", " +
          (space.backend->is_host() ? counted(info.threads, "thread", "threads") : info.device));
}

}  // namespace reprosparse::cli
