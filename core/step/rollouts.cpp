#include "step/rollouts.hpp"

#include "step/batch_set.hpp"
#include "step/kernels.hpp"

namespace paddock::core {
namespace {

void bring_to_rest(State& copies) {
  const Range all = copies.all();
  const auto fill = [](Table<double> table, double value) {
    for (std::size_t k = 0; k < table.count; ++k) std::ranges::fill(table[k], value);
  };
  fill(copies.extra(all), 0);
  fill(copies(CommandField::last_command, all), 0);
  fill(copies(CommandField::acce, all), infinity);
  std::ranges::fill(copies(Field::vx, all), 0.0);
  std::ranges::fill(copies(Field::vy, all), 0.0);
}

}  // namespace

RolloutRunner::RolloutRunner(const World& world, State& state, Batch& model)
    : world_(world), state_(state), model_(model) {
  if (model.plugin().descriptor().save == nullptr) return;
  throw Error(model.plugin().choice().plugin->title() +
                  " keeps state outside its channels, so it can't be rolled out",
              ".");
}

void RolloutRunner::try_roll_out(const Rollouts& rollouts, Faults& faults) const noexcept {
  constexpr std::size_t cached = 128;  // copies whose fields stay in the nearest cache
  detail::guard(faults, [&] {
    const std::size_t row = check(rollouts);
    const Descriptor& plugin = model_.plugin().descriptor();
    std::unique_lock lock(model_.rollout_mutex, std::defer_lock);
    if (!plugin.parallel || !model_.channels.empty()) lock.lock();
    if (!plugin.batched_rollouts || !model_.channels.empty()) {
      run_one_by_one(rollouts, row);
      return;
    }
    const std::size_t count = rollouts.x.length;
    for (std::size_t first = 0; first < count; first += cached)
      run(rollouts, row, {first, std::min(cached, count - first)});
  });
}

std::size_t RolloutRunner::check(const Rollouts& rollouts) const {
  const std::span<const Index> members = model_.members();
  const std::size_t row = BatchSet::row_of(members, rollouts.object);
  if (row == members.size() || members[row] != rollouts.object)
    throw Error("a rollout's object must have the behavior's own kinematics model");
  if (!(rollouts.dt > 0 && rollouts.dt < infinity)) throw Error("a rollout's dt must be above 0");
  const std::size_t steps = rollouts.x.count, count = rollouts.x.length;
  const std::size_t command_size = world_.object(rollouts.object).command_size;
  const auto has_size = [&](Table<const double> table, std::size_t rows) {
    return table.count == rows && table.length == count;
  };
  const bool wants_headings = rollouts.cos.count > 0 || rollouts.sin.count > 0;
  if (wants_headings && !(has_size(rollouts.cos, steps) && has_size(rollouts.sin, steps)))
    throw Error("a rollout's cos and sin must both be empty, or both be as large as its x");
  if (!has_size(rollouts.y, steps) || !has_size(rollouts.theta, steps) ||
      !has_size(rollouts.commands, steps * command_size)) {
    throw Error(fmt::format(
        "{} rollouts of {} steps need {} rows of commands and {} of poses, each {} long", count,
        steps, steps * command_size, steps, count));
  }
  return row;
}

void RolloutRunner::run(const Rollouts& rollouts, std::size_t row, Range lanes) const {
  thread_local State copies;  // it keeps its memory, so a warmed-up step allocates nothing
  const ObjectInfo object = world_.object(rollouts.object);
  copies.resize(lanes.size, object.state_size - 3, object.command_size);
  copies.fill_with(state_, rollouts.object);
  copies.clock.dt = rollouts.dt;

  const Range all = copies.all();
  const Chunk chunk{{row, lanes.size}, world_, rollouts.dt, 0, copies.random_keys.data()};
  Drive drive = drive_of(chunk, copies, all);
  drive.is_rollout = true;
  if (rollouts.from_rest) bring_to_rest(copies);
  const Table<const double> commands = rollouts.commands;
  const std::size_t size = object.command_size;
  for (std::size_t step = 0; step < rollouts.x.count; ++step) {
    const Table<const double> wanted{&commands[step * size][lanes.first], size, lanes.size,
                                     commands.stride};
    if (!begin_motion(copies, all, wanted)) throw Error("a rollout has a command that is NaN");
    model_.plugin().call(&Descriptor::move, drive, "move");
    end_motion(copies, all);
    set_velocities(model_.plugin(), drive, copies, all);
    std::ranges::copy(drive.x, &rollouts.x[step][lanes.first]);
    std::ranges::copy(drive.y, &rollouts.y[step][lanes.first]);
    std::ranges::copy(drive.theta, &rollouts.theta[step][lanes.first]);
    if (rollouts.cos.count == 0) continue;
    std::ranges::copy(drive.cos, &rollouts.cos[step][lanes.first]);
    std::ranges::copy(drive.sin, &rollouts.sin[step][lanes.first]);
  }
}

/// The model sees each copy as the object itself, so what it writes to its channels is put back.
void RolloutRunner::run_one_by_one(const Rollouts& rollouts, std::size_t row) const {
  const ScratchScope scope;
  struct Backup {
    std::span<std::byte> place, bytes;
  };
  const std::span<Backup> backups = world_.scratch<Backup>(model_.channels.size());
  auto backup = backups.begin();
  for (ChannelStore& channel : model_.channels) {
    const bool is_shared = channel.view.role == ChannelData::Role::shared;
    const std::size_t size = channel.row_bytes();
    *backup = {std::span(channel.bytes).subspan(is_shared ? 0 : row * size, size),
               world_.scratch<std::byte>(size)};
    std::ranges::copy(backup->place, backup->bytes.begin());
    ++backup;
  }
  for (std::size_t lane = 0; lane < rollouts.x.length; ++lane) {
    detail::Fault fault;
    detail::guard(fault, [&] { run(rollouts, row, {lane, 1}); });
    for (const auto& [place, bytes] : backups) std::ranges::copy(bytes, place.begin());
    fault.rethrow();
  }
}

}  // namespace paddock::core
