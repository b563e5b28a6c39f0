#include "run/until.hpp"

#include <fmt/format.h>

#include <paddock/text.hpp>

namespace paddock::tools {

EventWatch::EventWatch(std::string_view wanted, const World& world)
    : kind_(wanted.substr(0, wanted.find(':'))) {
  if (kind_.size() == wanted.size()) return;
  const std::string_view name = wanted.substr(kind_.size() + 1);
  const Index i = world.find(name);
  if (i == nobody)
    throw Error(fmt::format("--until: error: there is no object named {}", quote(name)));
  object_ = world.bodies().id[i];
}

bool EventWatch::suits(const World& world, const Event& event) const {
  if (event.kind != kind_) return false;
  if (object_ != nobody) return event.object == object_ || event.other == object_;
  const auto is_obstacle = [&](ObjectId id) {
    const Index i = world.index_of(id);
    return i != nobody && !world.bodies().is(i, flag::robot);
  };
  // What obstacles do among themselves counts only if one is named.
  return !is_obstacle(event.object) || (event.other != nobody && !is_obstacle(event.other));
}

bool EventWatch::observe(const World& world) {
  for (const Event& event : world.events()) {
    if (event.kind != kind_) other_kinds_.emplace(event.kind);
    if (!found_.empty() || !suits(world, event)) continue;
    std::vector<std::string> names;
    for (const ObjectId id : {event.object, event.other}) {
      if (const Index i = world.index_of(id); i != nobody)
        names.push_back(printable(world.object(i).name));
    }
    found_ =
        fmt::format("{}{}{} at {:.6g} s, in step {}", printable(kind_), names.empty() ? "" : " of ",
                    fmt::join(names, " and "), world.clock().time, world.clock().step);
  }
  return !found_.empty();
}

std::string EventWatch::remark() const {
  if (!found_.empty()) return found_ + '\n';
  const std::string others = fmt::format("; it had {}", fmt::join(other_kinds_, ", "));
  return fmt::format("the run had no such event as {}{}\n", quote(kind_),
                     other_kinds_.empty() ? "" : printable(others));
}

std::int64_t steps_before_event(const Simulation& world, const UntilOptions& options,
                                std::int64_t limit, bool runs_on,
                                FunctionRef<void(Simulation&)> step) {
  if (options.until.empty())
    throw Error("--before: error: it needs --until, as in --until collision");
  const std::unique_ptr<Simulation> ahead = world.clone();
  EventWatch watch(options.until, *ahead);
  for (std::int64_t steps = 1; steps <= limit && (runs_on || !ahead->done()); ++steps) {
    step(*ahead);
    if (!watch.observe(*ahead)) continue;
    const double fewer = std::min(std::round(options.before.value_or(0) / world.clock().dt),
                                  static_cast<double>(steps));
    fmt::print(stderr, "{}", watch.remark());
    return steps - static_cast<std::int64_t>(fewer);
  }
  throw Error(fmt::format("--before: error: {}", trim(watch.remark())));
}

}  // namespace paddock::tools
