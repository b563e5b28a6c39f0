// Loads a C library with copies of its own of all that it links.
//
// MuJoCo and ONNX Runtime from conda-forge need a newer libstdc++ than the system may have, and in
// a process the first one that is loaded wins. They also bring libraries that clash with the
// system's, such as TinyXML-2. In a linker namespace of their own, none of that meets the host
// program.
#pragma once

#include <clocale>
#include <string>

namespace isolation {

class IsolatedLibrary {
 public:
  /// `path` is where the build found it. If PADDOCK_LIBRARY_PATH names a folder, it is taken from
  /// there. The message of a failure ends with `advice`. A library is never unloaded, and a process
  /// has room for only a few, so keep each in a static.
  IsolatedLibrary(const std::string& path, const std::string& advice);

  template <class Pointer>
  Pointer find(const char* name) const {
    return reinterpret_cast<Pointer>(find_symbol(name));
  }

  /// A thread must call this before it calls the library, whose C library hasn't started that
  /// thread, and so has no tables of characters for it. Repeated calls cost next to nothing.
  void enter_thread() const {
    thread_local const void* last_entered = nullptr;
    if (last_entered == handle_) [[likely]]
      return;
    use_locale_(LC_GLOBAL_LOCALE);
    last_entered = handle_;
  }

 private:
  void* find_symbol(const char* name) const;
  void share_thread_keys() const;

  void* handle_ = nullptr;
  decltype(&uselocale) use_locale_ = nullptr;
};

}  // namespace isolation
