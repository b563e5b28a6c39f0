#include "inspector.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <paddock/clearance.hpp>
#include <paddock/object_channels.hpp>
#include <paddock/status.hpp>
#include <set>

namespace teleoperation {
namespace {

using namespace paddock;

void add_number(Frame& frame, std::string_view name, double value, std::string_view unit) {
  constexpr double largest_whole = 1e9, negligible = 1e-12;
  if (std::isnan(value)) return frame.add_fact({name, "none", "", value});
  const double shown = std::abs(value) < negligible ? 0 : value;
  const bool is_long = std::abs(value) >= 1000 && std::abs(value) < largest_whole;
  frame.add_fact({name,
                  is_long ? fmt::format("{:.10g}", std::round(100 * shown) / 100)
                          : fmt::format("{:.4g}", shown),
                  unit, value});
}

void add_goals(const World& world, Index i, Frame& frame) {
  constexpr std::size_t most_listed = 4;
  const std::vector<Pose> goals = world.goals(i);
  std::vector<std::string> places;
  for (const Pose& goal : std::span(goals).first(std::min(goals.size(), most_listed)))
    places.push_back(fmt::format("({:.2f}, {:.2f})", goal.x, goal.y));
  if (goals.size() > most_listed)
    places.push_back(fmt::format("and {} more", goals.size() - most_listed));
  frame.add_fact({"goals", goals.empty() ? "none" : fmt::format("{}", fmt::join(places, " "))});
  add_number(
      frame, "goal distance",
      goals.empty() ? std::nan("") : length(goals[0].position() - world.bodies().position(i)), "m");
}

void add_channel(const ChannelRow& row, const std::string& name, Frame& frame) {
  constexpr std::size_t most_listed = 8;
  const std::string_view unit = row.channel->unit;
  row.visit([&](const auto values) {
    if (values.size() == 1) return add_number(frame, name, static_cast<double>(values[0]), unit);
    if (values.size() <= most_listed) {
      for (std::size_t k = 0; k < values.size(); ++k)
        add_number(frame, fmt::format("{}[{}]", name, k), static_cast<double>(values[k]), unit);
      return;
    }
    if (row.channel->shape[2] != 0) return frame.add_fact({name, "an image"});
    double least = std::nan("");
    for (const auto value : values) least = std::fmin(least, static_cast<double>(value));
    add_number(frame, fmt::format("least of {} {}", values.size(), name), least, unit);
  });
}

void add_channels(const World& world, Index i, Frame& frame) {
  std::vector<std::pair<std::string, ChannelRow>> rows;
  std::set<std::string> taken{"status", "x", "y", "heading", "speed", "goals", "clearance"};
  world.service<ObjectChannels>()->owners(i, [&](const ChannelOwner& owner) {
    for (const ChannelData* channel : owner.channels) {
      if (channel->role == ChannelData::Role::shared) continue;
      std::string name(channel->name);
      for (int k = 2; !taken.insert(name).second; ++k)
        name = fmt::format("{} ({})", channel->name, k);
      rows.emplace_back(name, owner.row_of(*channel));
    }
  });
  // What plugins keep for themselves comes last.
  std::ranges::stable_sort(rows, {}, [](const auto& entry) {
    return entry.second.channel->role == ChannelData::Role::state &&
           entry.second.channel->unit.empty();
  });
  for (const auto& [name, row] : rows) add_channel(row, name, frame);
}

}  // namespace

void add_facts(const World& world, Index i, Frame& frame) {
  const Bodies& bodies = world.bodies();
  const bool can_move = i < bodies.moving;
  frame.add_fact({"status", world.service<Statuses>()->of(i).text});
  add_number(frame, "x", bodies.x[i], "m");
  add_number(frame, "y", bodies.y[i], "m");
  add_number(frame, "heading", bodies.theta[i], "rad");
  if (can_move) {
    add_number(frame, "speed", length({bodies.vx[i], bodies.vy[i]}), "m/s");
    add_goals(world, i, frame);
    add_number(frame, "clearance", clearance_of(world, i), "m");
  }
  add_channels(world, i, frame);
}

}  // namespace teleoperation
