#include "base/limits.hpp"
#include "storage/parts.hpp"

namespace paddock::core {
namespace {

// The file's order, whatever becomes of that of `Field`.
constexpr std::array finite_fields{
    Field::x,   Field::y,          Field::theta,      Field::cos,
    Field::sin, Field::previous_x, Field::previous_y, Field::previous_theta};
constexpr std::array other_fields{Field::vx, Field::vy, Field::goal_x, Field::goal_y,
                                  Field::goal_theta};

/// Version 1 knew nothing of trips, so all that had befallen a robot counts.
Flags with_trip_flags(Flags flags) {
  if ((flags & flag::ever_arrived) != 0) flags |= flag::trip_arrived;
  if ((flags & flag::ever_collided) != 0) flags |= flag::trip_collided;
  return flags;
}

}  // namespace

void write_bodies(Writer& out, const Model& model, State& state) {
  out.put(state.clock.step);
  out.put(state.episode);
  for (const std::uint64_t count :
       {state.removed.robots, state.removed.arrived, state.removed.collided})
    out.put(count);
  const Bodies bodies = state.bodies();
  for (const Index i : model.in_id_order) {
    const Blueprint& blueprint = *model.objects[i].blueprint;
    out.put(static_cast<Flags>(state.flags[i] & changing_flags));
    for (const Field field : finite_fields) out.put(state.at(field, i));
    for (const Field field : other_fields) out.put(state.at(field, i));
    out.put(static_cast<std::uint8_t>(blueprint.state_size));
    out.put(static_cast<std::uint16_t>(blueprint.command_size));
    for (std::size_t k = 3; k < blueprint.state_size; ++k) out.put(bodies.extra[k - 3][i]);
    for (std::size_t k = 0; k < blueprint.command_size; ++k) out.put(bodies.last_command[k][i]);
    out.put_list(std::span(state.waypoints[i]));
  }
  out.put_count(state.collisions.size());
  for (const CollisionPair& pair : state.collisions)
    out.put(std::array{state.ids[pair.a], state.ids[pair.b]});
}

void read_bodies(Reader in, std::uint32_t version, const Model& model, State& state) {
  state.clock.step = in.get<std::uint64_t>();
  state.clock.time = static_cast<double>(state.clock.step) * state.clock.dt;
  state.episode = in.get<std::uint64_t>();
  state.removed = {in.get<std::uint64_t>(), in.get<std::uint64_t>(), in.get<std::uint64_t>()};
  for (const Index i : model.in_id_order) {
    const Blueprint& blueprint = *model.objects[i].blueprint;
    state.flags[i] |= static_cast<Flags>(in.get<Flags>() & changing_flags);
    if (version == 1) state.flags[i] = with_trip_flags(state.flags[i]);
    for (const Field field : finite_fields) {
      constexpr double most_for_unit = 1.001;  // a sine or a cosine, with room for rounding
      const double most =
          field == Field::cos || field == Field::sin ? most_for_unit : limit::travel;
      state.at(field, i) = in.get<double>();
      if (!(std::abs(state.at(field, i)) <= most)) fail_damaged();
    }
    for (const Field field : other_fields) state.at(field, i) = in.get<double>();
    const std::size_t state_size = in.get<std::uint8_t>();
    const std::size_t command_size =
        version >= 3 ? in.get<std::uint16_t>() : in.get<std::uint8_t>();
    if (state_size != blueprint.state_size || command_size != blueprint.command_size) {
      throw BadState(fmt::format(
          "the kinematics of {} had a different state_dim or vel_dim when the state was saved",
          shown(model.objects[i].name)));
    }
    for (std::size_t k = 3; k < blueprint.state_size; ++k)
      state.extra(state.all())[k - 3][i] = in.get<double>();
    for (std::size_t k = 0; k < blueprint.command_size; ++k)
      state(CommandField::last_command, state.all())[k][i] = in.get<double>();
    state.waypoints[i] = in.get_list<Pose>();
  }
  for (const auto& [first, second] : in.get_list<std::array<ObjectId, 2>>()) {
    const Index a = model.index_of(first), b = model.index_of(second);
    if (std::max(a, b) == nobody || std::min(a, b) >= state.moving()) fail_damaged();
    state.collisions.push_back({std::min(a, b), std::max(a, b)});
  }
  std::ranges::sort(state.collisions);
}

void write_overrides(Writer& out, const State& state) {
  for (const auto& [id, changes] : state.overrides) {
    out.put(id);
    // What has not been changed is an empty list.
    const CommandLimits limits = changes.limits.value_or(CommandLimits{});
    for (const std::vector<double>* list : {&limits.vel_min, &limits.vel_max, &limits.acce})
      out.put_list(std::span(*list));
    out.put_list(changes.color ? std::span(&*changes.color, 1) : std::span<const Color>());
  }
}

void read_overrides(Reader in, const Model& model, State& state) {
  std::map<ObjectId, Override> overrides;
  while (!in.at_end()) {
    Override& changes = overrides[in.get<ObjectId>()];
    const CommandLimits limits{in.get_list<double>(), in.get_list<double>(), in.get_list<double>()};
    const std::size_t size = limits.acce.size();
    if (limits.vel_min.size() != size || limits.vel_max.size() != size) fail_damaged();
    if (size > 0) changes.limits = limits;
    for (const Color color : in.get_list<Color>()) changes.color = color;
  }
  state.keep_overrides(overrides, model);
}

}  // namespace paddock::core
