# Without the preset `fuzz` these are only compiled, so that they are held to our warnings and lint.
find_package(fastcdr CONFIG REQUIRED)
find_package(ZLIB REQUIRED)
set(tools "${PROJECT_SOURCE_DIR}/tools")
set(actions_needs "${tools}/run/actions.cpp")
set(import_needs "${tools}/world/import.cpp" "${tools}/world/hivebr_converter.cpp")
set(messages_needs "${tools}/batch/plan.cpp")
set(recording_needs "${tools}/batch/recording_file.cpp")
# All of the bridge but what speaks DDS.
file(GLOB ros_needs "${PROJECT_SOURCE_DIR}/plugins/bridges/ros2/*.cpp")
list(FILTER ros_needs EXCLUDE REGEX "/(events|guarded_transport|network|node|raw_type|type_hash)\\.cpp$")

add_library(fuzz_common OBJECT fuzz.cpp)
target_include_directories(fuzz_common PUBLIC "${tools}")
target_compile_definitions(fuzz_common PUBLIC PADDOCK_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(fuzz_common PUBLIC -O1)
target_link_libraries(fuzz_common PUBLIC paddock::core fmt::fmt ZLIB::ZLIB)

foreach(name actions import jobs manifest map messages recording roqsim ros scenario set state web
    world yaml)
  if(PADDOCK_FUZZ)
    add_executable(fuzz_${name} ${name}.cpp ${${name}_needs})
    set_target_properties(fuzz_${name} PROPERTIES ENABLE_EXPORTS ON)
    # The preset allows undefined symbols, so one that is missing must stop the target at its start.
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer LINKER:-z,now)
  else()
    add_library(fuzz_${name} OBJECT ${name}.cpp)
  endif()
  use_header_set(fuzz_${name} json_headers)
  target_link_libraries(fuzz_${name} PRIVATE fuzz_common)
endforeach()
target_link_libraries(fuzz_actions PRIVATE ${LIBCSV})
target_link_libraries(fuzz_messages PRIVATE fastcdr)
# Under its own name, this symbol would take the place of every other plugin's.
target_compile_definitions(fuzz_ros PRIVATE paddock_library=linked_bridge)
find_package(yaml-cpp CONFIG REQUIRED)
target_link_libraries(fuzz_ros PRIVATE ros_messages
  $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)
