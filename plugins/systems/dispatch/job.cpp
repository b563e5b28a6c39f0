#include "job.hpp"

#include <fmt/format.h>

#include <paddock/csv_reader.hpp>

namespace dispatch {
namespace {

constexpr std::array<std::string_view, 7> column_names{
    "pickup_x", "pickup_y", "dropoff_x", "dropoff_y", "time", "load_time", "unload_time"};
constexpr std::size_t needed_columns = 4;

/// Where each of `column_names` is in the file.
using Columns = std::array<std::optional<std::size_t>, column_names.size()>;

Columns find_columns(const CsvRow& header, const std::string& path, Setup& setup) {
  Columns columns;
  for (std::size_t k = 0; k < header.cells.size(); ++k) {
    std::string name = lower_case(header.cells[k]);
    std::ranges::replace(name, ' ', '_');
    const auto known =
        static_cast<std::size_t>(std::ranges::find(column_names, name) - column_names.begin());
    if (known < columns.size()) {
      if (columns[known]) throw Error("the header has a second " + quote(name));
      columns[known] = k;
    } else if (!name.empty()) {
      const std::string_view meant = nearest_word(name, column_names);
      setup.warn(fmt::format("{}:{}: the column {} is ignored{}", path, header.line,
                             printable(quote(header.cells[k])),
                             meant.empty() ? "" : fmt::format("; did you mean '{}'?", meant)),
                 "jobs");
    }
  }
  for (std::size_t k = 0; k < needed_columns; ++k) {
    if (columns[k]) continue;
    throw Error(fmt::format(
        "the first row must be a header with {}, and it lacks {}; a line that "
        "begins with # is a comment",
        fmt::join(std::span(column_names).first(needed_columns), ", "), column_names[k]));
  }
  return columns;
}

Job read_job(const Csv& csv, const CsvRow& row, const Columns& columns, const Job& usual,
             const World& world) {
  const std::vector<std::string>& header = csv.rows.front().cells;
  for (std::size_t k = header.size(); k < row.cells.size(); ++k) {
    if (!row.cells[k].empty())
      throw Error(printable(quote(row.cells[k])) + " is in a column that has no header");
  }
  std::array<double, column_names.size()> numbers{
      0, 0, 0, 0, 0, usual.load_time, usual.unload_time};
  for (std::size_t k = 0; k < numbers.size(); ++k) {
    const std::size_t column = columns[k].value_or(row.cells.size());
    const std::string cell = column < row.cells.size() ? row.cells[column] : "";
    const bool is_time = k >= needed_columns;
    const bool has_default = is_time && (column_names[k] != "time" || !columns[k]);
    if (cell.empty() && has_default) continue;
    constexpr double largest = 1e9;
    numbers[k] = csv.number(cell).value_or(infinity);
    if (!(std::abs(numbers[k]) <= largest) || (is_time && numbers[k] < 0)) {
      throw Error(fmt::format("{} must be a number of {}, not {}", column_names[k],
                              is_time ? "seconds from 0 up" : "metres", printable(quote(cell))));
    }
  }
  const Job job{0,          numbers[4], {numbers[0], numbers[1]}, {numbers[2], numbers[3]},
                numbers[5], numbers[6]};
  for (const auto& [name, place] : {std::pair("pickup", job.pickup), {"dropoff", job.dropoff}}) {
    if (const std::string_view why = objection_to(place, world); !why.empty())
      throw Error(fmt::format("the {} ({}, {}) {}", name, place.x, place.y, why));
  }
  return job;
}

}  // namespace

std::string_view objection_to(Vec2 place, const World& world) {
  if (world.clock().step > 0) return "";  // what has been put there since the load may go again
  if (world.extent().including(place).size() != world.extent().size())
    return "is outside the world";
  const Filter walls{.skip = flag::unobstructed | flag::mobile};
  return world.geometry().is_free(point_shape, {place.x, place.y}, walls) ? ""
                                                                          : "is in an obstacle";
}

std::vector<Job> read_jobs(const std::string& path, const Job& usual, Setup& setup) {
  Csv csv;
  try {
    csv = read_csv(path);
  } catch (const Error& error) {
    throw Error(error.what(), "jobs");
  }
  const std::string has_no_jobs = path + ": the file has no jobs";
  if (csv.rows.size() < 2) throw Error(has_no_jobs, "jobs");
  std::vector<Job> jobs;
  Columns columns;
  for (const CsvRow& row : csv.rows) {
    try {
      if (&row == &csv.rows.front()) {
        columns = find_columns(row, path, setup);
        continue;
      }
      const bool reads_first_column =
          std::ranges::count(columns, std::optional<std::size_t>(0)) > 0;
      if (reads_first_column && row.is_commented_out()) continue;
      jobs.push_back(read_job(csv, row, columns, usual, setup.world()));
      jobs.back().number = static_cast<double>(jobs.size());
    } catch (const Error& error) {
      throw Error(fmt::format("{}:{}: {}", path, row.line, error.what()), "jobs");
    }
  }
  if (jobs.empty()) throw Error(has_no_jobs, "jobs");
  std::ranges::sort(jobs, {}, [](const Job& job) { return std::pair(job.ordered_at, job.number); });
  return jobs;
}

}  // namespace dispatch
