// A fleet's query as a problem on a graph, and a plan as its answer.
#pragma once

#include "../roadmap/roadmap.hpp"
#include "problem.hpp"

namespace mapf {

/// Without a roadmap in the query it lays its own, so wide that robots can follow each other round
/// a corner. Each robot then takes one more step from its start to a place, and from one to its
/// goal.
class GraphQuery {
 public:
  explicit GraphQuery(const FleetQuery& query);
  GraphQuery(const GraphQuery&) = delete;
  GraphQuery& operator=(const GraphQuery&) = delete;

  /// Why there can be no plan, or nothing.
  const std::string& objection() const { return objection_; }
  const Problem& problem() const { return problem_; }
  void deliver(const Plan& plan) const;

 private:
  void lay_own_roadmap();
  std::vector<Place> connect(Pose FleetProblem::Robot::*end, std::string_view name);
  void refuse_shared(std::span<const Place> places, std::string_view name);
  void hold_late_starters();
  void close_for(const FleetProblem::Reservation& reservation);
  void close_near(Wall track, double distance, Interval when, Place spared = no_place);
  void settle_closures();
  Step step_at(double time) const;
  Step last_step_near(const Plan& plan, Robot robot) const;

  const FleetQuery& query_;
  Problem problem_;
  std::string objection_;
  std::span<const Vec2> positions_;
  double radius_ = 0;     // m, of the largest robot
  double step_time_ = 1;  // s
  double first_time_;     // s, at step 0

  // Unless the query's roadmap does as it is.
  roadmap::Roadmap own_;
  std::vector<Place> starts_, goals_;
  std::vector<std::pair<Place, Wall>> connections_;  // the ways from starts and goals to places
  double longest_connection_ = 0;                    // m
};

}  // namespace mapf
