// Reads a small matrix, and checks the bits of an SpMV, an SpGEMM and its own arithmetic.
#include <Kokkos_Core.hpp>
#include <cstdio>
#include <fstream>
#include <reprosparse/io.hpp>
#include <reprosparse/reprosparse.hpp>
#include <reprosparse/witness.hpp>
#include <vector>

namespace {

template <class T>
Kokkos::View<T*> to_device(const std::vector<T>& values) {
  Kokkos::View<T*> view("consumer::input", values.size());
  Kokkos::deep_copy(view, Kokkos::View<const T*, Kokkos::HostSpace>(values.data(), values.size()));
  return view;
}

template <class View>
bool holds(const View& view, const std::vector<double>& expected) {
  const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
  return std::vector<double>(host.data(), host.data() + host.size()) == expected;
}

bool products_are_right() {
  std::ofstream("a.mtx") << "%%MatrixMarket matrix coordinate real general\n"
                            "2 2 3\n1 1 2\n1 2 3\n2 2 5\n";
  const auto file = reprosparse::io::read_sparse<double>("a.mtx");
  const reprosparse::Csr a{file.rows, file.cols, to_device(file.offsets), to_device(file.columns),
                           to_device(file.values)};
  const Kokkos::DefaultExecutionSpace exec;
  const Kokkos::View<double*> y("consumer::y", 2);
  reprosparse::spmv(exec, a, to_device<double>({7, 11}), y);
  const auto square = reprosparse::spgemm(exec, a, a);
  exec.fence();
  return holds(y, {47, 55}) && holds(square.values, {4, 21, 25}) &&
         reprosparse::witness(exec).passed();
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  const Kokkos::ScopeGuard guard(argc, argv);
  const bool right = products_are_right();
  std::puts(right ? "consumer: the products are right" : "consumer: WRONG products");
  return right ? 0 : 1;
}
