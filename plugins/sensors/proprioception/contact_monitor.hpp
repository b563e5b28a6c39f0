#pragma once

#include "mount.hpp"
#include "named_objects.hpp"

namespace proprioception {

/// Tells whether an object has touched anything but the floor. With a `rate` it also watches the
/// steps between its readings.
class ContactMonitor : public MultibodyPlugin {
 public:
  double min_force = 1;
  bool latch = true;
  std::vector<std::string> ignore;

  using S = ContactMonitor;
  static constexpr std::array params{
      param<&S::min_force>("min_force", "Contacts with less force than this are ignored")
          .in("N")
          .at_least(0),
      param<&S::latch>("latch", "Keep reporting the first contact until the world is reset"),
      param<&S::ignore>("ignore", "Names of the objects that the body is allowed to touch")
          .items(0, 4096)};

  void build(Setup& setup) {
    connect(setup, "contact_monitor");
    warn_of_unknown_objects(setup, ignore, "ignore");
    members_ = &setup.members();
    contact_ = setup.reading<std::uint8_t>("contact");
    partner_ = setup.reading<std::int32_t>("partner");
    time_ = setup.reading<double>("time").in("s");
    force_ = setup.reading<double>("force").in("N");
    point_ = setup.reading<double>("point", 3).in("m");
    unread_ = setup.state<double>("unread_contact", hit_size);
    read_at_ = setup.state<std::int64_t>("contact_read_at", 1, -1);
    objects_changed(setup.world());
  }

  void reset(World& world) { objects_changed(world); }
  void objects_changed(World& world) {
    MultibodyPlugin::objects_changed(world);
    rows_.assign(world.bodies().size, no_row);
    for (std::size_t row = 0; row < members_->size(); ++row) rows_[(*members_)[row]] = row;
    is_ignored_.assign(world.bodies().size, false);
    for (const std::string& name : ignore) {
      const Index object = world.find(name);
      if (object != nobody) is_ignored_[object] = true;
    }
  }

  void post_step(World& world) { watch(world); }

  void sense(const Sensors& sensors) {
    watch(sensors.world);
    const auto step = static_cast<std::int64_t>(sensors.world.clock().step);
    for (std::size_t row = sensors.first_row; row < sensors.first_row + sensors.size; ++row) {
      if (read_at_[row][0] == step) continue;  // a refresh has nothing new to tell
      read_at_[row][0] = step;
      const std::span<double> hit = unread_[row];
      const bool is_latched = latch && contact_[row][0] != 0;
      if (!is_latched) publish(row, hit);
      std::ranges::fill(hit, 0.0);
    }
  }

 private:
  /// A row of `unread_`.
  enum HitItem : std::uint8_t { happened, partner, when, force, point, hit_size = point + 3 };
  static constexpr std::size_t no_row = std::numeric_limits<std::size_t>::max();

  /// A map may have floors and ramps of its own.
  static bool is_with_floor(const World& world, const Touch& touch) {
    constexpr double steepest_floor = 0.7;  // the normal's upward part on a slope of 45 degrees
    if (touch.b == nobody) return true;
    if (world.bodies().is(touch.a, flag::map)) return touch.normal.z > steepest_floor;
    return world.bodies().is(touch.b, flag::map) && -touch.normal.z > steepest_floor;
  }

  void watch(const World& world) {
    const std::span<const Touch> touches = physics().touches();
    for (const Touch& touch : touches) {
      if (touch.force > min_force && !is_with_floor(world, touch)) note(world, touch);
    }
    // Bodies that move by their kinematics meet walls and each other without a force. And a map's
    // floor may bear more than its wall, which is then known only as a collision.
    const auto is_before = [](const Touch& touch, const CollisionPair& pair) {
      return CollisionPair{touch.a, touch.b} < pair;
    };
    for (const CollisionPair& pair : world.collisions()) {
      const auto touch = std::lower_bound(touches.begin(), touches.end(), pair, is_before);
      const bool is_felt = touch != touches.end() && CollisionPair{touch->a, touch->b} == pair;
      if (is_felt && !is_with_floor(world, *touch)) continue;
      const double unknown = std::nan("");
      note(world, {.a = pair.a, .b = pair.b, .point = {unknown, unknown, unknown}});
    }
  }

  /// Keeps the first contact since the last reading, and of those in one step the hardest.
  void note(const World& world, const Touch& touch) {
    const Clock& clock = world.clock();
    for (const auto& [own, other] : {std::pair(touch.a, touch.b), std::pair(touch.b, touch.a)}) {
      const std::size_t row = rows_[own];
      if (row == no_row || is_ignored_[other]) continue;
      if (read_at_[row][0] == static_cast<std::int64_t>(clock.step)) continue;
      const std::span<double> hit = unread_[row];
      const bool is_harder = hit[when] == clock.time && touch.force > hit[force];
      if (hit[happened] != 0 && !is_harder) continue;
      hit[happened] = 1;
      hit[partner] = to_number(world.bodies().id[other]);
      hit[when] = clock.time;
      hit[force] = touch.force;
      store(touch.point, hit.subspan(point));
    }
  }

  void publish(std::size_t row, std::span<const double> hit) const {
    const bool has_hit = hit[happened] != 0;
    contact_[row][0] = has_hit ? 1 : 0;
    partner_[row][0] = has_hit ? static_cast<std::int32_t>(hit[partner]) : -1;
    time_[row][0] = has_hit ? hit[when] : -1;
    force_[row][0] = hit[force];
    std::ranges::copy(hit.subspan(point), point_[row].begin());
  }

  const std::span<const Index>* members_ = nullptr;
  std::vector<std::size_t> rows_;  // for each object of the world
  std::vector<bool> is_ignored_;   // likewise
  Channel<std::uint8_t> contact_;
  Channel<std::int32_t> partner_;
  Channel<double> time_, force_, point_;
  Channel<double> unread_;
  Channel<std::int64_t> read_at_;  // the step of the last reading
};

}  // namespace proprioception
