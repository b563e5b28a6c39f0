#include <paddock/sdk.hpp>

struct MyPlugin {
  int tries = 200;

  static constexpr std::array params{
      paddock::param<&MyPlugin::tries>("tries", "Bends to try").at_least(1)};

  // Adding no pose says that there is no path.
  void plan(const paddock::PlanQuery& query) const {
    const auto is_clear = [&](paddock::Pose from, paddock::Pose to) {
      return query.world.geometry().sweep(query.shape, from, to, query.filter).object ==
             paddock::nobody;
    };
    const auto [low, high] = query.world.extent();
    paddock::Random random(query.seed);
    for (int k = 0; k < tries; ++k) {
      const paddock::Pose bend{random.uniform(low.x, high.x), random.uniform(low.y, high.y), 0};
      if (!is_clear(query.start, bend) || !is_clear(bend, query.goal)) continue;
      for (const paddock::Pose& pose : {query.start, bend, query.goal}) query.add(pose);
      return;
    }
  }
};

// Shows how another plugin uses a planner: it gives each robot its path as waypoints.
struct Router {
  paddock::Setting choice;
  const paddock::Planner* planner = nullptr;

  static constexpr std::array params{
      paddock::param<&Router::choice>("planner", "The planner to ask")};

  void build(paddock::Setup& setup) {
    if (choice) planner = &setup.planner(choice);
  }

  void reset(paddock::World& world) const {
    const paddock::Bodies& bodies = world.bodies();
    for (paddock::Index i = 0; planner != nullptr && i < bodies.moving; ++i) {
      // A disc that is larger than the body leaves room for steering.
      const paddock::Vec2 origin;
      const paddock::Part disc{.points = {&origin, 1}, .radius = 2 * bodies.radius[i]};
      const paddock::Pose goal{bodies.goal_x[i], bodies.goal_y[i], 0};
      std::vector<double> waypoints;
      for (const paddock::Pose& pose :
           planner->plan({{&disc, 1}, origin, disc.radius}, bodies.pose(i), goal, {.ignore = i})) {
        waypoints.insert(waypoints.end(), {pose.x, pose.y, pose.theta});
      }
      world.post({paddock::Request::Kind::set_goals, bodies.id[i], waypoints});
    }
  }
};

PADDOCK_EXPORT(paddock::planner<MyPlugin>("my.plugin", "Finds a path with one bend"),
               paddock::system<Router>("my.plugin.router", "Sends robots along planned paths"))
