// Turns plain structs into plugins, and exports them from a library:
//
//   PADDOCK_EXPORT(paddock::behavior<Cruise>("acme.cruise", "Drives straight on"))
//
// Each kind of plugin has its own hooks (see kinds.hpp). A plugin of any kind except keys,
// translator and tool may also have the hooks below. They all run on the stepping thread, in this
// order: physics, kinematics, behaviors, controllers, sensors, systems (the external ones last),
// renderers.
//
//   void build(Setup&)                   once, after the parameters are set
//   void reset(World&)                   after every plugin is built, and on each reset
//   void pre_step(World&)                before behaviors decide
//   void post_step(World&)               after sensors, flags and events
//   void objects_changed(World&)         after objects are added, removed or given new keys
//   void judge(Verdict&)                 when asked whether the run is done, and how it went
//   void measure(Metrics)                when asked for its metrics
//   void report_status(const StatusQuery&)   when asked what an object is doing; see status.hpp
//   void respond(Response&)              when a person presses a key or a button, or clicks
//   void render(const World&, Frame&)    on a step that is drawn
//   void shutdown(World&)                once, last
//   void save(ByteSink)                  to write state that does not fit in a channel
//   void load(std::span<const std::byte>)   to read that state back
//   static constexpr bool external = true   it uses a window, file or socket, so clones omit it
//   static constexpr bool cosmetic = true   its saved state only affects pictures, and isn't hashed
//   static constexpr bool live = true    it is a renderer or a system that steers the run
//
// A kinematics model with a `build` hook may keep data for each row, so the engine gives it
// rollouts one at a time. To get many at once, declare `static constexpr bool batched_rollouts =
// true`. The model must then have no channels, and must find its rows with `Drive::row`.
//
// A controller or a sensor may name keys of its objects, as in `static constexpr std::string_view
// batched_by = "model_file,home"`. Objects that differ in those keys never share a batch. A sensor
// may declare `static constexpr double default_rate = 10`, which is its rate in Hz unless the world
// file gives it a `rate`.
//
// If a renderer's `ready` returns false, the renderer skips that frame. It always gets the last
// frame of a run. If a live system's `ready` returns false, `Simulation::poll_controls` holds the
// step back. Such a system should wait a few ms for its data before it returns false.
#pragma once

#include "paddock/setup.hpp"

namespace paddock {

/// The version of the plugin interface. It rises only if older plugins would no longer work.
inline constexpr std::uint32_t abi_version = 2;

/// The kinds of plugin. kinds.hpp lists the hooks of each kind.
enum class Kind : std::uint8_t {
  kinematics,
  behavior,
  controller,
  sensor,
  map,
  planner,
  physics,
  system,
  renderer,
  keys,
  translator,
  tool
};

inline constexpr std::array<std::string_view, 12> kind_names{
    "kinematics", "behavior", "controller", "sensor", "map",        "planner",
    "physics",    "system",   "renderer",   "keys",   "translator", "tool"};

constexpr std::string_view name_of(Kind kind) { return kind_names[static_cast<std::size_t>(kind)]; }

/// Special aliases. If a world names no plugin for a job, the engine picks one by its alias.
namespace alias {
inline constexpr std::string_view for_kind = "default";
/// Marks the default system with a `paint` hook.
inline constexpr std::string_view for_painting = "default_painter";
/// Marks the default system with a `pace` hook.
inline constexpr std::string_view for_pacing = "default_controls";
/// Marks the plugin that is used when no other plugin of its kind has the requested name.
inline constexpr std::string_view for_any_name = "*";
}  // namespace alias

class Host;
class KeyReading;
struct Placement;
struct StatusQuery;
struct Translation;
struct ColorName;
using ByteSink = FunctionRef<void(std::span<const std::byte>)>;

template <class Argument>
using Hook = void (*)(void* plugin, Argument& argument, Faults& faults) noexcept;

/// Describes a plugin as plain data. New fields go at the end, and are zero for older plugins.
struct Descriptor {
  struct Drawing {
    const World& world;
    Frame& frame;
  };
  struct Invocation {
    Host& host;
    int exit_status;
  };

  Kind kind = Kind::system;
  bool parallel = false, external = false, live = false;
  std::string_view name, summary, aliases;
  std::span<const Param> params;
  Layout layout;
  bool batched_rollouts = false, has_substeps = false;
  Section section = Section::object;

  void* (*create)(Faults& faults) noexcept = nullptr;
  void (*destroy)(void* plugin) noexcept = nullptr;
  Hook<Setup> build = nullptr;
  Hook<World> reset = nullptr, pre_step = nullptr, post_step = nullptr, objects_changed = nullptr,
              shutdown = nullptr;
  Hook<Verdict> judge = nullptr;
  Hook<const Metrics> measure = nullptr;
  Hook<Response> respond = nullptr;
  Hook<const Drawing> render = nullptr, paint = nullptr;
  Hook<const ByteSink> save = nullptr;
  Hook<const std::span<const std::byte>> load = nullptr;
  Hook<const Drive> move = nullptr, velocity = nullptr;
  Hook<const Steering> command_for = nullptr;
  Hook<const Agents> decide = nullptr;
  Hook<const PathQuery> path = nullptr;
  Hook<const Control> update = nullptr, control = nullptr;
  Hook<const Sensors> sense = nullptr;
  Hook<MapCanvas> generate = nullptr;
  Hook<const PlanQuery> plan = nullptr;
  Hook<const FleetQuery> plan_fleet = nullptr;
  Hook<Motion> integrate = nullptr, resolve = nullptr;
  Hook<const GoalAssignment> assign_goals = nullptr;
  Hook<const Commands> command = nullptr, limit = nullptr;
  Hook<Pacing> pace = nullptr;
  Hook<const Picture> draw = nullptr;
  Hook<bool> ready = nullptr;
  Hook<KeyReading> apply = nullptr, finish = nullptr;
  Hook<Placement> place = nullptr;
  Hook<Translation> translate = nullptr;
  Hook<ColorName> read_color = nullptr;
  Hook<Invocation> run = nullptr;
  std::string_view batched_by;
  double default_rate = 0;
  Hook<const StatusQuery> report_status = nullptr;
  bool cosmetic = false;
  /// True if the plugin keeps no state outside its channels, even though only one thread at a time
  /// may call its hook.
  bool stateless = false;
  /// A hash of the code of a plugin that has no library. A sweep uses it to detect changes.
  std::string_view digest;

  /// Returns a copy with these comma-separated aliases. The engine treats the names in
  /// `paddock::alias` specially.
  constexpr Descriptor also_named(std::string_view names) const {
    Descriptor renamed = *this;
    renamed.aliases = names;
    return renamed;
  }
};

/// The list of plugins that a library exports, under the symbol `paddock_library`.
struct Library {
  std::uint32_t abi = abi_version;
  std::uint32_t descriptor_size = sizeof(Descriptor);
  const Descriptor* descriptors = nullptr;
  std::size_t count = 0;
};

namespace detail {

/// Casts to the class that declares a hook. Without this, GCC takes a call to an inherited hook for
/// type punning.
template <class Member, class Owner>
Owner* as_owner(Member Owner::*, std::type_identity_t<Owner>* plugin) {
  return plugin;
}

template <class T, auto Method, class Argument>
void call(void* plugin, Argument& argument, Faults& faults) noexcept {
  const auto method = [&](auto&... arguments) {
    if constexpr (std::is_member_pointer_v<decltype(Method)>) {
      return (as_owner(Method, static_cast<T*>(plugin))->*Method)(arguments...);
    } else {
      return Method(arguments...);
    }
  };
  guard(faults, [&] {
    if constexpr (std::is_same_v<Argument, const Descriptor::Drawing>) {
      method(argument.world, argument.frame);
    } else if constexpr (std::is_same_v<Argument, Descriptor::Invocation>) {
      argument.exit_status = method(argument.host);
    } else if constexpr (std::is_same_v<Argument, bool>) {
      argument = method();
    } else {
      method(argument);
    }
  });
}

/// True if a hook leaves its plugin unchanged, so that several threads may call it at once.
template <class T, auto Method, class Argument>
inline constexpr bool is_const_hook =
    !std::is_member_pointer_v<decltype(Method)> ||
    std::is_invocable_v<decltype(Method), const T&, const Argument&>;

template <class T>
void* create(Faults& faults) noexcept {
  return guard(faults, [&] { return new T(); });
}

template <class T>
void destroy(void* plugin) noexcept {
  delete static_cast<T*>(plugin);
}

// A hook is found by its name alone, so that a wrong signature fails to compile.
#define PADDOCK_HAS_HOOK(hook) \
  requires { requires !std::is_member_object_pointer_v<decltype(&T::hook)>; }
#define PADDOCK_OPTIONAL_HOOK(d, hook) \
  if constexpr (PADDOCK_HAS_HOOK(hook)) (d).hook = &detail::call<T, &T::hook>

template <class T>
constexpr Descriptor describe(Kind kind, std::string_view name, std::string_view summary) {
  Descriptor d{.kind = kind, .name = name, .summary = summary};
  if constexpr (requires { T::params; }) d.params = T::params;
  if constexpr (requires { T::external; }) d.external = T::external;
  if constexpr (requires { T::cosmetic; }) d.cosmetic = T::cosmetic;
  if constexpr (requires { T::batched_by; }) d.batched_by = T::batched_by;
  d.create = &create<T>;
  d.destroy = &destroy<T>;
  PADDOCK_OPTIONAL_HOOK(d, build);
  PADDOCK_OPTIONAL_HOOK(d, reset);
  PADDOCK_OPTIONAL_HOOK(d, pre_step);
  PADDOCK_OPTIONAL_HOOK(d, post_step);
  PADDOCK_OPTIONAL_HOOK(d, objects_changed);
  PADDOCK_OPTIONAL_HOOK(d, judge);
  PADDOCK_OPTIONAL_HOOK(d, measure);
  PADDOCK_OPTIONAL_HOOK(d, report_status);
  PADDOCK_OPTIONAL_HOOK(d, respond);
  PADDOCK_OPTIONAL_HOOK(d, render);
  PADDOCK_OPTIONAL_HOOK(d, shutdown);
  PADDOCK_OPTIONAL_HOOK(d, save);
  PADDOCK_OPTIONAL_HOOK(d, load);
  return d;
}

/// An ELF note with the ABI version and a line "kind/name,alias,..." for each plugin. The engine
/// reads it from the file, to learn what a library holds without running any of its code.
template <std::size_t Size>
struct Manifest {
  std::uint32_t owner_size = 8, text_size = Size, abi = abi_version;
  std::array<char, 8> owner{"Paddock"};
  std::array<char, Size> text{};
};

template <const auto& Descriptors>
constexpr auto manifest() {
  constexpr auto write = [](char* out) {
    std::size_t size = 0;
    const auto put = [&](std::string_view text) {
      for (const char letter : text) {
        if (out != nullptr) out[size] = letter;
        ++size;
      }
    };
    for (const Descriptor& d : Descriptors) {
      for (const std::string_view text : {name_of(d.kind), {"/"}, d.name, {","}, d.aliases, {"\n"}})
        put(text);
    }
    return size;
  };
  Manifest<(write(nullptr) + 3) / 4 * 4> note;
  write(note.text.data());
  return note;
}

}  // namespace detail

/// Describes `T` as a kinematics model. `T` needs a `layout` and a `move` hook.
template <class T>
constexpr Descriptor kinematics(std::string_view name, std::string_view summary) {
  Descriptor d = detail::describe<T>(Kind::kinematics, name, summary);
  static_assert(T::layout.state_size >= 3 && T::layout.command_size() >= 1);
  d.layout = T::layout;
  d.move = &detail::call<T, &T::move>;
  d.parallel = detail::is_const_hook<T, &T::move, Drive>;
  // Under UBSan, GCC can't compare `d.build` with null at compile time.
  d.batched_rollouts = !PADDOCK_HAS_HOOK(build);
  if constexpr (requires { T::batched_rollouts; }) d.batched_rollouts = T::batched_rollouts;
  PADDOCK_OPTIONAL_HOOK(d, velocity);
  PADDOCK_OPTIONAL_HOOK(d, command_for);
  return d;
}

/// Describes `T` as a behavior. `T` needs a `decide` hook.
template <class T>
constexpr Descriptor behavior(std::string_view name, std::string_view summary) {
  Descriptor d = detail::describe<T>(Kind::behavior, name, summary);
  d.decide = &detail::call<T, &T::decide>;
  d.parallel = detail::is_const_hook<T, &T::decide, Agents>;
  PADDOCK_OPTIONAL_HOOK(d, path);
  return d;
}

/// Describes `T` as a controller. `T` needs an `update` or a `control` hook.
template <class T>
constexpr Descriptor controller(std::string_view name, std::string_view summary) {
  Descriptor d = detail::describe<T>(Kind::controller, name, summary);
  constexpr bool updates = requires { &T::update; };
  constexpr bool controls = requires { &T::control; };
  static_assert(updates || controls, "a controller needs the hook update or control");
  PADDOCK_OPTIONAL_HOOK(d, update);
  PADDOCK_OPTIONAL_HOOK(d, control);
  d.parallel = true;
  if constexpr (updates) d.parallel &= detail::is_const_hook<T, &T::update, Control>;
  if constexpr (controls) d.parallel &= detail::is_const_hook<T, &T::control, Control>;
  return d;
}

/// Describes `T` as a sensor. `T` needs a `sense` hook.
template <class T>
constexpr Descriptor sensor(std::string_view name, std::string_view summary) {
  Descriptor d = detail::describe<T>(Kind::sensor, name, summary);
  if constexpr (requires { T::default_rate; }) d.default_rate = T::default_rate;
  d.sense = &detail::call<T, &T::sense>;
  d.parallel = detail::is_const_hook<T, &T::sense, Sensors>;
  return d;
}

/// Describes `T` as a map. `T` needs a `generate` hook.
template <class T>
constexpr Descriptor map(std::string_view name, std::string_view summary) {
  Descriptor d = detail::describe<T>(Kind::map, name, summary);
  d.generate = &detail::call<T, &T::generate>;
  return d;
}

/// Describes `T` as a planner. `T` needs a `plan` or a `plan_fleet` hook.
template <class T>
constexpr Descriptor planner(std::string_view name, std::string_view summary) {
  Descriptor d = detail::describe<T>(Kind::planner, name, summary);
  static_assert(
      requires { &T::plan; } || requires { &T::plan_fleet; },
      "a planner needs the hook plan or plan_fleet");
  PADDOCK_OPTIONAL_HOOK(d, plan);
  PADDOCK_OPTIONAL_HOOK(d, plan_fleet);
  return d;
}

/// Describes `T` as a physics plugin. `T` needs a `resolve` hook.
template <class T>
constexpr Descriptor physics(std::string_view name, std::string_view summary) {
  Descriptor d = detail::describe<T>(Kind::physics, name, summary);
  d.resolve = &detail::call<T, &T::resolve>;
  if constexpr (requires { T::has_substeps; }) d.has_substeps = T::has_substeps;
  PADDOCK_OPTIONAL_HOOK(d, integrate);
  PADDOCK_OPTIONAL_HOOK(d, translate);
  return d;
}

/// Describes `T` as a system, which acts on the whole world. All of its hooks are optional.
template <class T>
constexpr Descriptor system(std::string_view name, std::string_view summary) {
  Descriptor d = detail::describe<T>(Kind::system, name, summary);
  if constexpr (requires { T::live; }) d.live = T::live;
  PADDOCK_OPTIONAL_HOOK(d, assign_goals);
  PADDOCK_OPTIONAL_HOOK(d, command);
  PADDOCK_OPTIONAL_HOOK(d, limit);
  PADDOCK_OPTIONAL_HOOK(d, paint);
  PADDOCK_OPTIONAL_HOOK(d, pace);
  PADDOCK_OPTIONAL_HOOK(d, ready);
  return d;
}

/// Describes `T` as a renderer. `T` needs a `draw` hook.
template <class T>
constexpr Descriptor renderer(std::string_view name, std::string_view summary) {
  Descriptor d = detail::describe<T>(Kind::renderer, name, summary);
  d.draw = &detail::call<T, &T::draw>;
  d.external = true;
  if constexpr (requires { T::live; }) d.live = T::live;
  PADDOCK_OPTIONAL_HOOK(d, ready);
  return d;
}

/// Describes `T` as a keys plugin. Its parameters become keys of `T::section` in every world.
template <class T>
constexpr Descriptor keys(std::string_view name, std::string_view summary) {
  Descriptor d = detail::describe<T>(Kind::keys, name, summary);
  d.section = T::section;
  PADDOCK_OPTIONAL_HOOK(d, apply);
  PADDOCK_OPTIONAL_HOOK(d, finish);
  PADDOCK_OPTIONAL_HOOK(d, place);
  return d;
}

/// Describes `T` as a translator, which rewrites world files before they are checked. See tree.hpp.
template <class T>
constexpr Descriptor translator(std::string_view name, std::string_view summary) {
  Descriptor d = detail::describe<T>(Kind::translator, name, summary);
  PADDOCK_OPTIONAL_HOOK(d, translate);
  PADDOCK_OPTIONAL_HOOK(d, read_color);
  return d;
}

/// Describes `T` as a command of `sim`. `name` is "GROUP TOOL", as typed after `sim`. The
/// parameters of `T` are the command's options.
template <class T>
constexpr Descriptor tool(std::string_view name, std::string_view summary) {
  Descriptor d = detail::describe<T>(Kind::tool, name, summary);
  d.run = &detail::call<T, &T::run>;
  return d;
}

#undef PADDOCK_HAS_HOOK
#undef PADDOCK_OPTIONAL_HOOK

}  // namespace paddock

/// Exports one or more descriptors. Use it once in a library, outside any namespace.
#define PADDOCK_EXPORT(...)                                                               \
  static constexpr std::array paddock_descriptors{__VA_ARGS__};                           \
  [[gnu::used, gnu::aligned(4),                                                           \
    gnu::section(".note.paddock")]] static constexpr auto paddock_manifest =              \
      ::paddock::detail::manifest<paddock_descriptors>();                                 \
  extern "C" [[gnu::visibility("default")]] constexpr ::paddock::Library paddock_library{ \
      .descriptors = paddock_descriptors.data(), .count = paddock_descriptors.size()};
