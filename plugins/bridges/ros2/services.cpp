#include "services.hpp"

#include <fmt/core.h>

#include <paddock/text.hpp>

#include "results.hpp"

namespace ros {
namespace {

/// Of `SimulatorFeatures`.
enum Feature : std::uint16_t {
  spawning = 0,
  deleting = 1,
  entity_bounds_box = 6,
  entity_categories = 8,
  spawning_resource_string = 9,
  entity_state_getting = 10,
  entity_state_setting = 11,
  simulation_reset = 20,
  simulation_state_getting = 24,
  simulation_state_setting = 25,
  simulation_state_pause = 26,
  step_simulation_single = 31,
  step_simulation_multiple = 32,
  spawning_entities = 50
};

}  // namespace

Services::Services(Node& node, Routes& routes, const Reporter& reporter, bool starts_paused)
    : node_(node),
      ports_(node, routes),
      reporter_(reporter),
      first_state_(starts_paused ? State::paused : State::playing),
      state_(first_state_) {
  // Some replies have fields after their result, which a refusal must fill too.
  using Why = std::string_view;
  const auto plainly = [](Writer& out, std::uint8_t code, Why why) { out.append(code, why); };
  const auto with_no_name = [](Writer& out, std::uint8_t code, Why why) {
    out.append(code, why, no_text);
  };
  const auto with_no_state = [](Writer& out, std::uint8_t code, Why why) {
    out.append(code, why);
    put_state(out, {}, {}, {});
  };
  const auto with_no_items = [](Writer& out, std::uint8_t code, Why why) {
    out.append(code, why, std::uint32_t{0});
  };

  offer("/get_simulator_features", "GetSimulatorFeatures", {&Services::get_features, plainly});
  offer("/get_simulation_state", "GetSimulationState", {&Services::get_state, plainly});
  offer("/set_simulation_state", "SetSimulationState", {&Services::set_state, plainly});
  offer("/step_simulation", "StepSimulation", {&Services::step, plainly});
  offer("/reset_simulation", "ResetSimulation", {&Services::reset, plainly});
  offer("/delete_entity", "DeleteEntity", {&Services::remove, plainly});
  offer("/set_entity_state", "SetEntityState", {&Services::set_entity, plainly});
  offer("/spawn_entity", "SpawnEntity", {&Services::spawn, with_no_name});
  offer("/get_entity_state", "GetEntityState", {&Services::get_entity, with_no_state});
  offer("/get_entities", "GetEntities", {&Services::get_entities, with_no_items});
  offer("/spawn_entities", "SpawnEntities", {&Services::spawn_many, with_no_items});
}

void Services::offer(const std::string& name, const std::string& type, Server server) {
  const auto keep = [this, server](std::string_view request, const Message& reply) {
    constexpr std::size_t most_waiting = 10'000;
    if (calls_.size() < most_waiting) calls_.push_back({server, std::string(request), reply});
  };
  ports_.offer_undecoded(name, "simulation_interfaces/srv/" + type, keep);
}

void Services::send(std::optional<Message>& reply) {
  if (reply) node_.reply(*reply);
  reply.reset();
}

bool Services::serve(World& world) {
  send(after_change_);
  if (steps_left_ == 0) send(after_steps_);
  if (state_ == State::quitting) world.send({InputEvent::Kind::button, "quit"});
  while (!calls_.empty() && !after_change_) {
    Call call = std::move(calls_.front());
    calls_.pop_front();
    Writer out;
    const When when = answer(world, call.server, call.request, out);
    call.reply.bytes = out.bytes();
    if (when == When::now) node_.reply(call.reply);
    else if (when == When::after_change) after_change_ = call.reply;
    else after_steps_ = call.reply;
  }
  return after_change_.has_value();
}

Services::When Services::answer(World& world, const Server& server, std::string_view request,
                                Writer& out) {
  try {
    return or_refuse(result::failed, [&] {
      Reader in(request);
      return (this->*server.handler)(world, in, out);
    });
  } catch (const Refusal& refusal) {
    server.refuse(out, refusal.code, printable(refusal.why));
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
                                            entity_bounds_box,
                                            entity_categories,
                                            spawning_resource_string,
                                            entity_state_getting,
                                            entity_state_setting,
                                            simulation_reset,
                                            simulation_state_getting,
                                            simulation_state_setting,
                                            simulation_state_pause,
                                            step_simulation_single,
                                            step_simulation_multiple,
                                            spawning_entities};
  constexpr std::uint32_t format_count = 1;
  out.append(features, format_count, "yaml", no_text);
  return When::now;
}

Services::When Services::get_state(World&, Reader&, Writer& out) {
  out.append(static_cast<std::uint8_t>(state_), result::ok, no_text);
  return When::now;
}

Services::When Services::set_state(World& world, Reader& in, Writer& out) {
  constexpr std::uint8_t already_in_state = 101, incorrect_transition = 103;
  const auto wanted = static_cast<State>(in.read<std::uint8_t>());
  if (wanted == state_) throw Refusal{already_in_state, "it is in that state"};
  if (wanted > State::quitting || (state_ == State::stopped && wanted == State::paused))
    throw Refusal{incorrect_transition, "it can't go to that state from this one"};
  if (wanted == State::stopped) world.send({InputEvent::Kind::button, "reset"});
  state_ = wanted;
  steps_left_ = 0;
  out.append(result::ok, no_text);
  return When::after_change;
}

Services::When Services::step(World&, Reader& in, Writer& out) {
  const auto count = in.read<std::uint64_t>();
  if (state_ != State::paused || after_steps_)
    throw Refusal{result::failed, "it steps only while it is paused and at rest"};
  steps_left_ = count;
  out.append(result::ok, no_text);
  return count > 0 ? When::after_steps : When::now;
}

Services::When Services::reset(World& world, Reader& in, Writer& out) {
  constexpr unsigned default_scope = 0, time_state_and_spawned = 0b111;
  const unsigned scope = in.read<std::uint8_t>();
  if (scope != default_scope && (scope & time_state_and_spawned) != time_state_and_spawned)
    throw Refusal{result::unsupported, "it resets everything or nothing"};
  world.send({InputEvent::Kind::button, "reset"});
  state_ = first_state_;
  steps_left_ = 0;
  out.append(result::ok, no_text);
  return When::after_change;
}

}  // namespace ros
