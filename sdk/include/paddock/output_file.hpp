// Opt-in: writing a file so that it appears whole or not at all.
#pragma once

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <utility>

#include "paddock/outputs.hpp"
#include "paddock/world.hpp"

namespace paddock {

/// What an output file holds. This decides whether it may replace an existing file of its name.
enum class Content : std::uint8_t {
  result,  ///< A snapshot, such as a picture or a report. It replaces an existing file.
  /// A record over time, such as a log, a bag or a film. It replaces the file of an earlier run. It
  /// never replaces an earlier part of this run, or the file of a run that ended in the meantime.
  history
};

namespace detail {

inline constexpr std::string_view overwrites_input = "that would overwrite an input",
                                  shared_output = "another output has the same path";

/// Throws an error about an output. If `key` is given, the engine points at that key's line.
[[noreturn]] inline void refuse_output(const std::string& path, std::string_view why,
                                       const std::string& key) {
  throw Error(
      path + (key.empty() ? ": error: " : ": ") + "cannot write the file: " + std::string(why),
      key);
}

/// Returns the same string for all paths that name the same file. The file need not exist.
inline std::string canonical_path(const std::string& path) {
  std::error_code unreachable;  // opening the file will tell why
  const std::filesystem::path absolute = std::filesystem::absolute(path, unreachable);
  const std::filesystem::path canonical = std::filesystem::weakly_canonical(absolute, unreachable);
  return unreachable ? path : canonical.string();
}

/// Returns whether the path is a pipe or a device, which is written directly and has no data to
/// lose.
inline bool is_stream(const std::string& path) {
  namespace fs = std::filesystem;
  std::error_code absent;
  const fs::file_status status = fs::status(path, absent);
  // /dev/stdout may lead to a file that the shell has open.
  const bool is_descriptor = path.starts_with("/dev/") && fs::is_symlink(path, absent);
  return is_descriptor || (fs::exists(status) && !fs::is_regular_file(status));
}

/// For run.csv, returns the first unused name of run.1.csv, run.2.csv and so on. `label` goes
/// before the number.
inline std::string free_name_beside(const std::filesystem::path& path,
                                    std::string_view label = {}) {
  for (int number = 1;; ++number) {
    std::filesystem::path name = path;
    name.replace_extension(std::string(label) + std::to_string(number) + path.extension().string());
    if (std::error_code absent; !std::filesystem::exists(name, absent)) return name;
  }
}

}  // namespace detail

/// Throws if `output` is the file `input`.
inline void refuse_overwrite(const std::string& output, const std::string& input) {
  if (std::error_code absent; std::filesystem::equivalent(output, input, absent))
    detail::refuse_output(output, detail::overwrites_input, {});
}

/// Throws if `output` is any input file of the world. A plugin passes the `key` that names the
/// file.
inline void refuse_overwrite(const std::string& output, const World& world,
                             const std::string& key = {}) {
  if (world.service<Outputs>()->has_input(output))
    detail::refuse_output(output, detail::overwrites_input, key);
}

/// Throws if two outputs are one file. An empty path stands for no output.
inline void refuse_shared_path(const std::string& first, const std::string& second) {
  if (first.empty() || second.empty() || detail::is_stream(first)) return;
  if (detail::canonical_path(first) == detail::canonical_path(second))
    detail::refuse_output(second, detail::shared_output, {});
}

/// A file that has a temporary name until `commit`. A pipe or a device is written directly. Every
/// failure throws, and leaves an existing file of that name unchanged.
class OutputFile {
 public:
  explicit OutputFile(std::string path, std::string key = {})
      : path_(std::move(path)), key_(std::move(key)) {
    if (detail::is_stream(path_)) open_stream();
    else open_temporary();
  }

  /// Opens an output of a world. The world must outlive this object. The path must not be an input
  /// or another output of the world. A plugin passes the `key` that names the file.
  OutputFile(const std::string& path, const World& world, const std::string& key = {},
             Content content = Content::result)
      : OutputFile(path, key) {
    content_ = content;
    auto* const outputs = world.service<Outputs>();
    const std::string_view objection = is_stream() ? "" : outputs->claim(target_);
    if (!objection.empty()) detail::refuse_output(path_, objection, key_);
    outputs_ = outputs;
  }

  ~OutputFile() {
    if (file_ != nullptr) static_cast<void>(std::fclose(file_));
    if (!displaced_.empty()) withdraw();
    if (!temporary_.empty()) static_cast<void>(std::remove(temporary_.c_str()));
    if (outputs_ != nullptr && !temporary_.empty()) outputs_->release(target_);
  }
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void write(std::string_view bytes) {
    if (error_ != 0) fail(error_);
    if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size())
      fail(errno);
  }

  /// Returns the file descriptor, for a library or a program that does the writing itself.
  int descriptor() const { return fileno(file_); }

  /// Continues a `Content::history` file that this run wrote earlier at the same path. Call it
  /// before the first write. `fits` must say whether the earlier file ends where this one begins.
  /// If it does not, the earlier file is kept under a numbered name.
  bool append_to_earlier_part(FunctionRef<bool(std::istream&)> fits) {
    if (outputs_ == nullptr || is_stream() || !outputs_->has_earlier_part(target_)) return false;
    std::ifstream earlier(target_, std::ios::binary);
    if (!fits(earlier)) return false;

    earlier.clear();
    earlier.seekg(0);
    for (std::string line; std::getline(earlier, line);) write(line + '\n');
    if (!earlier.eof()) fail(EIO);
    holds_earlier_part_ = true;
    return true;
  }

  /// Makes the data written so far visible at the final path, for a format that can be read while
  /// it grows. If the process is then killed, the file that was there remains under a numbered
  /// name.
  void flush_in_place() {
    if (std::fflush(file_) != 0) fail(errno);
    if (is_stream() || is_in_place_) return;
    if (access(target_.c_str(), F_OK) == 0) {
      const std::string aside = detail::free_name_beside(target_);
      if (std::rename(target_.c_str(), aside.c_str()) != 0) fail(errno);
      displaced_ = aside;
    }
    if (std::rename(temporary_.c_str(), target_.c_str()) != 0) fail(errno);
    is_in_place_ = true;
  }

  /// Writes the last bytes. Finish all of a command's files before you commit any, so that a failed
  /// write leaves all their earlier versions in place.
  void finish(std::string_view bytes = {}) {
    write(bytes);
    if (file_ == nullptr) return;
    const bool is_whole = std::fclose(file_) == 0;
    file_ = nullptr;
    if (!is_whole) fail(errno);
  }

  /// Finishes the file, and gives it its final name.
  void commit(std::string_view bytes = {}) { deliver(bytes, false); }

  /// Commits the file only if that replaces no other file. Use it for a history with nothing in it.
  void commit_unless_it_replaces() {
    if (is_stream() || access(target_.c_str(), F_OK) != 0) commit();
  }

  /// Finishes a tool's output, which gets its final name at shutdown, with the plugins' files.
  void commit_at_shutdown(std::string_view bytes = {}) { deliver(bytes, true); }

 private:
  bool is_stream() const { return target_.empty(); }

  /// Returns when the file at the path was last written, or the earliest time if there is no file.
  std::filesystem::file_time_type target_time() const {
    std::error_code absent;
    return std::filesystem::last_write_time(target_, absent);
  }

  bool must_keep_earlier() const {
    if (content_ != Content::history) return false;
    const bool is_of_another_run = target_time() != earlier_time_;
    return is_of_another_run || (outputs_->has_earlier_part(target_) && !holds_earlier_part_);
  }

  void open_stream() {
    file_ = std::fopen(path_.c_str(), "abe");
    if (file_ == nullptr) fail(errno);
  }

  void open_temporary() {
    target_ = detail::canonical_path(path_);
    struct stat earlier {};
    const bool replaces = stat(target_.c_str(), &earlier) == 0;
    earlier_time_ = target_time();
    if (replaces && access(target_.c_str(), W_OK) != 0) fail(errno);
    // A killed run may have left its file, and in a container the next has the same process id.
    for (long number = getpid(); file_ == nullptr; ++number) {
      temporary_ = target_ + '.' + std::to_string(number) + ".part";
      file_ = std::fopen(temporary_.c_str(), "wbxe");
      if (file_ == nullptr && errno != EEXIST) fail(errno);
    }
    // A private file stays private. Some file systems have no permissions to set.
    if (replaces) static_cast<void>(fchmod(descriptor(), earlier.st_mode & ALLPERMS));
  }

  /// Undoes `flush_in_place`.
  void withdraw() {
    if (is_in_place_) static_cast<void>(std::rename(target_.c_str(), temporary_.c_str()));
    if (!displaced_.empty()) static_cast<void>(std::rename(displaced_.c_str(), target_.c_str()));
    is_in_place_ = false;
    displaced_.clear();
  }

  void deliver(std::string_view bytes, bool waits_for_shutdown) {
    finish(bytes);
    if (temporary_.empty()) return;
    withdraw();
    if (outputs_ != nullptr) {
      outputs_->deliver({temporary_, target_, must_keep_earlier(), waits_for_shutdown});
    } else if (std::rename(temporary_.c_str(), target_.c_str()) != 0) {
      fail(errno);
    }
    temporary_.clear();
  }

  [[noreturn]] void fail(int error) {
    error_ = error;
    if (outputs_ != nullptr) outputs_->report_failed_write();
    detail::refuse_output(path_, std::generic_category().message(error), key_);
  }

  std::string path_, key_;
  std::string target_, temporary_;  // empty for a stream
  std::string displaced_;           // where the earlier file is while this one is in place
  std::filesystem::file_time_type earlier_time_;
  std::FILE* file_ = nullptr;
  Outputs* outputs_ = nullptr;
  Content content_ = Content::result;
  int error_ = 0;  // the errno of a failed write, after which the file can't be whole
  bool holds_earlier_part_ = false, is_in_place_ = false;
};

}  // namespace paddock
