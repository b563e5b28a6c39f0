#include "run/time_plot.hpp"

#include <fmt/format.h>

#include <map>
#include <paddock/clearance.hpp>
#include <paddock/object_channels.hpp>
#include <paddock/text.hpp>
#include <set>

namespace paddock::tools {
namespace {

constexpr std::size_t most_plotted_points = 20'000'000;
const double no_value = std::nan("");

/// What every object has, though no plugin keeps it.
const std::map<std::string_view, std::string_view> motion_labels{
    {"x", "x (m)"},
    {"y", "y (m)"},
    {"theta", "Heading (rad)"},
    {"speed", "Speed (m/s)"},
    {"turn_rate", "Turn rate (rad/s)"},
    {"clearance", "Clearance (m)"},
    {"goal_distance", "Distance to the goal (m)"}};

}  // namespace

TimePlot::TimePlot(const TimePlotOptions& options, const World& world)
    : path_(options.path),
      file_(options.path, world),
      chart_{.x_label = "Time (s)", .is_over_time = true} {
  check_chart_path(path_);
  chart_.inches = parse_chart_size(options.size, "--plot-size");
  choose_objects(world, options.objects);
  const std::vector<std::string> usual{"speed", "clearance"};
  for (const std::string& text : options.channels.empty() ? usual : options.channels)
    add_panel(world, text);
  record(world);
}

void TimePlot::choose_objects(const World& world, std::span<const std::string> names) {
  const auto follow = [&](Index i) {
    objects_.push_back({world.bodies().id[i]});
    chart_.legend.emplace_back(world.object(i).name);
  };
  for (const std::string& name : names) {
    const Index i = world.find(name);
    if (i == nobody || world.bodies().is(i, flag::map))
      throw Error(fmt::format("--of: error: there is no object named {}", quote(name)));
    follow(i);
  }
  for (const Index i : world.in_id_order()) {
    if (names.empty() && world.bodies().is(i, flag::robot)) follow(i);
  }
  if (objects_.empty() || objects_.size() > Chart::most_series)
    throw Error(fmt::format(
        "--plot: error: it takes 1 to {} objects, and there are {}; name some with --of",
        Chart::most_series, objects_.size()));
}

void TimePlot::add_panel(const World& world, const std::string& text) {
  Quantity quantity{text};
  if (const std::size_t open = text.rfind('['); open != std::string::npos && text.ends_with(']')) {
    const double item = parse_number(text.substr(open + 1, text.size() - open - 2)).value_or(-1);
    if (!(item >= 0 && item < 1e9 && item == std::floor(item)))
      throw Error(
          fmt::format("--channel {}: error: items count from 0, as in ranges[0]", quote(text)));
    quantity = {text.substr(0, open), static_cast<std::size_t>(item)};
  }

  std::map<std::string_view, std::size_t> widths;
  std::map<std::string_view, std::string_view> units;
  for (const auto& [name, label] : motion_labels) widths[name] = 1;
  for (const Followed& object : objects_) {
    world.service<ObjectChannels>()->owners(
        world.index_of(object.id), [&](const ChannelOwner& owner) {
          for (const ChannelData* channel : owner.channels) {
            widths[channel->name] = std::max(widths[channel->name], channel->width);
            units[channel->name] = channel->unit;
          }
        });
  }
  if (!widths.contains(quantity.name)) {
    std::string known;
    for (const auto& [name, width] : widths) known += (known.empty() ? "" : ", ") + printable(name);
    throw Error(fmt::format("--channel {}: error: there is no such channel; there are {}",
                            quote(text), known));
  }
  const std::size_t width = widths[quantity.name];
  if (quantity.item.value_or(0) >= width)
    throw Error(fmt::format("--channel {}: error: it has only {} number{}", quote(text), width,
                            width == 1 ? "" : "s"));

  std::string label = width > 1 && !quantity.item ? "Least of " + text : as_words(text);
  if (!units[quantity.name].empty()) label += fmt::format(" ({})", units[quantity.name]);
  if (const auto found = motion_labels.find(quantity.name); found != motion_labels.end())
    label = found->second;
  chart_.panels.push_back({label, std::vector<Chart::Series>(objects_.size())});
  quantities_.push_back(quantity);
}

double TimePlot::read(const World& world, Index i, const Quantity& quantity,
                      const Followed& followed) {
  const Bodies& b = world.bodies();
  const std::string& name = quantity.name;
  if (name == "x") return b.x[i];
  if (name == "y") return b.y[i];
  if (name == "theta") return b.theta[i];
  if (name == "speed") return length({b.vx[i], b.vy[i]});
  if (name == "turn_rate") return wrap_angle(b.theta[i] - followed.theta) / world.clock().dt;
  if (name == "goal_distance") return length(Vec2{b.goal_x[i], b.goal_y[i]} - b.position(i));
  if (name == "clearance") return clearance_of(world, i);
  double value = no_value;
  if (const ChannelRow row = world.service<ObjectChannels>()->find(i, name)) {
    row.visit([&](auto values) {
      if (quantity.item.value_or(0) >= values.size()) return;
      value =
          static_cast<double>(quantity.item ? values[*quantity.item] : std::ranges::min(values));
    });
  }
  return value;
}

void TimePlot::forget_after(double time) {
  for (Chart::Panel& panel : chart_.panels) {
    for (Chart::Series& points : panel.series)
      points_ -= std::erase_if(points, [&](const Chart::Point& point) { return point.x > time; });
  }
}

void TimePlot::record(const World& world) {
  points_ += objects_.size() * quantities_.size();
  if (points_ > most_plotted_points)
    throw Error(fmt::format("--plot: error: it holds up to {} points; plot fewer steps or objects",
                            most_plotted_points));
  for (std::size_t line = 0; line < objects_.size(); ++line) {
    const Index i = world.index_of(objects_[line].id);
    if (i == nobody) continue;
    for (std::size_t k = 0; k < quantities_.size(); ++k)
      chart_.panels[k].series[line].push_back(
          {world.clock().time, read(world, i, quantities_[k], objects_[line])});
    objects_[line].theta = world.bodies().theta[i];
  }
}

void TimePlot::finish() { file_.commit_at_shutdown(draw_chart(chart_, path_)); }

}  // namespace paddock::tools
