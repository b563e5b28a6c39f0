#include "runtime.hpp"

#include <fmt/format.h>

#include <paddock/text.hpp>

#include "package.hpp"

namespace policy {
namespace {

void throw_on_failure(const OrtApi& api, OrtStatus* status, std::string_view what) {
  if (status == nullptr) return;
  const std::string reason = paddock::printable(paddock::trim(api.GetErrorMessage(status)));
  api.ReleaseStatus(status);
  throw paddock::Error(fmt::format("ONNX Runtime can't run {}: {}", what, reason), "file");
}

Runtime load_runtime() {
  const std::string advice = fmt::format(
      "it needs ONNX Runtime; install {} from conda-forge, and name its folder lib in "
      "PADDOCK_LIBRARY_PATH",
      runtime_package);
  Runtime loaded{{PADDOCK_ONNX_RUNTIME_LIBRARY, advice}};
  loaded.library.enter_thread();
  const auto api_base = loaded.library.find<decltype(&OrtGetApiBase)>("OrtGetApiBase");
  loaded.api = api_base()->GetApi(ORT_API_VERSION);
  if (loaded.api == nullptr) throw paddock::Error("the library is too old; " + advice, "name");

  const OrtApi& api = *loaded.api;
  const auto require = [&](OrtStatus* status) { throw_on_failure(api, status, "here"); };
  require(api.CreateEnv(ORT_LOGGING_LEVEL_FATAL, "paddock", &loaded.environment));
  require(api.DisableTelemetryEvents(loaded.environment));
  require(api.CreateCpuMemoryInfo(OrtDeviceAllocator, OrtMemTypeDefault, &loaded.main_memory));
  require(api.GetAllocatorWithDefaultOptions(&loaded.allocator));
  return loaded;
}

}  // namespace

const Runtime& runtime() {
  static const Runtime loaded = load_runtime();
  loaded.library.enter_thread();
  return loaded;
}

void check(OrtStatus* status, const std::string& file) { throw_on_failure(ort(), status, file); }

}  // namespace policy
