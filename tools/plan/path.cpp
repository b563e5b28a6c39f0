#include <fmt/core.h>

#include <paddock/overlay.hpp>
#include <paddock/text.hpp>

#include "common/builtin.hpp"
#include "common/exit_status.hpp"
#include "common/json.hpp"
#include "plan/path_query.hpp"

namespace paddock::tools {
namespace {

constexpr std::size_t most_points_drawn =
    2'000'000;  // more of a search would only fill the picture

Json as_json(std::string_view planner, const PathResult& attempt) {
  return {
      {"planner", planner},       {"found", !attempt.poses.empty()}, {"failure", attempt.failure},
      {"length", attempt.length}, {"clearance", attempt.clearance},  {"ms", attempt.ms}};
}

std::string as_table_row(std::string_view planner, const PathResult& attempt) {
  if (attempt.poses.empty()) return fmt::format("{:<20}{}\n", planner, printable(attempt.failure));
  return fmt::format("{:<20}{:>10.3f}{:>14.3f}{:>10.2f}\n", planner, attempt.length,
                     attempt.clearance, attempt.ms);
}

/// `tried` has the two ends of each edge of the search.
void draw_search(Frame& frame, const PathQuery& query, std::span<const Vec2> tried,
                 std::span<const Pose> path) {
  constexpr float path_width = 2, end_radius = 4;  // points
  const Style pale_blue{
      .line = with_opacity(rgb(0x56B4E9), 0.7), .line_width = 0.6F, .layer = 0.8F};
  frame.add({Primitive::Form::segments, pale_blue, tried});
  std::vector<Vec2> points;
  for (const Pose& pose : path) points.push_back(pose.position());
  overlay::path(frame, points, overlay::ink, path_width);
  overlay::points(frame, std::array{query.start.position(), query.goal.position()}, overlay::ink,
                  end_radius);
}

struct Path {
  QueryOptions options;
  std::string planner = "jps", output;

  static constexpr std::array params{
      include<&Path::options>(),
      param<&Path::planner>("planner",
                            "The planner, as a name or as in '{name: rrt, max_iter: 900}'")
          .in("NAME"),
      param<&Path::output>("output", "Draw the search and the path, as .png, .svg or .pdf")
          .in("FILE")
          .short_option('o')};

  int run(Host& host) const {
    const std::string renderer = image_renderer(output);
    const std::array<std::string_view, 1> renderers{renderer};
    WorldOptions world_options = options.world_options;
    // First, so that the user's own title replaces it.
    world_options.set.insert(world_options.set.begin(), "world.plot.title=" + quote(planner));
    const auto world = world_options.load(
        host, options.path,
        {.headless = true, .renderers = std::span(renderers).first(output.empty() ? 0 : 1)});
    const PathQuery query(*world, options);
    std::vector<Vec2> tried;
    const auto note = [&](Vec2 from, Vec2 to) {
      if (tried.size() < most_points_drawn) tried.insert(tried.end(), {from, to});
    };
    const PathResult attempt = output.empty() ? query.plan(planner) : query.plan(planner, note);
    world->overlay("plan", [&](Frame& frame) { draw_search(frame, query, tried, attempt.poses); });
    world->shutdown();

    if (options.json) {
      Json path = Json::array();
      for (const Pose& pose : attempt.poses) path.push_back({pose.x, pose.y, pose.theta});
      Json result = as_json(planner, attempt);
      result["path"] = std::move(path);
      fmt::print("{}", json_line(std::move(result)));
    } else if (attempt.poses.empty()) {
      fmt::print("no path: {}\n", attempt.failure);
    } else {
      fmt::print("length {:.3f} m in {} poses, clearance {:.3f} m, {:.3g} ms\n", attempt.length,
                 attempt.poses.size(), attempt.clearance, attempt.ms);
    }
    return attempt.poses.empty() ? exit_status::check_failed : exit_status::success;
  }
};

struct Compare {
  QueryOptions options;

  static constexpr std::array params{include<&Compare::options>()};

  int run(Host& host) const {
    const auto world = options.world_options.load(host, options.path, {.headless = true});
    const PathQuery query(*world, options);
    std::vector<std::string> planners;
    host.plugins(
        [&](const PluginInfo& plugin) {
          if (plugin.kind == Kind::planner) planners.emplace_back(plugin.name);
        },
        {});
    Json results = Json::array();
    std::string table =
        fmt::format("{:<20}{:>10}{:>14}{:>10}\n", "planner", "length, m", "clearance, m", "ms");
    bool any_found = false;
    for (const std::string& planner : planners) {
      PathResult attempt;
      try {
        attempt = query.plan(quote(planner));
      } catch (const Error& error) {
        attempt.failure = error.what();
      }
      any_found = any_found || !attempt.poses.empty();
      results.push_back(as_json(planner, attempt));
      table += as_table_row(planner, attempt);
    }
    fmt::print("{}", options.json ? json_line({{"planners", results}}) : table);
    return any_found ? exit_status::success : exit_status::check_failed;
  }
};

}  // namespace

constexpr Descriptor plan_path_tool =
    tool<Path>("plan path", "Plan a robot's path to its goal, and show the search");
constexpr Descriptor plan_compare_tool = tool<Compare>(
    "plan compare", "Tabulate the length, clearance and time of every planner's path");

}  // namespace paddock::tools
