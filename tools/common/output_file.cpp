#include "common/output_file.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <paddock/error.hpp>

namespace paddock::tools {

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  const fs::file_status status = fs::status(path_, ignored);
  if (path_.starts_with("/dev/") && fs::is_symlink(path_, ignored)) {
    file_ =
        std::fopen(path_.c_str(), "abe");  // /dev/stdout may lead to a file that the shell has open
  } else if (fs::exists(status) && !fs::is_regular_file(status)) {
    file_ = std::fopen(path_.c_str(), "wbe");
  } else {
    target_ = fs::exists(status) ? fs::canonical(path_).string() : path_;
    temporary_ = fmt::format("{}.{}.part", target_, getpid());
    file_ = std::fopen(temporary_.c_str(), "wbxe");
  }
  if (file_ == nullptr) fail();
}

OutputFile::~OutputFile() {
  if (file_ != nullptr) static_cast<void>(std::fclose(file_));
  if (!temporary_.empty()) static_cast<void>(std::remove(temporary_.c_str()));
}

void OutputFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) fail();
}

void OutputFile::commit() {
  if (std::fclose(std::exchange(file_, nullptr)) != 0) fail();
  if (!temporary_.empty() && std::rename(temporary_.c_str(), target_.c_str()) != 0) fail();
  temporary_.clear();
}

void OutputFile::fail() const {
  throw Error(fmt::format("{}: error: cannot write the file: {}", path_,
                          std::generic_category().message(errno)));
}

}  // namespace paddock::tools
