#include "services.hpp"

#include <fmt/core.h>

#include <paddock/text.hpp>

#include "commands.hpp"

namespace ros {
namespace {

// Results. Those from 101 on mean something else for each service.
constexpr std::uint8_t unsupported = 0, ok = 1, not_found = 2, incorrect_state = 3, failed = 4;
constexpr std::uint8_t already_in_state = 101, incorrect_transition = 103, invalid_pose = 101;
constexpr std::uint8_t name_not_unique = 101, unsupported_format = 103, no_resource = 104,
                       namespace_invalid = 105, resource_parse_error = 106,
                       invalid_spawn_pose = 109;
constexpr std::string_view none, map_frame = "map";

/// Of `SimulatorFeatures`.
enum Feature : std::uint16_t {
  spawning = 0,
  deleting = 1,
  spawning_resource_string = 9,
  entity_state_getting = 10,
  entity_state_setting = 11,
  simulation_reset = 20,
  simulation_state_getting = 24,
  simulation_state_setting = 25,
  simulation_state_pause = 26,
  step_simulation_single = 31,
  step_simulation_multiple = 32
};

struct Refusal {
  std::uint8_t result;
  std::string why;
};

/// Gives an error the service's own number for it.
auto or_refuse(std::uint8_t result, const auto& call) try {
  return call();
} catch (const Error& error) {
  throw Refusal{result, error.what()};
}

Index find_entity(const World& world, const std::string& name) {
  const Index i = world.find(name);
  if (i == nobody) throw Refusal{not_found, "no object is named " + quote(name)};
  return i;
}

void read_header(Reader& in) {
  in.stamp();
  if (const std::string frame = in.text(); !frame.empty() && frame != map_frame && frame != "world")
    throw Refusal{unsupported, "poses must be in the frame 'map'"};
}

void put_state(Writer& out, Stamp stamp, Pose pose, Twist twist) {
  const Twist acceleration;
  out.append(stamp, map_frame, pose, twist, acceleration);
}

/// One entry of a world file, with this name and pose in place of its own.
std::string entry_with(std::string_view resource, const std::string& name, Pose pose) {
  const std::string text = decode_text(resource);
  std::string entry;
  for (const std::string_view line : split(text, '\n')) {
    if (!entry.empty()) entry.append("\n  ").append(line);
    else if (line.starts_with("robot:") || line.starts_with("obstacle:"))
      entry = std::string(line).insert(line.find(':') + 1, "\n <<:");
    else if (!trim(line).empty() && !trim(line).starts_with('#')) break;
  }
  if (entry.empty())
    throw Refusal{unsupported_format,
                  "the resource must be YAML that begins with 'robot:' or 'obstacle:'"};
  return fmt::format(
      "{}\n number: 1\n distribution: {{name: manual}}\n name: {}\n state: [{}, {}, {}]", entry,
      quote(name), pose.x, pose.y, pose.theta);
}

}  // namespace

Services::Services(Node& node, const Reporter& reporter, bool starts_paused)
    : node_(node),
      reporter_(reporter),
      first_state_(starts_paused ? State::paused : State::playing),
      state_(first_state_) {
  const auto offer = [&](const char* name, const char* type, Handler handler,
                         decltype(Server::refuse) refuse) {
    const auto [requests, replies] =
        node.offer(name, std::string("simulation_interfaces/srv/") + type);
    servers_[requests] = {replies, handler, refuse};
  };
  using Why = std::string_view;
  const auto plainly = [](Writer& out, std::uint8_t result, Why why) { out.append(result, why); };
  offer("/get_simulator_features", "GetSimulatorFeatures", &Services::get_features, plainly);
  offer("/get_simulation_state", "GetSimulationState", &Services::get_state, plainly);
  offer("/set_simulation_state", "SetSimulationState", &Services::set_state, plainly);
  offer("/step_simulation", "StepSimulation", &Services::step, plainly);
  offer("/reset_simulation", "ResetSimulation", &Services::reset, plainly);
  offer("/delete_entity", "DeleteEntity", &Services::remove, plainly);
  offer("/set_entity_state", "SetEntityState", &Services::set_entity, plainly);
  offer("/spawn_entity", "SpawnEntity", &Services::spawn,
        [](Writer& out, std::uint8_t result, Why why) { out.append(result, why, none); });
  offer("/get_entity_state", "GetEntityState", &Services::get_entity,
        [](Writer& out, std::uint8_t result, Why why) {
          out.append(result, why);
          put_state(out, {}, {}, {});
        });
}

void Services::take(int handle, std::string_view message) {
  constexpr std::size_t most_waiting = 10'000;
  if (requests_.size() < most_waiting) requests_.push_back({handle, std::string(message)});
}

void Services::send(std::optional<Message>& reply) {
  if (reply) node_.publish(reply->handle, reply->bytes);
  reply.reset();
}

bool Services::serve(World& world) {
  send(after_change_);
  if (steps_left_ == 0) send(after_steps_);
  if (state_ == State::quitting) world.send({InputEvent::Kind::button, "quit"});
  while (!requests_.empty() && !after_change_) {
    const Server& server = servers_.at(requests_.front().handle);
    // A new client's request may overtake the news of its reader, and the reply would be lost.
    constexpr std::chrono::seconds patience(5);
    if (!Node::reaches_all(requests_.front().handle, server.replies) &&
        std::chrono::steady_clock::now() < requests_.front().time + patience)
      break;
    const Message request = std::move(requests_.front());
    requests_.pop_front();
    try {
      Writer out;
      const When when = answer(world, server, request.bytes, out);
      const Message reply{server.replies, std::string(out.bytes())};
      if (when == When::now) node_.publish(reply.handle, reply.bytes);
      else if (when == When::after_change) after_change_ = reply;
      else after_steps_ = reply;
    } catch (const Error& error) {
      fmt::print(stderr, "ros2: warning: dropped a service request, as {}\n", error.what());
    }
  }
  return after_change_.has_value();
}

Services::When Services::answer(World& world, const Server& server, std::string_view request,
                                Writer& out) {
  // rmw_cyclonedds puts the client's id and the call's number before both messages.
  Reader in(request);
  const auto client = in.read<std::uint64_t>();
  const auto call = in.read<std::int64_t>();
  out.append(client, call);
  try {
    return or_refuse(failed, [&] { return (this->*server.handler)(world, in, out); });
  } catch (const Refusal& refusal) {
    server.refuse(out, refusal.result, printable(refusal.why));
    return When::now;
  }
}

void Services::count_step() {
  if (steps_left_ == 0) return;
  --steps_left_;
  if (steps_left_ == 0) send(after_steps_);
}

Services::When Services::get_features(World&, Reader&, Writer& out) {
  const std::vector<std::uint16_t> features{spawning,
                                            deleting,
                                            spawning_resource_string,
                                            entity_state_getting,
                                            entity_state_setting,
                                            simulation_reset,
                                            simulation_state_getting,
                                            simulation_state_setting,
                                            simulation_state_pause,
                                            step_simulation_single,
                                            step_simulation_multiple};
  constexpr std::uint32_t format_count = 1;
  out.append(features, format_count, "yaml", none);
  return When::now;
}

Services::When Services::get_state(World&, Reader&, Writer& out) {
  out.append(static_cast<std::uint8_t>(state_), ok, none);
  return When::now;
}

Services::When Services::set_state(World& world, Reader& in, Writer& out) {
  const auto wanted = static_cast<State>(in.read<std::uint8_t>());
  if (wanted == state_) throw Refusal{already_in_state, "it is in that state"};
  if (wanted > State::quitting || (state_ == State::stopped && wanted == State::paused))
    throw Refusal{incorrect_transition, "it can't go to that state from this one"};
  if (wanted == State::stopped) world.send({InputEvent::Kind::button, "reset"});
  state_ = wanted;
  steps_left_ = 0;
  out.append(ok, none);
  return When::after_change;
}

Services::When Services::step(World&, Reader& in, Writer& out) {
  const auto count = in.read<std::uint64_t>();
  if (state_ != State::paused || after_steps_)
    throw Refusal{incorrect_state, "it steps only while it is paused and at rest"};
  steps_left_ = count;
  out.append(ok, none);
  return count > 0 ? When::after_steps : When::now;
}

Services::When Services::reset(World& world, Reader& in, Writer& out) {
  constexpr unsigned default_scope = 0, time_state_and_spawned = 0b111;
  const unsigned scope = in.read<std::uint8_t>();
  if (scope != default_scope && (scope & time_state_and_spawned) != time_state_and_spawned)
    throw Refusal{unsupported, "it resets everything or nothing"};
  world.send({InputEvent::Kind::button, "reset"});
  state_ = first_state_;
  steps_left_ = 0;
  out.append(ok, none);
  return When::after_change;
}

Services::When Services::spawn(World& world, Reader& in, Writer& out) {
  const std::string wanted = in.text();
  const bool may_rename = in.boolean();
  const std::string uri = in.text();
  const std::string resource = in.text();
  const std::string space = in.text();
  read_header(in);
  const Pose pose = or_refuse(invalid_spawn_pose, [&] { return in.pose(); });
  if (resource.empty())
    throw Refusal{uri.empty() ? no_resource : unsupported, "give the entity as resource_string"};
  if (!space.empty() && space != wanted && space != '/' + wanted)
    throw Refusal{namespace_invalid, "a robot's namespace is its name"};
  std::string name = wanted;
  for (int count = 2; name.empty() || world.find(name) != nobody; ++count) {
    if (!may_rename && !wanted.empty()) throw Refusal{name_not_unique, "an object has that name"};
    name = fmt::format("{}_{}", wanted.empty() ? "entity" : wanted, count);
  }
  const std::string entry = entry_with(resource, name, pose);
  or_refuse(resource_parse_error,
            [&] { return world.post({.kind = Request::Kind::spawn, .text = entry}); });
  out.append(ok, none, name);
  return When::after_change;
}

Services::When Services::remove(World& world, Reader& in, Writer& out) {
  world.post({Request::Kind::remove, world.bodies().id[find_entity(world, in.text())]});
  out.append(ok, none);
  return When::after_change;
}

Services::When Services::get_entity(World& world, Reader& in, Writer& out) {
  const Bodies& bodies = world.bodies();
  const Index i = find_entity(world, in.text());
  const auto robot = reporter_.robots().find(bodies.id[i]);
  const double turn_rate = robot != reporter_.robots().end() ? robot->second.twist.angular : 0;
  out.append(ok, none);
  put_state(out, Stamp::at(world.clock().time), bodies.pose(i),
            {{bodies.vx[i], bodies.vy[i]}, turn_rate});
  return When::now;
}

Services::When Services::set_entity(World& world, Reader& in, Writer& out) {
  const Index i = find_entity(world, in.text());
  read_header(in);
  const auto pose_fields = in.read<PoseFields>();  // checked only if it is to be set
  Twist twist = in.twist();
  in.read<TwistFields>();  // the acceleration
  // Version 1 of the service has no switches, and sets all.
  using Switches = std::array<std::uint8_t, 3>;  // pose, twist and acceleration
  const Switches switches = in.left() >= sizeof(Switches) ? in.read<Switches>() : Switches{1, 1, 1};
  const bool sets_pose = switches[0] != 0, sets_twist = switches[1] != 0;
  const Pose pose = sets_pose ? or_refuse(invalid_pose, [&] { return planar_pose(pose_fields); })
                              : world.bodies().pose(i);
  const ObjectId id = world.bodies().id[i];
  const ObjectInfo object = world.object(i);
  std::vector<double> command(object.command_size);
  if (sets_twist && (twist.linear != Vec2{} || twist.angular != 0)) {
    if (!takes_twist(object)) throw Refusal{unsupported, "this object's velocity is no Twist"};
    twist.linear = unrotate(twist.linear, direction(pose.theta));
    command = command_for(world, world.index_of(id), twist);
  }
  if (sets_pose)
    or_refuse(invalid_pose, [&] {
      return world.post({Request::Kind::teleport, id, std::array{pose.x, pose.y, pose.theta}});
    });
  if (sets_twist) world.post({Request::Kind::set_last_command, id, command});
  out.append(ok, none);
  return When::after_change;
}

}  // namespace ros
