#include "queues.hpp"

namespace traffic {

void Queues::update(Fleet& fleet) {
  for (Robot& robot : fleet.robots) robot.waits_at = 0;
  queue_for_goals(fleet);
  queue_for_doors(fleet);
}

void Queues::visit_in_order(FunctionRef<void(const Entry&, std::uint32_t)> visit) {
  std::ranges::sort(entries_, {}, [](const Entry& entry) {
    return std::tuple(entry.where.x, entry.where.y, entry.order, entry.member);
  });
  std::uint32_t rank = 0;
  for (std::size_t k = 0; k < entries_.size(); ++k) {
    rank = k > 0 && entries_[k].where == entries_[k - 1].where ? rank + 1 : 0;
    visit(entries_[k], rank);
  }
  entries_.clear();
}

/// In the order in which they are due, so that none can be overtaken for ever.
void Queues::queue_for_goals(Fleet& fleet) {
  for (Member member = 0; member < fleet.size(); ++member) {
    const Robot& robot = fleet.robots[member];
    const bool is_coming =
        robot.hold == Traffic::Hold::none && robot.has_way != 0 && !fleet.is_stuck(member);
    if (is_coming && robot.due_at < infinity && !robot.has_reached_goal())
      entries_.push_back({robot.goal.position(), robot.due_at, member});
  }
  constexpr std::uint32_t close_by = 3, moves_apart = 4;
  visit_in_order([&](const Entry& entry, std::uint32_t rank) {
    Robot& robot = fleet.robots[entry.member];
    if (rank >= close_by && robot.is_approaching == 0)
      robot.waits_at = robot.approach + moves_apart * (rank + 1 - close_by);
  });
}

/// A door is where its route first leads from an open floor into a narrow way.
void Queues::queue_for_doors(Fleet& fleet) {
  constexpr std::size_t look_ahead = 30;  // moves
  for (Member member = 0; member < fleet.size(); ++member) {
    const Robot& robot = fleet.robots[member];
    if (!robot.is_movable() || robot.hold != Traffic::Hold::none ||
        robot.route.size() <= robot.waits_at)
      continue;
    for (std::size_t k = 0; k < std::min(robot.route.size(), look_ahead); ++k) {
      if (!fleet.floor.is_narrow(robot.ahead(k))) continue;
      const Place before = k > 0 ? robot.ahead(k - 1) : fleet.schedule.last_place(member);
      if (!fleet.floor.is_narrow(before))
        entries_.push_back({fleet.map().position(before), static_cast<double>(k), member});
      break;
    }
  }
  visit_in_order([&](const Entry& entry, std::uint32_t rank) {
    constexpr std::uint32_t close_by = 2;
    if (rank < close_by) return;
    // The room before a door grows with the square of the distance from it.
    constexpr double moves_per_root = 3;
    const double moves_back = std::min(moves_per_root * std::sqrt(rank), entry.order);
    Robot& robot = fleet.robots[entry.member];
    const auto k = static_cast<std::size_t>(entry.order - moves_back);
    const Place place = k > 0 ? robot.ahead(k - 1) : fleet.schedule.last_place(entry.member);
    if (fleet.map().degree(place) == 4)  // others can pass it on any side
      robot.waits_at = std::max(robot.waits_at, static_cast<std::uint32_t>(robot.route.size() - k));
  });
}

}  // namespace traffic
