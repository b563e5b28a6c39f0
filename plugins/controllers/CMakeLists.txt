# The controllers of 3D robots. They reach the physics through paddock/physics3d.hpp.
publish_header(controller_channels.hpp)
add_subdirectory(policy)
