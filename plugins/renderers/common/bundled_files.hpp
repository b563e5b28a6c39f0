// What the tarball and the wheel carry for systems that lack it.
#pragma once

#include <filesystem>

namespace drawing {

/// Where such a file is. It exists only in those packages.
std::filesystem::path bundled_file(const char* name);

/// Lets Fontconfig find the package's font. Call it before asking for one.
void offer_bundled_font();

}  // namespace drawing
