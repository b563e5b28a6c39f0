// The behavior `traffic`: it enrols its robots with traffic control, and drives the legs they get.
#include <paddock/overlay.hpp>

#include "control.hpp"
#include "driving.hpp"

namespace traffic {
namespace {

class Group {
 public:
  std::optional<double> margin;
  double patience = 3;
  Setting planner;
  std::int64_t iterations = 0;
  bool show_roadmap = false, show_path = false;

  static constexpr std::array params{
      param<&Group::margin>("margin",
                            "Gap kept between robots, with half as much kept from walls; by "
                            "default a quarter of the largest radius")
          .in("m")
          .above(0),
      param<&Group::patience>("patience",
                              "After a robot has not followed its commands for this long, the "
                              "others are routed round it")
          .in("s")
          .above(0),
      param<&Group::planner>(
          "planner", "A multi-robot planner that plans for the whole fleet whenever goals change"),
      param<&Group::iterations>(
          "iterations",
          "Number of iterations that the multi-robot planner may spend on improving each plan")
          .at_least(0),
      param<&Group::show_roadmap>("show_roadmap",
                                  "Draw the roadmap, with its closed moves in orange"),
      param<&Group::show_path>("show_path", "Draw the robots' routes")};

  void build(Setup& setup) {
    layout_ = setup.layout();
    if (layout_.axis(1) == Axis::steer || (!is_wheeled(layout_) && !setup.can_steer()))
      throw Error("its robots must turn on the spot or move sideways; give cars 'navigate'");
    members_ = &setup.members();
    model_ = &setup.kinematics();
    control_ = setup.service<Control>();
    if (planner) planner_ = &setup.planner(planner);
    else if (iterations > 0)
      setup.warn("'iterations' has no effect without a 'planner'", "iterations");
  }

  void pre_step(World&) {
    control_->enrol(*members_, {margin.value_or(0), patience, planner_,
                                static_cast<std::uint64_t>(iterations), show_roadmap});
  }

  void decide(const Agents& agents) {
    const bool wheeled = is_wheeled(layout_);
    const std::size_t sliders = wheeled ? 0 : agents.size;
    const std::span<double> vx = agents.world.scratch<double>(sliders),
                            vy = agents.world.scratch<double>(sliders);
    const auto robot_of = [&](std::size_t i) -> Robot& {
      return control_->robot_at(agents.first_index + static_cast<Index>(i));
    };
    for (std::size_t i = 0; i < agents.size; ++i) {
      Robot& robot = robot_of(i);
      const Abilities& abilities = abilities_of(agents, i, robot);
      robot.pace = abilities.pace;
      if (wheeled) {
        drive_wheeled(agents, i, robot, abilities.lag, control_->gap());
        continue;
      }
      const Vec2 velocity = sliding_velocity(agents, i, robot, abilities.lag, control_->gap());
      vx[i] = velocity.x;
      vy[i] = velocity.y;
    }
    if (wheeled) return;
    agents.steer(vx, vy);
    for (std::size_t i = 0; i < agents.size; ++i) finish_sliding(agents, i, robot_of(i), layout_);
  }

  void path(const PathQuery& query) const {
    control_->trace_path(query.world, query.object, query.add);
  }

  void report_status(const StatusQuery& query) const { control_->tell_status(query); }

  void render(const World& world, Frame& frame) const {
    if (!show_path) return;
    std::vector<Vec2> points;
    for (const Index index : *members_) {
      points.assign(1, world.bodies().position(index));
      control_->trace_path(world, index, [&](Pose pose) { points.push_back(pose.position()); });
      overlay::path(frame, points, with_opacity(world.object(index).color, 0.5), 1);
    }
  }

 private:
  /// Robots with equal limits share one measurement.
  const Abilities& abilities_of(const Agents& agents, std::size_t i, const Robot& robot) {
    const std::size_t axes = std::min(layout_.command_size(), planning::most_axes);
    Abilities::Limits limits{agents.dt};
    for (std::size_t k = 0; k < axes; ++k) {
      limits[3 * k + 1] = agents.vel_min[k][i];
      limits[3 * k + 2] = agents.vel_max[k][i];
      limits[3 * k + 3] = agents.acce[k][i];
    }
    if (latest_ != nullptr && latest_->first == limits) return latest_->second;
    if (measured_.size() > 2 * members_->size()) measured_.clear();  // limits may change for ever
    auto known = measured_.find(limits);
    if (known == measured_.end()) {
      const planning::Base base(agents, i, *model_);
      known = measured_.emplace(limits, measure_abilities(base, robot.reach, agents.dt)).first;
    }
    latest_ = &*known;
    return known->second;
  }

  Layout layout_;
  const std::span<const Index>* members_ = nullptr;
  const KinematicsModel* model_ = nullptr;
  const Planner* planner_ = nullptr;
  Service<Control> control_;
  std::map<Abilities::Limits, Abilities> measured_;
  const std::pair<const Abilities::Limits, Abilities>* latest_ = nullptr;
};

}  // namespace
}  // namespace traffic

PADDOCK_EXPORT(paddock::behavior<traffic::Group>(
                   "traffic", "Drives a whole fleet on a roadmap, without collisions or deadlocks"),
               paddock::system<traffic::Control>(
                   "traffic_control",
                   "Plans for all robots that have the traffic behavior; starts automatically")
                   .also_named(traffic::Control::service_name))
