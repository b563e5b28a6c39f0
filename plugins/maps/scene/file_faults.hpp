// Common faults of users' files that the libraries which read them miss, or report obscurely.
#pragma once

#include <fstream>
#include <paddock/text.hpp>

namespace model_files {

/// False if the file can't be read.
inline bool file_begins_with(const std::string& path, std::string_view bytes) {
  std::string start(bytes.size(), '\0');
  std::ifstream file(path, std::ios::binary);
  return file.read(start.data(), std::ssize(start)) && start == bytes;
}

/// A clone that is made without Git LFS has a short text in place of each large file.
inline void refuse_lfs_pointer(const std::string& path, const std::string& key = {}) {
  if (!file_begins_with(path, "version https://git-lfs")) return;
  throw paddock::Error(
      paddock::quote(path) + " is only a Git LFS pointer; run `git lfs pull` to get the file", key);
}

/// SDFormat and MuJoCo would read 1,5 as 1.
inline bool has_decimal_comma(std::string_view text) {
  const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
  for (std::size_t k = 1; k + 1 < text.size(); ++k) {
    if (text[k] == ',' && is_digit(text[k - 1]) && is_digit(text[k + 1])) return true;
  }
  return false;
}

}  // namespace model_files
