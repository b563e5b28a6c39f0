// A view's look-ups, its questions about the whole world and its geometry, and its requests.
#include <paddock/text.hpp>

#include "disc.hpp"
#include "view.hpp"

namespace paddock::python {
namespace {

/// In m. It is beyond any world, and its square still fits the geometry's floats.
constexpr double farthest = 1e9;

[[noreturn]] void throw_unknown_id(const std::string& id) {
  throw Error("there is no object with the id " + id);
}

ObjectId checked_id(std::int64_t number) {
  if (number < 0 || number >= nobody) throw_unknown_id(std::to_string(number));
  return static_cast<ObjectId>(number);
}

/// From any kind of integer.
ObjectId checked_id(nb::handle key) {
  const Py_ssize_t number = PyNumber_AsSsize_t(key.ptr(), PyExc_OverflowError);
  if (number == -1 && PyErr_Occurred() != nullptr) {
    PyErr_Clear();
    throw Error(std::string("an object is given by its id or its name, not as ") +
                nb::repr(key).c_str());
  }
  return checked_id(static_cast<std::int64_t>(number));
}

/// An id is not looked up, as it may be that of an object whose spawn is still in the queue.
ObjectId id_of(WorldView& view, nb::handle key) {
  if (!nb::isinstance<nb::str>(key)) return checked_id(key);
  const World& world = view.world();
  return world.bodies().id[index_of(world, key)];
}

ObjectId post(WorldView& view, Request::Kind kind, nb::handle key,
              const std::vector<double>& values, std::string_view text) {
  const ObjectId id = key.is_none() ? ObjectId(nobody) : id_of(view, key);
  return view.post({kind, id, values, text});
}

void check_request(WorldView& view, Request::Kind kind, nb::handle key,
                   const std::vector<double>& values) {
  const ObjectId id = id_of(view, key);
  view.world(UpToDate::nothing).check({kind, id, values});
}

Array<std::int64_t> ids_with(WorldView& view, Flags role) {
  const World& world = view.world();
  std::vector<ObjectId> ids;
  for (const Index i : world.in_id_order()) {
    if (world.bodies().is(i, role)) ids.push_back(world.bodies().id[i]);
  }
  return copy_array<std::int64_t>(ids, {ids.size()});
}

nb::list events(WorldView& view) {
  const auto id_or_none = [](ObjectId id) {
    return id == nobody ? std::nullopt : std::optional(id);
  };
  nb::list events;
  for (const Event& event : view.world(UpToDate::readings).events())
    events.append(
        nb::make_tuple(event.kind, id_or_none(event.object), id_or_none(event.other), event.value));
  return events;
}

nb::list collisions(WorldView& view) {
  const World& world = view.world(UpToDate::readings);
  nb::list pairs;
  for (const auto& [a, b] : world.collisions())
    pairs.append(nb::make_tuple(world.bodies().id[a], world.bodies().id[b]));
  return pairs;
}

Array<std::uint8_t> grid(WorldView& view) {
  const Grid& grid = view.world().geometry().grid();
  return copy_array<std::uint8_t>(grid.cells, {grid.rows, grid.columns});
}

nb::tuple extent(WorldView& view) {
  const Box box = view.world().extent();
  return nb::make_tuple(box.low.x, box.low.y, box.high.x, box.high.y);
}

void check_in_range(std::initializer_list<double> numbers) {
  if (!std::ranges::all_of(numbers, [](double number) { return std::abs(number) <= farthest; }))
    throw Error("a place or a distance is not finite, or is too far away");
}

std::vector<ObjectId> neighbors(WorldView& view, nb::handle key, double distance) {
  const World& world = view.world();
  const Index i = index_of(world, key);
  std::vector<ObjectId> found;
  world.geometry().neighbors(world.bodies().position(i), std::fmin(distance, farthest), {i},
                             [&](Index other) { found.push_back(world.bodies().id[other]); });
  std::ranges::sort(found);
  return found;
}

std::vector<ObjectId> find_overlaps(const World& world, const Shape& shape, Pose pose, Index self) {
  check_in_range({pose.x, pose.y, pose.theta});
  std::vector<ObjectId> found;
  world.geometry().overlaps(shape, pose, {self}, [&](Index other) {
    found.push_back(world.bodies().id[other]);
    return true;
  });
  std::ranges::sort(found);
  return found;
}

std::vector<ObjectId> overlaps(WorldView& view, nb::handle key, std::array<double, 3> pose) {
  const World& world = view.world();
  const Index i = index_of(world, key);
  return find_overlaps(world, world.geometry().shape(i), {pose[0], pose[1], pose[2]}, i);
}

std::vector<ObjectId> overlaps_disc(WorldView& view, std::array<double, 2> center, double radius) {
  check_in_range({radius});
  if (radius < 0) throw Error("a radius is at least 0");
  return find_overlaps(view.world(), Disc(radius).shape(), {center[0], center[1]}, nobody);
}

Array<double> clearances(WorldView& view, const Ids& ids, double limit) {
  const World& world = view.world();
  const Geometry& geometry = world.geometry();
  check_in_range({limit});
  Array<double> gaps({ids.size()});
  for (std::size_t k = 0; k < ids.size(); ++k) {
    const Index i = index_of(world, ids.data()[k]);
    const auto nearest = geometry.clearance(geometry.shape(i), world.bodies().pose(i), limit, {i});
    gaps.values()[k] = std::min(limit, nearest.distance);
  }
  return gaps;
}

const Clock& clock_of(WorldView& view) { return view.world(UpToDate::nothing).clock(); }

/// Equal for all views of one world.
std::uintptr_t address(WorldView& view) {
  return reinterpret_cast<std::uintptr_t>(&view.world(UpToDate::nothing));
}

}  // namespace

World& WorldView::world(UpToDate) {
  if (world_ == nullptr) throw Error("this view of a world lasted only for the plugin's call");
  return *world_;
}

Index index_of(const World& world, ObjectId id) {
  const Index i = world.index_of(id);
  if (i == nobody) throw_unknown_id(std::to_string(to_number(id)));
  return i;
}

Index index_of(const World& world, std::int64_t id) { return index_of(world, checked_id(id)); }

Index index_of(const World& world, nb::handle key) {
  if (!nb::isinstance<nb::str>(key)) return index_of(world, checked_id(key));
  const auto name = nb::cast<std::string_view>(key);
  const Index i = world.find(name);
  if (i == nobody) throw Error("there is no object named " + quote(name));
  return i;
}

void bind_view(nb::module_& module) {
  using namespace nb::literals;
  using enum Request::Kind;
  nb::enum_<Request::Kind>(module, "Request")
      .value("teleport", teleport)
      .value("set_goals", set_goals)
      .value("set_last_command", set_last_command)
      .value("set_limits", set_limits)
      .value("set_color", set_color)
      .value("write", write)
      .value("spawn", spawn)
      .value("remove", remove)
      .value("set", set);

  nb::class_<WorldView> view(module, "View");
  bind_objects(view);
  bind_multibody(view);
  view.def("address", address)
      .def("id_of", id_of, "key"_a.none())
      .def("ids", ids_with)
      .def("steps", [](WorldView& self) { return clock_of(self).step; })
      .def("time", [](WorldView& self) { return clock_of(self).time; })
      .def("step_time", [](WorldView& self) { return clock_of(self).dt; })
      .def("seed", [](WorldView& self) { return clock_of(self).seed; })
      .def("events", events)
      .def("collisions", collisions)
      .def("grid", grid)
      .def("extent", extent)
      .def("neighbors", neighbors)
      .def("overlaps", overlaps)
      .def("overlaps_disc", overlaps_disc)
      .def("clearances", clearances)
      .def("check", check_request)
      .def("post", post, "kind"_a, "key"_a.none(), "values"_a = nb::tuple(), "text"_a = "");
}

}  // namespace paddock::python
