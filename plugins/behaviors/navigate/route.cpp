#include "route.hpp"

namespace navigation {
namespace {

using Turning = Mobility::Turning;

constexpr double negligible = 1e-6;  // m or rad

/// Only a path with headings has such legs.
bool is_backward(Pose from, Pose to) {
  constexpr double cos_of_nearly_opposite = -0.95;
  const Vec2 way = to.position() - from.position();
  return std::max(dot(direction(from.theta), way), dot(direction(to.theta), way)) <
         cos_of_nearly_opposite * length(way);
}

}  // namespace

Route::Route(std::span<const Pose> path, const Mobility& mobility, const Footprint& footprint) {
  if (path.empty()) return;
  constexpr double closest = 0.05;      // m
  constexpr double sharpest_arc = 0.5;  // rad in one leg; more is a corner
  constexpr double most_slip = 0.01;    // rad between a long arc's mean heading and its chord
  const double spacing = std::max(footprint.reach / 2, closest);
  const bool spins = mobility.turning == Turning::on_the_spot;
  poses_ = {path.front()};
  for (std::size_t k = 1; k < path.size(); ++k) {
    Pose pose = path[k];
    const Vec2 way = pose.position() - poses_.back().position();
    if (length(way) < negligible) {
      const bool turns = std::abs(wrap_angle(pose.theta - poses_.back().theta)) > negligible;
      if (spins && turns) append({poses_.back().x, poses_.back().y, pose.theta}, spacing);
      continue;
    }
    if (mobility.turning == Turning::never) pose.theta = path.front().theta;
    const double turn = wrap_angle(pose.theta - poses_.back().theta);
    const double tangent = std::atan2(way.y, way.x) + (is_backward(path[k - 1], pose) ? pi : 0);
    const double slip = wrap_angle(poses_.back().theta + turn / 2 - tangent);
    // A planner of straight lines gives no headings that a robot on wheels could keep to.
    const bool is_arc =
        length(way) < 2 * spacing ? std::abs(turn) < sharpest_arc : std::abs(slip) < most_slip;
    if (!mobility.slides && !is_arc) {
      pose.theta = wrap_angle(tangent);
      const Vec2 first = poses_.back().position() + std::min(spacing / length(way), 0.5) * way;
      poses_.push_back({first.x, first.y, pose.theta});
    }
    append(pose, spacing);
  }
  if (poses_.size() == 1) poses_.push_back(poses_.back());
}

void Route::append(Pose pose, double spacing) {
  constexpr double most_turn = 0.25;  // rad in one leg
  const Pose from = poses_.back();
  const double distance = length(pose.position() - from.position());
  const double turn = std::abs(wrap_angle(pose.theta - from.theta));
  const double parts = std::ceil(distance > 0 ? distance / spacing : turn / most_turn);
  for (int k = 1; k < parts; ++k) poses_.push_back(between(from, pose, k / parts));
  poses_.push_back(pose);
}

Route::Gear Route::gear_of(std::size_t k, bool has_gears) const {
  const Pose from = poses_[k], to = poses_[k + 1];
  if (from.position() == to.position())
    return wrap_angle(to.theta - from.theta) > 0 ? Gear::turn_left : Gear::turn_right;
  return has_gears && is_backward(from, to) ? Gear::backward : Gear::forward;
}

std::size_t Route::first_drive() const {
  std::size_t k = 0;
  while (k + 1 < poses_.size() && leg(k).a == leg(k).b) ++k;
  return k;
}

double Route::first_turn() const {
  return std::abs(wrap_angle(poses_[first_drive()].theta - poses_.front().theta));
}

void Route::skip_first_turn() {
  if (first_drive() + 1 < poses_.size()) passed_ = first_drive();
}

bool Route::has_passed(std::size_t k, Pose pose, double reach, bool has_gears) const {
  const Gear gear = gear_of(k, has_gears);
  const bool is_last = k + 2 == poses_.size();
  const bool ends_stretch = is_last || gear_of(k + 1, has_gears) != gear;
  if (gear == Gear::turn_left || gear == Gear::turn_right) {
    constexpr double near_enough = 0.01;  // rad
    const double left = wrap_angle(poses_[k + 1].theta - pose.theta);
    return (gear == Gear::turn_left ? left : -left) <= near_enough;
  }
  const Vec2 from = leg(k).a, to = leg(k).b;
  const double left = dot(to - pose.position(), to - from) / length(to - from);  // m
  // It need not stop as exactly for a change of gear as at the end.
  constexpr double end_tolerance = 1e-3;                      // m
  const double gear_change_tolerance = 0.005 + 0.02 * reach;  // m
  if (ends_stretch) return left <= (is_last ? end_tolerance : gear_change_tolerance);
  // It may have cut a corner, and so never come level with that.
  const auto distance_to = [&](std::size_t j) {
    return length(leg(j).nearest_to(pose.position()) - pose.position());
  };
  if (left <= 0) return true;
  constexpr std::size_t legs_to_compare = 4;
  for (std::size_t j = k + 1; j <= k + legs_to_compare && j + 1 < poses_.size(); ++j) {
    if (gear_of(j, has_gears) != gear) break;
    if (distance_to(j) < distance_to(k)) return true;
  }
  return false;
}

bool Route::follow(Pose pose, const Footprint& footprint, bool has_gears) {
  while (passed_ + 1 < poses_.size() && has_passed(passed_, pose, footprint.reach, has_gears)) {
    if (passed_ + 2 == poses_.size()) return false;
    ++passed_;
  }
  return true;
}

bool Route::stretch(Pose pose, double distance, bool has_gears, std::vector<Pose>& poses) const {
  const Vec2 from = leg(passed_).a, to = leg(passed_).b;
  const double share =
      from == to ? 0 : length(leg(passed_).nearest_to(pose.position()) - from) / length(to - from);
  constexpr double most_share = 0.999;  // so that the first leg keeps its direction
  poses = {between(poses_[passed_], poses_[passed_ + 1], std::min(share, most_share))};
  const Gear gear = gear_of(passed_, has_gears);
  for (std::size_t k = passed_; k + 1 < poses_.size() && gear_of(k, has_gears) == gear; ++k) {
    if (distance <= 0) return false;
    distance -= length(poses_[k + 1].position() - poses.back().position());
    poses.push_back(poses_[k + 1]);
  }
  return true;
}

Vec2 Route::point_ahead(Vec2 position, double distance) const {
  Vec2 foot = leg(passed_).nearest_to(position);
  for (std::size_t k = passed_; k + 1 < poses_.size(); ++k) {
    const Vec2 way = leg(k).b - foot;
    if (length(way) >= distance) return foot + distance / length(way) * way;
    distance -= length(way);
    foot = leg(k).b;
  }
  return foot;
}

void Route::save(ByteWriter& out) const {
  out.put(std::uint64_t{passed_});
  out.put_list<Pose>(poses_);
}

void Route::load(ByteReader& in) {
  passed_ = in.get<std::uint64_t>();
  poses_ = in.get_list<Pose>();
  if (passed_ > 0 && passed_ >= poses_.size() - 1) ByteReader::fail();
  if (poses_.size() < 2) *this = {};
}

}  // namespace navigation
