// Joins a robot's files into one specification.
#pragma once

#include "part.hpp"

namespace mujoco3d {

/// How a model's root is held.
enum class Mount : std::uint8_t {
  fixed,      ///< Where the object stands.
  kinematic,  ///< Wherever its kinematics model takes it.
  planar,     ///< Where it started; its first joints move it from there.
  hinged,     ///< The same for a door.
  free
};

Mount mount_of(const Recipe& recipe, const Part& main);

/// The names of part k begin with this.
inline std::string prefix_of(std::size_t part) { return std::to_string(part) + "/"; }
/// Which part a name belongs to, and the name in its file. Ours, as the rail's, are part 0's.
inline std::pair<std::size_t, std::string> split_name(const std::string& name) {
  const std::size_t slash = name.find('/');
  if (slash == std::string::npos) return {0, name};
  return {std::stoul(name), name.substr(slash + 1)};
}

inline constexpr const char* rail_name = "rail";

/// `parts` are the recipe's own file and then its attachments. The result has the floor and one
/// tree, whose root has a free joint or else is a mocap body.
SpecPtr assemble(const Recipe& recipe, std::span<const Part* const> parts, Mount mount);

}  // namespace mujoco3d
