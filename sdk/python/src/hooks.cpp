// Plugins whose hooks call an adapter of paddock/_adapters.py, which has checked what they return.
#include <set>

#include "view.hpp"

namespace paddock::python {
namespace {

/// Gives false if Python raised. The step then goes on, and its caller gets the exception.
template <class Call>
bool try_python(const Call& call) {
  const nb::gil_scoped_acquire locked;
  try {
    call();
    return true;
  } catch (const nb::python_error&) {
    if (!raised) raised = std::current_exception();
    return false;
  }
}

template <class Call>
void call_python(const Call& call) {
  if (!try_python(call)) throw Error("it raised an exception");
}

/// A view for the length of one call. Posting to a world is safe from any hook.
class Loan {
 public:
  explicit Loan(const World& world) : view(nb::cast(View(const_cast<World*>(&world)))) {}
  ~Loan() { nb::inst_ptr<View>(view)->expire(); }

  const nb::object view;
};

Given<double> table_of(nb::handle array, std::size_t rows, std::size_t width) {
  auto table = nb::cast<Given<double>>(array);
  if (table.size() != rows * width) throw Error("its result has the wrong size");
  return table;
}

struct Adapter {
  Setting keys;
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
  void make(Kind kind, std::string_view json, int group = -1) {
    std::string problem;
    call_python([&] {
      adapter = nb::module_::import_("paddock._adapters").attr("make")(name_of(kind), json, group);
      nb::try_cast(adapter, problem, false);
    });
    if (!problem.empty()) throw Error(problem, ".");
  }

  void reset(World&) const {
    call_python([&] { adapter.attr("reset")(); });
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
  void build(Setup& setup) { make(Kind::behavior, setup.json_of(keys), setup.group()); }

  void decide(const Agents& agents) {
    call_python([&] {
      const Loan loan(agents.world);
      const auto ids = copy_array<std::int64_t>(
          agents.world.bodies().id.subspan(agents.first_index, agents.size), {agents.size});
      const auto commands = nb::cast<Given<double>>(
          adapter.attr("decide")(loan.view, ids, agents.ignored_roles, agents.step_key));
      if (commands.ndim() != 2 || commands.shape(0) != agents.size ||
          commands.shape(1) > agents.command.count)
        throw Error("its result has the wrong size");
      for (std::size_t at = 0; at < commands.size(); ++at)
        agents.command[at % commands.shape(1)][at / commands.shape(1)] = commands.data()[at];
    });
  }
};

struct Kinematics : Adapter {
  static constexpr Layout layout{.command = {Axis::other}};
  Layout own;

  void build(Setup& setup) {
    own = setup.layout();
    make(Kind::kinematics, setup.json_of(keys));
  }

  void move(const Drive& drive) {
    const std::size_t size = own.state_size, width = own.command_size();
    const auto state_at = [&](std::size_t at) -> double& {
      const std::size_t k = at % size;
      return (k == 0   ? drive.x
              : k == 1 ? drive.y
              : k == 2 ? drive.theta
                       : drive.extra[k - 3])[at / size];
    };
    try_python([&] {
      Array<double> state({drive.size, size}), command = Array<double>({drive.size, width});
      for (std::size_t at = 0; at < state.size(); ++at) state.data()[at] = state_at(at);
      for (std::size_t at = 0; at < command.size(); ++at)
        command.data()[at] = drive.command[at % width][at / width];
      const Given<double> next = table_of(
          adapter.attr("move")(state, command, drive.dt, drive.step_key), drive.size, size);
      for (std::size_t at = 0; at < next.size(); ++at) state_at(at) = next.data()[at];
    });
  }
};

struct Sensor : Adapter {
  std::vector<Channel<double>> channels;

  void build(Setup& setup) {
    make(Kind::sensor, setup.json_of(keys));
    call_python([&] {
      for (const auto& [name, width] :
           nb::cast<std::vector<std::tuple<std::string, std::size_t>>>(adapter.attr("channels")))
        channels.push_back(setup.reading<double>(name, width));
    });
  }

  void sense(const Sensors& sensors) {
    try_python([&] {
      const Loan loan(sensors.world);
      Array<std::int64_t> ids = Array<std::int64_t>({sensors.size});
      for (std::size_t i = 0; i < sensors.size; ++i)
        ids.data()[i] = to_number(sensors.bodies.id[sensors.carrier[i]]);
      const nb::object results = adapter.attr("sense")(loan.view, ids, sensors.step_key);
      for (std::size_t k = 0; k < channels.size(); ++k) {
        const Table<double> rows = channels[k].of(sensors);
        std::ranges::copy(span_of(table_of(results[k], rows.count, rows.length)), rows.data);
      }
    });
  }
};

struct Map : Adapter {
  void generate(MapCanvas& canvas) {
    make(Kind::map, canvas.json_of(keys));
    call_python([&] {
      const auto [low, high] = canvas.extent();
      const auto cells = nb::cast<Given<std::uint8_t>>(
          adapter.attr("generate")(std::tuple(low.x, low.y, high.x, high.y), canvas.seed()));
      std::ranges::copy(span_of(cells), canvas.make_grid(cells.shape(1), cells.shape(0)).begin());
    });
  }
};

/// Descriptors only point at their texts.
std::string_view keep(const std::string& text) {
  static std::set<std::string> texts;  // the GIL guards it
  return *texts.insert(text).first;
}

}  // namespace

Descriptor describe(const Registration& plugin) {
  const auto& [kind, given_name, given_summary, state_size, axes] = plugin;
  const std::string_view name = keep(given_name), summary = keep(given_summary);
  if (kind == "behavior") return behavior<Behavior>(name, summary);
  if (kind == "sensor") return sensor<Sensor>(name, summary);
  if (kind == "map") return map<Map>(name, summary);
  Descriptor model = kinematics<Kinematics>(name, summary);
  model.layout.state_size = state_size;
  for (std::size_t k = 0; k < axes.size(); ++k)
    model.layout.command.at(k) = static_cast<Axis>(axes[k]);
  return model;
}

}  // namespace paddock::python
