// Takes requests, and carries them out at a step boundary.
#pragma once

#include "step/mover.hpp"

namespace paddock::core {

class Edits final : public service::Edits {
 public:
  Edits(LiveWorld& live, Mover& mover) : live_(live), mover_(mover) {}

  ObjectId post(const Request& request, Faults& faults) noexcept override;
  void check(const Request& request, Faults& faults) const noexcept override;

  /// Begins a step: drops the last one's events, and carries out all requests but the commands.
  void begin_step() {
    if (!live_.has_begun_early) live_.events.clear();
    live_.has_begun_early = false;
    live_.key_random_streams(live_.state.clock.step + 1);
    requests_.clear();
    if (live_.queue.any_waiting()) apply_waiting();
  }
  /// Puts the commands that `begin_step` has taken in place of the behaviors'.
  void apply_commands() {
    if (!requests_.empty()) write_commands();
  }
  /// Between steps, so that a person sees at once what they did. Commands wait for the step.
  void apply_early();

  /// Those that the last step has carried out.
  const RequestList& step_requests() const { return requests_; }

  /// For a clone.
  void copy_waiting(const Edits& original);

 private:
  void apply_waiting();
  /// Starts `state` for `next` from the present one, and returns each object's present index.
  std::vector<Index> carry_objects(const Model& next, State& state);
  void switch_model(std::shared_ptr<const Model> next);
  void teleport(Index i, std::span<const double> values);
  void set_goals(Index i, std::span<const double> values);
  void set_limits(Index i, std::span<const double> values);
  void drop_overrides(Index i, std::string_view changes);
  void write_target(Index i, const Request& request);
  /// Its object, if it is a command that still suits that one after later requests; else nobody.
  Index driven_by(const Request& request) const;
  void write_commands();

  LiveWorld& live_;
  Mover& mover_;
  RequestList requests_;  // those of this step
};

}  // namespace paddock::core
