// Plugins whose hooks call an adapter of paddock/_adapters.py, which has checked what they return.
#include <paddock/multibody_plugin.hpp>
#include <paddock/status.hpp>
#include <set>

#include "exceptions.hpp"
#include "picture_contents.hpp"
#include "planning.hpp"
#include "staging.hpp"

namespace paddock::python {
namespace {

/// Set while a command of sim's runs, as no caller in Python would get the exception itself.
bool reports_tracebacks = false;

/// Before Python 3.12, the value of an error from C may be a bare text, without its traceback.
std::string describe_exception(nb::python_error& error) {
  PyObject *type = nullptr, *value = nullptr, *traceback = nullptr;
  error.restore();
  PyErr_Fetch(&type, &value, &traceback);
  PyErr_NormalizeException(&type, &value, &traceback);
  Py_XDECREF(type);
  const nb::object exception = nb::steal(value), frames = nb::steal(traceback);
  if (frames.is_valid()) PyException_SetTraceback(value, traceback);
  return nb::cast<std::string>(
      nb::module_::import_("paddock._adapters").attr("describe_exception")(exception));
}

/// Gives false if Python raised. The step then goes on, and its caller gets the exception.
template <class Call>
bool try_python(const Call& call) {
  const nb::gil_scoped_acquire locked;
  try {
    call();
    return true;
  } catch (nb::python_error& error) {
    if (reports_tracebacks) throw Error(describe_exception(error));
    if (!plugin_exception) plugin_exception = std::current_exception();
    return false;
  }
}

template <class Call>
void call_python(const Call& call) {
  if (!try_python(call)) throw Error("it raised an exception");
}

/// A view for the length of one call.
template <class View>
class Borrowed {
 public:
  explicit Borrowed(View own) : view(nb::cast(std::move(own))) {}
  Borrowed(const Borrowed&) = delete;
  ~Borrowed() { nb::inst_ptr<View>(view)->expire(); }

  const nb::object view;
};

/// Posting to a world is safe from any hook.
Borrowed<WorldView> borrow(const World& world) {
  return Borrowed(WorldView(const_cast<World*>(&world)));
}

InputArray<double> checked_table(nb::handle array, std::size_t rows, std::size_t width) {
  auto table = nb::cast<InputArray<double>>(array);
  if (table.size() != rows * width) throw Error("its result has the wrong size");
  return table;
}

Array<std::int64_t> ids_of(const Bodies& bodies, std::span<const Index> objects) {
  Array<std::int64_t> ids({objects.size()});
  for (std::size_t i = 0; i < objects.size(); ++i)
    ids.values()[i] = to_number(bodies.id[objects[i]]);
  return ids;
}

struct Adapter {
  Setting keys;
  std::string settings;  // the same as JSON
  nb::object adapter;

  static constexpr std::array params{all_keys<&Adapter::keys>()};

  Adapter() = default;
  Adapter(const Adapter&) = delete;
  ~Adapter() {
    if (!adapter.is_valid()) return;
    const nb::gil_scoped_acquire locked;
    adapter.reset();
  }

  /// It gets a text in place of an adapter if the keys are wrong.
  void make(Kind kind, std::string_view json, std::optional<int> group = {}) {
    settings = json;
    std::string problem;
    call_python([&] {
      adapter = nb::module_::import_("paddock._adapters").attr("make")(name_of(kind), json, group);
      nb::try_cast(adapter, problem, false);
    });
    if (!problem.empty()) throw Error(problem, ".");
  }

  /// The adapter's `channels` or `targets`: a name and a width for each.
  std::vector<std::tuple<std::string, std::size_t>> widths_of(const char* list) const {
    std::vector<std::tuple<std::string, std::size_t>> widths;
    call_python([&] { widths = nb::cast<decltype(widths)>(adapter.attr(list)); });
    return widths;
  }
  void declare_targets(Setup& setup) const {
    for (const auto& [name, width] : widths_of("targets"))
      setup.target<double>(name, width, std::nan(""));
  }

  void reset(World&) const {
    call_python([&] { adapter.attr("reset")(); });
  }
  void measure(Metrics report) const {
    std::vector<std::tuple<std::string, double>> figures;
    call_python([&] { figures = nb::cast<decltype(figures)>(adapter.attr("measure")()); });
    for (const auto& [name, value] : figures) report(name, value);
  }
  void report_status(const StatusQuery& query) const {
    std::string text;
    call_python([&] {
      text = nb::cast<std::string>(adapter.attr("status")(query.world.bodies().id[query.object]));
    });
    query.report({text});
  }
  void save(ByteSink sink) const {
    call_python([&] {
      const auto bytes = nb::cast<nb::bytes>(adapter.attr("save")());
      sink(std::as_bytes(std::span(bytes.c_str(), bytes.size())));
    });
  }
  void load(std::span<const std::byte> bytes) const {
    call_python([&] { adapter.attr("load")(nb::bytes(bytes.data(), bytes.size())); });
  }
};

// No hook of these is const, so each runs on the stepping thread.
struct Behavior : Adapter {
  void build(Setup& setup) {
    std::optional<int> group;  // only a `group_behavior` has one
    if (setup.group() >= 0) group = setup.group();
    make(Kind::behavior, setup.json_of(keys), group);
    declare_targets(setup);
  }

  /// Gives false unless the commands have been worked out for all worlds of a batch.
  bool take_staged_commands(const Agents& agents) const {
    const std::size_t number = staged_world.number;
    const Stage* const stage =
        staged_world.find(settings, agents.world.bodies().id[agents.first_index], agents.size);
    if (stage == nullptr || stage->mark(number) == 0 || !stage->is_current(number, agents.world))
      return false;
    const std::span<const double> commands = stage->result(0, number);
    const std::size_t size = commands.size() / agents.size;
    if (size != agents.world.object(agents.first_index).command_size) return false;
    for (std::size_t i = 0; i < agents.size; ++i) {
      for (std::size_t k = 0; k < size; ++k) agents.command[k][i] = commands[i * size + k];
    }
    return true;
  }

  void decide(const Agents& agents) {
    if (take_staged_commands(agents)) return;
    call_python([&] {
      const Borrowed borrowed = borrow(agents.world);
      const auto ids = copy_array<std::int64_t>(
          agents.world.bodies().id.subspan(agents.first_index, agents.size), {agents.size});
      const std::size_t size = agents.world.object(agents.first_index).command_size;
      const InputArray<double> commands = checked_table(
          adapter.attr("decide")(borrowed.view, ids, size, agents.ignored_roles, agents.step_key),
          agents.size, size);
      for (std::size_t i = 0; i < agents.size; ++i) {
        for (std::size_t k = 0; k < size; ++k) agents.command[k][i] = commands.data()[i * size + k];
      }
    });
  }
};

struct LocalPlanner : Adapter {
  const KinematicsModel* model = nullptr;

  void build(Setup& setup) {
    make(Kind::behavior, setup.json_of(keys));
    model = &setup.kinematics();
  }

  void decide(const Agents& agents) {
    if (agents.guidance == nullptr)
      throw Error("a local planner needs a path, as in {name: navigate, local: NAME}");
    call_python([&] {
      const Borrowed borrowed = borrow(agents.world);
      const std::size_t size = agents.world.object(agents.first_index).command_size;
      for (std::size_t i = 0; i < agents.size; ++i) {
        if (agents.paths[i].size() < 2) continue;  // it is to stand still
        const Borrowed task{TaskView(agents, i, *model)};
        const InputArray<double> command = checked_table(
            adapter.attr("drive")(task.view, borrowed.view, agents.random(i).bits()), 1, size);
        for (std::size_t k = 0; k < size; ++k) agents.command[k][i] = command.data()[k];
      }
    });
  }
};

struct GlobalPlanner : Adapter {
  void build(Setup& setup) { make(Kind::planner, setup.json_of(keys)); }

  void plan(const PlanQuery& query) {
    call_python([&] {
      const Borrowed borrowed{QueryView(query)};
      const auto path =
          nb::cast<InputArray<double>>(adapter.attr("plan")(borrowed.view, query.seed));
      for (const Pose pose : poses_of(path)) query.add(pose);
    });
  }
};

struct Kinematics : Adapter {
  static constexpr Layout layout{.command = {Axis::other}};  // `describe` puts in the real one
  std::size_t state_size = 0, command_size = 0;

  void build(Setup& setup) {
    state_size = setup.layout().state_size;
    command_size = setup.layout().command_size();
    make(Kind::kinematics, setup.json_of(keys));
  }

  void move(const Drive& drive) {
    std::vector<std::span<double>> state{drive.x, drive.y, drive.theta};
    for (std::size_t k = pose_size; k < state_size; ++k)
      state.push_back(drive.extra[k - pose_size]);
    try_python([&] {
      const Array<double> states({drive.size, state_size});
      const Array<double> commands({drive.size, command_size});
      for (std::size_t i = 0; i < drive.size; ++i) {
        for (std::size_t k = 0; k < state_size; ++k) states.row(i)[k] = state[k][i];
        for (std::size_t k = 0; k < command_size; ++k) commands.row(i)[k] = drive.command[k][i];
      }
      const InputArray<double> next = checked_table(
          adapter.attr("move")(states, commands, drive.dt, drive.step_key), drive.size, state_size);
      for (std::size_t i = 0; i < drive.size; ++i) {
        for (std::size_t k = 0; k < state_size; ++k) state[k][i] = next.data()[i * state_size + k];
      }
    });
  }
};

struct Controller : Adapter, MultibodyPlugin {
  std::vector<std::size_t> actuators;
  std::optional<double> rate;  // Hz; without one, it is called in every sub-step

  void build(Setup& setup) {
    make(Kind::controller, setup.json_of(keys));
    std::string name;
    std::vector<std::string> named;
    call_python([&] {
      name = nb::cast<std::string>(adapter.attr("name"));
      named = nb::cast<decltype(named)>(adapter.attr("plugin").attr("actuators"));
      rate = nb::cast<decltype(rate)>(adapter.attr("plugin").attr("rate"));
    });
    connect(setup, name);
    for (const std::string& actuator : named) actuators.push_back(find_actuator(actuator, "name"));
    if (named.empty()) {
      for (std::size_t k = 0; k < model().actuators().size(); ++k) actuators.push_back(k);
    }
    if (actuators.empty()) throw Error(model_name() + " has no actuator", "name");
    for (const std::size_t actuator : actuators) claim(actuator);
    declare_targets(setup);
  }

  void reset(World& world) {
    MultibodyPlugin::reset(world);
    Adapter::reset(world);
  }

  void control(const Control& control) {
    if (rate && !is_due(control, *rate)) return;
    try_python([&] {
      const Borrowed borrowed = borrow(control.world);
      const InputArray<double> controls = checked_table(
          adapter.attr("control")(borrowed.view, ids_of(control.bodies, control.objects),
                                  time(control), actuators.size(), control.step_key),
          control.size, actuators.size());
      for (std::size_t i = 0; i < control.size; ++i) {
        for (std::size_t k = 0; k < actuators.size(); ++k)
          body(control, i).set_control(actuators[k], controls.data()[i * actuators.size() + k]);
      }
    });
  }
};

struct Sensor : Adapter {
  std::vector<Channel<double>> channels;

  void build(Setup& setup) {
    make(Kind::sensor, setup.json_of(keys));
    for (const auto& [name, width] : widths_of("channels"))
      channels.push_back(setup.reading<double>(name, width));
    declare_targets(setup);
  }

  void sense(const Sensors& sensors) {
    const Stage* const stage =
        staged_world.find(settings, sensors.bodies.id[sensors.carrier[0]], sensors.size);
    if (stage != nullptr && stage->gather(staged_world.number, sensors.world)) {
      stage->mark(staged_world.number) = 1;
      return;
    }
    try_python([&] {
      const Borrowed borrowed = borrow(sensors.world);
      const Array<std::int64_t> ids = ids_of(sensors.bodies, sensors.carrier);
      const nb::object results = adapter.attr("sense")(borrowed.view, ids, sensors.step_key);
      for (std::size_t k = 0; k < channels.size(); ++k) {
        const Table<double> rows = channels[k].of(sensors);
        std::ranges::copy(span_of(checked_table(results[k], rows.count, rows.length)), rows.data);
      }
    });
  }
};

struct System : Adapter {
  void build(Setup& setup) { make(Kind::system, setup.json_of(keys)); }

  void post_step(World& world) {
    try_python(
        [&] { adapter.attr("follow")(borrow(world).view, world.random(nobody, settings).bits()); });
  }
};

struct Map : Adapter {
  void generate(MapCanvas& canvas) {
    make(Kind::map, canvas.json_of(keys));
    call_python([&] {
      const auto [low, high] = canvas.extent();
      const auto cells = nb::cast<InputArray<std::uint8_t>>(
          adapter.attr("generate")(std::tuple(low.x, low.y, high.x, high.y), canvas.seed()));
      std::ranges::copy(span_of(cells), canvas.make_grid(cells.shape(1), cells.shape(0)).begin());
    });
  }
};

struct Renderer : Adapter {
  void build(Setup& setup) { make(Kind::renderer, setup.json_of(keys)); }

  void draw(const Picture& picture) {
    call_python([&] { adapter.attr("draw")(contents_of(picture)); });
  }
  void shutdown(World&) {
    call_python([&] { adapter.attr("close")(); });
  }
};

/// Descriptors only point at their texts.
std::string_view intern(const std::string& text) {
  static std::set<std::string> texts;  // the GIL guards it
  return *texts.insert(text).first;
}

Descriptor with_hooks(const Registration& plugin) {
  const auto& [kind, given_name, digest, keeps_state, state_size, axes] = plugin;
  const std::string_view name = intern(given_name), summary = "In Python";
  if (kind == "system") return system<System>(name, summary);
  if (kind == "behavior") return behavior<Behavior>(name, summary);
  if (kind == "local_planner") return behavior<LocalPlanner>(name, summary);
  if (kind == "planner") return planner<GlobalPlanner>(name, summary);
  if (kind == "controller") return controller<Controller>(name, summary);
  if (kind == "sensor") return sensor<Sensor>(name, summary);
  if (kind == "map") return map<Map>(name, summary);
  if (kind == "renderer") return renderer<Renderer>(name, summary);
  Descriptor model = kinematics<Kinematics>(name, summary);
  model.layout.state_size = state_size;
  const std::size_t with_meaning = std::min(axes.size(), model.layout.command.size());
  for (std::size_t k = 0; k < with_meaning; ++k)
    model.layout.command[k] = static_cast<Axis>(axes[k]);
  model.layout.more_commands = axes.size() - with_meaning;
  return model;
}

}  // namespace

Descriptor describe(const Registration& plugin) {
  const auto& [kind, name, digest, keeps_state, state_size, axes] = plugin;
  Descriptor descriptor = with_hooks(plugin);
  descriptor.digest = intern(digest);
  if (keeps_state) return descriptor;
  descriptor.stateless = true;
  // A reset makes new bodies, which a controller has to find.
  if (descriptor.kind != Kind::controller) descriptor.reset = nullptr;
  descriptor.save = nullptr;
  descriptor.load = nullptr;
  descriptor.measure = nullptr;
  descriptor.report_status = nullptr;
  return descriptor;
}

void bind_hooks(nb::module_& module) {
  module.def("report_tracebacks", [] { reports_tracebacks = true; });
}

}  // namespace paddock::python
