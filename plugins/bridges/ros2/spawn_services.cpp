// The services that add objects.
#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include <paddock/text.hpp>

#include "results.hpp"
#include "services.hpp"

namespace ros {
namespace {

constexpr std::uint8_t name_not_unique = 101, name_invalid = 102, unsupported_format = 103,
                       no_resource = 104, namespace_invalid = 105, resource_parse_error = 106,
                       invalid_spawn_pose = 109, entities_spawn_failed = 150;

/// A `SpawnEntity`. A braced list reads its fields in order.
struct Order {
  static Order read(Reader& in) {
    return {in.text(),  in.boolean(),         in.text(), in.text(), in.text(),
            in.frame(), in.read<PoseFields>()};
  }

  std::string name;
  bool may_rename;
  std::string uri, resource, space, frame;
  PoseFields pose;
};

/// One entry of a world file, with this name and pose in place of its own.
std::string entry_with(std::string_view resource, const std::string& name, Pose pose) {
  const std::string text = decode_text(resource);
  std::string entry;
  for (const std::string_view line : split(text, '\n')) {
    if (!entry.empty()) entry.append("\n  ").append(line);
    else if (line.starts_with("robot:") || line.starts_with("obstacle:"))
      entry = std::string(line).insert(line.find(':') + 1, "\n <<:");
    else if (!trim(line).empty() && !trim(line).starts_with('#')) break;
  }
  if (entry.empty())
    throw Refusal{unsupported_format,
                  "the resource must be YAML that begins with 'robot:' or 'obstacle:'"};
  return fmt::format(
      "{}\n number: 1\n distribution: {{name: manual}}\n name: {}\n state: [{}, {}, {}]", entry,
      quote(name), pose.x, pose.y, pose.theta);
}

/// The name that the resource gives its object, if any.
std::string name_within(const std::string& resource) try {
  const YAML::Node sections = YAML::Load(decode_text(resource));
  for (const auto& section : sections) {
    const YAML::Node entry = section.second.IsSequence() ? section.second[0] : section.second;
    return entry["name"].as<std::string>("");
  }
  return "";
} catch (const YAML::Exception&) {
  return "";  // the world's own reader says what is wrong with it
}

/// Posts the spawn and gives its name, which joins those that are `promised`.
std::string post_spawn(World& world, const Order& order, std::set<std::string>& promised) {
  require_map_frame(order.frame);
  const Pose pose = or_refuse(invalid_spawn_pose, [&] { return planar_pose(order.pose); });
  if (!order.uri.empty())
    throw Refusal{unsupported_format, "give the entity as resource_string, and no uri"};
  if (order.resource.empty()) throw Refusal{no_resource, "give the entity as resource_string"};
  const std::string wanted = order.name.empty() ? name_within(order.resource) : order.name;
  if (wanted.empty() && !order.may_rename)
    throw Refusal{name_invalid, "give a name, or allow renaming"};
  if (!order.space.empty() && order.space != wanted && order.space != '/' + wanted)
    throw Refusal{namespace_invalid, "a robot's namespace is its name"};
  std::string name = wanted;
  for (int count = 2; name.empty() || world.find(name) != nobody || promised.contains(name);
       ++count) {
    if (!order.may_rename) throw Refusal{name_not_unique, "an object has that name"};
    name = fmt::format("{}_{}", wanted.empty() ? "entity" : wanted, count);
  }
  const std::string entry = entry_with(order.resource, name, pose);
  or_refuse(resource_parse_error,
            [&] { return world.post({.kind = Request::Kind::spawn, .text = entry}); });
  promised.insert(name);
  return name;
}

}  // namespace

Services::When Services::spawn(World& world, Reader& in, Writer& out) {
  std::set<std::string> promised;
  const std::string name = post_spawn(world, Order::read(in), promised);
  out.append(result::ok, no_text, name);
  return When::after_change;
}

Services::When Services::spawn_many(World& world, Reader& in, Writer& out) {
  std::vector<Order> orders;  // all are read first, so that a broken request changes nothing
  for (std::size_t left = in.count(); left > 0; --left) orders.push_back(Order::read(in));
  std::set<std::string> promised;
  std::vector<std::tuple<std::uint8_t, std::string, std::string>> outcomes;
  for (const Order& order : orders) {
    try {
      outcomes.emplace_back(result::ok, "", or_refuse(resource_parse_error, [&] {
                              return post_spawn(world, order, promised);
                            }));
    } catch (const Refusal& refusal) {
      outcomes.emplace_back(refusal.code, printable(refusal.why), "");
    }
  }
  if (promised.size() == orders.size()) out.append(result::ok, no_text);
  else out.append(entities_spawn_failed, "not every entity was spawned");
  out.append(static_cast<std::uint32_t>(outcomes.size()));
  for (const auto& [code, why, name] : outcomes) out.append(code, why, name);
  return When::after_change;
}

}  // namespace ros
