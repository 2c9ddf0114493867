// The table of generators, and the reading of their names.
#include "generators/generators.hpp"

#include <algorithm>
#include <charconv>
#include <string_view>
#include <vector>

#include "generators/patterns.hpp"
#include "reprosparse/error.hpp"

namespace reprosparse::generators {
namespace {

/// The sizes of a name. Those that it leaves out are 0.
using Sizes = std::vector<std::int64_t>;

std::int64_t given_or(std::int64_t size, std::int64_t otherwise) {
  return size > 0 ? size : otherwise;
}

Matrix poisson7(std::int64_t n) {
  Matrix a = laplace7(n);
  a.values.resize(a.columns.size());
  for_each(a.rows, row_grain, [&](std::int64_t i) {
    for (std::int64_t k = a.offsets[i]; k < a.offsets[i + 1]; ++k) {
      a.values[k] = a.columns[k] == i ? 6 : -1;
    }
  });
  return a;
}

struct Generator {
  /// The name and its sizes, with the optional ones in brackets.
  std::string_view form;
  const char* description;
  Matrix (*make)(const Sizes& sizes, Random random);

  std::string_view name() const { return form.substr(0, form.find(':')); }
};

constexpr Generator table[] = {
    {"laplace7:N", "7-point stencil on an N^3 grid",
     [](const Sizes& s, Random) { return laplace7(s[0]); }},
    {"poisson7:N", "the same with values 6 and -1, which is positive definite",
     [](const Sizes& s, Random) { return poisson7(s[0]); }},
    {"brick27:N", "27-point stencil on an N^3 grid",
     [](const Sizes& s, Random) { return brick27(s[0], 1); }},
    {"elasticity:N", "brick27 with 3 coupled unknowns a node",
     [](const Sizes& s, Random) { return brick27(s[0], 3); }},
    {"geometric:ROWS", "random points in a cube, each joined to about 20 neighbours",
     [](const Sizes& s, Random r) { return geometric(s[0], r); }},
    {"rmat:SCALE", "power-law graph with 2^SCALE vertices and 16 edges a vertex",
     [](const Sizes& s, Random r) { return rmat(s[0], r); }},
    {"uniform:ROWS[:K]", "square, with K (12) random columns a row",
     [](const Sizes& s, Random r) {
       return uniform(s[0], s[0], given_or(s[1], std::min<std::int64_t>(12, s[0])), r);
     }},
    {"wide:ROWS[:COLS[:K]]", "K (2500) random columns a row, out of COLS (1000000)",
     [](const Sizes& s, Random r) {
       const std::int64_t cols = given_or(s[1], 1000000);
       return uniform(s[0], cols, given_or(s[2], std::min<std::int64_t>(2500, cols)), r);
     }},
    {"circuit:ROWS", "short banded rows, and 8 rows of up to a million entries",
     [](const Sizes& s, Random r) { return circuit(s[0], r); }},
    {"prolongator:N", "P, the pattern of brick27:N times 3x3x3 aggregation",
     [](const Sizes& s, Random) { return smoothed_aggregation(s[0], 1); }},
    {"restrictor:N", "the pattern of P^T", [](const Sizes& s, Random) { return restrictor(s[0]); }},
    {"ap:N", "the pattern of brick27:N times P",
     [](const Sizes& s, Random) { return smoothed_aggregation(s[0], 2); }},
    {"rap:N", "the pattern of P^T times ap:N",
     [](const Sizes& s, Random) { return coarse_operator(s[0]); }},
};

const Generator* find(std::string_view text) {
  for (const Generator& generator : table) {
    if (generator.name() == text.substr(0, text.find(':'))) {
      return &generator;
    }
  }
  return nullptr;
}

Sizes read_sizes(const Generator& generator, std::string_view text) {
  const std::string expected = "expected " + std::string(generator.form);
  const auto most = std::count(generator.form.begin(), generator.form.end(), ':');
  const auto given = std::count(text.begin(), text.end(), ':');
  if (given == 0 || given > most) {
    throw Error(expected);
  }
  Sizes sizes(most, 0);
  for (std::int64_t k = 0; k < given; ++k) {
    text.remove_prefix(text.find(':') + 1);
    const std::string_view word = text.substr(0, text.find(':'));
    std::int32_t size = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), size);
    if (error != std::errc() || end != word.data() + word.size() || size < 1) {
      throw Error("'" + std::string(word) + "' is not a whole number from 1 to 2147483647; " +
                  expected);
    }
    sizes[k] = size;
  }
  return sizes;
}

}  // namespace

bool is_generator(const std::string& text) { return find(text) != nullptr; }

std::string usage() {
  constexpr std::size_t form_width = 22;
  std::string text;
  for (const Generator& generator : table) {
    text.append("  ").append(generator.form).append(form_width - generator.form.size(), ' ');
    text.append(generator.description).append("\n");
  }
  return text;
}

Matrix generate(const std::string& name, std::uint64_t seed) {
  const Generator* generator = find(name);
  if (generator == nullptr) {
    throw Error("'" + name + "' is not a generator. These are:\n" + usage());
  }
  const Random random(seed);
  Matrix a;
  try {
    a = generator->make(read_sizes(*generator, name), random.fork(0));
  } catch (const OutOfMemory& error) {
    throw OutOfMemory(name, error.bytes());
  } catch (const Error& error) {
    throw Error(name + ": " + error.what());
  }
  if (a.values.empty()) {
    const Random values = random.fork(1);
    a.values.resize(a.columns.size());
    for_each(a.nnz(), element_grain, [&](std::int64_t k) { a.values[k] = values.value_at(k); });
  }
  return a;
}

}  // namespace reprosparse::generators
