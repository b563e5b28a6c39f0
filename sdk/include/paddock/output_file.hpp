// Opt-in: writing a file so that it appears whole or not at all.
#pragma once

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <utility>

#include "paddock/error.hpp"

namespace paddock {

/// It is written under another name until `commit`; a pipe or a device is written directly. Every
/// failure throws.
class OutputFile {
 public:
  explicit OutputFile(std::string path) : path_(std::move(path)) {
    namespace fs = std::filesystem;
    std::error_code ignored;
    const fs::file_status status = fs::status(path_, ignored);
    if (path_.starts_with("/dev/") && fs::is_symlink(path_, ignored)) {
      file_ = std::fopen(path_.c_str(),
                         "abe");  // /dev/stdout may lead to a file that the shell has open
    } else if (fs::exists(status) && !fs::is_regular_file(status)) {
      file_ = std::fopen(path_.c_str(), "wbe");
    } else {
      target_ = fs::exists(status) ? fs::canonical(path_).string() : path_;
      temporary_ = target_ + '.' + std::to_string(getpid()) + ".part";
      file_ = std::fopen(temporary_.c_str(), "wbxe");
    }
    if (file_ == nullptr) fail();
  }
  ~OutputFile() {
    if (file_ != nullptr) static_cast<void>(std::fclose(file_));
    if (!temporary_.empty()) static_cast<void>(std::remove(temporary_.c_str()));
  }
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void write(std::string_view bytes) {
    if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) fail();
  }

  /// For a library or a program that does the writing itself.
  int descriptor() const { return fileno(file_); }

  /// Writes the last bytes, and gives the file its name.
  void commit(std::string_view bytes = {}) {
    write(bytes);
    if (std::fclose(std::exchange(file_, nullptr)) != 0) fail();
    if (!temporary_.empty() && std::rename(temporary_.c_str(), target_.c_str()) != 0) fail();
    temporary_.clear();
  }

 private:
  [[noreturn]] void fail() const {
    throw Error(path_ +
                ": error: cannot write the file: " + std::generic_category().message(errno));
  }

  std::string path_, target_, temporary_;
  std::FILE* file_ = nullptr;
};

}  // namespace paddock
