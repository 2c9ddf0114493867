// A line on the terminal that shows how far a long read or solve has come.
#pragma once

#include <chrono>
#include <cstdint>
#include <ostream>
#include <string>
#include <utility>

namespace reprosparse::cli {

class Progress {
 public:
  using Clock = std::chrono::steady_clock;

  /// The line first shows after `delay`, so that short work prints nothing.
  Progress(std::ostream& terminal, std::string work,
           Clock::duration delay = std::chrono::milliseconds(500))
      : terminal_(terminal), work_(std::move(work)), delay_(delay) {}
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { erase(); }

  void restart() { due_ = Clock::now() + delay_; }

  /// A size of 0 means that it is unknown.
  void show(std::uint64_t done, std::uint64_t size) {
    show(size > 0 ? std::to_string(100 * done / size) + "%"
                  : std::to_string(done / 1000000) + " MB");
  }

  void show(const std::string& state) {
    if (Clock::now() >= due_) {
      due_ = Clock::now() + delay_ / 4;
      shown_ = true;
      terminal_ << "\r" + work_ + ": " + state << std::flush;
    }
  }

  void erase() {
    if (std::exchange(shown_, false)) {
      terminal_ << "\r\033[K" << std::flush;
    }
  }

 private:
  std::ostream& terminal_;
  std::string work_;
  Clock::duration delay_;
  Clock::time_point due_ = Clock::now() + delay_;
  bool shown_ = false;
};

}  // namespace reprosparse::cli
