#include "run/report.hpp"

#include <fmt/core.h>

#include <cfloat>
#include <map>
#include <paddock/text.hpp>

#include "common/hash_text.hpp"
#include "common/json.hpp"

namespace paddock::tools {
namespace {

using Result = Check::Result;

std::string_view word_for(Result result) {
  if (result == Result::passed) return "passed";
  return result == Result::failed ? "failed" : "undecided";
}

}  // namespace

Report::Report(const Simulation& world, bool was_cut_short)
    : clock_(world.clock()),
      counts_(world.robot_counts()),
      status_(world.status()),
      is_done_(world.done()),
      hash_(world.hash()) {
  const Statuses& statuses = *world.service<Statuses>();
  for (const Index i : world.in_id_order()) {
    if (world.bodies().is(i, flag::robot))
      robots_.emplace_back(world.object(i).name, statuses.of(i));
  }
  world.metrics([&](std::string_view name, double value) { metrics_.emplace_back(name, value); });
  world.checks([&](const Check& check) {
    const bool missed = check.result == Result::undecided && !was_cut_short;
    checks_.push_back({std::string(check.name), std::string(check.detail),
                       missed ? Result::failed : check.result});
  });
}

std::size_t Report::count(Result result) const {
  return static_cast<std::size_t>(std::ranges::count(checks_, result, &StoredCheck::result));
}

std::string Report::count_activities() const {
  std::map<std::string_view, std::ptrdiff_t> counts;
  for (const auto& [name, status] : robots_) ++counts[status.activity];
  std::vector<std::pair<std::string_view, std::ptrdiff_t>> in_order(counts.begin(), counts.end());
  std::ranges::stable_sort(in_order, {}, [](const auto& entry) { return -entry.second; });
  std::string text;
  for (const auto& [activity, count] : in_order)
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", printable(activity), count);
  return text;
}

std::string Report::robots_as_text() const {
  constexpr std::size_t most_named = 3;
  std::string troubles;
  std::size_t in_trouble = 0, at_goals = 0, moving = 0;
  for (const auto& [name, status] : robots_) {
    if (status.activity == "arrived") ++at_goals;
    if (status.activity == "driving" || status.activity == "turning") ++moving;
    if (!status.is_trouble) continue;
    ++in_trouble;
    if (in_trouble <= most_named)
      troubles += fmt::format("{}: {}\n", printable(name), printable(status.text));
  }
  if (in_trouble > most_named)
    troubles += fmt::format("and {} more; --json lists them\n", in_trouble - most_named);
  const std::string trips =
      fmt::format("arrived {}, collided {}", counts_.arrived, counts_.collided);
  // Robots that get goal after goal have all arrived at some time, whatever has become of them.
  const std::size_t removed = counts_.robots - robots_.size();
  if (counts_.arrived > at_goals + removed && (moving == 0 || in_trouble > counts_.collided))
    return fmt::format("robots {}, {}; earlier, {} reached a goal and {} collided\n{}",
                       counts_.robots, count_activities(), counts_.arrived, counts_.collided,
                       troubles);
  const bool says_more = at_goals < robots_.size();
  return fmt::format("robots {}, {}\n{}{}", counts_.robots, trips,
                     says_more ? "at the end: " + count_activities() + '\n' : "", troubles);
}

std::string Report::headline() const {
  // The status tells only of the robots' trips, and a plugin may have ended the run without them.
  if (is_done_ && status_ == "Running") return "Done";
  if (status_ == "None") return "Ready";  // IR-SIM's word for a world that has not stepped
  return printable(status_);
}

std::string Report::text() const {
  std::string text =
      fmt::format("{} after {} steps ({:.15g} s)\n{}seed {}, hash {}\n", headline(), clock_.step,
                  clock_.time, robots_as_text(), clock_.seed, hex(hash_));
  // 0 / 0 would print with a minus sign.
  for (const auto& [name, value] : metrics_)
    text += fmt::format("{} {:.6g}\n", printable(name), std::isnan(value) ? std::nan("") : value);
  for (const StoredCheck& check : checks_) {
    text += fmt::format("{}: {}{}\n", word_for(check.result), printable(check.name),
                        check.detail.empty() ? "" : " (" + printable(check.detail) + ")");
  }
  return text;
}

std::string Report::json(std::span<const Metric> trips) const {
  Json checks = Json::array();
  for (const StoredCheck& check : checks_) {
    checks.push_back(
        {{"name", check.name}, {"result", word_for(check.result)}, {"detail", check.detail}});
  }
  Json metrics = Json::object();
  for (const auto& [name, value] : metrics_) metrics[name] = value;
  // Adding to an ordered object one by one would take the square of their number.
  Json::object_t statuses;
  for (const auto& [name, status] : robots_) statuses.emplace_back(name, status.text);
  Json of_trips;  // null
  for (const auto& [name, value] : trips) of_trips[name] = value;
  return json_line({{"steps", clock_.step},
                    {"time", round_to_digits(clock_.time, DBL_DIG)},
                    {"status", status_},
                    {"seed", clock_.seed},
                    {"robots", counts_.robots},
                    {"arrived", counts_.arrived},
                    {"collided", counts_.collided},
                    {"hash", hex(hash_)},
                    {"checks", checks},
                    {"metrics", metrics},
                    {"trips", of_trips},
                    {"statuses", std::move(statuses)}});
}

std::string Report::junit(std::string_view suite) const {
  std::string xml = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
      "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"0\" skipped=\"{}\">\n",
      escape_xml(suite), checks_.size(), count(Result::failed), count(Result::undecided));
  for (const StoredCheck& check : checks_) {
    xml += fmt::format(R"(    <testcase classname="{}" name="{}")", escape_xml(suite),
                       escape_xml(check.name));
    if (check.result == Result::passed) {
      xml += "/>\n";
      continue;
    }
    const std::string_view element = check.result == Result::failed ? "failure" : "skipped";
    xml += fmt::format("><{} message=\"{}\"/></testcase>\n", element, escape_xml(check.detail));
  }
  return xml + "  </testsuite>\n</testsuites>\n";
}

}  // namespace paddock::tools
