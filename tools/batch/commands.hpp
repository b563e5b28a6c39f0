#pragma once

#include <paddock/sdk.hpp>

#include "batch/row_choice.hpp"
#include "run/run_options.hpp"

namespace paddock::tools {

struct Sweep {
  std::string path, output, seeds = "0";
  std::vector<std::string> vary, set, model_path, metric;
  std::optional<std::int64_t> steps;
  int workers = 0;
  double timeout = 60;
  bool strict = false, retry = false, redo = false, json = false;
  bool migrates = false;  // its worlds are those that the file holds

  static constexpr std::array params{
      param<&Sweep::path>("world", "The world file").positional().required(),
      param<&Sweep::output>(
          "output", "The SQLite file for the results; repeat the command to resume the sweep")
          .in("FILE")
          .short_option('o')
          .required(),
      param<&Sweep::seeds>("seeds", "The seeds to run, as in 1..1000 or 1,5,10..20").in("LIST"),
      param<&Sweep::vary>("vary", "A key and its values, as in robot.0.number=10,50,100")
          .in("KEY=LIST"),
      param<&Sweep::set>("set", "Override a key in every run").in("KEY=VALUE"),
      param<&Sweep::model_path>("model_path", "Look for 3D models in this folder too").in("DIR"),
      param<&Sweep::steps>(
          "steps", "Run exactly N steps; by default, until the world is done or 10000 have run")
          .in("N")
          .between(0, most_steps),
      param<&Sweep::workers>("workers", "Parallel runs in each MPI rank; 0 for one per core")
          .in("N")
          .between(0, most_threads),
      param<&Sweep::timeout>("timeout",
                             "Seconds after which a load or a single step counts as hung")
          .in("S")
          .above(0),
      param<&Sweep::metric>("metric", "At the end, show this metric as 'report' does").in("NAME"),
      param<&Sweep::strict>("strict", "Treat warnings as errors"),
      param<&Sweep::retry>("retry", "Repeat the runs that failed"),
      param<&Sweep::redo>("redo",
                          "Repeat the runs whose plugins have changed, and replace their rows"),
      param<&Sweep::json>("json", "Print the result as one JSON object")};

  int run(Host& host) const;
};

struct Summarize {
  std::string path, csv, markdown, latex, plot, size, against, compare, baseline;
  std::vector<std::string> metric, label, unit;
  bool json = false;

  static constexpr std::array params{
      param<&Summarize::path>("results", "The file that a sweep wrote").positional().required(),
      param<&Summarize::metric>("metric", "Show only this metric").in("NAME"),
      param<&Summarize::csv>("csv", "Write the table as CSV").in("FILE"),
      param<&Summarize::markdown>("markdown", "Write the table as Markdown").in("FILE"),
      param<&Summarize::latex>("latex", "Write the table as LaTeX").in("FILE"),
      param<&Summarize::compare>("compare",
                                 "The varied key whose values are the methods to compare; by "
                                 "default the first non-numeric one")
          .in("KEY"),
      param<&Summarize::baseline>(
          "baseline", "The method that the others are tested against; by default the first")
          .in("NAME"),
      param<&Summarize::label>("label", "What to call a metric, a key or a value, as in orca=ORCA")
          .in("NAME=TEXT"),
      param<&Summarize::unit>("unit", "The unit of a metric or a key").in("NAME=UNIT"),
      param<&Summarize::size>(
          "size", "The plot's size in inches, as in 3.4x2.5; add cm or mm for those units")
          .in("WxH"),
      param<&Summarize::plot>("plot", "Plot the results into a .png, .svg or .pdf").in("FILE"),
      param<&Summarize::against>(
          "against", "The varied key on the plot's x axis; by default the first numeric one")
          .in("KEY"),
      param<&Summarize::json>("json", "Print the result as one JSON object")};

  int run(Host& host) const;
};

struct Rerun {
  std::string path;
  std::optional<std::int64_t> number;
  RowChoice choice;
  bool list = false;
  RunOptions options;

  static constexpr std::array params{
      param<&Rerun::path>("results", "The file that a sweep wrote").positional().required(),
      param<&Rerun::number>("run", "The row's number, from the column 'run'")
          .positional()
          .between(1, most_steps),
      include<&Rerun::choice>(),
      param<&Rerun::list>("list", "List the matching rows, and run nothing"),
      include<&Rerun::options>()};

  int run(Host& host) const;
};

struct Migrate {
  std::string path;
  int workers = 0;

  static constexpr std::array params{
      param<&Migrate::path>("results", "The file that a sweep of Paddock 1.0 wrote")
          .positional()
          .required(),
      param<&Migrate::workers>("workers", "Parallel runs; 0 for one per core")
          .in("N")
          .between(0, most_threads)};

  int run(Host& host) const;
};

struct Salvage {
  std::string path, output;

  static constexpr std::array params{
      param<&Salvage::path>("results", "The damaged results file of a sweep")
          .positional()
          .required(),
      param<&Salvage::output>("output", "The new results file, from which the sweep can resume")
          .in("FILE")
          .short_option('o')
          .required()};

  int run(Host& host) const;
};

}  // namespace paddock::tools
