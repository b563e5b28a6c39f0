#include "grid_search.hpp"

namespace planning {

void GridSearch::offer(Cell cell, double cost, std::uint8_t move) {
  Node& node = node_at(cell);
  if (node.is_settled || static_cast<float>(cost) >= node.cost) return;
  node = {static_cast<float>(cost), move};
  const double dx = std::abs(cell.x - target_.x), dy = std::abs(cell.y - target_.y);
  const double octile_distance = std::max(dx, dy) + (std::numbers::sqrt2 - 1) * std::min(dx, dy);
  open_.push({static_cast<float>(cost + greed_ * tiles_.cell_size * octile_distance), cell});
}

std::optional<Cell> GridSearch::advance() {
  while (!open_.empty() && node_at(open_.top().cell).is_settled) open_.pop();
  if (open_.empty()) return std::nullopt;
  const Cell cell = open_.top().cell;
  open_.pop();
  node_at(cell).is_settled = true;
  const double cost = node_at(cell).cost;

  constexpr std::size_t straight = 4;
  std::array<bool, straight> is_open{};
  for (std::uint8_t move = 0; move < no_move; ++move) {
    const Cell next = cell + eight_neighbors[move];
    const bool is_diagonal = move >= straight;
    if (is_diagonal && !(is_open[move - straight] && is_open[(move + 1U) % straight])) continue;
    if (!is_passable(next)) continue;
    if (!is_diagonal) is_open[move] = true;
    if (node_at(next).is_settled) continue;
    const double metres = tiles_.cell_size * (is_diagonal ? std::numbers::sqrt2 : 1);
    offer(next, cost + metres * price_(next, tiles_.clearance(next)), move);
  }
  return cell;
}

double GridSearch::cost_of(Cell cell) {
  if (!is_passable(cell)) return infinity;
  constexpr std::size_t most_nodes = std::size_t{1} << 25;  // about 400 MB
  while (!node_at(cell).is_settled && tiles_.size() < most_nodes) {
    const std::optional<Cell> settled = advance();
    if (!settled) break;
  }
  return node_at(cell).cost;
}

Cell GridSearch::parent_of(Cell cell) {
  const std::uint8_t move = node_at(cell).move;
  if (move == no_move) return cell;
  return {cell.x - eight_neighbors[move].x, cell.y - eight_neighbors[move].y};
}

std::vector<Cell> GridSearch::way_from(Cell cell) {
  std::vector<Cell> way{cell};
  while (parent_of(way.back()) != way.back()) way.push_back(parent_of(way.back()));
  return way;
}

}  // namespace planning
