#include "path_finder.hpp"

namespace navigation {
namespace {

using Turning = Mobility::Turning;

constexpr double usual_margin = 0.15;   // m
constexpr double least_margin = 0.015;  // m; a local planner keeps nearly that to everything

double reduced_margin(double margin) { return 0.4 * margin; }

/// Where an end is too near a wall for the whole margin, a part of it may still do.
std::array<double, 4> margins_to_try(double margin) {
  return {margin, reduced_margin(margin), std::min(margin, least_margin), 0};
}

/// The world with room round a robot that has strayed beyond its extent.
class WidenedWorld final : public World {
 public:
  WidenedWorld(const World& world, Vec2 place, double room)
      : World(world, world.geometry(), extent_),
        extent_(world.extent()
                    .including(place - Vec2{room, room})
                    .including(place + Vec2{room, room})) {}

 private:
  Box extent_;
};

bool fits(const PathRequest& request, Vec2 place) {
  const PaddedShape padded(request.footprint.shape, least_margin);
  const auto fits_at = [&](double theta) {
    return request.world->geometry().is_free(padded.shape, {place.x, place.y, theta},
                                             request.filter);
  };
  if (request.mobility.turning == Turning::never) return fits_at(request.start.theta);
  if (request.needs_heading) return fits_at(request.goal.theta);
  constexpr int headings = 16;
  for (int k = 0; k < headings; ++k) {
    if (fits_at(2 * pi * k / headings)) return true;
  }
  return false;
}

/// The goal or, if the robot doesn't fit there, a place nearby where it does.
std::optional<Vec2> place_to_stop(const PathRequest& request) {
  const Vec2 goal = request.goal.position();
  if (fits(request, goal)) return goal;
  constexpr int directions = 12;
  for (const double distance : {0.4 * request.goal_threshold, 0.8 * request.goal_threshold,
                                0.4 * request.vicinity, 0.8 * request.vicinity}) {
    for (int k = 0; k < directions && distance > 0; ++k) {
      const Vec2 place = goal + distance * direction(2 * pi * k / directions);
      if (fits(request, place)) return place;
    }
  }
  return std::nullopt;
}

}  // namespace

void PathFinder::build(Setup& setup, bool is_for_avoider) {
  is_for_avoider_ = is_for_avoider;
  usual_ =
      &setup.planner(planner_choice || is_for_avoider ? planner_choice : setup.parse("costmap"));
}

void PathFinder::build_fallback(Setup& setup) {
  if (planner_choice) return;
  thorough_ = &setup.planner(setup.parse("hybrid_astar"));
  hasty_ = &setup.planner(setup.parse("{name: hybrid_astar, max_iter: 6000}"));
}

std::vector<Pose> PathFinder::find_with(const Planner& planner, const PathRequest& request,
                                        std::span<const double> margins) const {
  std::vector<Pose> poses;
  const auto add = [&](Pose pose) { poses.push_back(pose); };
  for (std::size_t k = 0; k < margins.size() && poses.empty(); ++k) {
    if (k > 0 && margins[k] == margins[k - 1]) continue;
    const PaddedShape padded(request.footprint.shape, margins[k]);
    // With no margin at all, it only gets a robot out that is nearer than the least one already.
    const bool is_last_resort = k > 0 && margins[k] == 0;
    const PaddedShape wider(request.footprint.shape, margins[k > 0 ? k - 1 : 0]);
    if (is_last_resort &&
        request.world->geometry().is_free(wider.shape, request.start, request.filter))
      break;
    planner.answer({*request.world,
                    padded.shape,
                    request.start,
                    request.goal,
                    request.filter,
                    request.seed,
                    add,
                    {},
                    &request.mobility});
  }
  return poses;
}

std::vector<Pose> PathFinder::find_by_moves(const Planner& planner, PathRequest request) const {
  if (request.mobility.turning == Turning::with_its_way) {
    request.mobility.turning = Turning::on_the_spot;
    request.mobility.slides = false;
  }
  const std::array margins = margins_to_try(margin.value_or(usual_margin));
  std::vector<Pose> poses;
  if (request.shuns_reverse && request.mobility.reverse_speed > 0) {
    PathRequest forward = request;
    forward.mobility.reverse_speed = 0;
    poses = find_with(planner, forward, std::array{reduced_margin(margins.front())});
  }
  if (poses.empty()) poses = find_with(planner, request, margins);
  if (!poses.empty() || request.needs_heading || std::isnan(request.goal.theta)) return poses;
  request.goal.theta = std::nan("");
  return find_with(planner, request, margins);
}

PathResult PathFinder::find(PathRequest request) const {
  const Box extent = request.world->extent(),
            with_start = extent.including(request.start.position());
  const WidenedWorld widened(*request.world, request.start.position(), 2 * request.footprint.reach);
  if (with_start.size() != extent.size()) request.world = &widened;
  const std::optional<Vec2> place = place_to_stop(request);
  if (!place) return {.is_goal_blocked = true};
  request.goal = {place->x, place->y, request.goal.theta};
  if (request.mobility.turning == Turning::never) request.goal.theta = request.start.theta;
  if (thorough_ == nullptr) return {find_by_moves(*usual_, request)};
  const Planner& by_moves = request.can_wait ? *hasty_ : *thorough_;
  if (request.mobility.turning == Turning::on_arcs) return {find_by_moves(by_moves, request)};
  if (is_for_avoider_)
    return {find_with(*usual_, request, margins_to_try(margin.value_or(usual_margin)))};

  std::vector<Pose> poses;
  if (request.is_stuck) poses = find_by_moves(by_moves, request);
  // A long robot that can't back off would be trapped if it caught a corner, so it asks for room.
  const Mobility& mobility = request.mobility;
  if (mobility.reverse_speed == 0 && !mobility.slides && !request.footprint.is_round() && !margin) {
    const std::array roomy{reduced_margin(usual_margin)};
    if (poses.empty()) poses = find_with(*usual_, request, roomy);
    if (poses.empty()) poses = find_with(by_moves, request, roomy);
  }
  if (poses.empty())
    poses = find_with(*usual_, request, margins_to_try(margin.value_or(least_margin)));
  // A search by moves does little for a round robot that can try again later.
  const bool is_worth_it = !request.can_wait || !request.footprint.is_round();
  if (poses.empty() && !request.is_stuck && is_worth_it) poses = find_by_moves(by_moves, request);
  return {poses};
}

}  // namespace navigation
