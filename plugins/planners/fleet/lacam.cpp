#include "lacam.hpp"

namespace mapf {

Lacam::Lacam(const Problem& problem, const Distances& distances, std::span<const Robot> order,
             std::uint64_t seed, Guides* guides)
    : problem_(problem),
      distances_(distances),
      pibt_(problem, distances, seed, guides),
      random_(derive_key(seed, "lacam")),
      next_(problem.robot_count()) {
  nodes_.push_back({.places = {problem.starts.begin(), problem.starts.end()},
                    .order = {order.begin(), order.end()},
                    .estimate = distances.lower_bound()});
  last_ = &nodes_.front();
  explored_.emplace(key_of(last_->places, 0), last_);
  open_.push_back(last_);
}

bool Lacam::expand() {
  Node& node = *open_.back();
  if (goal_ == nullptr && is_goal(node)) {
    goal_ = &node;
    return true;
  }
  if (!is_promising(node) || !constrain(node)) {
    open_.pop_back();
    return false;
  }
  constexpr int overhead = 32;  // a node's own time and memory, in robots' moves
  moves_tried_ += problem_.robot_count() + overhead;
  if (!pibt_.advance(node.places, node.order, node.step + 1, next_)) return false;

  const Step step = std::min(node.step + 1, problem_.horizon);
  const std::uint64_t key = key_of(next_, step);
  Node* const known = find(key, step);
  if (known == nullptr) {
    open_.push_back(&add_successor(node, step, key));
    return false;
  }
  const std::int64_t best = goal_ != nullptr ? goal_->cost : 0;
  connect(node, *known);
  // Now and then it begins anew, as it may otherwise stay long in a part with no way out.
  constexpr std::size_t restart_odds = 1000;
  open_.push_back(draw_below(random_, restart_odds) == 0 ? &nodes_.front() : known);
  return goal_ != nullptr && goal_->cost < best;
}

/// Puts the node's next constraint into `next_`, or gives false if it has had them all.
bool Lacam::constrain(Node& node) {
  for (; node.depth <= node.order.size(); ++node.depth) {
    std::ranges::fill(next_, no_place);
    std::uint64_t digits = node.number;
    for (const Robot robot : std::span(node.order).first(node.depth)) {
      const Place here = node.places[robot];
      const Neighbors& neighbors = problem_.neighbors[here];
      const auto count = static_cast<std::size_t>(5 - std::ranges::count(neighbors, here));
      const std::size_t choice = digits % count;
      next_[robot] = choice + 1 < count ? neighbors[choice] : here;
      digits /= count;
    }
    if (digits == 0) {
      ++node.number;
      return true;
    }
    node.number = 0;
  }
  return false;
}

std::uint64_t Lacam::key_of(std::span<const Place> places, Step step) const {
  auto key = static_cast<std::uint64_t>(step);
  for (const Place place : places) key = key * 0x9E37'79B9'7F4A'7C15 + place;
  return key;
}

Lacam::Node* Lacam::find(std::uint64_t key, Step step) const {
  for (auto [entry, end] = explored_.equal_range(key); entry != end; ++entry) {
    if (entry->second->step == step && entry->second->places == next_) return entry->second;
  }
  return nullptr;
}

Lacam::Node& Lacam::add_successor(Node& parent, Step step, std::uint64_t key) {
  nodes_.push_back({next_, parent.order, step, &parent, 0, parent.estimate});
  Node& node = nodes_.back();
  reorder(problem_, node.places, parent.order, node.order);
  node.cost = parent.cost + cost_between(parent, node);
  for (Robot robot = 0; robot < next_.size(); ++robot) {
    if (next_[robot] != parent.places[robot])
      node.estimate += distances_.change(robot, parent.places[robot], next_[robot]);
  }
  parent.successors.push_back(&node);
  explored_.emplace(key, &node);
  last_ = &node;
  return node;
}

/// A new way to a known node may be cheaper, for it and for those that follow it.
void Lacam::connect(Node& parent, Node& known) {
  if (std::ranges::find(parent.successors, &known) != parent.successors.end()) return;
  parent.successors.push_back(&known);
  std::deque<Node*> cheaper;
  const auto relax = [&](Node& from, Node& to) {
    moves_tried_ += problem_.robot_count();
    const std::int64_t cost = from.cost + cost_between(from, to);
    if (cost >= to.cost) return;
    to.cost = cost;
    to.parent = &from;
    cheaper.push_back(&to);
    if (goal_ != nullptr && is_promising(to)) open_.push_back(&to);
  };
  relax(parent, known);
  for (; !cheaper.empty(); cheaper.pop_front()) {
    for (Node* const successor : cheaper.front()->successors) relax(*cheaper.front(), *successor);
  }
}

std::int64_t Lacam::cost_between(const Node& from, const Node& to) const {
  std::uint32_t cost = 0;
  for (Robot robot = 0; robot < from.places.size(); ++robot) {
    const Place goal = problem_.goals[robot];
    cost += ((from.places[robot] ^ goal) | (to.places[robot] ^ goal)) != 0 ? 1 : 0;
  }
  return cost;
}

bool Lacam::is_goal(const Node& node) const {
  return node.estimate == 0 && node.step == problem_.horizon;
}

bool Lacam::is_promising(const Node& node) const {
  return goal_ == nullptr || node.cost + node.estimate < goal_->cost;
}

Plan Lacam::plan() const {
  std::vector<const Node*> backward;
  for (const Node* node = goal_; node != nullptr; node = node->parent) backward.push_back(node);
  Plan paths(problem_.robot_count());
  for (Robot robot = 0; robot < paths.size(); ++robot) {
    const auto is_away = [&](const Node* node) {
      return node->places[robot] != problem_.goals[robot];
    };
    const auto last_away = std::ranges::find_if(backward, is_away);
    paths[robot].reserve(static_cast<std::size_t>(backward.end() - last_away) + 1);
    for (auto node = backward.rbegin(); node.base() != last_away; ++node)
      paths[robot].push_back((*node)->places[robot]);
    paths[robot].push_back(problem_.goals[robot]);
  }
  return paths;
}

}  // namespace mapf
