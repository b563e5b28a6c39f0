#include "trails.hpp"

#include "../../common/bytes.hpp"

namespace painting {

void Samples::add(Pose pose, std::size_t keep, std::size_t most) {
  const bool stands = !poses.empty() && poses.back().position() == pose.position() &&
                      poses.back().theta == pose.theta;
  if (stands && keep == 0) return;
  const bool is_taken = chances % stride == 0;
  ++chances;
  if (!is_taken) return;
  poses.push_back(pose);
  if (keep != 0 && poses.size() >= 2 * keep) {
    poses.erase(poses.begin(), poses.end() - static_cast<std::ptrdiff_t>(keep));
  } else if (keep == 0 && poses.size() >= most) {
    // Of each pair the first stays, unless the second marks a teleport.
    for (std::size_t k = 0; 2 * k + 1 < poses.size(); ++k)
      poses[k] = std::isnan(poses[2 * k + 1].x) ? poses[2 * k + 1] : poses[2 * k];
    poses.resize(poses.size() / 2);
    stride *= 2;
  }
}

void Trails::build(Setup& setup) {
  objects_ = &setup.members();
  setup.offer(*this);
}

void Trails::reset(World& world) {
  tracks_.clear();
  objects_changed(world);
  record(world);
}

void Trails::objects_changed(World& world) {
  looks_.update(world, *objects_);
  followed_.clear();
  for (Index i = 0; i < world.bodies().moving; ++i) {
    if (looks_[i].plot.is_on()) followed_.push_back(i);
  }
  std::erase_if(tracks_, [&](const auto& track) { return world.index_of(track.first) == nobody; });
}

void Trails::post_step(World& world) {
  for (const Event& event : world.events()) {
    if (event.kind != "teleport" || !tracks_.contains(event.object)) continue;
    std::vector<Pose>& path = tracks_[event.object].path.poses;
    if (!path.empty()) path.push_back({pen_up.x});
  }
  record(world);
}

void Trails::record(const World& world) {
  constexpr std::size_t most_points = 8192, most_outlines = 1024;
  for (const Index i : followed_) {
    const HistoryKeys& plot = looks_[i].plot;
    const Pose pose = world.bodies().pose(i);
    Track& track = tracks_[world.bodies().id[i]];
    if (plot.show_trajectory)
      track.path.add(pose, static_cast<std::size_t>(plot.keep_traj_length), most_points);
    if (plot.show_trail && world.clock().step % static_cast<std::uint64_t>(plot.trail_freq) == 0)
      track.trail.add(pose, static_cast<std::size_t>(plot.keep_trail_length), most_outlines);
  }
}

void Trails::save(ByteSink sink) const {
  ByteWriter out(sink);
  for (const auto& [id, track] : tracks_) {
    out.put(id);
    for (const Samples* samples : {&track.path, &track.trail}) {
      out.put_list<Pose>(samples->poses);
      out.put(samples->stride);
      out.put(samples->chances);
    }
  }
}

void Trails::load(std::span<const std::byte> bytes) {
  for (ByteReader in(bytes); !in.at_end();) {
    Track& track = tracks_[in.get<ObjectId>()];
    for (Samples* samples : {&track.path, &track.trail}) {
      *samples = {in.get_list<Pose>(), in.get<std::uint64_t>(), in.get<std::uint64_t>()};
      if (samples->stride == 0) ByteReader::fail();
    }
  }
}

const Track* Trails::find(ObjectId id) const {
  const auto found = tracks_.find(id);
  return found == tracks_.end() ? nullptr : &found->second;
}

}  // namespace painting
