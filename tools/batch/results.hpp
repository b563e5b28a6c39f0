// Writing a sweep's file.
#pragma once

#include <optional>

#include "batch/commands.hpp"
#include "batch/file_lock.hpp"
#include "batch/plan.hpp"
#include "batch/schema.hpp"

namespace paddock::tools {

/// Nothing that it is given is kept until `commit`.
class Results {
 public:
  /// Starts the file, or checks that it holds this very sweep.
  Results(const Sweep& sweep, const Plan& plan, std::string_view version);

  /// The fingerprint that a setting's world must have, if the file holds one.
  std::optional<std::uint64_t> fingerprint_of(std::int64_t setting) const;
  /// Keeps the world that has been resolved for a setting, or throws if its rows are another's.
  void put_world(const Outcome& resolved);
  ResolvedWorld world(std::int64_t setting) const { return world_of(database_, setting); }

  /// With `--retry`, a run that has failed doesn't count.
  bool has(std::int64_t run);
  /// Those that it `has`.
  std::int64_t count_kept() const;
  /// Failed or not.
  std::int64_t count_done() const;
  std::int64_t count_failed() const;
  /// Of the runs that took exactly so many steps.
  std::int64_t count_with_steps(std::int64_t steps) const;
  void add(const Outcome& outcome);
  void commit();

  /// How many rows of schema version 1 were set aside on opening, to be measured again.
  std::int64_t count_outdated() const { return outdated_; }
  /// How many of those have been.
  std::int64_t count_remeasured() const;

 private:
  void create();
  void check_same_sweep() const;
  void upgrade();
  /// Throws if the setting's rows are from other code, unless they are to be redone.
  void put_plugins(std::int64_t setting, std::span<const PluginDigest> plugins);
  void add_robots(const Outcome& outcome);
  void prepare_insertion();
  void store_checksum(std::int64_t run);
  [[noreturn]] void refuse(std::string_view difference) const;
  void add_column(std::string_view role, const std::string& source);
  void begin();

  const Sweep& sweep_;
  const Plan& plan_;
  std::string_view version_;
  FileLock lock_;
  Database database_;
  std::vector<Column> settings_, metrics_;
  std::optional<Statement> insert_, read_back_, set_checksum_, look_up_, insert_robot_,
      drop_robots_;
  std::optional<RowCheck> row_check_;
  std::int64_t outdated_ = 0;
  bool is_new_ = false, is_writing_ = false;
};

}  // namespace paddock::tools
