#include "rebound.hpp"

#include <algorithm>
#include <numeric>

namespace contact {
namespace {

void add_restitution(const Solver& solver, const Pair& pair, std::span<Velocity> velocities) {
  const double restitution =
      (solver.materials[pair.a].restitution + solver.materials[pair.b].restitution) / 2;
  if (restitution == 0 || !pair.is_touching()) return;
  const Vec2 normal = pair.meeting.normal;
  struct Side {
    Index i;
    double sign, lever;
    bool is_free;
  };
  const auto side = [&](Index i, double sign, bool gave_way) {
    return Side{i, sign, cross(pair.meeting.point - solver.bodies[i].center, normal),
                gave_way && solver.materials[i].passive};
  };
  const std::array sides{side(pair.a, -1, pair.a_gave_way), side(pair.b, 1, pair.b_gave_way)};
  double approach = 0, parting = 0, weight = 0;
  for (const auto& [i, sign, lever, is_free] : sides) {
    if (i >= velocities.size()) continue;
    approach -= sign * (dot(solver.bodies[i].velocity, normal) + lever * solver.bodies[i].spin);
    parting += sign * (dot(velocities[i].linear, normal) + lever * velocities[i].spin);
    if (is_free)
      weight +=
          solver.materials[i].inverse_mass + solver.materials[i].inverse_inertia * lever * lever;
  }
  if (weight == 0 || approach <= 0 || parting >= restitution * approach) return;
  const double impulse = (restitution * approach - parting) / weight;
  for (const auto& [i, sign, lever, is_free] : sides) {
    if (!is_free) continue;
    velocities[i].linear =
        velocities[i].linear + sign * impulse * solver.materials[i].inverse_mass * normal;
    velocities[i].spin += sign * impulse * solver.materials[i].inverse_inertia * lever;
  }
}

/// m/s that a push from this body can give. An elastic bounce off a drive doubles its speed.
double top_speed_from(const Body& body, const Material& material) {
  if (material.passive) return length(body.velocity);
  return 2 * (length(body.velocity) + std::abs(body.spin) * material.reach);
}

/// Bodies that have pushed each other.
struct Cluster {
  Index root;
  bool is_driven, is_anchored;
  double mass;           // kg
  double before, after;  // twice the kinetic energy, before and after the pushes
  Vec2 momentum;
  double top_speed;  // m/s that a push can give
};

}  // namespace

void rebound(const Solver& solver, std::span<Velocity> velocities, const World& world) {
  const std::span<Cluster> clusters = world.scratch<Cluster>(velocities.size());
  for (Index i = 0; i < clusters.size(); ++i) clusters[i] = {i};
  const auto cluster_of = [&](Index i) -> Cluster& {
    while (clusters[i].root != i) {
      clusters[i].root = clusters[clusters[i].root].root;  // shortens the next search
      i = clusters[i].root;
    }
    return clusters[i];
  };
  for (const Pair& pair : solver.pairs) {
    if (pair.impulse == 0) continue;
    add_restitution(solver, pair, velocities);
    if (pair.b < clusters.size()) cluster_of(pair.b).root = cluster_of(pair.a).root;
  }
  for (const Pair& pair : solver.pairs) {
    if (pair.impulse > 0 && pair.b >= clusters.size()) cluster_of(pair.a).is_anchored = true;
  }

  // Parting turned bodies by straight pushes is not exact, and the error must not pile up as heat.
  const auto was_pushed = [&](Index i) {
    return solver.bodies[i].shift != Vec2{} || solver.bodies[i].turn != 0;
  };
  for (Index i = 0; i < clusters.size(); ++i) {
    const Material& material = solver.materials[i];
    Cluster& cluster = cluster_of(i);
    cluster.is_driven = cluster.is_driven || !material.passive;
    cluster.top_speed = std::max(cluster.top_speed, top_speed_from(solver.bodies[i], material));
    if (!material.passive || !was_pushed(i)) continue;
    const auto energy = [&](Vec2 linear, double spin) {
      return dot(linear, linear) / material.inverse_mass +
             (material.inverse_inertia > 0 ? spin * spin / material.inverse_inertia : 0);
    };
    cluster.mass += 1 / material.inverse_mass;
    cluster.momentum = cluster.momentum + 1 / material.inverse_mass * velocities[i].linear;
    cluster.before += energy(solver.bodies[i].velocity, solver.bodies[i].spin);
    cluster.after += energy(velocities[i].linear, velocities[i].spin);
  }
  for (Index i = 0; i < clusters.size(); ++i) {
    const Cluster& cluster = cluster_of(i);
    if (!was_pushed(i)) continue;
    if (cluster.is_driven) {
      // What is squeezed out of a heap must not shoot off.
      const double speed = length(velocities[i].linear);
      const double top_spin =
          std::max(cluster.top_speed / solver.materials[i].reach, std::abs(solver.bodies[i].spin));
      if (speed > cluster.top_speed)
        velocities[i].linear = cluster.top_speed / speed * velocities[i].linear;
      velocities[i].spin = std::clamp(velocities[i].spin, -top_spin, top_spin);
    }
    if (cluster.is_driven || cluster.after <= cluster.before) continue;
    const Vec2 drift = cluster.is_anchored ? Vec2{} : 1 / cluster.mass * cluster.momentum;
    const double kept = cluster.mass * dot(drift, drift);
    const double share =
        cluster.after > kept
            ? std::sqrt(std::max(cluster.before - kept, 0.0) / (cluster.after - kept))
            : 1;
    velocities[i] = {drift + share * (velocities[i].linear - drift), share * velocities[i].spin};
  }
}

}  // namespace contact
