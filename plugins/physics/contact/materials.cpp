#include "materials.hpp"

#include <algorithm>
#include <unordered_map>

#include "../body_properties.hpp"

namespace contact {
namespace {

bool is_one_piece(const Shape& shape) {
  return shape.parts.size() == 1 && shape.parts[0].form != Part::Form::polyline &&
         shape.parts[0].points.size() <= 64 && is_convex(shape.parts[0].points);
}

/// Beyond these bounds, a mass or an inertia would overflow the solver's sums and act no otherwise.
double within_reason(double inertia) {
  return inertia == infinity ? inertia : std::clamp(inertia, 1e-50, 1e50);
}

}  // namespace

void describe_bodies(Solver& solver, const World& world) {
  const Bodies& bodies = world.bodies();
  std::unordered_map<const Shape*, std::shared_ptr<const Hull>> hulls;
  const std::vector<BodyProperties> properties = body_properties(world);
  solver.gravity = world.keys<WorldPhysicsKeys>().gravity;
  solver.materials.assign(bodies.size, {});
  for (Index i = 0; i < bodies.size; ++i) {
    const BodyProperties& object = properties[i];
    const Shape& shape = world.geometry().shape(i);
    const bool moves = i < bodies.moving;
    Material& material = solver.materials[i] = {.centroid = shape.centroid,
                                                .friction = object.friction,
                                                .restitution = object.restitution,
                                                .drive_lag = object.drive_lag,
                                                .layout = object.layout,
                                                .takes_part = !bodies.is(i, flag::unobstructed)};
    if (moves || is_one_piece(shape)) {
      std::shared_ptr<const Hull>& hull = hulls[&shape];
      material.hull = hull ? hull : hull = std::make_shared<Hull>(shape);
      material.reach = hull->reach;
      material.is_disc = hull->points.size() == 1;
    }
    if (!moves) continue;
    const double mass = within_reason(object.mass);
    const double inertia = object.inertia.value_or(mass * material.hull->gyration);
    material.per_mass = 1 / mass;
    material.per_inertia = mass == infinity ? 0 : 1 / within_reason(inertia);
    material.grip = object.friction > 0 ? object.friction * mass * solver.gravity : 0;
    material.passive = is_free_body(*object.layout) && material.per_mass > 0;
    material.driven = !material.passive;
  }
  solver.make_room();
  for (auto i = static_cast<Index>(bodies.moving); i < bodies.size; ++i) {
    solver.bodies[i] = {
        bodies.position(i) + rotate(solver.materials[i].centroid, bodies.heading(i)),
        bodies.heading(i), bodies.theta[i]};
    solver.place(i);
  }
}

}  // namespace contact
