cmake_minimum_required(VERSION 3.25)
project(my_plugin LANGUAGES CXX)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

find_package(paddock REQUIRED)
paddock_add_plugin(my_plugin_plugin my_plugin.cpp)
set_target_properties(my_plugin_plugin PROPERTIES OUTPUT_NAME my_plugin)

enable_testing()
set(library $<TARGET_FILE:my_plugin_plugin>)
add_test(NAME check COMMAND paddock::sim plugin check ${library})
add_test(NAME outcome COMMAND paddock::sim run ${PROJECT_SOURCE_DIR}/test.yaml --plugin-path ${library})
