#include "compiler.hpp"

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

std::mutex compiler_mutex;  // the compiler keeps its last model in a global

constexpr std::size_t message_size = 1000;  // bytes for an error's text
constexpr std::size_t most_rewritten_bytes = std::size_t{1} << 30;

/// MuJoCo reads and writes only files.
struct MemoryFile {
  int descriptor = memfd_create("mjcf", MFD_CLOEXEC);
  std::string path = "/proc/self/fd/" + std::to_string(descriptor);

  ~MemoryFile() { close(descriptor); }
};

/// MuJoCo reads and writes numbers by the locales of both C and C++.
class ClassicLocale {
 public:
  ClassicLocale() {
    if (streams_ != std::locale::classic()) std::locale::global(std::locale::classic());
  }
  ~ClassicLocale() {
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
  std::array<char, message_size> problem{};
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
  const ClassicLocale plain;
  const MemoryFile file;
  const ssize_t written = write(file.descriptor, mjcf.data(), mjcf.size());
  if (written != std::ssize(mjcf)) throw std::bad_alloc();  // the file is in memory
  model = load(file.path, "the scene");
  in_use[mjcf] = model;
  return model;
}

std::string normalized(const std::string& path) {
  const std::scoped_lock lock(compiler_mutex);
  const ClassicLocale plain;
  const ModelPtr model = load(path, path);
  const MemoryFile file;
  std::array<char, message_size> problem{};
  mj_saveLastXML(file.path.c_str(), model.get(), problem.data(), problem.size());
  if (problem[0] != '\0')
    throw Error("MuJoCo can't rewrite " + path + ": " + problem.data(), "name");
  return paddock::read_file(file.path, most_rewritten_bytes);
}

}  // namespace extruded
