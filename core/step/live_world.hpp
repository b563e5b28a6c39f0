// A running world. Its parts are in live_world.cpp (life cycle), step.cpp (the phases of a step),
// motion.cpp (kinematics and what physics calls), requests.cpp (what was posted), queries.cpp,
// state_file.cpp, drawing.cpp (renderers) and watching.cpp (gestures and the pace).
#pragma once

#include "step/batch_set.hpp"
#include "step/request_queue.hpp"
#include "step/state.hpp"
#include "step/world_files.hpp"
#include "view/studio.hpp"

namespace paddock::core {

class LiveWorld final : public Simulation, private Motion {
 public:
  /// Builds the plugins and reads the sensors.
  LiveWorld(std::shared_ptr<const Model> model, const LoadOptions& options);
  ~LiveWorld() override;

  const Clock& clock() const noexcept override { return state_.clock; }
  Box extent() const noexcept override { return model_->settings->world.extent(); }
  double gravity() const noexcept override { return model_->settings->world.gravity; }
  const Bodies& bodies() const noexcept override { return bodies_; }
  const Geometry& geometry() const noexcept override { return *scene_; }
  ObjectInfo object(Index index) const noexcept override;
  SensorInfo sensor(Index index, std::size_t slot) const noexcept override;
  std::span<const Index> in_id_order() const noexcept override { return model_->in_id_order; }
  Index index_of(ObjectId id) const noexcept override { return model_->index_of(id); }
  Index find(std::string_view name) const noexcept override;
  bool has_input(std::string_view path) const noexcept override { return files_.has_input(path); }
  std::span<const Pose> waypoints(Index index) const noexcept override {
    return state_.waypoints[index];
  }
  std::span<const CollisionPair> collisions() const noexcept override { return state_.touches; }
  std::span<const Event> events() const noexcept override { return events_; }
  void emit(const Event& event) noexcept override { events_.push_back(event); }
  const ChannelData* channel(std::string_view name) const noexcept override;
  void send(const InputEvent& gesture) noexcept override { studio_.console.send(gesture); }
  bool is_watched() const noexcept override;
  RobotCounts robot_counts() const noexcept override;
  std::string_view status() const noexcept override;
  int threads() const noexcept override { return workers_.count(); }
  /// What each object has in the channels of all plugins, by id.
  std::vector<std::size_t> channel_bytes() const;

 private:
  using Arrays = core::State;  // `State` is Motion's here

  LiveWorld(const LiveWorld& original);

  std::uint64_t random_key(Index index) const noexcept override;
  ObjectId try_post(const Request& request, Faults& faults) noexcept override;
  void try_check(const Request& request, Faults& faults) const noexcept override;
  void run_parallel(std::size_t count, std::size_t grain,
                    FunctionRef<void(std::size_t, std::size_t)> body) const noexcept override;
  void* allocate_scratch(std::size_t bytes) const noexcept override {
    return ScratchScope::allocate(bytes);
  }
  void* find_service(std::string_view name) const noexcept override;
  void try_step(std::uint64_t count, std::span<double> seconds, Faults& faults) noexcept override;
  void try_reset(const ResetOptions& options, Faults& faults) noexcept override;
  void try_reload(std::uint64_t seed, Faults& faults) noexcept override;
  void try_refresh(bool with_readings, Faults& faults) noexcept override;
  void try_keys_of(Index index, TextSink sink, Faults& faults) const noexcept override;
  Simulation* try_clone(Faults& faults) const noexcept override;
  Simulation* try_with_seed(std::uint64_t seed, Faults& faults) const noexcept override;
  void try_shutdown(Faults& faults) noexcept override;
  std::uint64_t try_hash(Faults& faults) const noexcept override;
  std::uint64_t try_fingerprint(Faults& faults) const noexcept override;
  bool try_has_fingerprint(std::uint64_t stored, Faults& faults) const noexcept override;
  void try_save(TextSink sink, Faults& faults) const noexcept override;
  void try_restore(std::string_view state, Faults& faults) noexcept override;
  void try_resolved(TextSink sink, Faults& faults) const noexcept override;
  bool try_judge(FunctionRef<void(const Check&)> visit, Faults& faults) const noexcept override;

  void try_measure(Metrics visit, Faults& faults) const noexcept override;
  NextAction try_poll_controls(bool is_over, FunctionRef<bool(const InputEvent&)> intercept,
                               Faults& faults) noexcept override;
  void try_apply_input(const InputEvent& gesture, Faults& faults) noexcept override;
  void try_show(std::string_view setting, const Picture* picture, Faults& faults) noexcept override;
  void try_close(std::string_view setting, Faults& faults) noexcept override;
  void try_overlay(std::string_view name, FunctionRef<void(Frame&)> paint_overlay,
                   Faults& faults) noexcept override;
  const Picture* try_picture(Faults& faults) noexcept override;

  const Planner* try_planner(std::string_view setting, Faults& faults) noexcept override;
  const Fan* try_fan(std::size_t count, double angle, double range,
                     Faults& faults) noexcept override;

  World& world() noexcept override { return *this; }
  const Motion::State& state() noexcept override { return motion_; }
  void moved() noexcept override;
  void collide(Flags halting, Flags passing, std::span<const CollisionPair> also) noexcept override;
  void drive() noexcept override;
  void report(std::span<const CollisionPair> pairs) noexcept override;

  // live_world.cpp
  /// Takes on another model with its state, and returns the batches that are new.
  std::vector<Batch*> adopt(std::shared_ptr<const Model> model, Arrays state);
  bool keeps_static_scene(const Model& next, Arrays& state);
  void index_objects();
  void check_usable() const;
  void make_scene(std::shared_ptr<const StaticScene> static_scene);
  void begin_episode();
  /// For a plugin of the program's own, which is no part of the state.
  PluginSpecPtr read_use(Kind kind, std::string_view setting);
  void set_step_key(std::uint64_t step);

  // step.cpp
  template <class Lap>
  void advance(const Lap& lap);
  void decide();
  void sense();
  void sense(const Batch& batch, const Chunk& chunk);
  /// Tests the first `count` objects for arrival, and follows the robots' trips.
  void update_flags(std::size_t count);
  void finish_step();

  /// Calls `body(chunk, range)` over the batch, on several threads if its plugin allows.
  template <class Body>
  void for_chunks(Batch& batch, const Body& body);
  Chunk chunk_of(const Batch& batch, std::size_t first_row, std::size_t size) const;

  // motion.cpp
  void move();
  void resolve();
  void clip(Range range);
  void drive(const Batch& batch, const Chunk& chunk, Range range);
  void settle(const Batch& mover, Range range);
  Drive drive_of(const Chunk& chunk, Range range);
  void update_velocities();
  void hold_still();
  void find_collisions(Flags halting, Flags passing, std::span<const CollisionPair> also);
  void add_touches(std::span<const CollisionPair> pairs);
  /// Sets the flags and events for `state_.touches`, which has just replaced `old_touches_`.
  void flag_touches(Flags halting, Flags passing);
  template <class Body>
  void deferring_errors(const Body& body) noexcept;

  // requests.cpp
  /// Starts `state` for `next` from the present one, and returns each object's present index.
  std::vector<Index> carry_objects(const Model& next, Arrays& state);
  void apply_edits(std::shared_ptr<const Model> next);
  void apply_requests();
  /// Between steps, so that a person sees at once what they did. Commands wait for the step.
  void apply_requests_early();
  void apply_commands();

  // state_file.cpp
  /// The files that shape the world as it stands, and did not at the load.
  std::set<std::string> later_inputs() const;
  void restore_from(std::string_view bytes);

  // drawing.cpp
  enum class Audience : std::uint8_t { ready, live, all };
  const Picture& paint(bool with_controls);
  /// For those of the audience that have not seen the world as it stands.
  void draw(Audience audience);
  void show_change();

  // watching.cpp
  void carry_out(const InputEvent& gesture, bool sets_pace);
  bool systems_are_ready();

  std::shared_ptr<const Model> first_model_, model_;
  mutable ThreadPool workers_;
  Arrays state_;
  Bodies bodies_;
  Motion::State motion_;
  mutable std::optional<Scene> scene_;  // `find_service` hands it out
  std::shared_ptr<const StaticScene> first_static_scene_;
  Collider collider_;
  std::vector<CollisionPair> old_touches_;
  std::vector<Event> events_;
  RequestQueue queue_;
  RequestList requests_;  // those of this step

  std::vector<Index> robots_, renewing_;
  mutable std::vector<Index> in_name_order_;  // sorted when first needed
  mutable std::mutex name_order_mutex_;
  Index keyboard_robot_ = nobody;
  std::uint64_t step_key_ = 0;
  bool has_requests_ = false, has_early_events_ = false;
  bool scene_is_stale_ = false;
  bool fixed_flags_are_stale_ = true;  // objects that never move are otherwise left alone
  bool failed_ = false, shut_down_ = false;
  std::exception_ptr deferred_error_;  // thrown under a physics hook, which it may not cross

  mutable WorldFiles files_;
  std::set<std::string> first_plugin_inputs_;  // what the plugins of `first_model_` have read
  Studio studio_;
  std::list<Fan> fans_;
  // Last, so that plugins go before the world that they point to.
  BatchSet batches_;
  std::list<Batch> planners_;  // the program's, which are no part of the state
};

inline Chunk LiveWorld::chunk_of(const Batch& batch, std::size_t first_row,
                                 std::size_t size) const {
  return {{first_row, size},
          *this,
          state_.clock.dt,
          step_key_ ^ batch.purpose(),
          batch.member_keys.data() + first_row};
}

template <class Body>
void LiveWorld::for_chunks(Batch& batch, const Body& body) {
  const auto run = [&](std::size_t begin, std::size_t end) {
    body(chunk_of(batch, begin, end - begin), Range{batch.members()[begin], end - begin});
  };
  const std::size_t count = batch.members().size();
  if (count == 1 || !batch.plugin().descriptor().parallel) return run(0, count);
  workers_.run(batch.pace, count, [&](std::size_t begin, std::size_t end) {
    constexpr std::size_t cached = 256;  // objects whose fields stay in the nearest cache
    for (; begin < end; begin += cached) run(begin, std::min(begin + cached, end));
  });
}

}  // namespace paddock::core
