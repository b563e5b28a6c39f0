// A sweep's file. docs/formats.md gives its schema.
#pragma once

#include <optional>

#include "batch/claim.hpp"
#include "batch/commands.hpp"
#include "batch/database.hpp"
#include "batch/messages.hpp"
#include "batch/plan.hpp"

namespace paddock::tools {

/// A column of `runs`, and the varied key or the metric that it holds.
struct Column {
  std::string name, source;
};

/// Throws unless this is a sweep's file that this version can read.
void check_results(const Database& database);
/// `role` is "setting" or "metric".
std::vector<Column> columns_of(const Database& database, std::string_view role);
Resolved world_of(const Database& database, std::int64_t setting);

/// The writer. Nothing that it is given is kept until `commit`.
class Results {
 public:
  /// Starts the file, or checks that it holds this very sweep.
  Results(const Sweep& sweep, const Plan& plan, std::string_view version);

  /// Keeps a setting's world, or checks that it is the one that is kept.
  void put_world(std::int64_t setting, const Resolved& world);
  Resolved world(std::int64_t setting) const { return world_of(database_, setting); }

  /// With `--retry`, a run that has failed doesn't count.
  bool has(std::int64_t run);
  std::int64_t count(bool failed) const;
  void add(const Outcome& outcome);
  void commit();

 private:
  void create();
  void compare() const;
  [[noreturn]] void refuse(std::string_view difference) const;
  void add_column(std::string_view role, const std::string& source);
  void begin();

  const Sweep& sweep_;
  const Plan& plan_;
  std::string_view version_;
  Claim claim_;
  Database database_;
  std::vector<Column> settings_, metrics_;
  std::optional<Statement> insert_, look_up_;
  bool is_new_ = false, is_writing_ = false;
};

}  // namespace paddock::tools
