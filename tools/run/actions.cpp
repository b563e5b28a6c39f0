#include "run/actions.hpp"

#include <fmt/core.h>

#include <paddock/csv_reader.hpp>

namespace paddock::tools {
namespace {

constexpr std::array<std::string_view, 10> column_names{"step", "object", "u0", "u1", "u2",
                                                        "u3",   "u4",     "u5", "u6", "u7"};
constexpr std::size_t step_column = 0, object_column = 1, first_command = 2;
constexpr int most_errors_shown = 100;

/// A row's cells, in the order of `column_names`.
using Cells = std::array<std::string, column_names.size()>;

/// For each column of the file, its place in `column_names`, or one of these.
constexpr std::size_t other_name = column_names.size(), no_name = other_name + 1;

std::vector<std::size_t> read_header(const CsvRow& header, const std::string& path) {
  std::vector<std::size_t> places;
  const auto has = [&](std::size_t place) { return std::ranges::count(places, place) > 0; };
  for (const std::string& cell : header.cells) {
    const auto* const name = std::ranges::find_if(
        column_names, [&](std::string_view n) { return equal_ignoring_case(n, cell); });
    const auto place = static_cast<std::size_t>(name - column_names.begin());
    if (place != other_name && has(place)) throw Error("the header has a second " + quote(cell));
    places.push_back(cell.empty() ? no_name : place);
  }
  if (!has(step_column) || !has(object_column) || !has(first_command))
    throw Error("the first row must be the header step,object,u0,u1,u2");
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (places[i] == other_name)
      fmt::print(stderr, "{}:{}: warning: the column {} is ignored\n", path, header.line,
                 quote(header.cells[i]));
  }
  return places;
}

Cells arrange(const CsvRow& row, std::span<const std::size_t> places) {
  Cells cells;
  for (std::size_t i = 0; i < row.cells.size(); ++i) {
    const std::size_t place = i < places.size() ? places[i] : no_name;
    if (place < cells.size()) cells[place] = row.cells[i];
    else if (place == no_name && !row.cells[i].empty())
      throw Error(fmt::format("{} is in a column that has no header", quote(row.cells[i])));
  }
  return cells;
}

/// Why a name that looks right may not be.
std::string_view hint_for(std::string_view name) {
  if (name.find('\n') != std::string_view::npos) return "; this cell holds a line break";
  if (name.find('\t') != std::string_view::npos) return "; this cell holds a tab";
  if (name.find("\u00A0") != std::string_view::npos) return "; this cell holds a no-break space";
  // In UTF-8, most combining accents begin with this byte, and nothing else does.
  if (name.find('\xCC') != std::string_view::npos && printable(name) == name)
    return "; this cell holds an accent as a character of its own, as macOS may write it";
  // Once the control characters are escaped, only stray bytes are left to replace.
  return printable(quote(name)) != quote(name) ? "; save the file as UTF-8" : "";
}

Index find_object(const World& world, const std::string& name) {
  Index index = world.find(name);
  // A log puts an apostrophe before a name that looks like a formula.
  if (index == nobody && name.starts_with('\'')) index = world.find(name.substr(1));
  if (index != nobody && !world.bodies().is(index, flag::map)) return index;
  throw Error(
      fmt::format("the world has no object named {}{}", printable(quote(name)), hint_for(name)));
}

std::vector<double> read_command(const Csv& csv, const Cells& cells, const ObjectInfo& object) {
  std::vector<double> command;
  for (std::size_t k = first_command; k < cells.size(); ++k) {
    const double value = csv.number(cells[k]).value_or(std::nan(""));
    if (command.size() < object.command_size) {
      if (!std::isfinite(value))
        throw Error(
            fmt::format("{} must be a finite number, not {}", column_names[k], quote(cells[k])));
      command.push_back(value);
    } else if (!cells[k].empty() && value != 0) {
      throw Error(fmt::format("{} takes {} numbers, so {} must be empty", quote(object.name),
                              object.command_size, column_names[k]));
    }
  }
  return command;
}

std::uint64_t read_step(const Csv& csv, const std::string& cell) {
  constexpr double first_inexact = 0x1p53;  // from here on, a double skips whole numbers
  const double step = csv.number(cell).value_or(0);
  if (!(step >= 1 && step < first_inexact) || step != std::floor(step))
    throw Error("step must be a whole number from 1 up, not " + quote(cell));
  return static_cast<std::uint64_t>(step);
}

}  // namespace

Actions::Actions(const std::string& path, const World& world) : path_(path) {
  const Csv csv = read_csv(path);
  if (csv.rows.empty())
    throw Error(path + ": error: the file is empty; it needs the header step,object,u0,u1,u2");
  std::vector<std::size_t> places;
  std::string errors;
  int error_count = 0;
  for (const CsvRow& row : csv.rows) {
    try {
      if (places.empty()) {
        places = read_header(row, path);
        continue;
      }
      if (row.is_commented_out() && places.front() < column_names.size()) continue;
      const Cells cells = arrange(row, places);
      const std::uint64_t step = read_step(csv, cells[step_column]);
      const Index index = find_object(world, cells[object_column]);
      const Row fresh{row.line, read_command(csv, cells, world.object(index))};
      const Start start{step, world.bodies().id[index]};
      waiting_.try_emplace(start, fresh);
      const Row& kept = waiting_.at(start);
      if (kept.command != fresh.command)
        throw Error(
            fmt::format("line {} gives this object another command for this step", kept.line));
    } catch (const Error& error) {
      errors += fmt::format("{}{}:{}: error: {}", errors.empty() ? "" : "\n", path, row.line,
                            error.what());
      ++error_count;
      if (places.empty() || error_count == most_errors_shown) break;
    }
  }
  if (!errors.empty()) throw Error(errors);
}

void Actions::post(World& world) {
  while (!waiting_.empty() && waiting_.begin()->first.step <= world.clock().step + 1) {
    auto next = waiting_.extract(waiting_.begin());
    current_.insert_or_assign(next.key().object, std::move(next.mapped()));
  }
  for (const auto& [object, row] : current_) {
    try {
      if (world.index_of(object) != nobody) world.post({Request::Kind::drive, object, row.command});
    } catch (const Error& error) {
      throw Error(fmt::format("{}:{}: error: {}", path_, row.line, error.what()));
    }
  }
}

}  // namespace paddock::tools
