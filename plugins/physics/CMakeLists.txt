publish_header(body_keys_3d.hpp)
publish_header(body_properties.hpp)

builtin_plugin(physics_fleet fleet.cpp)
builtin_plugin(physics_halting halting.cpp)

shared_code(rigid_bodies common/hull.cpp common/ledger.cpp)

builtin_plugin(physics_contact
  contact/contact.cpp contact/heaps.cpp contact/hold_back.cpp contact/measure.cpp contact/meet.cpp
  contact/pairs.cpp contact/rebound.cpp contact/solver.cpp)
target_link_libraries(physics_contact PRIVATE rigid_bodies)

if(TARGET mujoco_library)
  builtin_plugin(physics_mujoco
    mujoco/dynamics.cpp mujoco/library.cpp mujoco/own_model.cpp mujoco/scene.cpp)
  target_link_libraries(physics_mujoco PRIVATE mujoco_library rigid_bodies)
else()
  builtin_plugin(physics_mujoco mujoco/stand_in.cpp)
endif()
