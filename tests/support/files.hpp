// Folders and files that tests use.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace test {

namespace fs = std::filesystem;

inline const fs::path source_dir = PADDOCK_SOURCE_DIR, build_dir = PADDOCK_BINARY_DIR;
inline const fs::path shared_dir = source_dir.parent_path() / "shared";

/// Whether `shared_dir` is there. If not, the test is reported as skipped or, in CI, as failed.
bool has_shared();

std::string read(const fs::path& file);
/// Those under `folder` with this extension, in order.
std::vector<fs::path> files_under(const fs::path& folder, std::string_view extension);
/// The world files in worlds/, which also has their models.
std::vector<fs::path> example_worlds();

/// A new folder that goes, with all that is in it, when this does.
class TempDir {
 public:
  TempDir();
  ~TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;

  const fs::path& path() const { return path_; }
  std::string operator/(std::string_view name) const { return path_ / name; }
  /// Returns the file's path.
  std::string write(std::string_view name, std::string_view bytes) const;

 private:
  fs::path path_;
};

}  // namespace test
