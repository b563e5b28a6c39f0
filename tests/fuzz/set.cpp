// Each line as a --set; and the whole as what a running world is asked to set or spawn.
#include "common/replace.hpp"
#include "fuzz.hpp"

void fuzz::try_input(std::string_view input) {
  constexpr std::string_view text = R"(
robot: [{name: a, kinematics: diff, behavior: dash, goal: [5, 5], sensors: [{name: lidar2d, number: 9}]}]
obstacle: {name: b, state: [4, 1]}
plugins: [radio])";
  allowing_errors([&] { exercise(*load({.text = text, .set = split(input, '\n')})); });
  static const std::unique_ptr<Simulation> first = load({.text = text});
  const std::string mapping = tools::replace_all(std::string(input), "=", ": ");
  for (const Request::Kind kind : {Request::Kind::set, Request::Kind::spawn}) {
    allowing_errors([&] {
      first->check({.kind = kind, .object = ObjectId{0}, .text = mapping});
      const std::unique_ptr<Simulation> world = first->clone();
      world->post({.kind = kind, .object = ObjectId{0}, .text = mapping});
      world->apply_posted();
      exercise(*world);
    });
  }
}
