// Times contact physics beside Box2D on one scene: 500 discs are driven at 1 m/s among 500 boxes of
// 0.5 m, in a walled field of 40 by 40 m. Both overlaps are measured by Box2D's own collision
// tests.
#include <box2d/box2d.h>
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <paddock/engine.hpp>

namespace {

using namespace paddock;

constexpr std::size_t discs = 500, bodies = 1000;
constexpr int steps = 100;
constexpr float dt = 0.1F, side = 40, radius = 0.25F;  // s and m; a box is 2 radii wide
constexpr float damping = 2;                           // 1/s, in place of the floor's friction
constexpr int velocity_iterations = 8, position_iterations = 3;  // as Box2D's manual suggests
constexpr int repeats = 7;

const char* const scene = R"(
world: {width: 40, height: 40, collision_mode: contact}
robot: {number: 500, kinematics: omni, shape: {radius: 0.25},
        distribution: {name: random, non_overlapping: true, min_distance: 0}}
obstacle:
  - {number: 500, mass: 1, shape: {name: rectangle, length: 0.5, width: 0.5},
     distribution: {name: random, non_overlapping: true, min_distance: 0}}
  - {shape: {name: linestring, vertices: [[0, 0], [40, 0], [40, 40], [0, 40], [0, 0]]}, state: [0, 0]}
)";

struct Outcome {
  double ms = infinity, overlap = 0;
};

struct Shapes {
  b2CircleShape disc;
  b2PolygonShape box;

  Shapes() {
    disc.m_radius = radius;
    box.SetAsBox(radius, radius);
  }
};

b2Vec2 narrow(Vec2 point) { return {static_cast<float>(point.x), static_cast<float>(point.y)}; }

/// The deepest overlap of two bodies or of one with the wall, without Box2D's skin, in m.
double deepest_overlap(std::span<const Pose> poses) {
  Shapes shapes;
  shapes.box.m_radius = 0;
  constexpr double squared_reach = 8 * radius * radius;  // of two boxes, corner to corner
  double deepest = 0;
  for (std::size_t i = 0; i < bodies; ++i) {
    // std::max would drop a NaN, and report no overlap.
    if (!std::isfinite(poses[i].x + poses[i].y + poses[i].theta)) return infinity;
    const Vec2 heading = direction(poses[i].theta);
    const double reach = i < discs ? radius : radius * (std::abs(heading.x) + std::abs(heading.y));
    deepest = std::max(
        deepest, reach - std::min({poses[i].x, poses[i].y, side - poses[i].x, side - poses[i].y}));
    for (std::size_t j = 0; j < i; ++j) {
      const Vec2 offset = poses[j].position() - poses[i].position();
      if (dot(offset, offset) > squared_reach) continue;
      const b2Transform first({0, 0}, b2Rot(static_cast<float>(poses[i].theta))),
          second(narrow(offset), b2Rot(static_cast<float>(poses[j].theta)));
      b2Manifold manifold;
      if (i < discs) b2CollideCircles(&manifold, &shapes.disc, first, &shapes.disc, second);
      else if (j < discs)
        b2CollidePolygonAndCircle(&manifold, &shapes.box, first, &shapes.disc, second);
      else b2CollidePolygons(&manifold, &shapes.box, first, &shapes.box, second);
      b2WorldManifold found;
      found.Initialize(&manifold, first, i < discs ? radius : 0, second, j < discs ? radius : 0);
      for (int k = 0; k < manifold.pointCount; ++k)
        deepest = std::max<double>(deepest, -found.separations[k]);
    }
  }
  return deepest;
}

/// `step()` is timed, and `pose(i)` is not.
template <class Step, class PoseOf>
void measure(Outcome& outcome, const Step& step, const PoseOf& pose) {
  std::chrono::duration<double, std::milli> spent{};
  std::vector<Pose> poses(bodies);
  for (int k = 0; k < steps; ++k) {
    const auto start = std::chrono::steady_clock::now();
    step();
    spent += std::chrono::steady_clock::now() - start;
    for (std::size_t i = 0; i < bodies; ++i) poses[i] = pose(i);
    outcome.overlap = std::max(outcome.overlap, deepest_overlap(poses));
  }
  outcome.ms = std::min(outcome.ms, spent.count() / steps);
}

void run_box2d(const Bodies& start, int substeps, Outcome& outcome) {
  b2World world({0, 0});
  const Shapes shapes;
  const std::array<b2Vec2, 4> corners{{{0, 0}, {0, side}, {side, side}, {side, 0}}};
  b2ChainShape wall;
  wall.CreateLoop(corners.data(), 4);
  b2BodyDef definition;
  world.CreateBody(&definition)->CreateFixture(&wall, 0);
  std::vector<b2Body*> made;
  definition.type = b2_dynamicBody;
  definition.linearDamping = damping;
  definition.angularDamping = damping;
  for (Index i = 0; i < bodies; ++i) {
    definition.position = narrow(start.position(i));
    definition.angle = static_cast<float>(start.theta[i]);
    made.push_back(world.CreateBody(&definition));
    b2Body& body = *made.back();
    // Each weighs 1 kg.
    if (i < discs) body.CreateFixture(&shapes.disc, 1 / (b2_pi * radius * radius));
    else body.CreateFixture(&shapes.box, 1 / (4 * radius * radius));
  }
  measure(
      outcome,
      [&] {
        const float part = dt / static_cast<float>(substeps);
        for (int k = 0; k < substeps; ++k) {
          for (Index i = 0; i < discs; ++i)
            made[i]->SetLinearVelocity(
                narrow((1 + damping * part) * start.heading(i)));  // damping takes the rest
          world.Step(part, velocity_iterations, position_iterations);
        }
      },
      [&](std::size_t i) {
        return Pose{made[i]->GetPosition().x, made[i]->GetPosition().y, made[i]->GetAngle()};
      });
}

void run_paddock(Simulation& world, Outcome& outcome) {
  measure(
      outcome,
      [&] {
        for (std::uint32_t id = 0; id < discs; ++id)
          world.post({Request::Kind::drive, ObjectId{id}, std::array{1.0, 0.0}});
        world.step();
      },
      [&](std::size_t i) { return world.bodies().pose(static_cast<Index>(i)); });
}

}  // namespace

int main() {
  const auto world = make_host()->load({.text = scene});
  Outcome single, fourfold, own;
  for (int repeat = 0; repeat < repeats; ++repeat) {
    run_box2d(world->bodies(), 1, single);
    run_box2d(world->bodies(), 4, fourfold);
    run_paddock(*world, own);
    world->reset();
  }
  for (const auto& [name, outcome] :
       {std::pair("Paddock", own), {"Box2D", single}, {"Box2D, 4 substeps", fourfold}}) {
    fmt::print("{:<18} {:.3f} ms per 0.1 s ({:.2f} times), deepest overlap {:.2g} m\n", name,
               outcome.ms, outcome.ms / own.ms, outcome.overlap);
  }
}
