#include "view/history.hpp"

namespace paddock::core {

void History::Samples::add(Pose pose, std::size_t keep, std::size_t most) {
  const bool stands = !poses.empty() && poses.back().position() == pose.position() &&
                      poses.back().theta == pose.theta;
  if ((stands && keep == 0) || chances++ % stride != 0) return;
  poses.push_back(pose);
  if (keep != 0 && poses.size() >= 2 * keep) {
    poses.erase(poses.begin(), poses.end() - static_cast<std::ptrdiff_t>(keep));
  } else if (keep == 0 && poses.size() >= most) {
    for (std::size_t k = 0; 2 * k + 1 < poses.size(); ++k)
      poses[k] = poses[2 * k + (std::isnan(poses[2 * k + 1].x) ? 1 : 0)];
    poses.resize(poses.size() / 2);
    stride *= 2;
  }
}

void History::follow(const Model& model) {
  followed_.clear();
  for (Index i = 0; i < model.objects.size() && model.objects[i].blueprint->moves(); ++i) {
    const ObjectPlot& plot = model.objects[i].blueprint->keys.plot;
    if (plot.show_trajectory || plot.show_trail) followed_.push_back(i);
  }
  std::erase_if(tracks_, [&](const auto& track) { return model.index_of(track.first) == nobody; });
}

void History::record(const World& world, const Model& model) {
  constexpr std::size_t most_points = 8192, most_outlines = 1024;
  for (const Event& event : world.events()) {
    if (event.kind != "teleport" || !tracks_.contains(event.object)) continue;
    if (std::vector<Pose>& path = tracks_[event.object].path.poses; !path.empty())
      path.push_back({pen_up.x});
  }
  for (const Index i : followed_) {
    const ObjectPlot& plot = model.objects[i].blueprint->keys.plot;
    Track& track = tracks_[model.objects[i].id];
    if (plot.show_trajectory)
      track.path.add(world.bodies().pose(i), static_cast<std::size_t>(plot.keep_traj_length),
                     most_points);
    if (plot.show_trail && world.clock().step % static_cast<std::uint64_t>(plot.trail_freq) == 0) {
      track.trail.add(world.bodies().pose(i), static_cast<std::size_t>(plot.keep_trail_length),
                      most_outlines);
    }
  }
}

const History::Track* History::find(ObjectId id) const {
  const auto found = tracks_.find(id);
  return found == tracks_.end() ? nullptr : &found->second;
}

}  // namespace paddock::core
