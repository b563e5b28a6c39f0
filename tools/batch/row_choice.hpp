// Picking rows of a sweep by conditions on their columns.
#pragma once

#include <paddock/sdk.hpp>

#include "batch/database.hpp"

namespace paddock::tools {

struct RowChoice {
  std::vector<std::string> where;
  std::string highest, lowest;
  bool worst = false;

  static constexpr std::array params{
      param<&RowChoice::where>("where",
                               "Consider only rows that meet a condition, such as "
                               "'collision_rate>0' or robot.behavior=orca")
          .in("CONDITION"),
      param<&RowChoice::worst>(
          "worst", "Pick the row with the most collisions, and then the fewest successes"),
      param<&RowChoice::highest>("highest", "Pick the row in which this column is highest")
          .in("NAME"),
      param<&RowChoice::lowest>("lowest", "Pick the row in which this column is lowest")
          .in("NAME")};

  bool is_given() const { return !where.empty() || worst || !highest.empty() || !lowest.empty(); }
  /// The numbers of the runs, the one to pick first. It throws if there are none.
  std::vector<std::int64_t> find(const Database& database) const;
};

}  // namespace paddock::tools
