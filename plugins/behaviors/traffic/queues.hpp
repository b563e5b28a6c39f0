// Keeping queues thin. Robots that crowd round a door or a station wall in those that must come
// out of it, so the later ones wait further back.
#pragma once

#include "fleet.hpp"

namespace traffic {

class Queues {
 public:
  /// Sets each robot's `waits_at`.
  void update(Fleet& fleet);

 private:
  struct Entry {
    Vec2 where;    // the station or the door
    double order;  // the least goes first
    Member member;
  };

  void queue_for_goals(Fleet& fleet);
  void queue_for_doors(Fleet& fleet);
  /// Calls `visit(entry, how many are before it)`.
  void visit_in_order(FunctionRef<void(const Entry&, std::uint32_t)> visit);

  std::vector<Entry> entries_;
};

}  // namespace traffic
