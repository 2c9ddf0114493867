// The program reprosparse; docs/program.md is its manual.
#include <csignal>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <new>

#include "cli/commands.hpp"
#include "cli/runtime.hpp"
#include "impl/backend.hpp"
#include "impl/host/float_environment.hpp"
#include "reprosparse/error.hpp"

namespace reprosparse::cli {
namespace {

/// All back ends, or the one that is named.
std::vector<detail::Space> select(const std::vector<detail::Space>& spaces,
                                  const std::string& name) {
  std::string built;
  for (const detail::Space space : spaces) {
    if (name == space.backend->name()) {
      return {space};
    }
    built.append(built.empty() ? "" : ", ").append(space.backend->name());
  }
  if (!name.empty()) {
    throw Error("this build has no back end '" + name + "', only those of its Kokkos: " + built);
  }
  return spaces;
}

bool run(const Settings& settings) {
  // A program that was linked with -ffast-math starts with subnormals flushed.
  const impl::FloatEnvironment environment;
  std::ostream& out = settings.output == "-" ? std::cerr : std::cout;
  if (settings.command == Command::diff) {
    return diff(settings, out);
  }
  if (!settings.architecture.empty()) {
    architecture_info(settings.architecture, out);
    return true;
  }
  const Runtime runtime(settings.command == Command::check ? check_threads : 1);
  const std::vector<detail::Space> spaces = select(runtime.spaces(), settings.backend);
  switch (settings.command) {
    case Command::check:
      return check(settings, with_thread_counts(spaces, runtime.usual_threads()), out);
    case Command::selftest:
      return selftest(spaces, out);
    case Command::spmv:
      spmv(settings, spaces.back(), out);
      return true;
    case Command::spgemm:
      spgemm(settings, spaces.back(), out);
      return true;
    default:
      info(spaces, out);
      return true;
  }
}

}  // namespace
}  // namespace reprosparse::cli

int main(int argc, char** argv) {
  // A file-size limit then fails the write, which is reported, instead of ending the process.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    const auto settings = reprosparse::cli::parse_arguments(argc, argv);
    const bool good = !settings || reprosparse::cli::run(*settings);
    if (std::cout.flush()) {
      return good ? EXIT_SUCCESS : EXIT_FAILURE;
    }
    std::cerr << "reprosparse: cannot write to standard output\n";
  } catch (const std::bad_alloc&) {
    std::cerr << "reprosparse: out of memory\n";
  } catch (const std::exception& error) {
    std::cerr << "reprosparse: " << error.what() << '\n';
  }
  return EXIT_FAILURE;
}
