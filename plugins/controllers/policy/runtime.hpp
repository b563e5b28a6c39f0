// ONNX Runtime's C API, from a library that is loaded when it is first needed.
#pragma once

#include <onnxruntime_c_api.h>

#include <memory>
#include <string>

#include "../../isolation/isolated_library.hpp"

namespace policy {

struct Runtime {
  isolation::IsolatedLibrary library;
  const OrtApi* api = nullptr;
  OrtEnv* environment = nullptr;
  OrtMemoryInfo* main_memory = nullptr;
  OrtAllocator* allocator = nullptr;
};

/// It prints nothing and sends nothing. It has a heap of its own, so only it may free what it
/// makes.
const Runtime& runtime();
inline const OrtApi& ort() { return *runtime().api; }

/// Throws if a call has failed. `file` is the network that the message names.
void check(OrtStatus* status, const std::string& file);

struct Releaser {
  void operator()(OrtSessionOptions* options) const { ort().ReleaseSessionOptions(options); }
  void operator()(OrtTypeInfo* type) const { ort().ReleaseTypeInfo(type); }
  void operator()(OrtValue* value) const { ort().ReleaseValue(value); }
  void operator()(char* text) const { runtime().allocator->Free(runtime().allocator, text); }
};
template <class T>
using Owned = std::unique_ptr<T, Releaser>;

}  // namespace policy
