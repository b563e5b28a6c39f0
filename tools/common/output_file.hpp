#pragma once

#include <cstdio>
#include <string>
#include <string_view>

namespace paddock::tools {

/// A file that appears whole or not at all: it is written under another name until `commit`.
/// A pipe or a device is written directly. Every failure throws.
class OutputFile {
 public:
  explicit OutputFile(std::string path);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void write(std::string_view bytes);
  void commit();

 private:
  [[noreturn]] void fail() const;

  std::string path_, target_, temporary_;
  std::FILE* file_ = nullptr;
};

}  // namespace paddock::tools
