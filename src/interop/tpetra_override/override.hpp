// What the overrides share.
//
// Each override is an explicit specialisation of a template that Trilinos has prebuilt. The dynamic
// linker takes the first definition of a symbol that it finds, for Trilinos' own calls too.
#pragma once

#include <Tpetra_CrsMatrix.hpp>
#include <Tpetra_MultiVector.hpp>
#include <Tpetra_Vector.hpp>

#include "impl/runtime/ledger.hpp"
#include "reprosparse/error.hpp"

namespace reprosparse::tpetra_override {

using Crs = Tpetra::CrsMatrix<double>;
using MultiVector = Tpetra::MultiVector<double>;
using Vector = Tpetra::Vector<double>;
using Operator = Tpetra::Operator<double>;
using Map = Crs::map_type;
using Local = Crs::local_ordinal_type;
using Global = Crs::global_ordinal_type;
using Node = Crs::node_type;
using Exec = Crs::execution_space;

impl::Ledger& ledger();

/// While one lives, Trilinos runs its own code on this thread, and nothing more is reported.
class Stock {
 public:
  Stock() { ++depth(); }
  /// For a call whose bits may depend on the partition. It warns, or throws in strict mode.
  explicit Stock(const char* name) {
    if (!is_running()) {
      ledger().bypass(name);
    }
    ++depth();
  }
  ~Stock() { --depth(); }
  Stock(const Stock&) = delete;
  Stock& operator=(const Stock&) = delete;

  static bool is_running() { return depth() > 0; }

 private:
  static int& depth();
};

/// Runs collective work of ours, and returns false if that refuses its input.
template <class Work>
bool is_accepted(const Work& work) {
  try {
    work();
  } catch (const OutOfMemory&) {
    throw;
  } catch (const Error&) {
    return false;
  }
  return true;
}

/// Trilinos' definition of the one override whose name, less its template arguments, is this. Among
/// several, it is the one whose whole signature has `part` in it.
void* find_original(const char* name, const char* part = "");

/// A function that we have overridden. A member takes its object first.
template <class Result, class... Parameters>
auto original(const char* name, const char* part = "") {
  return reinterpret_cast<Result (*)(Parameters...)>(find_original(name, part));
}

}  // namespace reprosparse::tpetra_override
