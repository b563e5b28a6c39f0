#include "api.hpp"

#include <dlfcn.h>

#include <filesystem>
#include <mutex>
#include <paddock/error.hpp>

namespace mujoco {
namespace {

/// By default MuJoCo writes a log file into the working folder, and an error ends the process.
void take_message(const mjLogMessage* message) {
  if (message->level == mjLOG_ERROR)
    throw paddock::Error(std::string("MuJoCo failed: ") + message->subject, "name");
}

Api load_api() {
  const Api api{{PADDOCK_MUJOCO_LIBRARY,
                 "install " PADDOCK_MUJOCO_PACKAGE
                 " from conda-forge, and name its folder lib in PADDOCK_LIBRARY_PATH"}};
  // Each release lays out its structs in another way.
  if (api.mj_version() != mjVERSION_HEADER)
    throw paddock::Error("this build of Paddock needs " PADDOCK_MUJOCO_PACKAGE, "name");
  api.mju_setLogHandler(take_message);
  return api;
}

}  // namespace

const Api& mj() {
  static const Api api = load_api();
  api.library.enter_thread();
  return api;
}

void load_engine_plugins() {
  static std::once_flag once;
  std::call_once(once, [] {
    Dl_info library{};
    dladdr(reinterpret_cast<void*>(mj().mj_version), &library);
    const std::filesystem::path folder =
        std::filesystem::path(library.dli_fname).parent_path() / "../bin/mujoco_plugin";
    mj().mj_loadAllPluginLibraries(folder.c_str(), nullptr);
  });
}

}  // namespace mujoco
