#pragma once

namespace policy {

/// What provides ONNX Runtime on conda-forge, for messages.
inline constexpr const char* runtime_package = "onnxruntime-cpp=1.24.*=*cpu*";

}  // namespace policy
