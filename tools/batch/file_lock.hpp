#pragma once

#include <string>

namespace paddock::tools {

/// The sole right to write a file, until the process ends in any way. It makes the file if need be.
class FileLock {
 public:
  explicit FileLock(std::string path);
  /// Removes a file that it made and that has stayed empty.
  ~FileLock();
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;

 private:
  std::string path_;
  int file_ = -1;
  bool is_new_ = false;
};

}  // namespace paddock::tools
