#pragma once

#include <string>

namespace paddock::tools {

/// The sole right to write a file, until the process ends in any way. It makes the file if need be.
class Claim {
 public:
  explicit Claim(std::string path);
  /// Removes a file that it made and that has stayed empty.
  ~Claim();
  Claim(const Claim&) = delete;
  Claim& operator=(const Claim&) = delete;

 private:
  std::string path_;
  int file_ = -1;
  bool is_new_ = false;
};

}  // namespace paddock::tools
