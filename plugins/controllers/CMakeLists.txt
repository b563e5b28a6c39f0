# The controllers of 3D robots. They reach the physics through paddock/physics3d.hpp.
publish_header(controller_channels.hpp)

shared_code(controller_base base_drive.cpp controller.cpp controller_list.cpp numbers.cpp parts.cpp)
target_link_libraries(controller_base PUBLIC fmt::fmt)
foreach(name diff_drive gripper joints omni_drive)
  builtin_plugin(controller_${name} ${name}.cpp)
  target_link_libraries(controller_${name} PRIVATE controller_base)
endforeach()
add_subdirectory(policy)

find_package(Eigen3 CONFIG QUIET)
if(Eigen3_FOUND)
  builtin_plugin(controller_cartesian cartesian.cpp)
  target_link_libraries(controller_cartesian PRIVATE controller_base Eigen3::Eigen)
else()
  message(STATUS "Skipping the plugin controller/cartesian: it needs Eigen")
endif()
