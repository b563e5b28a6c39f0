// MuJoCo collides only the hull of a mesh, so a mesh that stands still is cut into convex parts.
#pragma once

#include <paddock/space.hpp>
#include <vector>

namespace mujoco3d {

inline constexpr std::size_t max_convex_parts = 20'000;  // of one mesh

/// Sets of points, none of them flat, whose hulls together follow the mesh's surface.
///
/// What is closed and faces outward is cut into solid parts, and stays whole if it is convex. Any
/// other surface, such as an open, two-sided or inward-facing one, becomes plates 4 mm thick.
/// Hollows of up to 2 mm are filled. Where that leaves hundreds of parts, so are those of up to
/// 32 mm or a 32nd of the piece's size, whichever is less.
/// A mesh that needs more than `max_convex_parts` is an error, without a key or the mesh's name.
std::vector<std::vector<paddock::Vec3>> convex_parts(const paddock::TriangleMesh& mesh);

}  // namespace mujoco3d
