#include "engine.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <clocale>
#include <locale>
#include <map>
#include <mutex>
#include <paddock/text.hpp>

namespace extruded {
namespace {

using paddock::Error;

std::mutex compiler_mutex;  // it keeps its last model in a global

/// MuJoCo reads and writes only files.
struct MemoryFile {
  int descriptor = memfd_create("mjcf", MFD_CLOEXEC);
  std::string path = "/proc/self/fd/" + std::to_string(descriptor);

  ~MemoryFile() { close(descriptor); }
};

/// MuJoCo reads and writes numbers by the locales of both C and C++.
class PlainNumbers {
 public:
  PlainNumbers() {
    if (streams_ != std::locale::classic()) std::locale::global(std::locale::classic());
  }
  ~PlainNumbers() {
    if (streams_ != std::locale::classic()) {
      std::locale::global(streams_);
      static_cast<void>(std::setlocale(LC_ALL, process_.c_str()));
    }
    freelocale(uselocale(thread_));
  }

 private:
  std::locale streams_;
  std::string process_ = std::setlocale(LC_ALL, nullptr);
  locale_t thread_ = uselocale(newlocale(LC_ALL_MASK, "C", nullptr));
};

ModelPtr load(const std::string& path, const std::string& what) {
  // By default these write a log file into the working folder, and an error waits for a key.
  if (mju_user_warning == nullptr) mju_user_warning = [](const char*) {};
  if (mju_user_error == nullptr)
    mju_user_error = [](const char* message) {
      throw Error(std::string("MuJoCo failed: ") + message, "name");
    };
  std::array<char, 1000> problem{};
  mjModel* const model = mj_loadXML(path.c_str(), nullptr, problem.data(), problem.size());
  if (model == nullptr)
    throw Error(
        "MuJoCo can't load " + what + ": " + paddock::printable(paddock::trim(problem.data())),
        "name");
  return {model, mj_deleteModel};
}

}  // namespace

ModelPtr compile(const std::string& mjcf) {
  static std::map<std::string, std::weak_ptr<const mjModel>> in_use;
  const std::scoped_lock lock(compiler_mutex);
  std::erase_if(in_use, [](const auto& entry) { return entry.second.expired(); });
  ModelPtr model = in_use[mjcf].lock();
  if (model) return model;
  const PlainNumbers plain;
  const MemoryFile file;
  if (write(file.descriptor, mjcf.data(), mjcf.size()) != std::ssize(mjcf)) throw std::bad_alloc();
  in_use[mjcf] = model = load(file.path, "the scene");
  return model;
}

std::string normalized(const std::string& path) {
  const std::scoped_lock lock(compiler_mutex);
  const PlainNumbers plain;
  const ModelPtr model = load(path, path);
  const MemoryFile file;
  std::array<char, 1000> problem{};
  mj_saveLastXML(file.path.c_str(), model.get(), problem.data(), problem.size());
  if (problem[0] != '\0')
    throw Error("MuJoCo can't rewrite " + path + ": " + problem.data(), "name");
  return paddock::read_file(file.path, std::size_t{1} << 30);
}

}  // namespace extruded
