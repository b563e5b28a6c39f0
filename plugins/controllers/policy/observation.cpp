#include "observation.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "../numbers.hpp"

namespace policy {
namespace {

using namespace paddock;
using Quantity = Observation::Quantity;

constexpr std::size_t max_terms = 256, max_term_size = 65536;

/// In the order of `Quantity`. Any other name is that of one of the model's sensors.
constexpr std::array<std::string_view, 13> quantity_names{
    "linvel", "gyro",   "gravity", "orientation", "height",    "q",    "q_absolute",
    "qd",     "action", "command", "cos_phase",   "sin_phase", "input"};

Quantity quantity_named(std::string_view name) {
  const auto is_it = [&](std::string_view own) { return equal_ignoring_case(own, name); };
  return static_cast<Quantity>(std::ranges::find_if(quantity_names, is_it) -
                               quantity_names.begin());
}

/// The keys that a term takes.
std::vector<std::string_view> keys_of(Quantity quantity) {
  switch (quantity) {
    case Quantity::linvel:
    case Quantity::gyro:
    case Quantity::gravity:
    case Quantity::orientation:
    case Quantity::height: return {"name", "scale", "site"};
    case Quantity::q:
    case Quantity::q_absolute:
    case Quantity::qd: return {"name", "scale", "joints"};
    case Quantity::input: return {"name", "scale", "size", "value"};
    case Quantity::sensor: return {"name", "sensor", "scale"};
    default: return {"name", "scale"};
  }
}

void check_keys(const Node& term, std::string_view name, Quantity quantity,
                const std::string& key) {
  const std::vector<std::string_view> known = keys_of(quantity);
  for (std::size_t k = 0; term.is_mapping() && k < term.size(); ++k) {
    const std::string_view given = term.key(k).text;
    const auto is_it = [&](std::string_view own) { return equal_ignoring_case(own, given); };
    if (std::ranges::any_of(known, is_it)) continue;
    throw Error(fmt::format("the term '{}' has no key '{}'; it takes {}", printable(name),
                            printable(given), fmt::join(known, ", ")),
                fmt::format("{}.{}", key, given));
  }
}

std::size_t find_sensor(const Multibody& model, std::string_view name, const std::string& key) {
  const std::span<const std::string_view> sensors = model.sensors();
  const auto found = std::ranges::find(sensors, name);
  if (found != sensors.end()) return static_cast<std::size_t>(found - sensors.begin());
  const std::string own = sensors.empty() ? "none" : fmt::format("{}", fmt::join(sensors, ", "));
  throw Error(printable(fmt::format("'{}' is neither a term ({}) nor a sensor of {}, which has {}",
                                    name, fmt::join(quantity_names, ", "), model.file(), own)),
              key);
}

/// The size of a term `input` is its key `size`, or else the length of its `value`.
std::size_t size_of_input(const Node& term, const std::string& key) {
  const Node* const value = term.find("value");
  const Node* const given = term.find("size");
  const double size =
      given != nullptr ? given->number().value_or(0) : static_cast<double>(as_list(value).size());
  if (!(size >= 1 && size <= max_term_size) || size != std::floor(size)) {
    throw Error(
        fmt::format("the term 'input' needs a 'size' from 1 to {}, or a 'value'", max_term_size),
        key + ".size");
  }
  return static_cast<std::size_t>(size);
}

}  // namespace

Observation::Observation(ObservationKeys keys, const ObservedRobot& robot)
    : keys_(std::move(keys)), default_pose_(robot.default_pose) {
  const Node* const list = node_of(keys_.observe);
  const std::span<const Node* const> items = as_list(list);
  if (items.empty() || items.size() > max_terms)
    throw Error(fmt::format("'observe' takes a list of 1 to {} terms", max_terms), "observe");
  for (std::size_t k = 0; k < items.size(); ++k) {
    const std::string key = list->is_list() ? fmt::format("observe.{}", k) : "observe";
    terms_.push_back(read_term(*items[k], key, robot));
    step_size_ += terms_.back().size;
  }
}

Observation::Term Observation::read_term(const Node& node, const std::string& key,
                                         const ObservedRobot& robot) {
  const Node* const sensor = node.find("sensor");
  const Node* name = node.is_mapping() ? node.find("name") : &node;
  if (sensor != nullptr) name = sensor;
  if (name == nullptr || !name->is_scalar())
    throw Error("a term is a name, or a mapping such as {name: qd, scale: 0.05}", key);
  Term term{.name = std::string(name->text)};
  if (sensor == nullptr) term.quantity = quantity_named(term.name);

  const Node* const site = node.find("site");
  const Node* const joints = node.find("joints");
  switch (term.quantity) {
    case Quantity::linvel:
    case Quantity::gyro:
    case Quantity::gravity:
    case Quantity::command: term.size = 3; break;
    case Quantity::orientation: term.size = 4; break;
    case Quantity::height: term.size = 1; break;
    case Quantity::q:
    case Quantity::q_absolute:
    case Quantity::qd:
      if (joints == nullptr) term.joints = robot.joints;
      for (const Node* joint : as_list(joints))
        term.joints.push_back(robot.find_joint(joint->text, key + ".joints"));
      term.size = term.joints.size();
      break;
    case Quantity::action: term.size = robot.joints.size(); break;
    case Quantity::cos_phase:
    case Quantity::sin_phase: term.size = keys_.gait_phases.size(); break;
    case Quantity::input:
      term.size = size_of_input(node, key);
      term.value = controllers::numbers_of(node.find("value"), term.size, 0, key + ".value");
      term.source = input_size_;
      input_size_ += term.size;
      break;
    case Quantity::sensor:
      term.source = find_sensor(robot.model, term.name, key);
      term.size = robot.model.sensor(term.source).size();
      break;
  }
  check_keys(node, term.name, term.quantity, key);
  term.frame = site != nullptr ? robot.find_frame(site->text, key + ".site") : robot.frame;
  term.scale = controllers::numbers_of(node.find("scale"), term.size, 1, key + ".scale");
  return term;
}

bool Observation::has(Quantity quantity) const {
  return std::ranges::any_of(terms_, [&](const Term& term) { return term.quantity == quantity; });
}

std::string Observation::describe() const {
  std::vector<std::string> parts;
  for (const Term& term : terms_)
    parts.push_back(fmt::format("{} {}", printable(term.name), term.size));
  const std::string sum = fmt::format("{}", fmt::join(parts, " + "));
  return keys_.history == 1 ? sum : fmt::format("a history of {} × ({})", keys_.history, sum);
}

template <class Put>
void Observation::measure(const Term& term, const Situation& now, const Put& put) const {
  const Multibody& body = now.body;
  const auto put_in_frame = [&](Vec3 in_world) {
    const Vec3 own = body.pose(term.frame).rotation.inverse().turn(in_world);
    for (const double value : {own.x, own.y, own.z}) put(value);
  };
  const double gait_angle = 2 * pi * keys_.gait_frequency * now.time;
  switch (term.quantity) {
    case Quantity::linvel: return put_in_frame(body.twist(term.frame).linear);
    case Quantity::gyro: return put_in_frame(body.twist(term.frame).angular);
    case Quantity::gravity: return put_in_frame({0, 0, -1});
    case Quantity::orientation: {
      const Quaternion rotation = body.pose(term.frame).rotation;
      for (const double value : {rotation.w, rotation.x, rotation.y, rotation.z}) put(value);
      return;
    }
    case Quantity::height: return put(body.pose(term.frame).position.z);
    case Quantity::q:
      for (const std::size_t k : term.joints) put(body.joint(k).position - default_pose_[k]);
      return;
    case Quantity::q_absolute:
      for (const std::size_t k : term.joints) put(body.joint(k).position);
      return;
    case Quantity::qd:
      for (const std::size_t k : term.joints) put(body.joint(k).velocity);
      return;
    case Quantity::action:
      for (const float value : now.last_action) put(value);
      return;
    case Quantity::command:
      for (const double value : now.command) put(value);
      return;
    case Quantity::cos_phase:
      for (const double start : keys_.gait_phases) put(std::cos(start + gait_angle));
      return;
    case Quantity::sin_phase:
      for (const double start : keys_.gait_phases) put(std::sin(start + gait_angle));
      return;
    case Quantity::input:
      for (std::size_t k = 0; k < term.size; ++k) {
        const double written = now.input[term.source + k];
        put(std::isnan(written) ? term.value[k] : written);
      }
      return;
    case Quantity::sensor:
      for (const double value : body.sensor(term.source)) put(value);
      return;
  }
}

std::size_t Observation::place(std::size_t offset, std::size_t size, std::size_t age) const {
  using Order = ObservationKeys::Order;
  const auto history = static_cast<std::size_t>(keys_.history);
  const std::size_t older = history - 1 - age;
  if (keys_.history_order == Order::by_term) return offset * history + older * size;
  return offset + step_size_ * (keys_.history_order == Order::newest_first ? age : older);
}

void Observation::update(const Situation& now, bool is_first, std::span<float> observation) const {
  const auto history = static_cast<std::size_t>(keys_.history);
  const double limit = keys_.clip_observation.value_or(infinity);
  if (is_first) std::ranges::fill(observation, 0.0F);
  std::size_t offset = 0;
  for (const Term& term : terms_) {
    const auto at_age = [&](std::size_t age) {
      return observation.subspan(place(offset, term.size, age), term.size);
    };
    for (std::size_t age = history - 1; age > 0; --age)
      std::ranges::copy(at_age(age - 1), at_age(age).begin());

    const std::span<float> newest = at_age(0);
    std::size_t k = 0;
    measure(term, now, [&](double value) {
      newest[k] = static_cast<float>(std::clamp(term.scale[k] * value, -limit, limit));
      ++k;
    });
    if (is_first && keys_.history_start == ObservationKeys::Start::repeat) {
      for (std::size_t age = 1; age < history; ++age)
        std::ranges::copy(newest, at_age(age).begin());
    }
    offset += term.size;
  }
}

}  // namespace policy
