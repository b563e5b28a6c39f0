#include "isolated_library.hpp"

#include <dlfcn.h>
#include <pthread.h>

#include <array>
#include <filesystem>
#include <paddock/error.hpp>

namespace isolation {

IsolatedLibrary::IsolatedLibrary(const std::string& path, const std::string& advice) {
  std::filesystem::path file = path;
  const char* const folder = std::getenv("PADDOCK_LIBRARY_PATH");
  if (folder != nullptr && *folder != '\0') file = folder / file.filename();
  handle_ = dlmopen(LM_ID_NEWLM, file.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle_ == nullptr) throw paddock::Error(std::string(dlerror()) + "; " + advice, "name");
  use_locale_ = find<decltype(use_locale_)>("uselocale");
  share_thread_keys();
}

void* IsolatedLibrary::find_symbol(const char* name) const {
  void* const symbol = dlsym(handle_, name);
  if (symbol == nullptr) throw paddock::Error(dlerror(), "name");
  return symbol;
}

/// The two C libraries would hand out the same slots of each thread's one table of keys. So we take
/// a few of ours for good, and leave theirs just those.
void IsolatedLibrary::share_thread_keys() const {
  const auto create_key = find<decltype(&pthread_key_create)>("pthread_key_create");
  const auto delete_key = find<decltype(&pthread_key_delete)>("pthread_key_delete");
  std::array<pthread_key_t, 3> reserved{};
  for (pthread_key_t& key : reserved) pthread_key_create(&key, nullptr);
  for (pthread_key_t key = 0; create_key(&key, nullptr) == 0;) {
  }
  for (const pthread_key_t key : reserved) delete_key(key);
}

}  // namespace isolation
