// A trace is mostly sensor readings, and writing them takes far longer than the step that made
// them. So this is the one place that writes JSON without nlohmann-json, which is slower and writes
// a float with a double's digits.
#include "run/trace.hpp"

#include <fmt/core.h>

#include <charconv>
#include <paddock/object_channels.hpp>
#include <paddock/physics3d.hpp>
#include <paddock/text.hpp>

namespace paddock::tools {
namespace {

constexpr std::size_t piece_bytes = 1 << 16;  // of a line, that are gathered for one write
constexpr std::size_t pose_size = 3;          // x, y and theta, with which a state begins

/// The shortest text that reads back as the same number; null if it is not finite.
template <class Number>
void append_number(std::string& out, Number number) {
  if (!std::isfinite(static_cast<double>(number))) {
    out += "null";
    return;
  }
  std::array<char, 32> text{};  // a double takes up to 24
  out.append(text.data(), std::to_chars(text.data(), text.data() + text.size(), number).ptr);
}

template <class Number>
void append_list(std::string& out, std::span<Number> numbers) {
  out += '[';
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    if (i > 0) out += ',';
    append_number(out, numbers[i]);
  }
  out += ']';
}

}  // namespace

Trace::Trace(const std::string& path, const World& world)
    : file_(path, world, {}, Content::history) {
  const auto ends_here = [&](std::istream& earlier) {
    std::string last_line, start;
    for (std::string line; std::getline(earlier, line);) last_line = line;
    make_line(world, [&](std::string_view piece) { start += piece; });
    return last_line == trim(start);
  };
  if (!file_.append_to_earlier_part(ends_here)) record(world);
}

void Trace::record(const World& world) {
  make_line(world, [&](std::string_view piece) { file_.write(piece); });
}

void Trace::make_line(const World& world, FunctionRef<void(std::string_view)> write) {
  is_3d_ = world.service<Physics3d>() != nullptr;
  line_ = fmt::format(R"({{"step":{},"time":{:.15g},"objects":[)", world.clock().step,
                      world.clock().time);
  for (const char* separator = ""; const Index i : world.in_id_order()) {
    if (world.bodies().is(i, flag::map)) continue;
    line_ += separator;
    separator = ",";
    add_object(world, i);
    if (line_.size() < piece_bytes) continue;
    write(line_);
    line_.clear();
  }
  line_ += "]}\n";
  write(line_);
}

void Trace::add_object(const World& world, Index i) {
  const Bodies& bodies = world.bodies();
  const ObjectInfo object = world.object(i);
  line_ += R"({"name":)" + quote(object.name) + R"(,"state":)";
  numbers_ = {bodies.x[i], bodies.y[i], bodies.theta[i]};
  for (std::size_t k = pose_size; k < object.state_size; ++k)
    numbers_.push_back(bodies.extra[k - pose_size][i]);
  append_list(line_, std::span(numbers_));
  line_ += R"(,"velocity":)";
  numbers_.clear();
  for (std::size_t k = 0; k < object.command_size; ++k)
    numbers_.push_back(bodies.last_command[k][i]);
  append_list(line_, std::span(numbers_));
  line_ += bodies.is(i, flag::arrived) ? R"(,"arrive":true)" : R"(,"arrive":false)";
  line_ += bodies.is(i, flag::collided) ? R"(,"collision":true)" : R"(,"collision":false)";
  line_ += R"(,"sensors":[)";
  add_sensors(world, i, object.sensor_count, /*listed=*/true);
  line_ += ']';
  add_sensors(world, i, object.sensor_count, /*listed=*/false);
  if (is_3d_) add_body(world, i);
  line_ += '}';
}

// A sensor that a key asked for stands under that key, so that `sensors` matches the file's list.
void Trace::add_sensors(const World& world, Index i, std::size_t count, bool listed) {
  for (std::size_t slot = 0; slot < count; ++slot) {
    const SensorInfo sensor = world.sensor(i, slot);
    if (sensor.listed != listed) continue;
    if (!listed) line_ += ',' + quote(sensor.type) + ':';
    else if (slot > 0) line_ += ',';
    line_ += R"({"type":)" + quote(sensor.type);
    for (const ChannelData* channel : sensor.channels) add_reading(*channel, sensor.row);
    line_ += '}';
  }
}

void Trace::add_body(const World& world, Index i) {
  const ObjectChannels& channels = *world.service<ObjectChannels>();
  channels.owners(i, [&](const ChannelOwner& owner) {
    if (owner.kind != Kind::physics) return;
    for (const ChannelData* channel : owner.channels) add_reading(*channel, owner.row);
  });
  line_ += R"(,"controllers":[)";
  const char* separator = "";
  channels.owners(i, [&](const ChannelOwner& owner) {
    if (owner.kind != Kind::controller) return;
    line_ += separator;
    separator = ",";
    line_ += R"({"type":)" + quote(owner.name);
    for (const ChannelData* channel : owner.channels) add_reading(*channel, owner.row);
    line_ += '}';
  });
  line_ += ']';
}

void Trace::add_reading(const ChannelData& channel, std::size_t row) {
  if (channel.role != ChannelData::Role::reading) return;
  line_ += ',' + quote(channel.name) + ':';
  channel.visit_row(row, [&](auto values) { append_list(line_, values); });
}

}  // namespace paddock::tools
