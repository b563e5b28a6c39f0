// What a view gives about objects: their fields, flags, readings, shapes and routes.
#include <paddock/contacts.hpp>
#include <paddock/plugins_in_use.hpp>
#include <paddock/status.hpp>
#include <paddock/text.hpp>
#include <paddock/wheelbase.hpp>

#include "exceptions.hpp"
#include "view.hpp"

namespace paddock::python {
namespace {

/// Each has one component of a field, for all objects.
using Columns = std::vector<std::span<const double>>;

/// As many as this object has.
Columns columns_of(const World& world, std::string_view field, Index i) {
  const Bodies& b = world.bodies();
  if (field == "state") {
    Columns columns{b.x, b.y, b.theta};
    const std::size_t extras = world.object(i).state_size - pose_size;
    for (std::size_t k = 0; k < extras; ++k) columns.push_back(b.extra[k]);
    return columns;
  }
  if (field == "goal") return {b.goal_x, b.goal_y, b.goal_theta};
  if (field == "world_velocity") return {b.vx, b.vy};
  if (field == "radius") return {b.radius};
  if (field == "goal_threshold") return {b.goal_threshold};
  const Table<const double>& table = command_table(b, field);
  Columns columns(world.object(i).command_size);
  for (std::size_t k = 0; k < columns.size(); ++k) columns[k] = table[k];
  return columns;
}

/// A row for each object, as wide as the widest needs.
Array<double> rows(WorldView& view, std::string_view field, const Ids& ids) {
  const World& world = view.world();
  if (ids.size() == 0) {
    constexpr std::size_t usual_command_size = 2;
    const bool is_pose = field == "state" || field == "goal";
    return Array<double>({0, is_pose ? pose_size : usual_command_size});
  }
  std::vector<Index> indices;
  for (const std::int64_t id : span_of(ids)) indices.push_back(index_of(world, id));
  const bool is_state = field == "state";
  Index widest = indices.front();
  std::size_t most_width = 0;
  for (const Index i : indices) {
    const ObjectInfo info = world.object(i);
    const std::size_t width = is_state ? info.state_size : info.command_size;
    if (width <= most_width) continue;
    most_width = width;
    widest = i;
  }
  const Columns columns = columns_of(world, field, widest);
  Array<double> array({indices.size(), columns.size()});
  for (std::size_t row = 0; row < indices.size(); ++row) {
    for (std::size_t k = 0; k < columns.size(); ++k) array.row(row)[k] = columns[k][indices[row]];
  }
  return array;
}

Array<double> column(WorldView& view, std::string_view field, nb::handle key) {
  const World& world = view.world();
  const Index i = index_of(world, key);
  const Columns columns = columns_of(world, field, i);
  Array<double> array({columns.size(), 1});
  for (std::size_t k = 0; k < columns.size(); ++k) array.values()[k] = columns[k][i];
  return array;
}

/// Flags that say what an object is are right without the cost of new readings.
UpToDate needed_for(Flags flags) {
  constexpr Flags kinds =
      flag::robot | flag::obstacle | flag::map | flag::fixed | flag::unobstructed;
  return (flags & ~kinds) == 0 ? UpToDate::objects : UpToDate::readings;
}

bool has_flag(WorldView& view, nb::handle key, Flags flags) {
  const World& world = view.world(needed_for(flags));
  return world.bodies().is(index_of(world, key), flags);
}

Array<bool> have_flag(WorldView& view, const Ids& ids, Flags flags) {
  const World& world = view.world(needed_for(flags));
  Array<bool> answers({ids.size()});
  for (std::size_t k = 0; k < ids.size(); ++k)
    answers.values()[k] = world.bodies().is(index_of(world, ids.data()[k]), flags);
  return answers;
}

ChannelRow required_reading(const World& world, std::int64_t id, std::string_view name,
                            std::optional<std::size_t> slot) {
  const Index i = index_of(world, id);
  const ChannelRow reading = find_reading(world, i, name, slot);
  if (reading.channel == nullptr)
    throw Error(quote(world.object(i).name) + " has no sensor with the channel " + quote(name));
  return reading;
}

/// Of the channel's own type and shape.
nb::object readings(WorldView& view, std::string_view name, const Ids& ids,
                    std::optional<std::size_t> slot) {
  const World& world = view.world(UpToDate::readings);
  if (ids.size() == 0) return Array<float>({0, 0});
  const ChannelRow first = required_reading(world, ids.data()[0], name, slot);
  nb::object result;
  first.channel->visit_row(first.row, [&]<class T>(std::span<const T> first_row) {
    Array<T> array({ids.size(), first_row.size()});
    for (std::size_t k = 0; k < ids.size(); ++k) {
      const auto [channel, row] = required_reading(world, ids.data()[k], name, slot);
      if (channel->width != first_row.size() || channel->scalar != first.channel->scalar ||
          channel->shape != first.channel->shape)
        throw Error("these objects' " + quote(name) +
                    " differ in size; ask for those that are alike");
      std::ranges::copy(Channel<T>(channel)[row], array.row(k).begin());
    }
    result = array;
  });
  if (first.channel->shape[0] == 0) return result;
  std::vector shape{ids.size()};
  std::ranges::copy_if(first.channel->shape, std::back_inserter(shape),
                       [](std::size_t side) { return side > 0; });
  return result.attr("reshape")(shape);
}

/// Of the object's first sensor that has the channel.
std::size_t slot_with(WorldView& view, std::string_view name, nb::handle key) {
  const World& world = view.world(UpToDate::readings);
  const Index i = index_of(world, key);
  for (std::size_t slot = 0; slot < world.object(i).sensor_count; ++slot) {
    if (find_reading(world, i, name, slot)) return slot;
  }
  throw Error(quote(world.object(i).name) + " has no sensor with the channel " + quote(name));
}

std::optional<Array<double>> reading(WorldView& view, std::string_view name, nb::handle key,
                                     std::optional<std::size_t> slot) {
  const World& world = view.world(UpToDate::readings);
  const ChannelRow found = find_reading(world, index_of(world, key), name, slot);
  std::optional<Array<double>> array;
  if (found.channel != nullptr)
    found.channel->visit_row(found.row,
                             [&](auto row) { array = copy_array<double>(row, {row.size()}); });
  return array;
}

std::vector<std::string> statuses(WorldView& view, const Ids& ids) {
  const World& world = view.world(UpToDate::readings);
  std::vector<std::string> texts;
  with_plugin_exceptions([&] {
    for (const std::int64_t id : span_of(ids))
      texts.push_back(printable(world.service<Statuses>()->of(index_of(world, id)).text));
  });
  return texts;
}

/// Those that sensors and systems have asked for. It is nothing if one of them may read any.
std::optional<std::vector<std::string>> channels_needed_in_step(WorldView& view) {
  std::optional<std::vector<std::string>> names(std::in_place);
  view.world().service<PluginsInUse>()->for_each([&](const PluginInUse& plugin) {
    const Descriptor& hooks = plugin.descriptor;
    if (hooks.judge != nullptr || (hooks.post_step != nullptr && !plugin.is_shipped)) names.reset();
    if (names && hooks.kind != Kind::behavior)
      names->insert(names->end(), plugin.inputs.begin(), plugin.inputs.end());
  });
  return names;
}

ObjectInfo object_of(WorldView& view, nb::handle key) {
  const World& world = view.world();
  return world.object(index_of(world, key));
}

/// The fields of Python's `ObjectInfo`.
nb::dict info(WorldView& view, nb::handle key) {
  constexpr std::uint32_t without_opacity = 0xFF'FFFF;
  const World& world = view.world();
  const Index i = index_of(world, key);
  const ObjectInfo object = world.object(i);
  const Shape& shape = world.geometry().shape(i);
  nb::list sensors;
  for (std::size_t slot = 0; slot < object.sensor_count; ++slot) {
    if (world.sensor(i, slot).listed) sensors.append(world.sensor(i, slot).type);
  }
  std::vector<int> axes(object.layout != nullptr ? object.layout->command_size() : 0);
  for (std::size_t k = 0; k < axes.size(); ++k) axes[k] = static_cast<int>(object.layout->axis(k));
  nb::dict fields;
  fields["name"] = object.name;
  fields["kinematics"] = object.kinematics;
  fields["axes"] = axes;
  fields["is_driven"] = object.layout != nullptr && object.layout->driven;
  fields["group"] = object.group;
  fields["state_size"] = object.state_size;
  fields["command_size"] = object.command_size;
  fields["wheelbase"] = world.keys<WheelbaseKey>(i).wheelbase;
  fields["color"] = to_pixel(object.color) & without_opacity;
  fields["sensors"] = sensors;
  fields["parts"] = parts_of(shape);
  fields["centroid"] = to_array(shape.centroid);
  return fields;
}

/// The fields of Python's `Contacts`.
nb::tuple contacts(WorldView& view, nb::handle key) {
  const World& world = view.world();
  const Index i = index_of(world, key);
  nb::list points;
  ContactTimes times;
  const Contacts* const service = world.service<Contacts>();
  if (service != nullptr) {
    for (const Contact& c : service->of(world.bodies().id[i]))
      points.append(
          nb::make_tuple(c.other, to_array(c.point), to_array(c.normal), c.depth, c.force));
    times = service->times(i);
  }
  return nb::make_tuple(points, times.in_contact, times.in_air, times.started, times.ended);
}

Array<double> waypoints(WorldView& view, nb::handle key) {
  const World& world = view.world();
  const std::span<const Pose> next_one_last = world.waypoints(index_of(world, key));
  return to_array(std::vector(next_one_last.rbegin(), next_one_last.rend()));
}

Array<double> path(WorldView& view, nb::handle key) {
  const World& world = view.world();
  return to_array(world.path(index_of(world, key)));
}

ChannelRow row_in(const ChannelData& channel, std::size_t row) {
  return {&channel, channel.role == ChannelData::Role::shared ? 0 : row};
}

}  // namespace

nb::list parts_of(const Shape& shape) {
  constexpr std::array form_names{"disc", "polygon", "polyline"};  // as in Part::Form
  nb::list parts;
  for (const Part& part : shape.parts) {
    const char* const form = form_names.at(static_cast<std::size_t>(part.form));
    parts.append(nb::make_tuple(form, to_array(part.points), part.radius));
  }
  return parts;
}

const Table<const double>& command_table(const Bodies& bodies, std::string_view field) {
  if (field == "last_command") return bodies.last_command;
  if (field == "vel_min") return bodies.vel_min;
  if (field == "vel_max") return bodies.vel_max;
  if (field == "acce") return bodies.acce;
  throw Error("objects have no field " + quote(field));
}

ChannelRow find_reading(const World& world, Index index, std::string_view name,
                        std::optional<std::size_t> slot) {
  const std::size_t count = world.object(index).sensor_count;
  for (std::size_t k = 0; k < count; ++k) {
    if (slot && k != *slot) continue;
    const SensorInfo sensor = world.sensor(index, k);
    for (const ChannelData* channel : sensor.channels) {
      if (channel->name == name) return row_in(*channel, sensor.row);
    }
  }
  if (slot) return {};
  if (const ChannelData* const channel = world.channel(name)) return row_in(*channel, index);
  return world.service<ObjectChannels>()->find(index, name);
}

void bind_objects(nb::class_<WorldView>& view) {
  using namespace nb::literals;
  view.def("rows", rows)
      .def("column", column, "field"_a, "key"_a)
      .def("has_flag", has_flag, "key"_a, "flags"_a)
      .def("have_flag", have_flag)
      .def("readings", readings, "name"_a, "ids"_a, "slot"_a.none())
      .def("reading", reading, "channel"_a, "key"_a, "slot"_a = nb::none())
      .def("slot_with", slot_with)
      .def("statuses", statuses)
      .def("channels_needed_in_step", channels_needed_in_step)
      .def("name", [](WorldView& self, nb::handle key) { return object_of(self, key).name; })
      .def("command_size",
           [](WorldView& self, nb::handle key) { return object_of(self, key).command_size; })
      .def("info", info)
      .def("contacts", contacts)
      .def("waypoints", waypoints)
      .def("path", path);
}

}  // namespace paddock::python
