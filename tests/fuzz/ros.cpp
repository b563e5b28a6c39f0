// Every message and request that the ROS 2 bridge takes. This file stands in for its DDS node, so
// no socket is opened. An input's first byte picks the topic or the service, and the rest is the
// message.
#include "../../plugins/bridges/ros2/node.hpp"
#include "fuzz.hpp"

namespace {

std::vector<int> inlets;  // the handles of all topics and services that the bridge listens to
std::optional<ros::Message> next_message;
int handle_count = 0;

}  // namespace

namespace ros {

struct Node::Parts {};

Node::Node(int, const Network&) {}
Node::~Node() = default;

int Node::open(const Topic&) {
  ++handle_count;
  return handle_count;
}
void Node::close(int handle) { std::erase(inlets, handle); }
void Node::publish(int, std::string_view) {}
int Node::subscribe(const Topic& topic) { return inlets.emplace_back(open(topic)); }
std::pair<int, int> Node::offer(const std::string&, const std::string&) {
  return {subscribe({}), open({})};
}
// NOLINTBEGIN(readability-convert-member-functions-to-static): the real ones aren't
void Node::reply(const Message&) {}
void Node::receive(int, FunctionRef<void(const Message&)> visit) {
  const std::optional<Message> message = std::exchange(next_message, std::nullopt);
  if (message) visit(*message);
}
bool Node::take_new_peers() { return false; }
bool Node::take_new_publishers() { return false; }
std::optional<bool> Node::is_published_as(const Topic&) const { return std::nullopt; }
// NOLINTEND(readability-convert-member-functions-to-static)

Network Network::from_environment(Range) { return {}; }

}  // namespace ros

extern "C" const paddock::Library linked_bridge;

void fuzz::try_input(std::string_view input) {
  static const std::unique_ptr<Simulation> world = [] {
    static Descriptor bridge = linked_bridge.descriptors[0];
    bridge.name = "fuzzed_ros2";
    host().add(bridge);
    return host().load({.path = source_dir + "/worlds/input.yaml", .text = R"(
world: {step_time: 0.01, collision_mode: mujoco3d}
gui: {speed: inf}
robot:
  - {name: a, kinematics: diff, shape: {radius: 0.2}, behavior: navigate}
  - {name: b, model_file: models/arm.xml, state: [4, 4, 0]}
plugins: [fuzzed_ros2])"});
  }();
  constexpr Index most_objects = 5;  // requests may spawn them without end
  constexpr std::uint64_t most_steps = 200;
  if (input.empty()) return;
  next_message = {inlets[static_cast<std::uint8_t>(input[0]) % inlets.size()],
                  std::string(input.substr(1))};
  const auto take_input = [](const InputEvent& event) {
    world->apply_input(event);  // which can't end the run
    return true;
  };
  try {
    // The second poll sends the answer that has waited for a change.
    for (int k = 0; k < 2; ++k) world->poll_controls(false, take_input);
    world->step();
  } catch (const Error&) {
    std::abort();  // no peer may end the run
  }
  const std::size_t objects = world->bodies().size;
  if (objects < 2 || objects > most_objects || world->clock().step > most_steps) world->reset();
}
