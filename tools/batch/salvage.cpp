// Copies the whole rows of a damaged sweep into a new file.
#include <fmt/format.h>

#include <map>
#include <paddock/output_file.hpp>

#include "batch/commands.hpp"
#include "batch/schema.hpp"

namespace paddock::tools {
namespace {

constexpr std::size_t largest_page = 65'536;  // bytes, in any SQLite file
// Bounds the rows to look for, whatever a damaged plan says.
constexpr std::size_t least_row_bytes = 8;
constexpr std::size_t largest_file_bytes = std::size_t{1} << 36;

/// SQLite reads the lost end of a page as zeros, and so makes up values for the rows that lay
/// there. This reads the file with two different ends; a row is whole if both give the same.
class DamagedFile {
 public:
  DamagedFile(const std::string& path, const std::string& bytes)
      : first_(path, padded(bytes, 0)),
        second_(path, padded(bytes, 1)),
        most_rows_(static_cast<std::int64_t>(bytes.size() / least_row_bytes)) {
    // With this, SQLite opens a file that has fewer pages than its header says.
    for (const Database* copy : {&first_, &second_}) copy->execute("PRAGMA writable_schema = ON");
  }

  const Database& database() const { return first_; }

  /// Throws unless all that a query gives is whole.
  void require_whole(const std::string& query) const {
    Statement first = first_.prepare(query), second = second_.prepare(query);
    while (first.next()) {
      if (!second.next() || first.row() != second.row()) throw Error("it is cut");
    }
    if (second.next()) throw Error("it is cut");
  }

  /// Copies these columns of the whole rows up to number `last`, if `accepts` them and `target`
  /// doesn't have them yet. Each row is looked up alone, as a scan would end at the first damage.
  void copy_rows(const Database& target, std::string_view table, std::string_view columns,
                 std::int64_t last, FunctionRef<bool(const Row&)> accepts = {}) const {
    const std::string query = fmt::format("SELECT {} FROM {} WHERE rowid = ?", columns, table);
    Statement first = first_.prepare(query), second = second_.prepare(query);
    const std::vector<char> marks(first.column_count(), '?');
    Statement insert = target.prepare(
        fmt::format("INSERT OR IGNORE INTO {} {} VALUES ({})", table,
                    columns == "*" ? "" : fmt::format("({})", columns), fmt::join(marks, ", ")));
    for (std::int64_t number = 1; number <= std::min(last, most_rows_); ++number) {
      const Row row = look_up(first, number);
      if (row.empty() || row != look_up(second, number) || (accepts && !accepts(row))) continue;
      insert_row(insert, row);
    }
  }

  /// Copies the rows that have this number in their first column, and gives true, if all are whole.
  bool copy_group(const Database& target, std::string_view table, std::string_view column,
                  const Value& number) const {
    const std::string query = fmt::format("SELECT * FROM {} WHERE {} = {}", table, column,
                                          std::get<std::int64_t>(number));
    try {
      require_whole(query);
    } catch (const Error&) {
      return false;
    }
    Statement rows = first_.prepare(query);
    const std::vector<char> marks(rows.column_count(), '?');
    Statement insert = target.prepare(
        fmt::format("INSERT OR IGNORE INTO {} VALUES ({})", table, fmt::join(marks, ", ")));
    while (rows.next()) insert_row(insert, rows.row());
    return true;
  }

 private:
  static void insert_row(Statement& insert, const Row& row) {
    insert.restart();
    for (const Value& value : row) insert.bind_value(value);
    insert.next();
  }

  static std::string padded(std::string bytes, char filler) {
    bytes.resize((bytes.size() / largest_page + 1) * largest_page, filler);
    return bytes;
  }

  /// Empty if the row is not there, or lies on a damaged page.
  static Row look_up(Statement& query, std::int64_t number) try {
    return query.with(number).next() ? query.row() : Row();
  } catch (const Error&) {
    return {};
  }

  Database first_, second_;
  std::int64_t most_rows_;
};

/// Opening a file undoes what a killed sweep left half done.
void roll_back(const std::string& path) try {
  Database(path).integer("PRAGMA schema_version");
} catch (const Error&) {
  return;  // the damage is dealt with later
}

void require_plan(const DamagedFile& file) try {
  for (const char* table : {"sqlite_master", "sweep", "columns"})
    file.require_whole(fmt::format("SELECT * FROM {}", table));
  static_cast<void>(RowCheck(file.database()));
} catch (const Error&) {
  file.database().fail(
      "no row can be saved: this is not a sweep's results file, or the part that describes the "
      "sweep is lost");
}

/// Gives whether `source` has such a table.
bool copy_definition(const Database& source, const Database& target, std::string_view table) {
  Statement query =
      source.prepare("SELECT sql FROM sqlite_master WHERE type = 'table' AND name = ?");
  if (!query.with(table).next()) return false;
  target.prepare(query.text(0)).next();
  return true;
}

void copy_sweep(const DamagedFile& file, const Database& target) {
  const Database& source = file.database();
  const std::int64_t version = version_of(source);
  const std::int64_t runs = source.integer("SELECT runs FROM sweep");
  target.execute(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}; BEGIN",
                             application_id, version));
  for (const char* table : {"sweep", "worlds", "columns", "runs"})
    copy_definition(source, target, table);
  if (version >= first_version_with_checksums) target.execute(checksum_trigger);
  if (version == schema_version) target.execute(later_tables);

  file.copy_rows(target, "sweep", "*", 1);
  file.copy_rows(target, "columns", "*", source.integer("SELECT max(rowid) FROM columns"));
  file.copy_rows(target, "worlds", "*", runs);
  // With its fingerprint alone, the sweep can go on and store a world again.
  file.copy_rows(target, "worlds", "setting, fingerprint", runs);
  const RowCheck check(source);
  // A run is of no use without its robots, or without knowing which code it ran.
  std::map<Value, bool> has_plugins;
  file.copy_rows(target, "runs", check.columns(), runs, [&](const Row& row) {
    if (!check.is_intact(row)) return false;
    if (version < schema_version) return true;
    const Value &run = row[0], &setting = row[1];
    if (!has_plugins.contains(setting))
      has_plugins[setting] = file.copy_group(target, "plugins", "setting", setting);
    return has_plugins[setting] && file.copy_group(target, "robots", "run", run);
  });
  if (copy_definition(source, target, "runs_v1")) file.copy_rows(target, "runs_v1", "*", runs);
  target.execute("COMMIT");
}

}  // namespace

int Salvage::run(Host&) const {
  refuse_overwrite(output, path);
  if (std::error_code absent; std::filesystem::is_regular_file(output, absent))
    throw Error(output + ": error: this file exists already; give a new file name");
  OutputFile saved(output);
  roll_back(path);
  const DamagedFile file(path, read_file(path, largest_file_bytes));
  require_plan(file);
  const Database target(output, "");
  copy_sweep(file, target);
  saved.commit(target.bytes());

  const std::int64_t kept = target.integer("SELECT count(*) FROM runs");
  const std::int64_t runs = target.integer("SELECT runs FROM sweep");
  fmt::print("{}: {} of {} runs are saved{}\n", printable(output), kept, runs,
             kept < runs
                 ? "; to run the rest, repeat the sweep's command with this file as --output"
                 : "");
  return 0;
}

}  // namespace paddock::tools
