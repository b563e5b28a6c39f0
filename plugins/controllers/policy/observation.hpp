// What a network is told: the terms of `observe`, and their history.
#pragma once

#include <functional>
#include <paddock/physics3d.hpp>
#include <paddock/tree.hpp>

#include "command.hpp"

namespace policy {

struct ObservationKeys {
  enum class Order { newest_first, oldest_first, by_term };
  enum class Start { repeat, zeros };

  paddock::Setting observe;
  std::optional<double> clip_observation;
  int history = 1;
  Order history_order = Order::newest_first;
  Start history_start = Start::repeat;
  double gait_frequency = 1.5;
  std::vector<double> gait_phases{0, paddock::pi};

  using K = ObservationKeys;
  static constexpr std::array params{
      paddock::param<&K::observe>("observe", "The terms of the observation, in their order")
          .required(),
      paddock::param<&K::clip_observation>(
          "clip_observation",
          "Clip each value of the observation to plus or minus this limit, after scaling")
          .above(0),
      paddock::param<&K::history>("history", "How many observations the network takes at once")
          .between(1, 1000),
      paddock::param<&K::history_order>("history_order",
                                        "Order of the stacked observations; by_term keeps each "
                                        "term's values together, oldest first")
          .one_of("newest_first oldest_first by_term"),
      paddock::param<&K::history_start>(
          "history_start",
          "What fills the history at the start: copies of the first observation, or zeros")
          .one_of("repeat zeros"),
      paddock::param<&K::gait_frequency>(
          "gait_frequency", "Frequency of the cos_phase and sin_phase observation terms")
          .in("Hz")
          .at_least(0),
      paddock::param<&K::gait_phases>(
          "gait_phases", "Initial phases of the cos_phase and sin_phase observation terms")
          .in("rad")
          .items(1, 64)};
};

/// What the terms may refer to.
struct ObservedRobot {
  using Finder = std::function<std::size_t(std::string_view name, const std::string& key)>;

  const paddock::Multibody& model;
  std::size_t frame;                 // for a term that names no site
  std::vector<std::size_t> joints;   // the policy's, in its order
  std::vector<double> default_pose;  // of every joint of the model
  Finder find_frame, find_joint;
};

/// One robot at one moment.
struct Situation {
  const paddock::Multibody& body;
  Command command;
  std::span<const float> last_action;
  std::span<const double> input;  // the channel policy_input
  double time;                    // s since the policy started
};

class Observation {
 public:
  enum class Quantity : std::uint8_t {
    linvel,
    gyro,
    gravity,
    orientation,
    height,
    q,
    q_absolute,
    qd,
    action,
    command,
    cos_phase,
    sin_phase,
    input,
    sensor
  };

  Observation(ObservationKeys keys, const ObservedRobot& robot);

  /// How many numbers the network gets.
  std::size_t size() const { return step_size_ * static_cast<std::size_t>(keys_.history); }
  /// How many of them the terms `input` take from the channel policy_input.
  std::size_t input_size() const { return input_size_; }
  bool has(Quantity quantity) const;
  /// Each term's size, for messages.
  std::string describe() const;

  /// Adds the present to `observation`, which holds the last one, and drops the oldest values.
  void update(const Situation& now, bool is_first, std::span<float> observation) const;

 private:
  struct Term {
    std::string name;
    Quantity quantity = Quantity::sensor;
    std::size_t size = 0;
    std::size_t frame = 0;
    std::size_t source = 0;  // its sensor, or its place in policy_input
    std::vector<std::size_t> joints;
    std::vector<double> scale, value;
  };

  Term read_term(const paddock::Node& node, const std::string& key, const ObservedRobot& robot);
  /// Calls `put` with each of the term's numbers, before their scale.
  template <class Put>
  void measure(const Term& term, const Situation& now, const Put& put) const;
  /// Where a term's values from `age` runs ago begin. `offset` is its place among the terms.
  std::size_t place(std::size_t offset, std::size_t size, std::size_t age) const;

  ObservationKeys keys_;
  std::vector<double> default_pose_;
  std::vector<Term> terms_;
  std::size_t step_size_ = 0, input_size_ = 0;
};

}  // namespace policy
