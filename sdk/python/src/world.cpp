#include "world.hpp"

#include <chrono>
#include <cstring>

namespace paddock::python {
namespace {

using Fresh = View::Fresh;
using Triple = std::array<double, 3>;

/// `values` holds a command for each object: end to end or, as a table, in rows that may be longer.
void step(Handle& handle, std::uint64_t count, const std::optional<Ids>& ids,
          const std::optional<Given<double>>& values) {
  const World& world = handle.world(Fresh::readings);
  std::vector<Request> commands;
  if (ids && values) {
    std::span<const double> rest = span_of(*values);
    const bool is_table = values->ndim() == 2;
    for (const std::int64_t id : span_of(*ids)) {
      const std::size_t size = world.object(index_of(world, id)).command_size,
                        given = is_table ? values->shape(1) : size;
      if (given < size || given > rest.size())
        throw Error("there are too few numbers for these objects' commands");
      world.check(commands.emplace_back(
          Request{Request::Kind::drive, static_cast<ObjectId>(id), rest.first(size)}));
      rest = rest.subspan(given);
    }
  }
  // It comes up for air now and then, so that Ctrl-C is heard.
  using Steady = std::chrono::steady_clock;
  while (count > 0) {
    handle.run([&](Simulation& simulation) {
      const Steady::time_point until =
          count > 1 ? Steady::now() + std::chrono::milliseconds(50) : Steady::time_point();
      do {
        for (const Request& command : commands) simulation.post(command);
        simulation.step();
      } while (--count > 0 && !raised && Steady::now() < until);
    });
    if (count > 0 && PyErr_CheckSignals() != 0) throw nb::python_error();
  }
}

/// The usual step of a script, with little overhead. Gives false, having done nothing, unless
/// `action` is a flat array or a column of float64 and of the right size.
bool step_one(Handle& handle, std::int64_t id, nb::handle action) {
  const World& world = handle.world(Fresh::readings);
  const std::size_t size = world.object(index_of(world, id)).command_size;
  std::array<double, 8> command{};
  Py_buffer buffer;
  if (PyObject_GetBuffer(action.ptr(), &buffer, PyBUF_C_CONTIGUOUS | PyBUF_FORMAT) != 0) {
    PyErr_Clear();
    return false;
  }
  const bool suits =
      std::string_view(buffer.format) == "d" && (buffer.ndim == 1 || buffer.ndim == 2) &&
      std::cmp_equal(buffer.shape[0], size) && std::cmp_equal(buffer.len, size * sizeof(double));
  if (suits) std::memcpy(command.data(), buffer.buf, size * sizeof(double));
  PyBuffer_Release(&buffer);
  if (!suits) return false;
  handle.run([&](Simulation& simulation) {
    simulation.post(
        {Request::Kind::drive, static_cast<ObjectId>(id), std::span(command).first(size)});
    simulation.step();
  });
  return true;
}

/// As float64: the count of the objects that can move, their ids, and each part of their states.
nb::bytes snapshot(Handle& handle) {
  const Bodies& b = handle.world().bodies();
  std::vector<double> numbers{static_cast<double>(b.moving)};
  numbers.reserve(1 + (4 + b.extra.count) * b.moving);
  const auto add = [&](auto field) {
    numbers.insert(numbers.end(), field.data(), field.data() + b.moving);
  };
  for (const ObjectId id : b.id.first(b.moving)) numbers.push_back(to_number(id));
  for (const std::span<const double> field : {b.x, b.y, b.theta}) add(field);
  for (std::size_t k = 0; k < b.extra.count; ++k) add(b.extra[k]);
  return nb::bytes(numbers.data(), numbers.size() * sizeof(double));
}

/// Gives the path, and the steps that were tried. Without a `radius` it takes the object's shape.
nb::tuple plan(Handle& handle, const std::string& setting, std::optional<std::int64_t> id,
               std::optional<double> radius, Triple start, Triple goal, Flags skip,
               std::uint64_t seed, bool with_search) {
  for (const double number : {start[0], start[1], start[2], goal[0], goal[1],
                              std::isnan(goal[2]) ? 0 : goal[2], radius.value_or(0)}) {
    if (!(std::abs(number) <= 1e8))
      throw Error("the start or the goal is not finite, or is too far away");
  }
  const Index self = id ? index_of(handle.world(), *id) : nobody;
  std::vector<double> poses, tried;
  handle.run([&](Simulation& world) {
    const Planner*& planner = handle.planners[setting];
    if (planner == nullptr) planner = &world.planner(setting);
    const Vec2 origin;
    const Part disc{.points = {&origin, 1}, .radius = radius.value_or(0)};
    const auto note = [&](Vec2 from, Vec2 to) {
      tried.insert(tried.end(), {from.x, from.y, to.x, to.y});
    };
    for (const Pose& pose : planner->plan(
             radius || !id ? Shape{{&disc, 1}, {}, disc.radius} : world.geometry().shape(self),
             {start[0], start[1], start[2]}, {goal[0], goal[1], goal[2]}, {self, skip}, seed,
             with_search ? FunctionRef<void(Vec2, Vec2)>(note) : FunctionRef<void(Vec2, Vec2)>()))
      poses.insert(poses.end(), {pose.x, pose.y, pose.theta});
  });
  return nb::make_tuple(copy_array<double>(poses, {poses.size() / 3, 3}),
                        copy_array<double>(tried, {tried.size() / 4, 2, 2}));
}

nb::dict metrics(Handle& handle) {
  std::vector<std::pair<std::string, double>> figures;
  handle.run([&](Simulation& world) {
    world.metrics([&](std::string_view name, double value) { figures.emplace_back(name, value); });
  });
  nb::dict named;
  for (const auto& [name, value] : figures) named[name.c_str()] = value;
  return named;
}

}  // namespace

Simulation& Handle::world(Fresh fresh) {
  if (!world_) throw Error("the world is closed");
  if (busy_on_ == std::this_thread::get_id()) return *world_;
  if (busy_on_ != std::thread::id()) throw Error("another thread is using this world");
  if (fresh_ < fresh) {
    fresh_ = fresh;
    run(
        [&](Simulation& world) {
          fresh == Fresh::readings ? world.refresh() : world.apply_posted();
        },
        Fresh::any);
  }
  return *world_;
}

ObjectId Handle::post(const Request& request) {
  const ObjectId id = View::post(request);
  fresh_ = Fresh::any;
  return id;
}

void Handle::close() {
  if (!world_) return;
  detail::Fault fault;
  run([&](Simulation& world) { detail::guard(fault, [&] { world.shutdown(); }); }, Fresh::any);
  world_.reset();
  fault.rethrow();
}

void bind_world(nb::module_& module) {
  using namespace nb::literals;
  nb::class_<Handle, View> world(module, "World");
  bind_drawing(module, world);
  world.def("step", step, "count"_a, "ids"_a.none(), "values"_a.none())
      .def("plan", plan, "setting"_a, "id"_a.none(), "radius"_a.none(), "start"_a, "goal"_a,
           "skip"_a, "seed"_a, "with_search"_a)
      .def("step_one", step_one)
      .def("snapshot", snapshot)
      .def("metrics", metrics)
      .def("close", &Handle::close)
      .def(
          "reset",
          [](Handle& self, std::optional<std::uint64_t> episode, bool keep_edits) {
            if (keep_edits) self.world();
            self.replace([&](Simulation& w) { w.reset({episode, keep_edits}); });
          },
          "episode"_a.none(), "keep_edits"_a)
      .def("reload",
           [](Handle& self, std::uint64_t seed) {
             self.replace([&](Simulation& w) { w.reload(seed); });
           })
      .def("restore",
           [](Handle& self, const nb::bytes& state) {
             const std::string_view bytes(state.c_str(), state.size());
             self.replace([&](Simulation& w) { w.restore(bytes); });
           })
      .def("refresh", [](Handle& self) { self.replace([](Simulation& w) { w.refresh(); }); })
      .def("clone",
           [](Handle& self) { return Handle(self.get([](Simulation& w) { return w.clone(); })); })
      .def("save",
           [](Handle& self) {
             const std::string state = self.get([](Simulation& w) { return w.save(); });
             return nb::bytes(state.data(), state.size());
           })
      .def("resolved", [](Handle& self) { return self.world(Fresh::any).resolved(); })
      .def("hash", [](Handle& self) { return self.get([](Simulation& w) { return w.hash(); }); })
      .def("done", [](Handle& self) { return self.world(Fresh::readings).done(); })
      .def("status", [](Handle& self) { return self.world(Fresh::readings).status(); })
      .def(
          "keys",
          [](Handle& self, std::optional<std::int64_t> id) {
            const Simulation& w = self.world();
            return w.keys_of(id ? index_of(w, *id) : nobody);
          },
          "id"_a.none());
}

}  // namespace paddock::python
