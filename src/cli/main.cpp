// The program reprosparse; docs/program.md is its manual.
#include <csignal>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <new>

#include "cli/settings.hpp"
#include "impl/numerics/float_environment.hpp"

int main(int argc, char** argv) {
  // A file-size limit then fails the write, which is reported, instead of ending the process.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    const auto settings = reprosparse::cli::parse_arguments(argc, argv);
    // A program that was linked with -ffast-math starts with subnormals flushed.
    const reprosparse::impl::FloatEnvironment environment;
    const bool good =
        !settings ||
        settings->command->run(
            *settings, settings->output == "-" || settings->history == "-" ? std::cerr : std::cout);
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
