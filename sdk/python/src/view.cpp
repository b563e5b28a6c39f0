#include "view.hpp"

#include <paddock/contacts.hpp>
#include <paddock/text.hpp>
#include <paddock/wheelbase.hpp>

namespace paddock::python {
namespace {

using Fresh = View::Fresh;
using Point = std::array<double, 2>;

constexpr Vec2 origin;

/// The arrays that make up a field, as far as this object has them.
std::vector<std::span<const double>> columns_of(const World& world, std::string_view field,
                                                Index i) {
  const Bodies& b = world.bodies();
  if (field == "goal") return {b.goal_x, b.goal_y, b.goal_theta};
  if (field == "world_velocity") return {b.vx, b.vy};
  if (field == "radius") return {b.radius};
  if (field == "goal_threshold") return {b.goal_threshold};
  std::vector<std::span<const double>> columns;
  if (field == "state") {
    columns = {b.x, b.y, b.theta};
    for (std::size_t k = 3; k < world.object(i).state_size; ++k) columns.push_back(b.extra[k - 3]);
    return columns;
  }
  const Table<const double>* const table = field == "velocity"  ? &b.last_command
                                           : field == "vel_min" ? &b.vel_min
                                           : field == "vel_max" ? &b.vel_max
                                           : field == "acce"    ? &b.acce
                                                                : nullptr;
  if (table == nullptr) throw Error("objects have no field " + quote(field));
  for (std::size_t k = 0; k < world.object(i).command_size; ++k) columns.push_back((*table)[k]);
  return columns;
}

/// A row for each object, as wide as the widest needs.
Array<double> read(View& view, std::string_view field, const Ids& ids) {
  const World& world = view.world();
  std::vector<Index> indices;
  Index widest = nobody;
  std::size_t width = 0;
  for (const std::int64_t id : span_of(ids)) {
    const ObjectInfo info = world.object(indices.emplace_back(index_of(world, id)));
    if (const std::size_t own = field == "state" ? info.state_size : info.command_size;
        own > width) {
      width = own;
      widest = indices.back();
    }
  }
  if (widest == nobody) return Array<double>({0, field == "state" || field == "goal" ? 3U : 2U});
  const auto columns = columns_of(world, field, widest);
  Array<double> array({indices.size(), columns.size()});
  for (double* out = array.data(); const Index i : indices) {
    for (const std::span<const double> column : columns) *out++ = column[i];
  }
  return array;
}

Array<double> column(View& view, std::string_view field, std::int64_t id) {
  const World& world = view.world();
  const Index i = index_of(world, id);
  const auto columns = columns_of(world, field, i);
  Array<double> array({columns.size(), 1});
  for (std::size_t k = 0; k < columns.size(); ++k) array.data()[k] = columns[k][i];
  return array;
}

Reading need_reading(const World& world, std::int64_t id, std::string_view name,
                     std::optional<std::size_t> slot) {
  const Index i = index_of(world, id);
  const Reading reading = find_reading(world, i, name, slot);
  if (reading.channel == nullptr)
    throw Error(quote(world.object(i).name) + " has no sensor with the channel " + quote(name));
  return reading;
}

nb::object readings(View& view, std::string_view name, const Ids& ids,
                    std::optional<std::size_t> slot) {
  const World& world = view.world(Fresh::readings);
  if (ids.size() == 0) return Array<float>({0, 0});
  const Reading first = need_reading(world, ids.data()[0], name, slot);
  nb::object result;
  first.channel->visit_row(first.row, [&]<class T>(std::span<const T> sample) {
    Array<T> array({ids.size(), sample.size()});
    for (T* out = array.data(); const std::int64_t id : span_of(ids)) {
      const Reading own = need_reading(world, id, name, slot);
      if (own.channel->width != sample.size() || own.channel->scalar != first.channel->scalar)
        throw Error("these objects' " + quote(name) +
                    " differ in size; ask for those that are alike");
      out = std::ranges::copy(Channel<T>(own.channel)[own.row], out).out;
    }
    result = array;
  });
  return result;
}

std::optional<Array<double>> reading(View& view, std::string_view name, std::int64_t id,
                                     std::size_t slot) {
  const World& world = view.world(Fresh::readings);
  const Reading found = find_reading(world, index_of(world, id), name, slot);
  std::optional<Array<double>> array;
  if (found.channel != nullptr)
    found.channel->visit_row(found.row,
                             [&](auto row) { array = copy_array<double>(row, {row.size()}); });
  return array;
}

Array<std::int64_t> ids_with(View& view, Flags role) {
  const World& world = view.world();
  std::vector<ObjectId> ids;
  for (const Index i : world.in_id_order()) {
    if (world.bodies().is(i, role)) ids.push_back(world.bodies().id[i]);
  }
  return copy_array<std::int64_t>(ids, {ids.size()});
}

nb::dict info(View& view, std::int64_t id) {
  const World& world = view.world();
  const Index i = index_of(world, id);
  const ObjectInfo object = world.object(i);
  nb::list sensors, parts;
  for (std::size_t slot = 0; slot < object.sensor_count; ++slot) {
    if (world.sensor(i, slot).listed) sensors.append(world.sensor(i, slot).type);
  }
  const Shape& shape = world.geometry().shape(i);
  for (const Part& part : shape.parts) {
    std::vector<Point> points;
    for (const Vec2 point : part.points) points.push_back({point.x, point.y});
    parts.append(nb::make_tuple(
        std::array{"disc", "polygon", "polyline"}.at(static_cast<std::size_t>(part.form)), points,
        part.radius));
  }
  std::vector<int> axes;
  for (std::size_t k = 0; object.layout != nullptr && k < object.layout->command_size(); ++k)
    axes.push_back(static_cast<int>(object.layout->axis(k)));
  nb::dict facts;
  facts["name"] = object.name;
  facts["kinematics"] = object.kinematics;
  facts["axes"] = axes;
  facts["flags"] = world.bodies().flags[i];
  facts["group"] = object.group;
  facts["state_size"] = object.state_size;
  facts["command_size"] = object.command_size;
  facts["wheelbase"] = world.keys<WheelbaseKey>(i).wheelbase;
  facts["color"] = to_pixel(object.color) & 0xFF'FFFF;
  facts["sensors"] = sensors;
  facts["parts"] = parts;
  facts["centroid"] = Point{shape.centroid.x, shape.centroid.y};
  return facts;
}

nb::tuple contacts(View& view, std::int64_t id) {
  const World& world = view.world();
  const Index i = index_of(world, id);
  const Contacts* const service = world.service<Contacts>();
  if (service == nullptr) return nb::make_tuple(nb::list(), 0.0, 0.0, false, false);
  nb::list touches;
  for (const Contact& c : service->of(world.bodies().id[i]))
    touches.append(nb::make_tuple(c.other, Point{c.point.x, c.point.y},
                                  Point{c.normal.x, c.normal.y}, c.depth, c.force));
  const ContactTimes times = service->times(i);
  return nb::make_tuple(touches, times.in_contact, times.in_air, times.started, times.ended);
}

void need_finite(std::span<const double> numbers) {
  if (!std::ranges::all_of(numbers, [](double number) { return std::abs(number) <= 1e9; }))
    throw Error("a place or a distance is not finite, or is too far away");
}

void bind_geometry(nb::class_<View>& view) {
  view.def("neighbors",
           [](View& self, std::int64_t id, double distance) {
             const World& world = self.world();
             const Index i = index_of(world, id);
             std::vector<ObjectId> found;
             world.geometry().neighbors(
                 world.bodies().position(i), std::fmin(distance, 1e9), {i},
                 [&](Index other) { found.push_back(world.bodies().id[other]); });
             std::ranges::sort(found);
             return found;
           })
      .def(
          "overlaps",
          [](View& self, std::optional<std::int64_t> id, std::array<double, 3> pose,
             double radius) {
            const World& world = self.world();
            need_finite(std::array{pose[0], pose[1], pose[2], radius});
            const Part disc{.points = {&origin, 1}, .radius = radius};
            const Index i = id ? index_of(world, *id) : nobody;
            std::vector<ObjectId> found;
            world.geometry().overlaps(
                id ? world.geometry().shape(i) : Shape{{&disc, 1}, {}, radius},
                {pose[0], pose[1], pose[2]}, {i}, [&](Index other) {
                  found.push_back(world.bodies().id[other]);
                  return true;
                });
            return found;
          },
          nb::arg("id").none(), nb::arg("pose"), nb::arg("radius"))
      .def("clearance",
           [](View& self, const Ids& ids, double limit) {
             const World& world = self.world();
             need_finite({&limit, 1});
             Array<double> gaps({ids.size()});
             for (double* out = gaps.data(); const std::int64_t id : span_of(ids)) {
               const Index i = index_of(world, id);
               *out++ = std::min(limit, world.geometry()
                                            .clearance(world.geometry().shape(i),
                                                       world.bodies().pose(i), limit, {i})
                                            .distance);
             }
             return gaps;
           })
      .def("grid",
           [](View& self) {
             const Grid& grid = self.world().geometry().grid();
             return copy_array<std::uint8_t>(grid.cells, {grid.rows, grid.columns});
           })
      .def("extent", [](View& self) {
        const Box box = self.world().extent();
        return std::tuple(box.low.x, box.low.y, box.high.x, box.high.y);
      });
}

}  // namespace

World& View::world(Fresh) {
  if (world_ == nullptr) throw Error("this view of a world lasted only for the plugin's call");
  return *world_;
}

Index index_of(const World& world, std::int64_t id) {
  const Index i = id >= 0 && id < nobody ? world.index_of(static_cast<ObjectId>(id)) : nobody;
  if (i == nobody) throw Error("there is no object with the id " + std::to_string(id));
  return i;
}

Reading find_reading(const World& world, Index index, std::string_view name,
                     std::optional<std::size_t> slot) {
  const std::size_t count = world.object(index).sensor_count;
  for (std::size_t k = slot.value_or(0); k < count && k <= slot.value_or(count); ++k) {
    const SensorInfo sensor = world.sensor(index, k);
    for (const ChannelData* channel : sensor.channels) {
      if (channel->name == name)
        return {channel, channel->role == ChannelData::Role::shared ? 0 : sensor.row};
    }
  }
  const ChannelData* const channel = slot ? nullptr : world.channel(name);
  return {channel, channel == nullptr || channel->role == ChannelData::Role::shared ? 0 : index};
}

void bind_view(nb::module_& module) {
  nb::class_<View> view(module, "View");
  bind_geometry(view);
  view.def("read", read)
      .def("column", column)
      .def("readings", readings, nb::arg("name"), nb::arg("ids"), nb::arg("slot").none())
      .def("reading", reading)
      .def("ids", ids_with)
      .def("info", info)
      .def("contacts", contacts)
      .def("flags",
           [](View& self, const Ids& ids) {
             const World& world = self.world(Fresh::readings);
             Array<Flags> flags({ids.size()});
             for (Flags* out = flags.data(); const std::int64_t id : span_of(ids))
               *out++ = world.bodies().flags[index_of(world, id)];
             return flags;
           })
      .def("find",
           [](View& self, std::string_view name) {
             const World& world = self.world();
             const Index i = world.find(name);
             if (i == nobody) throw Error("there is no object named " + quote(name));
             return world.bodies().id[i];
           })
      .def("clock",
           [](View& self) {
             const Clock& clock = self.world(Fresh::any).clock();
             return std::tuple(clock.step, clock.time, clock.dt, clock.seed);
           })
      .def("waypoints",
           [](View& self, std::int64_t id) {
             const World& world = self.world();
             std::vector<std::array<double, 3>> poses;
             for (const Pose& pose : world.waypoints(index_of(world, id)))
               poses.push_back({pose.x, pose.y, pose.theta});
             std::ranges::reverse(poses);
             return poses;
           })
      .def("touches",
           [](View& self) {
             const World& world = self.world(Fresh::readings);
             std::vector<std::array<ObjectId, 2>> pairs;
             for (const auto& [a, b] : world.collisions())
               pairs.push_back({world.bodies().id[a], world.bodies().id[b]});
             return pairs;
           })
      .def("events",
           [](View& self) {
             const auto id = [](ObjectId object) {
               return object == nobody ? std::nullopt : std::optional(object);
             };
             nb::list events;
             for (const Event& event : self.world(Fresh::readings).events())
               events.append(
                   nb::make_tuple(event.kind, id(event.object), id(event.other), event.value));
             return events;
           })
      .def(
          "post",
          [](View& self, int kind, std::optional<std::int64_t> id,
             const std::vector<double>& values, std::string_view text) {
            if (id && (*id < 0 || *id >= nobody))
              throw Error("there is no object with the id " + std::to_string(*id));
            return self.post({static_cast<Request::Kind>(kind),
                              static_cast<ObjectId>(id.value_or(Index{nobody})), values, text});
          },
          nb::arg("kind"), nb::arg("id").none(), nb::arg("values"), nb::arg("text"));
}

}  // namespace paddock::python
