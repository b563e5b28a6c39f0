// Hybrid A* (Dolgov and others): a search over a robot's own moves, led by distances on a grid,
// that ends with a shot straight to the goal.
#include <unordered_set>

#include "../space.hpp"
#include "guide.hpp"
#include "moves.hpp"

namespace planning {
namespace {

using Turning = Mobility::Turning;

/// Calls `visit(from, to)` on the short, nearly straight parts of a move, until that returns false.
template <class Visitor>
bool for_each_part(Pose start, Move move, const Visitor& visit) {
  constexpr double most_turn = 0.12;   // rad, of one part
  constexpr double rounding = 1e-9;    // so that a straight line has one part
  constexpr double negligible = 1e-8;  // m or rad
  if (length(move.shift) + std::abs(move.turn) <= negligible) return true;
  const double parts = std::ceil(std::abs(move.turn) / most_turn + rounding);
  Pose last = start;
  for (int k = 1; k <= parts; ++k) {
    const Pose next = after(start, move, k / parts);
    if (!visit(last, next)) return false;
    last = next;
  }
  return true;
}

class HybridSearch {
 public:
  HybridSearch(const Space& space, Guide& guide, MoveSet& moves, double stride, double radius)
      : space_(space), guide_(guide), moves_(moves), stride_(stride), radius_(radius) {}

  /// Delivers the path, if it finds one within that many poses.
  bool run(std::size_t most_poses) {
    // It tries a shot from each pose within this many turning radii of the goal, and now and then
    // from further away.
    constexpr double shot_range = 6;
    constexpr std::size_t poses_per_far_shot = 16;
    const PlanQuery& query = space_.query;
    constexpr double furthest = 1e4;  // m; the guide would search its whole budget for nothing
    if (length(query.goal.position() - query.start.position()) > furthest) return false;
    nodes_ = {{query.start}};
    open_.emplace(0, 0);
    while (!open_.empty() && closed_.size() < most_poses) {
      const std::size_t k = open_.top().second;
      open_.pop();
      const Node node = nodes_[k];
      const std::uint64_t bin = bin_of(node.pose);
      if (closed_.contains(bin) || !is_clear(nodes_[node.parent].pose, node.move)) continue;
      closed_.insert(bin);
      if (query.show) query.show(nodes_[node.parent].pose.position(), node.pose.position());
      const double left = guide_.remaining(node.pose.position());
      const bool shoots = left < shot_range * radius_ || closed_.size() % poses_per_far_shot == 1;
      if (shoots && left < infinity && shoot(k, left)) return true;
      expand(k);
    }
    return false;
  }

 private:
  struct Node {
    Pose pose;
    Move move;
    double cost = 0;
    std::size_t parent = 0;
  };

  /// The search expands one pose in each bin.
  std::uint64_t bin_of(Pose pose) const {
    constexpr double bins_per_stride = 1.5;  // so that each move leaves its bin, even diagonally
    constexpr std::uint64_t headings = MoveSet::headings;
    const auto whole = [](double value) { return static_cast<std::uint64_t>(std::llround(value)); };
    const std::uint64_t column = whole(bins_per_stride * pose.x / stride_);
    const std::uint64_t row = whole(bins_per_stride * pose.y / stride_);
    const std::uint64_t heading = whole((wrap_angle(pose.theta) + pi) / (2 * pi) * headings);
    return derive_key(derive_key(column, row), heading % headings);
  }

  bool is_clear(Pose start, Move move) const {
    const PlanQuery& query = space_.query;
    return for_each_part(start, move, [&](Pose from, Pose to) {
      return space_.contains(to.position()) &&
             (guide_.is_in_the_open(from, to) ||
              query.world.geometry().sweep(query.shape, from, to, query.filter).object == nobody);
    });
  }

  void expand(std::size_t k) {
    constexpr double greed = 1.3;  // the estimate counts this much, for speed at a little length
    const Node node = nodes_[k];
    for (const Move move : moves_.from(node.pose)) {
      const Pose next = after(node.pose, move);
      const double left = guide_.remaining(next.position());
      if (left == infinity || closed_.contains(bin_of(next))) continue;
      const double cost = node.cost + moves_.cost(move, node.move) * guide_.price(next);
      open_.emplace(cost + greed * left, nodes_.size());
      nodes_.push_back({next, move, cost, k});
    }
  }

  /// Whether a shot is clear, and nowhere much nearer to obstacles than at its ends.
  bool is_good(Pose pose, std::span<const Move> shot) const {
    constexpr double fair_price =
        1 + Guide::nearness_cost / 4;  // at half of the room that it likes
    Pose end = pose;
    for (const Move move : shot) end = after(end, move);
    constexpr double tolerated_rise = 1.1;
    const double most =
        tolerated_rise * std::max({fair_price, guide_.price(pose), guide_.price(end)});
    for (const Move move : shot) {
      const double parts = std::ceil(length(move.shift) / stride_);
      for (int k = 1; k < parts; ++k) {
        if (guide_.price(after(pose, move, k / parts)) > most) return false;
      }
      if (!is_clear(pose, move)) return false;
      pose = after(pose, move);
    }
    return true;
  }

  bool shoot(std::size_t k, double left) const {
    // A shot may be this many times the distance left, and this angle of turning besides.
    constexpr double detour = 1.3, turning = 2.5 * pi;
    for (const std::vector<Move>& shot : moves_.shots(nodes_[k].pose, space_.query.goal)) {
      if (moves_.cost(shot) > detour * left + turning * radius_) break;
      if (!is_good(nodes_[k].pose, shot)) continue;
      deliver(k, shot);
      return true;
    }
    return false;
  }

  void deliver(std::size_t last, std::span<const Move> shot) const {
    std::vector<Move> moves(shot.rbegin(), shot.rend());
    for (std::size_t k = last; k != 0; k = nodes_[k].parent) moves.push_back(nodes_[k].move);
    std::ranges::reverse(moves);
    const PlanQuery& query = space_.query;
    Pose pose = query.start;
    query.add(pose);
    for (const Move move : moves) {
      for_each_part(pose, move, [&](Pose, Pose to) {
        query.add(to);
        return true;
      });
      pose = after(pose, move);
    }
  }

  using Entry = std::pair<double, std::size_t>;  // an estimate, and a node

  const Space& space_;
  Guide& guide_;
  MoveSet& moves_;
  double stride_, radius_;  // m
  std::vector<Node> nodes_;
  std::unordered_set<std::uint64_t> closed_;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open_;
};

struct HybridAStar {
  std::optional<double> turning_radius, step;
  bool reverse = true;
  double reverse_cost = 2;
  int max_iter = 100'000;

  static constexpr std::array params{
      param<&HybridAStar::turning_radius>("turning_radius",
                                          "Minimum turning radius; by default the robot's own when "
                                          "used by navigate, and otherwise its length")
          .in("m")
          .at_least(1e-3),
      param<&HybridAStar::step>(
          "step", "Length of one move of the search; by default a third of the turning radius")
          .in("m")
          .at_least(1e-3),
      param<&HybridAStar::reverse>("reverse", "Allow driving backward"),
      param<&HybridAStar::reverse_cost>(
          "reverse_cost", "Cost of driving backward, relative to driving the same distance forward")
          .at_least(1),
      param<&HybridAStar::max_iter>("max_iter",
                                    "Maximum number of poses to expand before giving up")
          .between(1, 1e8)};

  /// A caller that doesn't say how the robot moves gets a car's path.
  Mobility mobility_for(const PlanQuery& query) const {
    constexpr double least_radius = 0.1;  // m
    constexpr double reserve = 1.2;       // so that it can still steer back onto the path in a turn
    Mobility mobility{.turning = Turning::on_arcs,
                      .turning_radius = std::max(2 * query.shape.radius, least_radius)};
    if (query.mobility != nullptr) {
      mobility = *query.mobility;
      mobility.turning_radius *= reserve;
    }
    if (turning_radius) {
      mobility = {.turning = Turning::on_arcs,
                  .turning_radius = *turning_radius,
                  .reverse_speed = mobility.reverse_speed};
    }
    return mobility;
  }

  void plan(const PlanQuery& query) const {
    const Space space(query);
    if (!space.has_free_ends()) return;
    const Footprint footprint(query.shape);
    const Mobility mobility = mobility_for(query);
    constexpr double least_size = 0.1;  // m
    const double size = std::max(footprint.reach, least_size);
    const double radius = mobility.turning == Turning::on_arcs ? mobility.turning_radius : size;
    const double backward_cost = reverse && mobility.reverse_speed > 0 ? reverse_cost : infinity;
    const double longest = step.value_or(std::min(radius / 3, size));
    constexpr double cells_per_half_width = 2.5;
    Guide guide(query, footprint,
                std::max(footprint.half_width, least_size) / cells_per_half_width);
    // Where long moves find no way, short ones may.
    constexpr double short_moves_per_long = 2.5;
    for (const double stride : {longest, longest / short_moves_per_long}) {
      MoveSet moves(mobility, stride, size, backward_cost);
      if (HybridSearch(space, guide, moves, stride, radius).run(static_cast<std::size_t>(max_iter)))
        return;
      if (step) return;
    }
  }
};

}  // namespace
}  // namespace planning

PADDOCK_EXPORT(paddock::planner<planning::HybridAStar>(
    "hybrid_astar",
    "Hybrid A*: paths that fit the robot's true shape and motion, such as a car's arcs"))
