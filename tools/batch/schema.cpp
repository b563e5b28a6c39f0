#include "batch/schema.hpp"

#include <fmt/format.h>

#include <boost/crc.hpp>
#include <climits>
#include <paddock/text.hpp>

#include "batch/plan.hpp"
#include "common/hash_text.hpp"
#include "common/json.hpp"

namespace paddock::tools {

std::int64_t version_of(const Database& database) {
  if (database.integer("PRAGMA application_id") != application_id)
    database.fail("this is not a sweep's results file");
  const std::int64_t version = database.integer("PRAGMA user_version");
  if (version > schema_version) {
    database.fail(fmt::format(
        "these results have schema version {}, and this Paddock reads up to {}; upgrade Paddock",
        version, schema_version));
  }
  return version;
}

void check_results(const Database& database) {
  version_of(database);
  database.check_pages();
  const RowCheck check(database);
  Statement rows = database.prepare("SELECT " + check.columns() + " FROM runs");
  while (rows.next()) {
    if (!check.is_intact(rows.row()))
      database.fail_as_damaged(fmt::format("the row of run {} is corrupt", rows.integer(0)));
  }
}

std::vector<Column> columns_of(const Database& database, std::string_view role) {
  Statement query =
      database.prepare("SELECT name, source FROM columns WHERE role = ? ORDER BY rowid");
  std::vector<Column> columns;
  query.with(role);
  while (query.next()) columns.push_back({query.text(0), query.text(1)});
  return columns;
}

std::vector<std::string> varied_keys_of(const Database& database) try {
  Statement row = database.prepare("SELECT vary FROM sweep");
  row.next();
  std::vector<std::string> options;
  for (const std::vector<std::string> list : Json::parse(row.text(0)))
    options.push_back(fmt::format("{}={}", list.at(0), fmt::join(std::span(list).subspan(1), ",")));
  return options;
} catch (const std::exception&) {
  database.fail_as_damaged("the sweep's plan is lost");
}

std::int64_t count_seeds(const Database& database) {
  Statement row = database.prepare("SELECT seeds FROM sweep");
  row.next();
  return Plan(row.text(0), {}).runs();
}

std::vector<PluginDigest> plugins_of(const Database& database, std::int64_t setting) {
  std::vector<PluginDigest> plugins;
  if (version_of(database) < schema_version) return plugins;
  Statement row =
      database.prepare("SELECT kind, name, digest, file FROM plugins WHERE setting = ?");
  for (row.with(setting); row.next();)
    plugins.push_back({row.text(0), row.text(1), row.text(2), row.text(3)});
  return plugins;
}

ResolvedWorld world_of(const Database& database, std::int64_t setting) {
  Statement query = database.prepare("SELECT yaml, fingerprint FROM worlds WHERE setting = ?");
  if (!query.with(setting).next() || query.text(0).empty())
    database.fail(fmt::format("the world of setting {} is missing", setting));
  return {query.text(0), parse_hex(query.text(1)), plugins_of(database, setting)};
}

RowCheck::RowCheck(const Database& database)
    : planned_runs_(database.integer("SELECT runs FROM sweep")) {
  if (planned_runs_ < 1) database.fail_as_damaged("the sweep's plan is lost");
  std::vector<std::string> names(fixed_columns.begin(), fixed_columns.end());
  for (const Column& key : columns_of(database, "setting")) names.push_back(sql_name(key.name));
  first_metric_ = names.size();
  for (const Column& metric : columns_of(database, "metric"))
    names.push_back(sql_name(metric.name));
  value_count_ = names.size();
  if (version_of(database) >= first_version_with_checksums) names.emplace_back(checksum_column);
  columns_ = fmt::format("{}", fmt::join(names, ", "));
}

std::int64_t RowCheck::checksum(const Row& row) const {
  boost::crc_32_type crc;
  const auto add_number = [&](std::uint64_t bits) {
    // The lowest byte first, on any machine.
    for (std::size_t byte = 0; byte < sizeof bits; ++byte)
      crc.process_byte(static_cast<std::uint8_t>(bits >> (CHAR_BIT * byte)));
  };
  for (std::size_t k = 0; k < value_count_; ++k) {
    // A metric that comes later is NULL in the earlier rows, and must not change their checksums.
    if (std::holds_alternative<Null>(row[k])) continue;
    add_number(k);
    if (const auto* const text = std::get_if<std::string>(&row[k]))
      crc.process_bytes(text->data(), text->size());
    else if (const auto* const real = std::get_if<double>(&row[k]))
      add_number(std::bit_cast<std::uint64_t>(*real));
    else add_number(static_cast<std::uint64_t>(std::get<std::int64_t>(row[k])));
  }
  return crc.checksum();
}

bool RowCheck::is_intact(const Row& row) const {
  const auto is_within = [](const Value& value, std::int64_t least, std::int64_t most) {
    const auto* const whole = std::get_if<std::int64_t>(&value);
    return whole != nullptr && *whole >= least && *whole <= most;
  };
  const Value &run = row[0], &setting = row[1], &seed = row[2];
  if (!is_within(run, 1, planned_runs_) || !is_within(setting, 1, planned_runs_) ||
      !is_within(seed, 0, INT64_MAX))
    return false;
  for (std::size_t k = first_metric_; k < value_count_; ++k) {
    if (std::holds_alternative<std::string>(row[k])) return false;
  }
  const bool has_checksum = row.size() > value_count_ && !std::holds_alternative<Null>(row.back());
  return !has_checksum || row.back() == Value(checksum(row));
}

}  // namespace paddock::tools
