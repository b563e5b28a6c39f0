// SQLite, with errors as exceptions that name the file.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <variant>
#include <vector>

struct sqlite3;
struct sqlite3_stmt;

namespace paddock::tools {

class Statement;

using Null = std::monostate;
using Value = std::variant<Null, std::int64_t, double, std::string>;
using Row = std::vector<Value>;

class Database {
 public:
  /// The file must exist.
  explicit Database(std::string path);
  /// One in memory, which starts as a copy of these bytes. `path` only names it.
  Database(std::string path, std::string_view bytes);

  /// What its file would hold.
  std::string bytes() const;
  /// Throws if the file is cut, or its pages don't fit together.
  void check_pages() const;

  void execute(const std::string& sql) const;
  Statement prepare(const std::string& sql) const;
  /// The first column of a query's first row.
  std::int64_t integer(const std::string& sql) const;

  const std::string& path() const { return path_; }
  [[noreturn]] void fail(std::string_view problem) const;
  [[noreturn]] void fail_as_damaged(std::string_view evidence) const;
  void check(int status) const;

 private:
  void open(const std::string& name);

  std::string path_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
};

class Statement {
 public:
  /// Starts it again, with these for its first parameters and NULL for the rest.
  Statement& with(const auto&... values) {
    restart();
    (bind(values), ...);
    return *this;
  }
  /// Each sets the next parameter. NaN is NULL.
  void bind(std::int64_t value);
  void bind(double value);
  void bind(std::string_view value);
  void bind_value(const Value& value);

  /// Runs it up to its next row, and gives false at the end.
  bool next();
  /// Ends it, so that it holds no lock.
  void restart();

  std::size_t column_count() const;
  Row row() const;
  bool is_null(int column) const;
  std::int64_t integer(int column) const;
  /// NaN for NULL.
  double number(int column) const;
  std::string text(int column) const;

 private:
  friend class Database;
  Statement(const Database& database, sqlite3_stmt* handle);

  const Database* database_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_;
  int bound_ = 0;  // parameters that have been set
};

/// Any text as the name of a column.
std::string sql_name(std::string_view text);

}  // namespace paddock::tools
