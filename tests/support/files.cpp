#include "support/files.hpp"

#include <algorithm>
#include <fstream>
#include <iostream>
#include <sstream>

#include "support/catch.hpp"

namespace test {

bool has_shared() {
  if (fs::is_directory(shared_dir)) return true;
  const char* const ci = std::getenv("CI");
  if (ci != nullptr && std::string_view(ci) == "true") FAIL(shared_dir << " is missing");
  std::cout << "SKIPPED: " << shared_dir << " is missing\n";
  return false;
}

std::string read(const fs::path& file) {
  const std::ifstream in(file, std::ios::binary);
  if (!in) FAIL("cannot read " << file);
  std::ostringstream bytes;
  bytes << in.rdbuf();
  return bytes.str();
}

std::vector<fs::path> files_under(const fs::path& folder, std::string_view extension) {
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.path().extension() == extension) files.push_back(entry.path());
  }
  if (files.empty()) FAIL("no " << extension << " file is under " << folder);
  std::sort(files.begin(), files.end());
  return files;
}

std::vector<fs::path> example_worlds() {
  const fs::path folder = source_dir / "worlds";
  std::vector<fs::path> worlds = files_under(folder, ".yaml");
  std::erase_if(worlds, [&](const fs::path& file) { return file.parent_path() != folder; });
  return worlds;
}

TempDir::TempDir() {
  std::string pattern = fs::temp_directory_path() / "paddock-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) FAIL("cannot make " << pattern);
  path_ = fs::canonical(pattern);
}

TempDir::~TempDir() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::string TempDir::write(std::string_view name, std::string_view bytes) const {
  const fs::path file = path_ / name;
  fs::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << bytes;
  return file;
}

}  // namespace test
