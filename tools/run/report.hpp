// How a run ended, for people, for programs and for CI.
#pragma once

#include <paddock/sdk.hpp>
#include <paddock/status.hpp>

#include "run/metrics_collector.hpp"

namespace paddock::tools {

class Report {
 public:
  /// If the run `was_cut_short` on purpose, what is still undecided has not failed.
  Report(const Simulation& world, bool was_cut_short);

  bool failed() const { return count(Check::Result::failed) > 0; }
  std::string text() const;
  /// `trips` has the metrics that every run has, or none if they weren't measured.
  std::string json(std::span<const Metric> trips = {}) const;
  std::string junit(std::string_view suite) const;

 private:
  struct StoredCheck {
    std::string name, detail;
    Check::Result result;
  };

  std::size_t count(Check::Result result) const;
  /// Such as "flat 28, crashed 2", with the most usual first.
  std::string count_activities() const;
  std::string headline() const;
  std::string robots_as_text() const;

  Clock clock_;
  RobotCounts counts_;
  std::string status_;
  bool is_done_;
  std::uint64_t hash_;
  std::vector<std::pair<std::string, Status>> robots_;  // by name
  std::vector<StoredCheck> checks_;
  std::vector<std::pair<std::string, double>> metrics_;
};

}  // namespace paddock::tools
