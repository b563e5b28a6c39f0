#include "moves.hpp"

namespace planning {
namespace {

constexpr double heading_step = 2 * pi / MoveSet::headings;  // rad

}  // namespace

Pose after(Pose pose, Move move, double share) {
  const double half_turn = share * move.turn / 2;
  const double chord = half_turn == 0 ? share : share * std::sin(half_turn) / half_turn;
  const Vec2 end = pose.position() + chord * rotate(move.shift, direction(pose.theta + half_turn));
  return {end.x, end.y, wrap_angle(pose.theta + 2 * half_turn)};
}

MoveSet::MoveSet(const Mobility& mobility, double stride, double reach, double reverse_cost)
    : mobility_(mobility), stride_(stride), reach_(reach), reverse_cost_(reverse_cost) {
  if (mobility.slides) {
    constexpr int directions = 8;
    for (int k = 0; k < directions; ++k)
      moves_.push_back({stride * direction(2 * pi * k / directions)});
  } else if (spins()) {
    add_arcs(stride / (2 * heading_step));
  } else {
    add_arcs(mobility.turning_radius);
  }
  if (spins()) moves_.resize(moves_.size() + 2);
}

void MoveSet::add_arcs(double radius) {
  for (const double gear : {1.0, -1.0}) {
    if (gear < 0 && reverse_cost_ == infinity) continue;
    for (const double steering : {0.0, 1.0, -1.0, 0.5, -0.5})  // shares of the tightest turn
      moves_.push_back({{gear * stride_, 0}, gear * stride_ * steering / radius});
  }
}

/// Its turns on the spot end at whole steps of heading, as most walls run along those.
std::span<const Move> MoveSet::from(Pose pose) {
  if (spins()) {
    const double nearest = std::round(pose.theta / heading_step) * heading_step - pose.theta;
    moves_[moves_.size() - 2].turn = nearest + heading_step;
    moves_[moves_.size() - 1].turn = nearest - heading_step;
  }
  return moves_;
}

std::vector<std::vector<Move>> MoveSet::shots(Pose from, Pose goal) const {
  std::vector<std::vector<Move>> found;
  const Vec2 way = unrotate(goal.position() - from.position(), direction(from.theta));
  const auto last_turn = [&](double turned) {
    const bool is_wanted = spins() && !std::isnan(goal.theta);
    return Move{{}, is_wanted ? wrap_angle(goal.theta - from.theta - turned) : 0};
  };
  if (mobility_.slides) {
    found.push_back({{way}, last_turn(0)});
    const double turn = last_turn(0).turn;
    if (turn != 0) found.push_back({{{}, turn}, {unrotate(way, direction(turn))}});
  }
  for (const double gear : {1.0, -1.0}) {
    if (gear < 0 && reverse_cost_ == infinity) continue;
    if (spins()) {
      const double turn = way == Vec2{} ? 0 : std::atan2(gear * way.y, gear * way.x);
      found.push_back({{{}, turn}, {{gear * length(way), 0}}, last_turn(turn)});
    } else if (mobility_.turning == Mobility::Turning::on_arcs) {
      std::vector<Curve> curves;
      add_curves(from, goal, mobility_.turning_radius, gear, curves);
      for (const Curve& curve : curves) {
        std::vector<Move>& moves = found.emplace_back();
        for (const Arc arc : curve) moves.push_back({{arc.length, 0}, arc.curvature * arc.length});
      }
    }
  }
  std::ranges::stable_sort(found, {}, [&](const std::vector<Move>& moves) { return cost(moves); });
  return found;
}

double MoveSet::cost(Move move, Move before) const {
  const double distance = length(move.shift);
  const bool stands = distance == 0, stood = before.shift == Vec2{};
  if (stands) return reach_ * (std::abs(move.turn) + (stood || move.turn == 0 ? 0 : 1));
  if (mobility_.slides) {
    const bool bends = !stood && move.shift != before.shift;
    constexpr double bend_cost = 1.3;  // of a metre that begins with a change of direction
    return distance * (bends ? bend_cost : 1);
  }
  constexpr double steering_cost = 0.1;  // what the tightest turn adds to the cost of a metre
  const double radius = spins() ? reach_ : mobility_.turning_radius;
  const double gear_change_cost = move.shift.x * before.shift.x < 0 ? radius : 0;
  const double steering = move.turn == 0 ? 0 : steering_cost * radius * std::abs(move.turn);
  constexpr double most_reverse_cost = 1e6;  // keeps the cost finite
  return distance * (move.shift.x < 0 ? std::min(reverse_cost_, most_reverse_cost) : 1) + steering +
         gear_change_cost;
}

double MoveSet::cost(std::span<const Move> moves) const {
  double sum = 0;
  for (const Move move : moves) sum += cost(move, move);
  return sum;
}

}  // namespace planning
