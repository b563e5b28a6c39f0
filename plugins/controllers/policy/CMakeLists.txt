find_isolated_library(ONNX_RUNTIME libonnxruntime.so.1 onnxruntime/core/session/onnxruntime_c_api.h)
if(NOT ONNX_RUNTIME_LIBRARY)
  message(STATUS "Skipping the plugin controller/policy: it needs ONNX Runtime 1.24 from conda-forge")
  builtin_plugin(controller_policy absent.cpp)
  return()
endif()

builtin_plugin(controller_policy
  network.cpp observation.cpp policy.cpp pose_loop.cpp runtime.cpp)
target_link_libraries(controller_policy PRIVATE controller_base isolated_library)
# By its short name, so that any later release of 1 may stand in PADDOCK_LIBRARY_PATH.
get_filename_component(library_folder "${ONNX_RUNTIME_LIBRARY}" DIRECTORY)
target_compile_definitions(controller_policy PRIVATE
  PADDOCK_ONNX_RUNTIME_LIBRARY="${library_folder}/libonnxruntime.so.1")
target_include_directories(controller_policy SYSTEM PRIVATE
  "${ONNX_RUNTIME_HEADERS}/onnxruntime/core/session")
