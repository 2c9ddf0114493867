#include "reprosparse/tpetra/detail/collective.hpp"

#include <Teuchos_CommHelpers.hpp>
#include <array>
#include <cstddef>
#include <string>
#include <utility>

#include "reprosparse/error.hpp"

namespace reprosparse::tpetra::detail {
namespace {

/// Throws the failure of rank `root` on all ranks, as one type, so that all take the same handler.
[[noreturn]] void raise_from(const Comm& comm, int root, const std::exception_ptr& failure) {
  std::string message;
  std::size_t bytes_needed = 0;
  if (comm.getRank() == root) {
    try {
      std::rethrow_exception(failure);
    } catch (const OutOfMemory& error) {
      bytes_needed = error.bytes();
    } catch (const std::exception& error) {
      message = error.what();
    } catch (...) {
      message = "unknown exception";
    }
  }
  std::array<std::size_t, 2> sizes{message.size(), bytes_needed};
  comm.broadcast(root, sizeof(sizes), reinterpret_cast<char*>(sizes.data()));
  const std::string rank = "rank " + std::to_string(root);
  if (sizes[1] > 0) {
    throw OutOfMemory(rank, sizes[1]);
  }
  message.resize(sizes[0]);
  comm.broadcast(root, static_cast<int>(message.size()), message.data());
  throw Error(rank + ": " + message);
}

template <class Word>
void allreduce(const Comm& comm, Teuchos::EReductionType operation, const std::vector<Word>& mine,
               Word* all) {
  Teuchos::reduceAll<int, Word>(comm, operation, static_cast<int>(mine.size()), mine.data(), all);
}

std::vector<std::int64_t> over_ranks(const Comm& comm, Teuchos::EReductionType operation,
                                     const std::exception_ptr& failure,
                                     std::vector<std::int64_t> words) {
  // Unsigned sums wrap, and have the bits of the signed ones.
  std::vector<std::uint64_t> mine(words.begin(), words.end());
  mine.push_back(failure ? 1 : 0);
  words.resize(mine.size());
  allreduce(comm, operation, mine, reinterpret_cast<std::uint64_t*>(words.data()));
  if (words.back() != 0) {
    agree(comm, failure);
  }
  words.pop_back();
  return words;
}

}  // namespace

void agree(const Comm& comm, const std::exception_ptr& failure,
           std::initializer_list<Uniform> arguments) {
  std::vector<std::int64_t> mine{failure ? comm.getRank() : comm.getSize()};
  for (const Uniform& argument : arguments) {
    mine.insert(mine.end(), {argument.value, -argument.value});
  }
  std::vector<std::int64_t> least(mine.size());
  allreduce(comm, Teuchos::REDUCE_MIN, mine, least.data());
  if (least[0] < comm.getSize()) {
    raise_from(comm, static_cast<int>(least[0]), failure);
  }
  const std::int64_t* bounds = least.data() + 1;
  for (const Uniform& argument : arguments) {
    if (bounds[0] != -bounds[1]) {
      throw Error(std::string("the ranks disagree on ") + argument.name);
    }
    bounds += 2;
  }
}

std::vector<std::int64_t> sum_over_ranks(const Comm& comm, const std::exception_ptr& failure,
                                         std::vector<std::int64_t> words) {
  return over_ranks(comm, Teuchos::REDUCE_SUM, failure, std::move(words));
}

std::vector<std::int64_t> max_over_ranks(const Comm& comm, const std::exception_ptr& failure,
                                         std::vector<std::int64_t> words) {
  return over_ranks(comm, Teuchos::REDUCE_MAX, failure, std::move(words));
}

}  // namespace reprosparse::tpetra::detail
