add_library(paddock_sdk INTERFACE)
add_library(paddock::sdk ALIAS paddock_sdk)
target_include_directories(paddock_sdk INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
target_compile_features(paddock_sdk INTERFACE cxx_std_20)
# A fused multiply-add rounds differently, so results would depend on the processor.
target_compile_options(paddock_sdk INTERFACE -ffp-contract=off)

include(cmake/paddock-add-plugin.cmake)
