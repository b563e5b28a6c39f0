#include "plugin/test_run.hpp"

#include <fmt/core.h>

#include <paddock/text.hpp>

#include "common/reference.hpp"

namespace paddock::tools {
namespace {

constexpr std::uint64_t steps = 25;  // between two looks at the hash
constexpr std::uint64_t steps_per_plan = 10, steps_per_command = 5;
constexpr int several_threads = 4;

/// Keeps what a planner finds where the hash sees it.
struct PlannerCaller {
  Setting setting;
  const Planner* planner = nullptr;
  Channel<double> sum;

  static constexpr std::array params{param<&PlannerCaller::setting>("planner", "The planner")};

  void build(Setup& setup) {
    planner = &setup.planner(setting);
    sum = setup.shared<double>("sum", std::array{0.0});
  }

  void post_step(World& world) const {
    if (world.clock().step % steps_per_plan != 0) return;
    const Bodies& bodies = world.bodies();
    const Index i = world.in_id_order()[world.clock().step % bodies.moving];
    const Pose goal{bodies.goal_x[i], bodies.goal_y[i], 0};
    for (const Pose& pose : planner->plan(world.geometry().shape(i), bodies.pose(i), goal,
                                          {.skip = flag::robot}, world.clock().step)) {
      if (!std::isfinite(pose.x + pose.y)) throw Error("a point of the path is not finite");
      // Unequal weights, so that a change of order or of any coordinate shows.
      sum[0][0] = sum[0][0] / 2 + pose.x + 2 * pose.y + 3 * pose.theta;
    }
  }
};

/// It has enough robots for their batches to be cut into chunks.
std::string make_up_world(const Descriptor& plugin, std::string_view kinematics) {
  const auto as = [&](Kind kind, std::string_view with, std::string_view without = {}) {
    return plugin.kind == kind ? fmt::format(fmt::runtime(with), quote(plugin.name))
                               : std::string(without);
  };
  return fmt::format(
      R"(world: {{width: 40, height: 40{}{}{}}}
robot:
  number: 300
  distribution: {{name: random, non_overlapping: true, min_distance: 0}}
  shape: {{radius: 0.2}}
  kinematics: {}
  {}
  sensors: [{{name: lidar2d, number: 24, range_max: 4}}{}]
  {}
obstacle: {{number: 12, distribution: {{name: random}}, shape: {{name: rectangle}}}}
{}{}
)",
      as(Kind::map, ", obstacle_map: {{name: {}}}"), as(Kind::physics, ", collision_mode: {}"),
      as(Kind::renderer, ", renderers: [{}]"), as(Kind::kinematics, "{}", kinematics),
      as(Kind::behavior, "behavior: {}", plugin.kind == Kind::kinematics ? "" : "behavior: dash"),
      as(Kind::sensor, ", {}"), as(Kind::controller, "controllers: [{}]"),
      as(Kind::system, "plugins: [{}]"),
      as(Kind::planner, "plugins: [{{name: check.paths, planner: {}}}]"));
}

/// Whether sensors of this type have real-valued readings, and every one is NaN. The hashes of such
/// runs agree, whatever else is wrong.
bool reads_only_nan(const World& world, std::string_view type) {
  std::size_t values = 0, nans = 0;
  const auto count = [&](auto row) {
    values += row.size();
    for (const auto value : row) {
      if (std::isnan(value)) ++nans;
    }
  };
  for (Index i = 0; i < world.bodies().size; ++i) {
    for (std::size_t slot = 0; slot < world.object(i).sensor_count; ++slot) {
      const SensorInfo sensor = world.sensor(i, slot);
      if (!equal_ignoring_case(sensor.type, type)) continue;
      for (const ChannelData* channel : sensor.channels) {
        const bool is_real = channel->scalar == Scalar::f32 || channel->scalar == Scalar::f64;
        if (is_real && channel->role == ChannelData::Role::reading)
          channel->visit_row(sensor.row, count);
      }
    }
  }
  return values > 0 && nans == values;
}

class TestRun {
 public:
  TestRun(Host& host, const Descriptor& plugin, const std::string& world)
      : host_(host), plugin_(plugin) {
    if (!world.empty() && lower_case(host.load({.path = world, .headless = true})->resolved())
                                  .find(lower_case(plugin.name)) != std::string::npos) {
      path_ = world;
      return;
    }
    for (const Key& key : keys_of(host, plugin)) {
      if (key.param->is_required && key.name.find('.') == std::string::npos) {
        throw Error(fmt::format("it can't run without {}; give a world that uses it, with --world",
                                quote(key.name)));
      }
    }
    host.add(system<PlannerCaller>("check.paths", "Calls a planner"));
    std::string first_error;
    for (const std::string_view kinematics : {"diff", "omni", "omni_angular", "acker"}) {
      try {
        text_ = make_up_world(plugin, kinematics);
        load();
        return;
      } catch (const Error& error) {
        if (first_error.empty()) first_error = error.what();
        if (plugin.kind != Kind::behavior) break;
      }
    }
    throw Error(first_error + "\nif it needs a world of its own, give one with --world");
  }

  std::string run() {
    const auto world = load();
    const std::uint64_t halfway = advance(*world);
    require(plugin_.kind != Kind::sensor || !reads_only_nan(*world, plugin_.name),
            "all its readings are NaN; if NaN means that it detects nothing, use --world to give a "
            "world in which it detects something");
    if (plugin_.external) {
      world->reset();
      advance(*world);
      world->shutdown();
      if (plugin_.kind != Kind::renderer)
        return "runs, resets; it is external, so clones leave it out";
      require(advance(*load(/*threads=*/1, /*headless=*/true)) == halfway,
              "a run with it differs from a run without it; a renderer must change nothing");
      return "runs, resets, changes nothing";
    }
    constexpr std::string_view keep_state =
        "keep what changes in channels (Setup::state), or add the hooks save and load";
    require(
        advance(*load()) == halfway,
        "two runs with one seed differ; draw from random(i), and use no clock, address or global");
    require(advance(*load(several_threads)) == halfway,
            "it gives different results on several threads; a const hook gets chunks, so find rows "
            "with channel.of(chunk) and write only to them");

    const auto copy = world->clone();
    const std::string state = world->save();
    const std::uint64_t end = advance(*world);
    require(advance(*copy) == end,
            fmt::format("a clone's results differ from its original's; {}", keep_state));
    const auto restored = load();
    restored->restore(state);
    require(
        advance(*restored) == end,
        fmt::format("a restored world's results differ from the saved world's; {}", keep_state));

    const auto unused = load();
    unused->reset();
    world->reset();
    require(advance(*world) == advance(*unused),
            "some state of the last run remains after a reset; clear it in the reset hook");
    world->shutdown();
    return "deterministic, on threads too; survives clone, restore and reset";
  }

 private:
  static void require(bool holds, std::string_view otherwise) {
    if (!holds) throw Error(std::string(otherwise));
  }

  std::unique_ptr<Simulation> load(int threads = 1, bool headless = false) const {
    return host_.load({.path = path_,
                       .text = text_,
                       .threads = threads,
                       .headless = headless,
                       .on_warning = discard});
  }

  /// A made-up world has no behavior for an unknown kinematics model.
  static void post_random_commands(Simulation& world) {
    for (Index i = 0; i < world.bodies().moving; ++i) {
      Random random(derive_key(world.clock().step / steps_per_command, i));
      std::vector<double> command(world.object(i).command_size);
      for (double& value : command) value = random.uniform(-1, 1);
      world.post({Request::Kind::drive, world.bodies().id[i], command});
    }
  }

  /// Gives the hash after some more steps.
  std::uint64_t advance(Simulation& world) const {
    for (std::uint64_t step = 0; step < steps; ++step) {
      if (plugin_.kind == Kind::kinematics && !text_.empty()) post_random_commands(world);
      world.step();
    }
    const std::span<const std::uint8_t> cells = world.geometry().grid().cells;
    return derive_key(world.hash(), {reinterpret_cast<const char*>(cells.data()), cells.size()});
  }

  Host& host_;
  const Descriptor& plugin_;
  std::string path_ = "(a made-up world)", text_;
};

}  // namespace

std::string try_plugin(Host& host, const Descriptor& plugin, const std::string& world) {
  return plugin.kind == Kind::tool ? "a tool is described, and not run"
                                   : TestRun(host, plugin, world).run();
}

}  // namespace paddock::tools
