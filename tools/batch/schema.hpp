// A sweep's file, as its readers need it. docs/reference/formats.md gives its schema.
#pragma once

#include <array>

#include "batch/database.hpp"
#include "batch/messages.hpp"

namespace paddock::tools {

inline constexpr std::int64_t application_id = 0x5061646B;  // "Padk"
/// In version 1, rows have no checksums and their metrics run on past the end of a robot's trip.
inline constexpr std::int64_t schema_version = 2;
inline constexpr std::int64_t first_version_with_checksums = 2;

/// The columns of `runs` that every sweep has.
inline constexpr std::array<std::string_view, 7> fixed_columns{"run",  "setting", "seed",   "steps",
                                                               "hash", "error",   "version"};
inline constexpr std::string_view checksum_column = "row_checksum";
/// People may edit their results, and that is no damage.
inline constexpr const char* checksum_trigger = R"(
CREATE TRIGGER edited AFTER UPDATE ON runs WHEN new.row_checksum = old.row_checksum
BEGIN UPDATE runs SET row_checksum = NULL WHERE run = new.run; END)";

/// The tables that version 1 lacks.
inline constexpr const char* later_tables = R"(
CREATE TABLE robots (run INTEGER, id INTEGER, name TEXT, outcome TEXT, arrival_time REAL,
                     collision_time REAL, path_length REAL, collisions INTEGER, status TEXT,
                     PRIMARY KEY (run, id)) WITHOUT ROWID;
CREATE TABLE plugins (setting INTEGER, kind TEXT, name TEXT, digest TEXT, file TEXT,
                      PRIMARY KEY (setting, kind, name)) WITHOUT ROWID;
)";

/// A column of `runs`, and the varied key or the metric that it holds.
struct Column {
  std::string name, source;
};

/// Throws unless this is a sweep's file that this version can read.
std::int64_t version_of(const Database& database);
/// The same, and the file must be undamaged. Call it within a transaction.
void check_results(const Database& database);

/// `role` is "setting" or "metric".
std::vector<Column> columns_of(const Database& database, std::string_view role);
/// Each `--vary` of the sweep, as it could be typed.
std::vector<std::string> varied_keys_of(const Database& database);
std::int64_t count_seeds(const Database& database);
std::vector<PluginDigest> plugins_of(const Database& database, std::int64_t setting);
ResolvedWorld world_of(const Database& database, std::int64_t setting);

/// Tells intact rows of `runs` from damaged ones.
class RowCheck {
 public:
  explicit RowCheck(const Database& database);

  /// The columns that a row must have, as SQL.
  const std::string& columns() const { return columns_; }
  /// The CRC-32 of all but the row's own checksum.
  std::int64_t checksum(const Row& row) const;
  bool is_intact(const Row& row) const;

 private:
  std::string columns_;
  std::size_t first_metric_ = 0, value_count_ = 0;
  std::int64_t planned_runs_ = 0;
};

}  // namespace paddock::tools
