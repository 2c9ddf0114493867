#pragma once

#include <complex>
#include <string>

#include "reprosparse/io.hpp"
#include "selftest/host_data.hpp"
#include "support/data.hpp"

namespace reprosparse::test {

/// A matrix of the public test data.
inline checking::HostMatrix read_matrix(const std::string& name) {
  const auto file = io::read_sparse<std::complex<double>>(data_dir() / "matrices" / name);
  checking::HostMatrix a{file.cols, std::vector<checking::Row>(file.rows)};
  for (checking::Index i = 0; i < file.rows; ++i) {
    for (int k = file.offsets[i]; k < file.offsets[i + 1]; ++k) {
      a.rows[i].push_back({file.columns[k], {file.values[k].real(), file.values[k].imag()}});
    }
  }
  return a;
}

}  // namespace reprosparse::test
