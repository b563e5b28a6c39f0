#include "batch/row_choice.hpp"

#include <fmt/format.h>

#include "batch/names.hpp"
#include "batch/schema.hpp"

namespace paddock::tools {
namespace {

/// Only a name that the file has goes into a query.
std::string column_named(const Database& database, std::string_view name, std::string_view option) {
  std::vector<std::string> known(fixed_columns.begin(), fixed_columns.end());
  for (const char* role : {"setting", "metric"}) {
    for (const Column& column : columns_of(database, role)) known.push_back(column.name);
  }
  if (std::ranges::find(known, name) != known.end()) return sql_name(name);
  throw Error(fmt::format("{}: error: there is no column {}; there are {}", option, quote(name),
                          printable(fmt::format("{}", fmt::join(known, ", ")))));
}

/// A varied key's value may be given by the short name that a report has for it.
Value value_for(const Database& database, std::string_view name, std::string_view text) {
  if (const std::optional<double> number = parse_number(text); number && name != "hash")
    return *number;
  if (std::ranges::count(columns_of(database, "setting"), name, &Column::name) == 0)
    return std::string(text);
  std::vector<std::string> values;
  for (Statement row =
           database.prepare(fmt::format("SELECT DISTINCT {} FROM runs", sql_name(name)));
       row.next();)
    values.push_back(row.text(0));
  if (std::ranges::count(values, text) > 0) return std::string(text);
  const std::vector<std::string> names = short_names(values);
  if (const auto found = std::ranges::find(names, text); found != names.end())
    return values[static_cast<std::size_t>(found - names.begin())];
  throw Error(fmt::format("--where: error: {} is never {}; it is one of {}", quote(name),
                          quote(text), printable(fmt::format("{}", fmt::join(names, "; ")))));
}

std::string order_of(const Database& database, const RowChoice& choice) {
  if (std::ranges::count(std::array{choice.worst, !choice.highest.empty(), !choice.lowest.empty()},
                         true) > 1)
    throw Error("error: give only one of --worst, --highest and --lowest");
  if (!choice.highest.empty())
    return column_named(database, choice.highest, "--highest") + " DESC NULLS LAST, ";
  if (!choice.lowest.empty())
    return column_named(database, choice.lowest, "--lowest") + " NULLS LAST, ";
  if (!choice.worst) return "";
  const bool has_successes =
      std::ranges::count(columns_of(database, "metric"), "success_rate", &Column::name) > 0;
  return fmt::format("collision_rate DESC NULLS LAST, collisions DESC, {}, time_to_goal DESC, ",
                     has_successes ? "success_rate" : "arrival_rate");
}

}  // namespace

std::vector<std::int64_t> RowChoice::find(const Database& database) const {
  std::string conditions = "1";
  Row values;
  for (const std::string_view condition : where) {
    const std::size_t begin = std::min(condition.find_first_of("=!<>"), condition.size());
    const std::size_t end = std::min(condition.find_first_not_of("=!<>", begin), condition.size());
    const std::string_view name = trim(condition.substr(0, begin)),
                           sign = condition.substr(begin, end - begin);
    constexpr std::array<std::string_view, 7> signs{"=", "==", "!=", "<", "<=", ">", ">="};
    if (std::ranges::find(signs, sign) == signs.end())
      throw Error(
          fmt::format("--where {}: error: write a column, one of = != < <= > >=, and a value",
                      quote(condition)));
    const std::string column = column_named(database, name, "--where");
    const std::string_view text = trim(condition.substr(end));
    const bool is_metric =
        std::ranges::count(columns_of(database, "metric"), name, &Column::name) > 0;
    if (is_metric && !parse_number(text))
      throw Error(fmt::format(
          "--where {}: error: {} is not a number; give each condition a --where of its own",
          quote(condition), quote(text)));
    conditions += fmt::format(" AND {} {} ?", column, sign);
    values.push_back(value_for(database, name, text));
  }
  Statement rows = database.prepare(fmt::format("SELECT run FROM runs WHERE {} ORDER BY {}run",
                                                conditions, order_of(database, *this)));
  for (const Value& value : values) rows.bind_value(value);
  std::vector<std::int64_t> runs;
  while (rows.next()) runs.push_back(rows.integer(0));
  if (runs.empty()) database.fail("no run meets the conditions");
  return runs;
}

}  // namespace paddock::tools
