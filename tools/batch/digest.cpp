#include "batch/digest.hpp"

#include <fmt/format.h>

#include <boost/math/distributions/students_t.hpp>

#include "batch/results.hpp"

namespace paddock::tools {

void Mean::add(double value) {
  if (std::isnan(value)) return;
  const double offset = value - mean_;
  mean_ += offset / static_cast<double>(++count_);
  squares_ += offset * (value - mean_);
}

double Mean::margin() const {
  if (count_ < 2) return std::nan("");
  const auto count = static_cast<double>(count_);
  return quantile(boost::math::students_t(count - 1), 0.975) *
         std::sqrt(squares_ / (count - 1) / count);
}

Digest::Digest(const Database& database, std::span<const std::string> wanted) {
  check_results(database);
  database.execute("BEGIN");  // one view of a sweep that may be running
  std::vector<std::string> known;
  for (const Column& column : columns_of(database, "setting")) keys.push_back(column.name);
  for (const Column& column : columns_of(database, "metric")) known.push_back(column.name);
  for (const std::string& name : wanted.empty() ? known : wanted) {
    if (std::ranges::find(known, name) == known.end()) {
      database.fail(fmt::format("there is no metric {}; there are {}", quote(name),
                                printable(fmt::format("{}", fmt::join(known, ", ")))));
    }
    if (!wanted.empty() || database.integer(fmt::format("SELECT 1 FROM runs WHERE {} IS NOT NULL",
                                                        sql_name(name))) != 0)
      metrics.push_back(name);
  }

  std::string names;
  for (const std::vector<std::string>* list : {&keys, &metrics}) {
    for (const std::string& name : *list) names += ", " + sql_name(name);
  }
  Statement row = database.prepare("SELECT setting, error" + names + " FROM runs ORDER BY run");
  missing = database.integer("SELECT runs FROM sweep");
  for (std::int64_t last = 0; row.next(); --missing) {
    int column = 2;
    if (std::exchange(last, row.integer(0)) != last || settings.empty()) {
      settings.push_back({.means = std::vector<Mean>(metrics.size())});
      for (std::size_t k = 0; k < keys.size(); ++k)
        settings.back().values.push_back(row.text(column++));
    }
    Setting& setting = settings.back();
    ++setting.runs;
    setting.failed += row.is_null(1) ? 0 : 1;
    column = 2 + static_cast<int>(keys.size());
    for (Mean& mean : setting.means) mean.add(row.number(column++));
  }
  database.execute("COMMIT");
}

}  // namespace paddock::tools
