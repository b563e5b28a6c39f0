// Monte Carlo localisation (Dellaert, Fox, Burgard and Thrun), as in AMCL: particles move by the
// odometry, and are weighed by how well the scan fits the one that the known map gives there.
#include "../common/scan.hpp"

namespace {

using namespace paddock;

Pose pose_in(std::span<const double> row) { return {row[0], row[1], row[2]}; }

void store(std::span<double> row, Pose pose) {
  std::ranges::copy(std::array{pose.x, pose.y, pose.theta}, row.begin());
}

class ParticleFilter {
 public:
  int particles = 300, beams = 60;
  std::array<double, 2> initial_std{0.1, 0.05};
  double distance_std = 0.08, turn_std = 0.08, hit_std = 0.05, range_max = 10;
  Setting odometry;

  static constexpr std::array params{
      param<&ParticleFilter::particles>("particles", "Number of particles").between(2, 1e5),
      param<&ParticleFilter::beams>(
          "beams", "Number of directions per full turn in which scans are compared with the map")
          .between(3, 3600),
      param<&ParticleFilter::initial_std>("initial_std",
                                          "Standard deviations of the particles' position (m) and "
                                          "heading (rad) at the start or after a teleport")
          .at_least(0),
      param<&ParticleFilter::distance_std>(
          "distance_std",
          "Standard deviation of the particles' position drift after driving one metre")
          .in("m")
          .at_least(0),
      param<&ParticleFilter::turn_std>("turn_std",
                                       "Standard deviation of the particles' heading drift after "
                                       "turning one radian or driving one metre")
          .in("rad")
          .at_least(0),
      param<&ParticleFilter::hit_std>(
          "hit_std", "Assumed standard deviation of the range error at short range")
          .in("m")
          .at_least(0.01),
      param<&ParticleFilter::range_max>("range_max", "Longest range that the filter uses")
          .in("m")
          .between(0.1, 1e4),
      param<&ParticleFilter::odometry>(
          "odometry",
          "The odometry sensor to use if none of the robot's sensors has the channel 'pose'")};

  void build(Setup& setup) {
    carriers_ = &setup.members();
    setup.sensor(odometry ? odometry : setup.parse("odometry"));
    odometry_ = setup.input<double>("pose");
    ranges_ = setup.input<float>("ranges");
    view_ = setup.input<double>(view::channel);
    fan_ = &setup.fan(static_cast<std::size_t>(beams), 2 * pi - ray_step(), range_max);
    estimates_ = setup.reading<double>("estimated_pose", pose_size);
    errors_ = setup.reading<double>("pose_error").in("m");
    particles_ = setup.state<double>("particles", pose_size * count());
    memory_ = setup.state<double>("filter_memory", items, std::nan(""));
  }

  void sense(const Sensors& sensors) const {
    for (std::size_t i = 0; i < sensors.size; ++i) sense_for(sensors, i);
  }

  void measure(Metrics metrics) const {
    double sum = 0, steps = 0, worst = 0;
    for (std::size_t row = 0; row < carriers_->size(); ++row) {
      if (std::isnan(memory_[row][step])) continue;
      sum += memory_[row][error_sum];
      steps += memory_[row][error_count];
      worst = std::max(worst, memory_[row][worst_error]);
    }
    metrics("pose_error", sum / steps);
    metrics("worst_pose_error", worst);
  }

  void render(const World& world, Frame& frame) const {
    std::vector<Vec2> ends;
    for (std::size_t row = 0; row < carriers_->size(); ++row) {
      const Index robot = (*carriers_)[row];
      if (!frame.shows_sensors(robot)) continue;
      ends.clear();
      for (std::size_t k = 0; k < count(); ++k) {
        const Pose particle = pose_in(particles_[row].subspan(pose_size * k));
        const Vec2 tip =
            particle.position() + world.bodies().radius[robot] / 2 * direction(particle.theta);
        ends.insert(ends.end(), {particle.position(), tip});
      }
      frame.add(
          {.form = Primitive::Form::segments,
           .style = {.line = with_opacity(rgb(0xCC79A7), 0.6), .line_width = 0.5F, .layer = 3.5F},
           .points = ends,
           .object = world.bodies().id[robot],
           .part = "particles"});
    }
  }

 private:
  static constexpr std::size_t pose_size = 3;
  /// Of a row of `memory_`. The first two poses are as they were at the last update.
  enum Item : std::uint8_t {
    odometry_pose = 0,
    mean_pose = 3,
    step = 6,  // of the last reading
    error_sum,
    error_count,
    worst_error,
    items
  };

  std::size_t count() const { return static_cast<std::size_t>(particles); }
  double ray_step() const { return 2 * pi / beams; }  // rad

  static bool was_teleported(const World& world, Index robot) {
    return std::ranges::any_of(world.events(), [&](const Event& event) {
      return event.kind == "teleport" && event.object == world.bodies().id[robot];
    });
  }

  void sense_for(const Sensors& sensors, std::size_t i) const {
    const std::span<double> memory = memory_.of(sensors)[i], cloud = particles_.of(sensors)[i];
    const Pose actual = sensors.bodies.pose(sensors.carrier[i]);
    const Pose odometry_now = pose_in(odometry_.of(sensors, i));
    Random random = sensors.random(i);
    const bool is_new = std::isnan(memory[step]);
    if (is_new) std::ranges::fill(memory.subspan(error_sum), 0.0);
    // As a person gives AMCL the first pose, it is told roughly where it has been put.
    if (is_new || was_teleported(sensors.world, sensors.carrier[i])) {
      scatter(cloud, actual, random);
      store(memory.subspan(odometry_pose), odometry_now);
      store(memory.subspan(mean_pose), actual);
    }

    const Pose then = pose_in(memory.subspan(odometry_pose));
    const Vec2 shift = unrotate(odometry_now.position() - then.position(), direction(then.theta));
    const double turn = wrap_angle(odometry_now.theta - then.theta);
    // Weighing the same view again and again would leave one particle only.
    constexpr double least_shift = 0.1, least_turn = 0.15;  // m; rad
    Pose estimate = moved(pose_in(memory.subspan(mean_pose)), shift, turn);
    if (length(shift) >= least_shift || std::abs(turn) >= least_turn) {
      move(cloud, shift, turn, random);
      const navigation::Scan scan =
          navigation::Scan::of({}, ranges_.of(sensors, i), view_.of(sensors, i));
      const std::span<double> weights = weigh(sensors.world, cloud, scan);
      estimate = mean_of(cloud, weights);
      resample(sensors.world, cloud, weights, random);
      store(memory.subspan(odometry_pose), odometry_now);
      store(memory.subspan(mean_pose), estimate);
    }
    store(estimates_.of(sensors)[i], estimate);

    const double error = length(estimate.position() - actual.position());
    errors_.of(sensors)[i][0] = error;
    const auto step_now = static_cast<double>(sensors.world.clock().step);
    const bool is_on_trip = !sensors.bodies.is(sensors.carrier[i], flag::finished | flag::crashed);
    if (memory[step] != step_now && is_on_trip) {
      memory[error_sum] += error;
      memory[error_count] += 1;
      memory[worst_error] = std::max(memory[worst_error], error);
    }
    memory[step] = step_now;
  }

  static Pose moved(Pose pose, Vec2 shift, double turn) {
    const Vec2 place = pose.position() + rotate(shift, direction(pose.theta));
    return {place.x, place.y, wrap_angle(pose.theta + turn)};
  }

  void scatter(std::span<double> cloud, Pose center, Random& random) const {
    for (std::size_t k = 0; k < count(); ++k) {
      store(cloud.subspan(pose_size * k),
            {random.normal(center.x, initial_std[0]), random.normal(center.y, initial_std[0]),
             random.normal(center.theta, initial_std[1])});
    }
  }

  /// The drift adds up as in a random walk.
  void move(std::span<double> cloud, Vec2 shift, double turn, Random& random) const {
    constexpr double slip_in_a_turn = 0.05;  // m that a radian counts as
    const double drift = distance_std * std::sqrt(length(shift) + slip_in_a_turn * std::abs(turn));
    const double veer = turn_std * std::sqrt(length(shift) + std::abs(turn));
    for (std::size_t k = 0; k < count(); ++k) {
      const std::span<double> own = cloud.subspan(pose_size * k);
      const Vec2 noisy{random.normal(shift.x, drift), random.normal(shift.y, drift)};
      store(own, moved(pose_in(own), noisy, random.normal(turn, veer)));
    }
  }

  /// The scan's range in the direction of each ray of the fan; NaN where it has none, or jumps.
  std::span<const double> ranges_along_rays(const World& world,
                                            const navigation::Scan& scan) const {
    constexpr double least_jump = 0.1;  // of the range
    const std::span<double> ranges = world.scratch<double>(static_cast<std::size_t>(beams));
    for (std::size_t ray = 0; ray < ranges.size(); ++ray) {
      const double bearing = ray_step() * (static_cast<double>(ray) + 0.5) - pi;
      const double place = (bearing + scan.angle / 2) / scan.step();  // in beams
      ranges[ray] = std::nan("");
      if (!(place >= 0 && place < static_cast<double>(scan.ranges.size() - 1))) continue;
      const auto k = static_cast<std::size_t>(place);
      const double first = scan.ranges[k], change = scan.ranges[k + 1] - first;
      if (std::abs(change) <= least_jump * first + 3 * hit_std)
        ranges[ray] = first + (place - static_cast<double>(k)) * change;
    }
    return ranges;
  }

  /// The weights add up to 1. `scan` is in the robot's frame.
  std::span<double> weigh(const World& world, std::span<const double> cloud,
                          const navigation::Scan& scan) const {
    const std::span<Viewpoint> views = world.scratch<Viewpoint>(count());
    for (std::size_t k = 0; k < count(); ++k) {
      const Pose sensor =
          moved(pose_in(cloud.subspan(pose_size * k)), scan.pose.position(), scan.pose.theta);
      views[k] = {
          sensor.position(), direction(sensor.theta), {nobody, flag::unobstructed | flag::mobile}};
    }
    const std::span<const double> measured = ranges_along_rays(world, scan);
    const std::size_t rays = measured.size();
    const Table<float> expected{world.scratch<float>(count() * rays).data(), count(), rays, rays};
    world.geometry().cast(*fan_, views, expected, {});

    // A hit may be on something that the map lacks, so none counts more than this against a pose.
    constexpr double most_surprise = 4;
    constexpr double error_per_metre = 0.02;  // as a small turn moves a far hit far
    constexpr double share = 0.4;  // that a ray counts, as their errors are not independent
    const double longest = std::min(range_max, scan.range_max);
    const std::span<double> weights = world.scratch<double>(count());
    for (std::size_t k = 0; k < count(); ++k) {
      double surprise = 0;  // the negative logarithm of its likelihood
      for (std::size_t ray = 0; ray < rays; ++ray) {
        if (std::isnan(measured[ray])) continue;
        const double range = std::min(measured[ray], longest);
        const double miss = (range - std::min<double>(expected[k][ray], longest)) /
                            (hit_std + error_per_metre * range);
        surprise += std::min(miss * miss / 2, most_surprise);
      }
      weights[k] = share * surprise;
    }
    const double least = std::ranges::min(weights);
    double sum = 0;
    for (double& weight : weights) {
      weight = std::exp(least - weight);
      sum += weight;
    }
    for (double& weight : weights) weight /= sum;
    return weights;
  }

  Pose mean_of(std::span<const double> cloud, std::span<const double> weights) const {
    Vec2 place, heading;
    for (std::size_t k = 0; k < count(); ++k) {
      const Pose particle = pose_in(cloud.subspan(pose_size * k));
      place = place + weights[k] * particle.position();
      heading = heading + weights[k] * direction(particle.theta);
    }
    return {place.x, place.y, std::atan2(heading.y, heading.x)};
  }

  /// Systematic resampling: one draw, and then even steps through the weights.
  void resample(const World& world, std::span<double> cloud, std::span<const double> weights,
                Random& random) const {
    const std::span<double> old = world.scratch<double>(cloud.size());
    std::ranges::copy(cloud, old.begin());
    const double first = random.uniform();
    std::size_t source = 0;
    double passed = weights[0];
    for (std::size_t k = 0; k < count(); ++k) {
      while (passed < (first + static_cast<double>(k)) / particles && source + 1 < count()) {
        ++source;
        passed += weights[source];
      }
      store(cloud.subspan(pose_size * k), pose_in(old.subspan(pose_size * source)));
    }
  }

  const std::span<const Index>* carriers_ = nullptr;
  Input<double> odometry_, view_;
  Input<float> ranges_;
  Channel<double> estimates_, errors_, particles_, memory_;
  const Fan* fan_ = nullptr;
};

}  // namespace

PADDOCK_EXPORT(
    sensor<ParticleFilter>("particle_filter",
                           "Estimates the pose on the known map from odometry and lidar scans")
        .also_named("estimated"))
