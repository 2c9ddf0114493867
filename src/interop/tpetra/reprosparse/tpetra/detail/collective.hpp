// Turns an error on one rank into an error on all. Work that may fail runs between two
// collectives, never across one, and the next allreduce carries the news.
#pragma once

#include <Teuchos_Comm.hpp>
#include <cstdint>
#include <exception>
#include <initializer_list>
#include <vector>

namespace reprosparse::tpetra::detail {

using Comm = Teuchos::Comm<int>;

/// Runs `work` and returns what it threw, if anything.
template <class Work>
std::exception_ptr attempt(const Work& work) {
  try {
    work();
  } catch (...) {
    return std::current_exception();
  }
  return nullptr;
}

/// An argument that all ranks must give alike.
struct Uniform {
  const char* name;
  std::int64_t value;
};

/// One allreduce. Throws on all ranks if any has a `failure`, or if they differ on an argument.
void agree(const Comm& comm, const std::exception_ptr& failure,
           std::initializer_list<Uniform> arguments = {});

/// Runs `work`, which must not communicate, and throws on all ranks if it threw on any.
template <class Work>
void together(const Comm& comm, const Work& work) {
  agree(comm, attempt(work));
}

/// One allreduce: the wrapping sums of `words` over the ranks. Throws like `agree`.
std::vector<std::int64_t> sum_over_ranks(const Comm& comm, const std::exception_ptr& failure,
                                         std::vector<std::int64_t> words);

/// One allreduce: the largest of each of `words`, which are not negative. Throws like `agree`.
std::vector<std::int64_t> max_over_ranks(const Comm& comm, const std::exception_ptr& failure,
                                         std::vector<std::int64_t> words);

}  // namespace reprosparse::tpetra::detail
