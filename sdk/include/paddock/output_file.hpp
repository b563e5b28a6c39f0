// Opt-in: writing a file so that it appears whole or not at all.
#pragma once

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <utility>

#include "paddock/world.hpp"

namespace paddock {

namespace detail {

/// With a `key`, the engine says where the error lies.
[[noreturn]] inline void refuse_output(const std::string& path, const std::string& why,
                                       const std::string& key) {
  throw Error(path + (key.empty() ? ": error: " : ": ") + "cannot write the file: " + why, key);
}

}  // namespace detail

/// Throws if `output` is the file `input`.
inline void refuse_overwrite(const std::string& output, const std::string& input) {
  if (std::error_code absent; std::filesystem::equivalent(output, input, absent))
    detail::refuse_output(output, "that would overwrite an input", {});
}

/// The same for all that the world was made from. A plugin gives the `key` that names the file.
inline void refuse_overwrite(const std::string& output, const World& world,
                             const std::string& key = {}) {
  if (world.has_input(output)) detail::refuse_output(output, "that would overwrite an input", key);
}

/// It is written under another name until `commit`; a pipe or a device is written directly. Every
/// failure throws.
class OutputFile {
 public:
  /// For the output of a world, with the checks of `refuse_overwrite`.
  OutputFile(const std::string& path, const World& world, const std::string& key = {})
      : OutputFile((refuse_overwrite(path, world, key), path), key) {}

  explicit OutputFile(std::string path, std::string key = {})
      : path_(std::move(path)), key_(std::move(key)) {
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
    detail::refuse_output(path_, std::generic_category().message(errno), key_);
  }

  std::string path_, key_, target_, temporary_;
  std::FILE* file_ = nullptr;
};

}  // namespace paddock
