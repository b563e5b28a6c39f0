// The library's one export, and the Host behind it.
#include <hwy/highway.h>

#include <cstring>

#include "config/describe.hpp"
#include "model/key_tables.hpp"
#include "model/loader.hpp"
#include "paddock/engine.hpp"
#include "simulation.hpp"
#include "storage/archive.hpp"

namespace paddock::core {
namespace {

/// A tool's arguments as the mapping that its parameter table reads.
const Node& to_mapping(Document& document, Target options, std::span<const Argument> arguments) {
  std::vector<Slot> slots;
  flatten(options, slots);
  std::vector<const Node*> items;
  std::vector<std::string_view> seen;
  for (const Argument& first : arguments) {
    if (std::ranges::find(seen, first.name) != seen.end()) continue;
    seen.push_back(first.name);
    const Location location{"sim"};
    std::vector<const Node*> values;
    for (const Argument& argument : arguments) {
      if (argument.name == first.name) values.push_back(&document.scalar(argument.value, location));
    }
    const bool list = std::ranges::any_of(slots, [&](const Slot& slot) {
      return slot.param->name == first.name && slot.value != nullptr &&
             slot.param->type->form == ParamType::Form::list;
    });
    items.push_back(&document.scalar(first.name, location));
    items.push_back(list ? &document.collection(Node::Form::list, values, location)
                         : values.back());
  }
  return document.collection(Node::Form::mapping, items, {"sim"});
}

/// Only a plugin's `build` knows its channels. So before the objects of a large world are made, one
/// of each large entry is built, to see whether all would pass the limit.
void check_channel_bytes(const CheckedWorld& world, Diagnostics& diagnostics) {
  // Fewer objects are quick to make, and `Batch` then checks the limit.
  constexpr std::size_t large_world = 50'000;
  constexpr std::size_t large_entry = 100;
  std::size_t objects = 0;
  std::vector<const Entry*> large;
  for (const Entry& entry : world.entries()) {
    objects += entry.number;
    if (entry.number >= large_entry) large.push_back(&entry);
  }
  if (objects < large_world || large.empty()) return;

  std::vector<std::size_t> bytes;
  try {
    bytes = LoadedWorld::start(world.sample(large), {.headless = true, .on_warning = discard})
                ->channel_bytes();
  } catch (const Error&) {
    return;  // a plugin may miss the other objects; the real build will tell
  }
  std::size_t total = 0;
  for (std::size_t k = 0; k < large.size(); ++k) {
    const Entry& entry = *large[k];
    const std::size_t like_the_last =
        entry.number + 1 - std::min(entry.blueprints.items.size(), entry.number);
    total += bytes[k] * like_the_last;
    if (total <= limit::channel_bytes) continue;
    diagnostics.error(
        entry.location,
        fmt::format("with this entry the readings and other plugin data exceed the limit of {} GiB",
                    limit::channel_bytes >> 30));
    diagnostics.throw_if_failed();
  }
}

class EngineHost final : public Host {
 public:
  explicit EngineHost(std::span<const std::string_view> folders)
      : registry_(std::make_shared<Registry>(folders)) {}

  void plugins(FunctionRef<void(const PluginInfo&)> visit,
               TextSink on_broken) const noexcept override {
    registry_->list(visit, on_broken);
  }
  std::string_view version() const noexcept override { return PADDOCK_VERSION; }
  std::string_view simd() const noexcept override {
    const std::int64_t targets = hwy::SupportedTargets() & HWY_TARGETS;
    const std::int64_t best = targets & -targets;
    return best == HWY_AVX3 ? "AVX-512" : hwy::TargetName(best);
  }

 private:
  Simulation* try_load(const LoadOptions& given, Faults& faults) noexcept override {
    Simulation* world = nullptr;
    detail::guard(faults, [&] {
      LoadOptions options;
      std::memcpy(static_cast<void*>(&options), &given, std::min(given.size, sizeof options));
      if (options.threads < 0 || options.threads > limit::threads)
        throw Error(
            fmt::format("error: the number of threads must be from 0 to {}", limit::threads));
      Diagnostics diagnostics(options.strict);
      const std::string_view state_name =
          options.state_path.empty() ? "(state)" : options.state_path;
      try {
        const bool reads_state = options.state.empty() && !options.state_path.empty();
        const std::string state =
            reads_state ? read_file(std::string(options.state_path), 2 * limit::channel_bytes) : "";
        if (reads_state) options.state = state;
        if (reads_state || !options.state.empty()) options.seed = seed_of_state(options.state);
        CheckedWorld checked(registry_, options, diagnostics);
        check_channel_bytes(checked, diagnostics);
        Model model = std::move(checked).build();
        diagnostics.flush(options.on_warning);
        world = LoadedWorld::start(std::move(model), options).release();
      } catch (const BadState& error) {
        throw Error(fmt::format("{}: error: {}", state_name, error.what()));
      } catch (const LocatedError& error) {
        diagnostics.error(error.location(), error.message);
        diagnostics.throw_if_failed();
      } catch (const std::bad_alloc&) {
        throw Error(
            fmt::format("{}: error: there is not enough memory for this world", options.path));
      }
    });
    return world;
  }

  void try_add(const Library& library, Faults& faults) noexcept override {
    detail::guard(faults, [&] { registry_->add(library); });
  }

  const Descriptor* try_plugin(std::string_view name, Faults& faults) noexcept override {
    return detail::guard(faults, [&] { return &registry_->get(name).descriptor; });
  }

  void try_describe(const Descriptor& descriptor, FunctionRef<void(const ParamInfo&)> visit,
                    Faults& faults) noexcept override {
    detail::guard(faults, [&] {
      const Plugin plugin{descriptor, ""};
      const Node nowhere{.location = {"sim"}};
      describe_params(Instance({&plugin, &nowhere}).params(), visit);
    });
  }

  void try_describe_keys(FunctionRef<void(std::string_view, const ParamInfo&)> visit,
                         Faults& faults) noexcept override {
    detail::guard(faults, [&] { describe_key_tables(*registry_, visit); });
  }

  int try_run(const Descriptor& tool, std::span<const Argument> arguments,
              Faults& faults) noexcept override {
    Descriptor::Invocation invocation{*this, 0};
    detail::guard(faults, [&] {
      if (tool.run == nullptr)
        throw Error(fmt::format("error: {} is not a tool", shown(tool.name)));
      const Plugin plugin{tool, ""};
      Document document;
      const Node nowhere{.location = {"sim"}};
      const Instance instance({&plugin, &nowhere});
      Diagnostics diagnostics(true);
      Binder(diagnostics, registry_->reading_context(""))
          .bind(to_mapping(document, instance.params(), arguments), {instance.params()},
                fmt::format("sim {}", tool.name));
      diagnostics.throw_if_failed();
      detail::Fault fault;
      tool.run(instance.object(), invocation, fault);
      std::string library;
      plugins(
          [&](const PluginInfo& info) {
            if (info.kind == Kind::tool && info.name == tool.name) library = info.library;
          },
          {});
      // An error that says where it lies is the user's to fix, and not the tool's.
      if (fault.failed && !library.empty() && fault.message.find("error: ") == std::string::npos) {
        throw Error(
            fmt::format("sim {}: error: {}\n  the tool is in {}; fix it, or check its arguments",
                        tool.name, fault.message, library));
      }
      fault.rethrow();
    });
    return invocation.exit_status;
  }

  void try_read(std::string_view path, std::span<const Param> params, void* keys,
                TextSink on_warning, Faults& faults) const noexcept override {
    detail::guard(faults, [&] {
      Document document;
      Diagnostics diagnostics;
      const Node& root = document.parse(read_file(std::string(path), limit::file_bytes), path);
      if (!root.is_mapping())
        diagnostics.error(root.location,
                          "the file must hold a mapping, not " + core::describe(root));
      else
        Binder(diagnostics, registry_->reading_context(std::string(path)))
            .bind(root, {Target(params, keys)}, "this file");
      diagnostics.throw_if_failed();
      diagnostics.flush(on_warning);
    });
  }

  Color try_color(std::string_view yaml, Faults& faults) const noexcept override {
    return detail::guard(faults, [&] {
      Color color;
      Document document;
      Diagnostics diagnostics;
      Binder(diagnostics, registry_->reading_context(""))
          .read(document.parse(yaml, "color", false), {.name = "color"}, color);
      diagnostics.throw_if_failed();
      return color;
    });
  }

  std::shared_ptr<Registry> registry_;
};

}  // namespace
}  // namespace paddock::core

paddock::Host* paddock_make_host(const std::string_view* folders, std::size_t count,
                                 paddock::Faults* faults) noexcept {
  return paddock::detail::guard(*faults, [&] {
    return new paddock::core::EngineHost({folders, count});
  });
}
