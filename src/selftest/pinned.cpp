#include "selftest/pinned.hpp"

#include <array>

#include "selftest/checks.hpp"

namespace reprosparse::checking {
namespace {

/// For each value type: SpMV in modes N and H, exact SpMV, and the matrix's square. The numbers
/// come from the reference; NumPy and SciPy gave the same for double and complex double.
constexpr std::array<std::array<std::uint64_t, 4>, 4> fingerprints{{
    {0x00ef8b9dad1ac917, 0xbbc6a67882336f82, 0x6e5db5f886bcf768, 0x633360e7dbacea8a},
    {0x5f5f229078dcb19a, 0x72894dc30980476d, 0x8d9b1f695c87c330, 0xb79f01a687bdb9a7},
    {0xd97d3076f40701cf, 0xf1e290f1592ec8a9, 0xc38e930e6e6c8554, 0xcfd916830f061e8a},
    {0x9abebc95f7d84072, 0x7c980ef18fb45338, 0x72ea2bc77f231ffc, 0x08415ccc3d409f87},
}};

void verify_pinned(const Target& target) {
  const Pinned cases = pinned(target.scalar);
  for (const PinnedSpmv& spmv : cases.spmv) {
    const DeviceSpmv in(target, spmv.problem);
    detail::spmv(target.space, in.operands, spmv.problem.options);
    require_same_fingerprint(spmv.kernel, detail::fingerprint(target.space, in.y.raw()),
                             spmv.fingerprint);
  }
  const DeviceOperands in(target, cases.square);
  const DeviceMatrix square = in.fill(*in.plan(Lifetime::call));
  require_same_fingerprint("SpGEMM", detail::fingerprint(target.space, square.raw()),
                           cases.square_fingerprint);
}

/// Rows that span a GPU's tiles, and so many empty ones that it searches.
void verify_matrix_fingerprints(const Target& target) {
  Inputs inputs(target.scalar, 28, Values::special);
  HostMatrix a = inputs.matrix({3, 0, 5000, 1, 40, 31, 32, 33}, 6000, Columns::repeated);
  a.rows.insert(a.rows.begin() + 4, 17'000, Row{});
  for (const bool wide : {false, true}) {
    require_same_fingerprint(
        "fingerprint",
        detail::fingerprint(target.space, DeviceMatrix(target, a, {wide, wide}).raw()),
        Reference(target.scalar).fingerprint(a));
  }
}

}  // namespace

Pinned pinned(ScalarKind scalar) {
  constexpr Index size = 600;
  // This seed makes x the default x of the program.
  const Vector x = Inputs(scalar, 0).vector(size);
  Inputs inputs(scalar, 1);
  std::vector<Index> lengths = inputs.lengths(size, 0, 20);
  lengths[7] = 257;
  lengths[300] = size;
  const HostMatrix a = inputs.matrix(lengths, size);
  const auto spmv = [&](Mode mode, Summation summation) {
    return SpmvProblem{a, {x}, {Vector(size)}, 1, 0, {mode, summation}, {}};
  };
  const auto& pins = fingerprints.at(static_cast<std::size_t>(scalar));
  return {{{"SpMV", spmv(Mode::normal, Summation::ordered), pins[0]},
           {"SpMV in mode H", spmv(Mode::conjugate_transpose, Summation::ordered), pins[1]},
           {"exact SpMV", spmv(Mode::normal, Summation::exact), pins[2]}},
          SpgemmProblem{a, a},
          pins[3]};
}

void add_pinned_checks(Checks& checks) {
  checks.push_back({"fingerprint/uneven_rows", verify_matrix_fingerprints});
  checks.push_back({"pinned/fingerprints", verify_pinned});
}

}  // namespace reprosparse::checking
