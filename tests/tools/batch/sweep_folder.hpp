// A world to sweep, in a folder of its own, and ways to read the results.
#pragma once

#include <fmt/format.h>

#include "support/catch.hpp"
#include "support/json.hpp"

namespace test {

inline Words operator+(Words first, const Words& more) {
  first.insert(first.end(), more.begin(), more.end());
  return first;
}

/// Asks SQLite's own shell.
inline std::string sql(const std::string& file, const std::string& query) {
  return succeeds(run({"sqlite3", "-cmd", ".timeout 30000", file, query}));
}

inline std::string rows(const std::string& file) {
  return sql(file, "SELECT * FROM runs ORDER BY run");
}

struct SweepFolder {
  TempDir folder;
  std::string world = folder.write("w.yaml", R"(robot:
  number: 3
  distribution: {name: random}
  kinematics: {name: diff, noise: true}
  shape: {radius: 0.2}
  behavior: dash
  sensors: [{name: lidar2d, number: 20}]
)"),
              file = folder / "r.db";

  Words sweep(const Words& options, const std::string& output = "") const {
    return Words{sim_path,
                 "batch",
                 "sweep",
                 world,
                 "-o",
                 output.empty() ? file : folder / output,
                 "--plugin-path",
                 build_dir / "tests/flawed"} +
           options;
  }
  /// The rows of a sweep that nothing disturbs.
  std::string clean_rows(const Words& options) const {
    succeeds(run(sweep(options + Words{"--workers", "1"}, "clean.db")));
    return rows(folder / "clean.db");
  }
  long count() const {
    return std::atol(
        fs::exists(file) ? run({"sqlite3", file, "SELECT count(*) FROM runs"}).out.c_str() : "0");
  }
};

}  // namespace test
