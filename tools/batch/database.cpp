#include "batch/database.hpp"

#include <fmt/core.h>
#include <sqlite3.h>

#include <filesystem>
#include <paddock/text.hpp>

namespace paddock::tools {

Database::Database(std::string path) : path_(std::move(path)), handle_(nullptr, sqlite3_close) {
  open((path_.starts_with('/') ? "" : "./") + path_);  // "./" keeps a name from being a URI
}

Database::Database(std::string path, std::string_view bytes)
    : path_(std::move(path)), handle_(nullptr, sqlite3_close) {
  open(":memory:");
  if (bytes.empty()) return;
  auto* const copy = static_cast<unsigned char*>(sqlite3_malloc64(bytes.size()));
  if (copy == nullptr) throw std::bad_alloc();
  std::ranges::copy(bytes, copy);
  check(sqlite3_deserialize(handle_.get(), "main", copy, std::ssize(bytes), std::ssize(bytes),
                            SQLITE_DESERIALIZE_FREEONCLOSE));
}

void Database::open(const std::string& name) {
  sqlite3* handle = nullptr;
  // Even a reader writes, to undo what a killed sweep left half done.
  const int status = sqlite3_open_v2(name.c_str(), &handle, SQLITE_OPEN_READWRITE, nullptr);
  handle_.reset(handle);
  check(status);
  constexpr int lock_wait_ms = 60'000;  // a report on a large sweep may read for long
  sqlite3_busy_timeout(handle, lock_wait_ms);
  sqlite3_db_config(handle, SQLITE_DBCONFIG_DQS_DML, 0, nullptr);  // a lost column is an error
}

std::string Database::bytes() const {
  sqlite3_int64 size = 0;
  const std::unique_ptr<unsigned char, void (*)(void*)> copy(
      sqlite3_serialize(handle_.get(), "main", &size, 0), sqlite3_free);
  if (!copy) throw std::bad_alloc();
  return {copy.get(), copy.get() + size};
}

void Database::check_pages() const {
  // SQLite notices lost pages, but reads the lost end of a page as zeros.
  const auto page_size = static_cast<std::uintmax_t>(integer("PRAGMA page_size"));
  if (std::filesystem::file_size(path_) % page_size != 0)
    fail_as_damaged("it ends in the middle of a page");
  Statement result = prepare("PRAGMA quick_check(1)");
  if (result.next() && result.text(0) != "ok") fail_as_damaged("it fails SQLite's integrity check");
}

void Database::fail_as_damaged(std::string_view evidence) const {
  fail(
      fmt::format("the file is damaged or cut short ({}); to recover its intact rows, run 'sim "
                  "batch salvage THIS_FILE -o NEW_FILE'",
                  evidence));
}

void Database::fail(std::string_view problem) const {
  throw Error(fmt::format("{}: error: {}", path_, problem));
}

void Database::check(int status) const {
  if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE) return;
  if (status == SQLITE_CORRUPT) fail_as_damaged(printable(sqlite3_errmsg(handle_.get())));
  const int cause = sqlite3_system_errno(handle_.get());
  const bool has_system_cause = (status == SQLITE_IOERR || status == SQLITE_CANTOPEN) && cause != 0;
  fail(printable(sqlite3_errmsg(handle_.get())) +
       (has_system_cause ? ": " + std::generic_category().message(cause) : ""));
}

void Database::execute(const std::string& sql) const {
  check(sqlite3_exec(handle_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

Statement Database::prepare(const std::string& sql) const {
  sqlite3_stmt* handle = nullptr;
  check(sqlite3_prepare_v2(handle_.get(), sql.c_str(), -1, &handle, nullptr));
  return {*this, handle};
}

std::int64_t Database::integer(const std::string& sql) const {
  Statement query = prepare(sql);
  return query.next() ? query.integer(0) : 0;
}

Statement::Statement(const Database& database, sqlite3_stmt* handle)
    : database_(&database), handle_(handle, sqlite3_finalize) {}

void Statement::restart() {
  sqlite3_reset(handle_.get());
  sqlite3_clear_bindings(handle_.get());
  bound_ = 0;
}

void Statement::bind(std::int64_t value) {
  ++bound_;
  database_->check(sqlite3_bind_int64(handle_.get(), bound_, value));
}

void Statement::bind(double value) {
  ++bound_;
  database_->check(sqlite3_bind_double(handle_.get(), bound_, value));
}

void Statement::bind(std::string_view value) {
  ++bound_;
  database_->check(sqlite3_bind_text64(handle_.get(), bound_, value.empty() ? "" : value.data(),
                                       value.size(), SQLITE_TRANSIENT,
                                       SQLITE_UTF8));  // NOLINT(performance-no-int-to-ptr)
}

void Statement::bind_value(const Value& value) {
  if (const auto* const whole = std::get_if<std::int64_t>(&value)) bind(*whole);
  else if (const auto* const real = std::get_if<double>(&value)) bind(*real);
  else if (const auto* const words = std::get_if<std::string>(&value)) bind(*words);
  else bind(std::nan(""));
}

bool Statement::next() {
  const int status = sqlite3_step(handle_.get());
  database_->check(status);
  return status == SQLITE_ROW;
}

std::size_t Statement::column_count() const {
  return static_cast<std::size_t>(sqlite3_column_count(handle_.get()));
}

Row Statement::row() const {
  Row values(column_count());
  for (int column = 0; column < std::ssize(values); ++column) {
    Value& value = values[static_cast<std::size_t>(column)];
    const int type = sqlite3_column_type(handle_.get(), column);
    if (type == SQLITE_INTEGER) value = integer(column);
    else if (type == SQLITE_FLOAT) value = number(column);
    else if (type != SQLITE_NULL) value = text(column);
  }
  return values;
}

bool Statement::is_null(int column) const {
  return sqlite3_column_type(handle_.get(), column) == SQLITE_NULL;
}

std::int64_t Statement::integer(int column) const {
  return sqlite3_column_int64(handle_.get(), column);
}

double Statement::number(int column) const {
  return is_null(column) ? std::nan("") : sqlite3_column_double(handle_.get(), column);
}

std::string Statement::text(int column) const {
  const unsigned char* const text = sqlite3_column_text(handle_.get(), column);
  return text != nullptr ? reinterpret_cast<const char*>(text) : "";
}

std::string sql_name(std::string_view text) {
  std::string name = "\"";
  for (const char letter : text) name.append(letter == '"' ? 2 : 1, letter);
  return name + '"';
}

}  // namespace paddock::tools
