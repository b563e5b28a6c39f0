#include "touches.hpp"

#include <numeric>

namespace mujoco3d {
namespace {

double normal_force(const mjModel& model, const mjData& data, const mjContact& contact) {
  const double* const forces = data.efc_force + contact.efc_address;
  const bool is_pyramid = model.opt.cone == mjCONE_PYRAMIDAL && contact.dim > 1;
  // Each edge of a friction pyramid carries a part of it.
  return is_pyramid ? std::accumulate(forces, forces + 2 * (contact.dim - 1), 0.0) : forces[0];
}

}  // namespace

void TouchGatherer::clear(std::size_t object_count) {
  pairs_.clear();
  touches_.clear();
  first_of_.assign(object_count, none);
}

TouchGatherer::Pair& TouchGatherer::find(Index a, Index b) {
  for (std::size_t k = first_of_[a]; k != none; k = pairs_[k].next) {
    if (pairs_[k].touch.b == b) return pairs_[k];
  }
  pairs_.push_back({.touch = {a, b}, .next = first_of_[a]});
  first_of_[a] = pairs_.size() - 1;
  return pairs_.back();
}

void TouchGatherer::gather(const Engine& engine, std::size_t substep) {
  constexpr double steepest_support = 0.7;  // the normal's upward part on a slope of 45 degrees
  const mjData& data = *engine.data;
  const std::vector<Index>& object_of = engine.scene().object_of_geom;
  for (const mjContact& contact : std::span(data.contact, static_cast<std::size_t>(data.ncon))) {
    if (contact.efc_address < 0 || contact.geom[0] < 0 || contact.geom[1] < 0) continue;
    const Index first = object_of[static_cast<std::size_t>(contact.geom[0])],
                second = object_of[static_cast<std::size_t>(contact.geom[1])];
    if (first == second) continue;
    const double force = normal_force(*engine.model, data, contact);
    if (!(force > 0)) continue;

    Pair& pair = find(std::min(first, second), std::max(first, second));
    pair.present = (pair.substep == substep ? pair.present : 0) + force;
    pair.substep = substep;
    pair.touch.force = std::max(pair.touch.force, pair.present);
    const Vec3 normal = (first < second ? 1 : -1) * vec3_at(contact.frame);
    if (force > pair.strongest) {
      pair.strongest = force;
      pair.touch.point = vec3_at(contact.pos);
      pair.touch.normal = normal;
    }
    if (std::abs(normal.z) > steepest_support) continue;
    pair.side_sum += force;
    pair.depth = std::max(pair.depth, -contact.dist);
    if (force > pair.side.force)
      pair.side = {pair.touch.a, pair.touch.b, vec3_at(contact.pos), normal, force};
  }
}

void TouchGatherer::finish() {
  std::ranges::sort(pairs_, {},
                    [](const Pair& pair) { return std::pair(pair.touch.a, pair.touch.b); });
  for (const Pair& pair : pairs_) touches_.push_back(pair.touch);
}

}  // namespace mujoco3d
