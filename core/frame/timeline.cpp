#include "frame/timeline.hpp"

#include "step/hasher.hpp"
#include "storage/state_file.hpp"

namespace paddock::core {
namespace {

/// Null if they have not been started.
const Batch* controls_of(const LiveWorld& world) {
  const auto found = std::ranges::find_if(world.batches.all, [](const Batch* batch) {
    return is_live_controls(batch->plugin().descriptor());
  });
  return found != world.batches.all.end() ? *found : nullptr;
}

void load_snapshot(LiveWorld& world, const Snapshot& snapshot,
                   std::span<const std::byte> controls) {
  read_state(world, snapshot.state, StateUse::snapshot);
  if (const Batch* const batch = controls_of(world))
    batch->plugin().call(&Descriptor::load, controls, "load");
  world.events = snapshot.events;
  world.has_begun_early = snapshot.has_begun_early;
}

std::uint32_t digest_of_places(const Bodies& bodies) {
  Hasher hasher;
  hasher.add(bodies.x.first(bodies.moving));
  hasher.add(bodies.y.first(bodies.moving));
  return static_cast<std::uint32_t>(hasher.value());
}

}  // namespace

std::vector<std::byte> state_of_controls(const LiveWorld& world) {
  const Batch* const controls = controls_of(world);
  return controls != nullptr ? controls->save() : std::vector<std::byte>();
}

void TimelineService::start() noexcept {
  if (was_started_) return;
  was_started_ = true;
  // The programs at the other end of a bridge can't go back with it.
  if (!live_.batches.live_systems.empty()) return;
  history_ = std::make_unique<History>();
  has_unsaved_change_ = true;
}

Moments TimelineService::moments() const noexcept {
  if (!is_on()) return {};
  return {history_->first(), shown_, history_->present(), history_->present() + steps_left_};
}

std::span<const TimedEvent> TimelineService::events() const noexcept {
  return is_on() ? history_->events() : std::span<const TimedEvent>();
}

void TimelineService::show(std::uint64_t moment) noexcept {
  if (!is_on()) return;
  shown_ = std::clamp(moment, history_->first(), history_->present());
  problem_.clear();
}

LiveWorld& TimelineService::shown_world() {
  if (!shows_past()) return live_;
  try {
    bring_copy_to(shown_);
    return *copy_.live;
  } catch (const std::exception& error) {
    copy_ = {};
    copy_moment_.reset();
    shown_ = history_->present();
    problem_ = fmt::format("The past can't be shown: {}", first_line_of(error.what()));
    return live_;
  }
}

void TimelineService::bring_copy_to(std::uint64_t moment) {
  const Checkpoint& checkpoint = history_->checkpoint_for(moment);
  if (!copy_.simulation) copy_ = make_copy_();
  std::uint64_t at = copy_moment_.value_or(UINT64_MAX);
  if (at > moment || at < checkpoint.moment) {
    load_snapshot(*copy_.live, checkpoint.snapshot, checkpoint.snapshot.controls);
    at = checkpoint.moment;
  }
  for (; at < moment; ++at) repeat_step(at + 1);
  copy_moment_ = moment;
  const bool is_faithful = moment == checkpoint.moment ||
                           digest_of_places(copy_.live->bodies) == history_->digest_at(moment);
  if (!is_faithful)
    problem_ = "This differs from the real run, because a plugin has state that it doesn't save.";
}

void TimelineService::repeat_step(std::uint64_t moment) {
  LiveWorld& world = *copy_.live;
  // What the copy's plugins have posted is among the requests of the real step.
  world.queue.restart(world.model, world.state.episode);
  if (const RequestList* const requests = history_->requests_of(moment))
    requests->for_each([&](const Request& request) { world.queue.post(request); });
  copy_.simulation->step();
}

std::optional<Snapshot> TimelineService::take_snapshot(LiveWorld& world) {
  if (!is_on()) return std::nullopt;
  try {
    Snapshot snapshot{write_state(world, StateUse::snapshot), state_of_controls(world),
                      world.events, world.has_begun_early};
    if (snapshot.bytes() <= History::most_bytes / 4) return snapshot;
    turn_off(fmt::format("the world's state is over {} MiB", History::most_bytes / 4 >> 20));
  } catch (const std::exception& error) {
    turn_off(first_line_of(error.what()));
  }
  return std::nullopt;
}

void TimelineService::turn_off(std::string_view why) {
  history_.reset();
  problem_ = fmt::format("There is no timeline: {}", why);
}

void TimelineService::add_step(const RequestList& requests) {
  history_->add_step(requests, live_.events, digest_of_places(live_.bodies));
  shown_ = history_->present();
  if (steps_left_ > 0) --steps_left_;
  if (Steady::now() >= shortcut_due_) add_checkpoint({.is_shortcut = true});
}

void TimelineService::add_checkpoint(Checkpoint checkpoint) {
  constexpr std::chrono::milliseconds least_interval(100);
  constexpr int rest_factor = 100;  // shortcuts take a hundredth of the time at most
  const Steady::time_point began = Steady::now();
  std::optional<Snapshot> snapshot = take_snapshot(live_);
  if (!snapshot) return;
  checkpoint.snapshot = std::move(*snapshot);
  history_->add_checkpoint(std::move(checkpoint));
  shown_ = std::max(shown_, history_->first());
  has_unsaved_change_ = false;
  const Steady::duration cost = Steady::now() - began;
  shortcut_due_ = began + std::max<Steady::duration>(least_interval, rest_factor * cost);
}

void TimelineService::note_change() {
  has_unsaved_change_ = true;
  copy_moment_.reset();
}

void TimelineService::note_edit(Snapshot before) {
  note_change();
  add_checkpoint({.before_edit = std::move(before)});
}

void TimelineService::note_reload() {
  if (!is_on()) return;
  history_->clear();
  shown_ = history_->present();
  copy_ = {};
  note_change();
}

void TimelineService::go_on_from(const Snapshot& snapshot) {
  history_->drop_after(shown_);
  restore_world(snapshot);
}

void TimelineService::undo() {
  if (can_undo()) restore_world(history_->drop_last_edit());
}

/// The controls stay as the person has them now.
void TimelineService::restore_world(const Snapshot& snapshot) {
  shown_ = history_->present();
  load_snapshot(live_, snapshot, state_of_controls(live_));
  note_change();
  add_checkpoint({});
}

}  // namespace paddock::core
