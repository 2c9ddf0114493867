#include "io/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <random>
#include <system_error>
#include <utility>

#include "io/descriptors.hpp"
#include "reprosparse/error.hpp"

namespace reprosparse::io {
namespace {

namespace fs = std::filesystem;

constexpr mode_t new_file_mode = 0666;
constexpr mode_t permission_bits = 0777;

/// Whether a write to the descriptor is allowed, and waits for room.
bool takes_writes(int descriptor) {
  const int flags = fcntl(descriptor, F_GETFL);
  return (flags & O_ACCMODE) != O_RDONLY && (flags & O_NONBLOCK) == 0;
}

}  // namespace

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  struct stat old {};
  const bool exists = stat(path_.c_str(), &old) == 0;
  check(exists || (errno == ENOENT && !path_.empty()));
  const std::optional<int> named = exists ? descriptor_named(path_) : std::nullopt;
  if (named && takes_writes(*named)) {
    std::fflush(nullptr);  // What the caller has printed comes first.
    descriptor_ = fcntl(*named, F_DUPFD_CLOEXEC, 0);
    check(descriptor_ >= 0);
  } else if (named || (exists && !S_ISREG(old.st_mode))) {
    descriptor_ = open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
    check(descriptor_ >= 0);
  } else {
    check(!exists || access(path_.c_str(), W_OK) == 0);
    open_aside();
    if (exists) {
      fchmod(descriptor_, old.st_mode & permission_bits);  // Not every file system has modes.
    }
  }
  // Level 1 is the quickest; T is zlib's letter for no compression and no wrapper.
  stream_ = gzdopen(dup(descriptor_), fs::path(path_).extension() == ".gz" ? "wb1" : "wbT");
  check(stream_ != nullptr);
}

void OutputFile::open_aside() {
  const fs::path target = follow_links(path_);
  target_ = target;
  const fs::path folder = target.has_parent_path() ? target.parent_path() : ".";
  temporary_ = folder / (".reprosparse-" + std::to_string(getpid()) + "-" +
                         std::to_string(std::random_device()()));
#ifdef O_TMPFILE
  // A file with no name yet leaves no trace even if the process is killed.
  if (access(own_descriptors, X_OK) == 0) {
    descriptor_ = open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, new_file_mode);
  }
#endif
  if (descriptor_ < 0) {
    descriptor_ = open(temporary_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, new_file_mode);
    check(descriptor_ >= 0);
    temporary_exists_ = true;
  }
}

void OutputFile::write(std::string_view text) {
  check(gzfwrite(text.data(), 1, text.size(), stream_) == text.size());
}

void OutputFile::commit() {
  check(gzclose(std::exchange(stream_, nullptr)) == Z_OK);
  if (target_.empty()) {
    return;
  }
  check(fsync(descriptor_) == 0);
  if (!temporary_exists_) {
    const std::string handle = fs::path(own_descriptors) / std::to_string(descriptor_);
    check(linkat(AT_FDCWD, handle.c_str(), AT_FDCWD, temporary_.c_str(), AT_SYMLINK_FOLLOW) == 0);
    temporary_exists_ = true;
  }
  check(std::rename(temporary_.c_str(), target_.c_str()) == 0);
  temporary_exists_ = false;
}

void OutputFile::release() noexcept {
  if (stream_ != nullptr) {
    gzclose(std::exchange(stream_, nullptr));
  }
  if (descriptor_ >= 0) {
    close(std::exchange(descriptor_, -1));
  }
  if (std::exchange(temporary_exists_, false)) {
    unlink(temporary_.c_str());
  }
}

void OutputFile::check(bool succeeded) {
  if (!succeeded) {
    const int cause = errno;
    release();
    throw Error(path_ + ": cannot write: " + std::generic_category().message(cause));
  }
}

}  // namespace reprosparse::io
