#include "cbs.hpp"

namespace mapf {

Cbs::Cbs(const Problem& problem, const Distances& distances, double bound)
    : problem_(problem),
      bound_(bound),
      paths_(problem.neighbors.size(), problem.robot_count()),
      search_(problem, distances, paths_),
      latest_(problem.robot_count()) {}

bool Cbs::expand() {
  if (!has_root_) {
    add_first_path();
    return false;
  }
  const Node& node = take_best();
  adopt_paths_of(node);
  const std::vector<Conflict> conflicts = find_conflicts();
  if (conflicts.empty()) return true;

  // The search stays smallest if it first splits a conflict that costs more either way.
  std::vector<Node> best;
  std::size_t fewest_free = std::numeric_limits<std::size_t>::max();
  for (const Conflict& conflict : conflicts) {
    std::vector<Node> children = split(node, conflict);
    if (bypass(node, children)) return false;
    const auto is_free = [&](const Node& child) { return child.lower_bound == node.lower_bound; };
    const auto free = static_cast<std::size_t>(std::ranges::count_if(children, is_free));
    if (free >= fewest_free) continue;
    fewest_free = free;
    best = std::move(children);
    if (free == 0) break;
  }
  for (Node& child : best) open(std::move(child));
  return false;
}

/// The root is a chain of nodes, each of which adds a robot.
void Cbs::add_first_path() {
  const auto robot = static_cast<Robot>(nodes_.size());
  auto [path, least_cost] = search_.find(robot, {}, bound_);
  has_root_ = path.empty() || robot + 1 == problem_.robot_count();
  if (path.empty()) return;
  Node node{.constraint = {.robot = robot}, .least_cost = least_cost};
  node.cost = cost_of(path);
  node.lower_bound = least_cost;
  node.conflicts = paths_.conflicts_of_path(robot, path);
  node.path = std::move(path);
  if (robot > 0) {
    node.parent = &nodes_.back();
    node.cost += node.parent->cost;
    node.lower_bound += node.parent->lower_bound;
    node.conflicts += node.parent->conflicts;
  }
  if (has_root_) open(std::move(node));
  else nodes_.push_back(std::move(node));
  paths_.set(robot, nodes_.back().path);
}

void Cbs::open(Node node) {
  const auto number = static_cast<std::int64_t>(nodes_.size());
  by_lower_bound_.push({node.lower_bound, 0, number});
  by_cost_.push({node.cost, 0, number});
  node.is_open = true;
  nodes_.push_back(std::move(node));
  ++open_count_;
}

/// Of those within the bound, the one with the fewest conflicts.
const Cbs::Node& Cbs::take_best() {
  const auto top_of = [&](const Heap& heap) -> Node& {
    return nodes_[static_cast<std::size_t>(heap.top()[2])];
  };
  while (!top_of(by_lower_bound_).is_open) by_lower_bound_.pop();
  const double most = bound_ * static_cast<double>(top_of(by_lower_bound_).lower_bound);
  while (!by_cost_.empty() && (focal_.empty() || static_cast<double>(by_cost_.top()[0]) <= most)) {
    focal_.push({top_of(by_cost_).conflicts, top_of(by_cost_).cost, by_cost_.top()[2]});
    by_cost_.pop();
  }
  Node& best = top_of(focal_);
  focal_.pop();
  best.is_open = false;
  --open_count_;
  return best;
}

void Cbs::adopt_paths_of(const Node& node) {
  std::ranges::fill(latest_, nullptr);
  for (const Node* at = &node; at != nullptr; at = at->parent) {
    const Robot robot = at->constraint.robot;
    if (latest_[robot] != nullptr) continue;
    latest_[robot] = at;
    paths_.set(robot, at->path);
  }
}

/// The earliest few, and at most one for each pair of robots.
std::vector<Cbs::Conflict> Cbs::find_conflicts() const {
  const std::size_t most = bound_ > 1 ? 1 : 16;
  std::vector<Conflict> conflicts;
  for (Step step = 1, last = paths_.makespan(); step <= last; ++step) {
    for (Robot robot = 0; robot < problem_.robot_count(); ++robot) {
      std::optional<Conflict> conflict = find_conflict(robot, step);
      const auto has_same_pair = [&](const Conflict& known) {
        return known[0].robot == (*conflict)[0].robot && known[1].robot == (*conflict)[1].robot;
      };
      if (!conflict || std::ranges::any_of(conflicts, has_same_pair)) continue;
      conflicts.push_back(std::move(*conflict));
      if (conflicts.size() == most) return conflicts;
    }
  }
  return conflicts;
}

std::optional<Cbs::Conflict> Cbs::find_conflict(Robot robot, Step step) const {
  using Kind = Constraint::Kind;
  const Path& path = paths_.path_of(robot);
  const Place from = place_at(path, step - 1), to = place_at(path, step);
  if (from == to) return std::nullopt;  // every first meeting has a robot that moves
  std::optional<Conflict> conflict;
  paths_.visit_at(to, step, [&](Robot other) {
    if (other == robot) return;
    if (step >= cost_of(paths_.path_of(other)))
      conflict = {{Kind::never_again, robot, step, to}, {Kind::finish_after, other, step}};
    else if (step < cost_of(path) || place_at(paths_.path_of(other), step - 1) == to)
      conflict = {{Kind::not_at, std::min(robot, other), step, to},
                  {Kind::not_at, std::max(robot, other), step, to}};
  });
  return conflict ? conflict : find_rotation(robot, step);
}

/// A swap is a rotation of two. It is found for the first of its robots.
std::optional<Cbs::Conflict> Cbs::find_rotation(Robot robot, Step step) const {
  const std::size_t longest = problem_.allows_rotations ? 2 : problem_.robot_count();
  const auto source_of = [&](Robot mover) { return place_at(paths_.path_of(mover), step - 1); };
  const auto target_of = [&](Robot mover) { return place_at(paths_.path_of(mover), step); };
  const auto ahead_of = [&](Robot mover) {
    Robot ahead = no_robot;
    paths_.visit_at(target_of(mover), step - 1, [&](Robot other) { ahead = other; });
    return ahead != mover && ahead >= robot ? ahead : no_robot;
  };
  if (ahead_of(robot) == no_robot) return std::nullopt;
  Conflict cycle;
  for (Robot mover = robot; mover != no_robot && cycle.size() < longest;) {
    cycle.push_back(
        {Constraint::Kind::not_moving, mover, step, target_of(mover), source_of(mover)});
    mover = ahead_of(mover);
    if (mover == robot) return cycle;
  }
  return std::nullopt;
}

std::vector<Cbs::Node> Cbs::split(const Node& node, const Conflict& conflict) {
  std::vector<Node> children;
  for (const Constraint& added : conflict) {
    const Robot robot = added.robot;
    std::vector<Constraint> constraints{added};
    for (const Node* at = &node; at != nullptr; at = at->parent) {
      if (at->constraint.robot == robot && at->constraint.kind != Constraint::Kind::none)
        constraints.push_back(at->constraint);
    }
    auto [path, least_cost] = search_.find(robot, constraints, bound_);
    if (path.empty()) continue;
    const Node& before = *latest_[robot];
    Node child{.parent = &node, .constraint = added, .least_cost = least_cost};
    child.cost = node.cost + cost_of(path) - cost_of(before.path);
    child.lower_bound = node.lower_bound + least_cost - before.least_cost;
    child.conflicts = node.conflicts + paths_.conflicts_of_path(robot, path) -
                      paths_.conflicts_of_path(robot, before.path);
    child.path = std::move(path);
    children.push_back(std::move(child));
  }
  return children;
}

/// A path that is as good and has fewer conflicts is taken with no constraint, and no split.
bool Cbs::bypass(const Node& node, std::vector<Node>& children) {
  for (Node& child : children) {
    if (child.lower_bound > node.lower_bound || child.conflicts >= node.conflicts) continue;
    child.constraint = {.robot = child.constraint.robot};
    open(std::move(child));
    return true;
  }
  return false;
}

Plan Cbs::plan() const {
  Plan paths;
  for (const Node* node : latest_) paths.push_back(node->path);
  return paths;
}

}  // namespace mapf
