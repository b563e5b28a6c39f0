publish_header(body_keys_3d.hpp)
publish_header(body_properties.hpp)

builtin_plugin(physics_fleet fleet.cpp)
builtin_plugin(physics_halting halting.cpp)

shared_code(rigid_bodies common/hull.cpp common/ledger.cpp)

builtin_plugin(physics_contact
  contact/contact.cpp contact/heaps.cpp contact/hold_back.cpp contact/measure.cpp contact/meet.cpp
  contact/pairs.cpp contact/rebound.cpp contact/solver.cpp)
target_link_libraries(physics_contact PRIVATE rigid_bodies)

# Later versions size their buffers in another way.
# Debian's CMake package names a folder that it doesn't install, so the library is found by hand.
find_library(MUJOCO NAMES libmujoco.so.2.2.2)
find_path(OLD_MUJOCO_HEADERS mujoco/mujoco.h)
find_package(tinyxml2 CONFIG QUIET)
if(MUJOCO AND OLD_MUJOCO_HEADERS AND tinyxml2_FOUND)
  builtin_plugin(physics_mujoco
    mujoco/dynamics.cpp mujoco/engine.cpp mujoco/graft.cpp mujoco/mujoco.cpp mujoco/scene.cpp)
  target_link_libraries(physics_mujoco PRIVATE rigid_bodies fmt::fmt ${MUJOCO} tinyxml2::tinyxml2)
  target_include_directories(physics_mujoco SYSTEM PRIVATE "${OLD_MUJOCO_HEADERS}")
else()
  message(STATUS "Skipping the plugin physics/mujoco: it needs MuJoCo 2.2.2 and TinyXML-2")
endif()
