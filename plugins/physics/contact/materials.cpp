#include "materials.hpp"

#include <algorithm>
#include <unordered_map>

#include "../body_properties.hpp"

namespace contact {
namespace {

bool is_one_piece(const Shape& shape) {
  constexpr std::size_t most_corners = 64;  // a shape with more is quicker to meet wall by wall
  return shape.parts.size() == 1 && shape.parts[0].form != Part::Form::polyline &&
         shape.parts[0].points.size() <= most_corners && is_convex(shape.parts[0].points);
}

/// Beyond these bounds, a mass or an inertia would overflow the solver's sums, and move no
/// differently.
double clamped_inertia(double inertia) {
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
    Material& material = solver.materials[i];
    material = {.centroid = shape.centroid,
                .friction = object.friction,
                .restitution = object.restitution,
                .drive_lag = object.drive_lag,
                .layout = object.layout,
                .takes_part = !bodies.is(i, flag::unobstructed)};
    if (moves || is_one_piece(shape)) {
      std::shared_ptr<const Hull>& hull = hulls[&shape];
      if (!hull) hull = std::make_shared<Hull>(shape);
      material.hull = hull;
      material.reach = hull->reach;
      material.is_disc = hull->points.size() == 1;
    }
    if (!moves) continue;
    const double mass = clamped_inertia(object.mass);
    const double inertia = object.inertia.value_or(mass * material.hull->gyration);
    material.inverse_mass = 1 / mass;
    material.inverse_inertia = mass == infinity ? 0 : 1 / clamped_inertia(inertia);
    material.grip = object.friction > 0 ? object.friction * mass * solver.gravity : 0;
    material.passive = is_free_body(*object.layout) && material.inverse_mass > 0;
    material.driven = !material.passive;
  }
  solver.allocate();
  for (auto i = static_cast<Index>(bodies.moving); i < bodies.size; ++i) {
    solver.bodies[i] = body_at_rest(bodies, i, solver.materials[i]);
    solver.place(i);
  }
}

}  // namespace contact
