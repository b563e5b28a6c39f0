publish_header(body_keys_3d.hpp)
publish_header(body_properties.hpp)

builtin_plugin(physics_fleet fleet.cpp)
builtin_plugin(physics_halting halting.cpp)

shared_code(rigid_bodies common/contact_store.cpp common/hull.cpp common/prisms.cpp)

builtin_plugin(physics_contact
  contact/contact.cpp contact/heaps.cpp contact/hold_back.cpp contact/materials.cpp
  contact/measure.cpp contact/meet.cpp contact/pairs.cpp contact/rebound.cpp contact/solver.cpp)
target_link_libraries(physics_contact PRIVATE rigid_bodies)

if(TARGET mujoco_library)
  shared_code(mujoco3d
    mujoco3d/assembly.cpp mujoco3d/body.cpp mujoco3d/body_plan.cpp mujoco3d/completion.cpp
    mujoco3d/contact_marks.cpp mujoco3d/convex_parts.cpp mujoco3d/dynamics.cpp mujoco3d/export.cpp
    mujoco3d/faults.cpp mujoco3d/hulls.cpp mujoco3d/manifest.cpp mujoco3d/model_store.cpp
    mujoco3d/part.cpp mujoco3d/person.cpp mujoco3d/physics.cpp mujoco3d/recipe.cpp
    mujoco3d/robot_home.cpp mujoco3d/robot_joints.cpp mujoco3d/robot_looks.cpp
    mujoco3d/robot_model.cpp mujoco3d/scene.cpp mujoco3d/servos.cpp mujoco3d/top_view.cpp
    mujoco3d/touches.cpp)
  target_link_libraries(mujoco3d PUBLIC mujoco_library rigid_bodies roqsim_devices)
  builtin_plugin(physics_mujoco
    mujoco/bench.cpp mujoco/dynamics.cpp mujoco/library.cpp mujoco/model_info.cpp
    mujoco/own_model.cpp mujoco/scene.cpp)
  target_link_libraries(physics_mujoco PRIVATE mujoco3d)
else()
  builtin_plugin(physics_mujoco mujoco/stand_in.cpp)
endif()
