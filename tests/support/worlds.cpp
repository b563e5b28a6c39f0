#include "support/worlds.hpp"

#include <hwy/targets.h>

namespace test {

std::unique_ptr<Host> host_with(std::initializer_list<Descriptor> plugins) {
  std::unique_ptr<Host> host = make_host();
  for (const Descriptor& plugin : plugins) host->add(plugin);
  return host;
}

WorldPtr load(Host& host, const std::string& text, LoadOptions options) {
  std::string warnings;
  const auto keep = [&](std::string_view line) {
    if (line.find(": warning: ") != std::string_view::npos) warnings += line;
  };
  if (!options.on_warning) options.on_warning = keep;
  if (options.path.empty()) options.path = "w.yaml";
  options.text = text;
  WorldPtr world = host.load(options);
  if (!warnings.empty()) FAIL(warnings);
  return world;
}

WorldPtr load(const std::string& text, LoadOptions options) {
  static const std::unique_ptr<Host> host = make_host();
  return load(*host, text, options);
}

std::string error_of(const std::string& text, LoadOptions options) {
  try {
    load(text, options);
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  FAIL("this loads:\n" << text);
  return {};
}

std::string warnings_of(const std::string& text) {
  std::string lines;
  const auto keep = [&](std::string_view line) { (lines += line) += '\n'; };
  load(text, {.on_warning = keep});
  return lines;
}

Index index_of(const World& world, std::string_view name) {
  const Index index = world.find(name);
  if (index == nobody) FAIL("no object is named " << name);
  return index;
}

Pose pose_of(const World& world, std::string_view name) {
  return world.bodies().pose(index_of(world, name));
}

bool has_flag(const World& world, std::string_view name, Flags flags) {
  return world.bodies().is(index_of(world, name), flags);
}

std::vector<double> reading(const World& world, std::string_view name, std::string_view channel,
                            std::size_t slot) {
  const SensorInfo sensor = world.sensor(index_of(world, name), slot);
  std::vector<double> values;
  for (const ChannelData* data : sensor.channels) {
    if (data->name != channel) continue;
    data->visit_row(data->role == ChannelData::Role::shared ? 0 : sensor.row, [&](auto row) {
      for (const auto value : row) values.push_back(static_cast<double>(value));
    });
    return values;
  }
  FAIL(name << " has no channel " << channel);
  return values;
}

void drive(World& world, std::string_view name, const std::vector<double>& command) {
  world.post({Request::Kind::drive, world.bodies().id[index_of(world, name)], command});
}

void for_each_target(const std::function<void()>& body) {
  struct Restore {
    ~Restore() { hwy::SetSupportedTargetsForTest(0); }
  };
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    const Restore restore;
    hwy::SetSupportedTargetsForTest(target);
    INFO("target " << hwy::TargetName(target));
    body();
  }
}

}  // namespace test
