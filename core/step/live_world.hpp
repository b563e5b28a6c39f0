// What a running world consists of. The classes that step, move, edit, save and draw it all work on
// one of these.
#pragma once

#include "geometry/scene.hpp"
#include "step/batch_set.hpp"
#include "step/request_queue.hpp"

namespace paddock::core {

class LiveWorld {
 public:
  /// It has no objects or plugins until `adopt`. `own_view` is what its plugins are handed.
  LiveWorld(World& own_view, std::shared_ptr<const Model> first, int thread_count, bool strict,
            BatchSet::Externals externals);

  /// Takes on a model with its state, and returns the batches that are new. The static scene is
  /// made again unless one is given, or the present one still holds.
  std::vector<Batch*> adopt(std::shared_ptr<const Model> next, State next_state,
                            std::shared_ptr<const StaticScene> static_scene = nullptr);
  void make_scene(std::shared_ptr<const StaticScene> static_scene);
  /// Makes the random streams those of this step.
  void key_random_streams(std::uint64_t step);
  /// Throws if a change has failed part way.
  void check_whole() const;

  /// For a plugin of the program's own, which is no part of the state.
  PluginSpecPtr read_spec(Kind kind, std::string_view setting) const;
  /// The system that has a service's name as an alias, or null.
  PluginSpecPtr provider_of(std::string_view service) const;
  /// The first system that has this hook. If there is none, the one with this alias is started.
  /// Controls that are in use stay, whatever becomes of the keys that asked for them.
  template <class Argument>
  const Instance& system_with(Hook<Argument> Descriptor::*hook, std::string_view alias) {
    for (const Batch* batch : batches.all) {
      if (batch->plugin().descriptor().*hook == nullptr) continue;
      if (is_live_controls(batch->plugin().descriptor())) batches.keep_for_good(*batch);
      return batch->plugin();
    }
    const PluginSpecPtr spec = read_spec(Kind::system, alias);
    if (spec->descriptor().*hook == nullptr)
      throw Error(
          fmt::format("error: {} lacks the hook of a {}", spec->choice.plugin->title(), alias));
    return batches.add_on_demand(spec, *model).plugin();
  }
  /// The live controls, which are started if the world has none yet.
  const Instance& controls() { return system_with(&Descriptor::pace, alias::for_pacing); }

  Chunk chunk_of(const Batch& batch, std::size_t first_row, std::size_t size) const {
    return {{first_row, size},
            view,
            state.clock.dt,
            state.clock.random_key ^ batch.purpose(),
            batch.member_keys.data() + first_row};
  }
  /// Calls `body(chunk, range)` over the batch, on several threads if its plugin allows. Only the
  /// objects of a kinematics model or a behavior are consecutive, and so fill the range.
  template <class Body>
  void for_chunks(Batch& batch, const Body& body);

  World& view;
  std::shared_ptr<const Model> loaded_model, model;
  std::set<std::string> loaded_plugin_inputs;  // what the plugins of `loaded_model` have read
  std::uint64_t revision = 0;                  // counts the models that it has had
  Box extent;
  State state;
  Bodies bodies;  // a view of `state`
  std::optional<Scene> scene;
  std::vector<Index> robots, looping;
  std::vector<Event> events;
  RequestQueue queue;
  ThreadPool threads;
  WorldFiles files;
  BatchSet batches;
  /// Set while a change is under way, so that it stays set if the change throws.
  bool is_half_changed = false;
  bool has_begun_early = false;  // the events are already the next step's

 private:
  bool keeps_static_scene(const Model& next, State& next_state);
  void index_objects();
  TargetChannels list_targets() const;

  // Kept, as deriving it takes 1% of a small step.
  std::optional<std::pair<std::uint64_t, std::uint64_t>> keyed_episode_;  // its seed and number
  std::uint64_t episode_key_ = 0;
};

template <class Body>
void LiveWorld::for_chunks(Batch& batch, const Body& body) {
  const auto run = [&](std::size_t begin, std::size_t end) {
    body(chunk_of(batch, begin, end - begin), Range{batch.members()[begin], end - begin});
  };
  const std::size_t count = batch.members().size();
  if (count == 1 || !batch.plugin().descriptor().parallel) {
    run(0, count);
    return;
  }
  threads.run(batch.timing, count, [&](std::size_t begin, std::size_t end) {
    constexpr std::size_t cached = 256;  // objects whose fields stay in the nearest cache
    for (; begin < end; begin += cached) run(begin, std::min(begin + cached, end));
  });
}

}  // namespace paddock::core
