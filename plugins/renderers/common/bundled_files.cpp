#include "bundled_files.hpp"

#include <dlfcn.h>
#include <fontconfig/fontconfig.h>

#include <mutex>

namespace drawing {

std::filesystem::path bundled_file(const char* name) {
  Dl_info plugin{};  // which is PREFIX/lib/paddock/NAME.so
  dladdr(reinterpret_cast<const void*>(&bundled_file), &plugin);
  return std::filesystem::path(plugin.dli_fname).parent_path() / "../../share/paddock/bundled" /
         name;
}

void offer_bundled_font() {
  static std::once_flag once;
  std::call_once(once, [] {
    const std::filesystem::path font = bundled_file("sans.ttf");
    if (!std::filesystem::exists(font)) return;
    // Without settings of the system's, Fontconfig would print an error.
    FcConfig* const empty = FcConfigCreate();
    FcChar8* const settings = FcConfigGetFilename(empty, nullptr);
    if (settings == nullptr) FcConfigSetCurrent(empty);
    else FcStrFree(settings);
    FcConfigDestroy(empty);
    FcConfigAppFontAddFile(nullptr, reinterpret_cast<const FcChar8*>(font.c_str()));
  });
}

}  // namespace drawing
