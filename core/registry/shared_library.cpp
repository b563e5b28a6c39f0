#include "registry/shared_library.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <boost/core/demangle.hpp>
#include <boost/dll/runtime_symbol_info.hpp>
#include <boost/dll/shared_library.hpp>

namespace paddock::core {
namespace {

/// Turns the dynamic linker's complaint into a cause and a fix.
std::string explain(const std::string& complaint) {
  constexpr std::string_view undefined = "undefined symbol: ",
                             missing = ": cannot open shared object file";
  if (const std::size_t at = complaint.find(undefined); at != std::string::npos) {
    const std::size_t start = at + undefined.size();
    const std::string symbol =
        complaint.substr(start, complaint.find_first_of(",) ", start) - start);
    return fmt::format("it uses {}, which nothing defines; link it with the library that does",
                       boost::core::demangle(symbol.c_str()));
  }
  if (const std::size_t at = complaint.find(missing); at != std::string::npos) {
    const std::size_t start = complaint.rfind(' ', at) + 1;
    return fmt::format(
        "it needs {}, which was not found; install that, or add its folder to LD_LIBRARY_PATH",
        complaint.substr(start, at - start));
  }
  return complaint + "; rebuild it for this system";
}

}  // namespace

const Library& open_library(const std::filesystem::path& path) {
  // Descriptors, event names and thread-local state point into the library, so it stays mapped.
  const auto mode = static_cast<boost::dll::load_mode::type>(RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
  boost::dll::shared_library library;
  try {
    library.load(path, mode);  // the overloads that take an error code drop the reason
  } catch (const std::system_error& error) {
    throw Error(explain(error.what()));
  }
  if (!library.has("paddock_library"))
    throw Error("it doesn't export paddock_library; build it with paddock_add_plugin()");
  const Library& exported = library.get<const Library>("paddock_library");
  if (exported.abi != abi_version)
    throw Error("it has another plugin ABI; rebuild it against this Paddock's SDK");
  return exported;
}

std::filesystem::path engine_folder() {
  return std::filesystem::weakly_canonical(boost::dll::symbol_location(engine_folder))
      .parent_path();
}

}  // namespace paddock::core
