// The small readers: a sweep's ranges, and ROS's encoding.
#include "../../plugins/bridges/ros_messages/cdr.hpp"
#include "batch/plan.hpp"
#include "fuzz.hpp"

void fuzz::try_input(std::string_view input) {
  allowing_errors([&] {
    ros::Reader in(input);
    in.text();
    in.boolean();
    in.stamp();
    in.text();
    in.pose();
    in.twist();
  });
  const std::vector<std::string_view> lines = split(input, '\n');
  const tools::Plan plan(std::string(lines.front()),
                         std::vector<std::string>(lines.begin() + 1, lines.end()));
  plan.values_of(plan.setting_of(plan.runs()));
  if (tools::Plan(plan.seeds(), {}).seed_of(plan.runs()) != plan.seed_of(plan.runs())) std::abort();
}
