#include "bag.hpp"

namespace ros {
namespace {

class Recorder {
 public:
  static constexpr bool external = true;

  std::string path = "paddock.mcap";
  int every = 1, chunk_size = 1 << 20;
  ReportKeys keys;

  static constexpr std::array params{
      param<&Recorder::path>("file", "The bag file to write"),
      param<&Recorder::every>("every", "Number of steps between messages").at_least(1),
      param<&Recorder::chunk_size>(
          "chunk_size",
          "Size at which a chunk of the file ends; a chunk also ends after 10 s of the run")
          .in("bytes")
          .between(1, 1 << 28),
      include<&Recorder::keys>()};

  void build(Setup& setup) {
    file_.emplace(path, setup.world(), "file", Content::history);
    bag_ = std::make_unique<Bag>(*file_, static_cast<std::size_t>(chunk_size));
    reporter_ = std::make_unique<Reporter>(setup, keys, *bag_);
  }

  /// A bag's time can't go back, so the next episode follows the last.
  void reset(World& world) {
    reporter_->reset(world);
    if (has_begun_) offset_ = last_ + world.clock().dt;
    has_begun_ = false;
  }

  void objects_changed(World& world) const { reporter_->objects_changed(world); }

  /// The start is recorded only now, as a saved state is restored after `reset`.
  void pre_step(World& world) {
    if (!has_begun_) {
      has_begun_ = true;
      reporter_->reset(world);
      record(world);
    }
    reporter_->pre_step(world);
  }

  void post_step(World& world) {
    has_steps_ = true;
    reporter_->post_step(world);
    if (world.clock().step % static_cast<std::uint64_t>(every) == 0) record(world);
  }

  void shutdown(World& world) {
    if (!has_begun_) pre_step(world);
    bag_->finish();
    if (has_steps_) file_->commit();
    else file_->commit_unless_it_replaces();
  }

 private:
  void record(const World& world) {
    // Nor may it go back with a restored state.
    offset_ = std::max(offset_, last_ - world.clock().time);
    last_ = std::max(last_, offset_ + world.clock().time);
    bag_->set_time(Stamp::at(last_));
    reporter_->publish(world, Stamp::at(last_));
  }

  std::optional<OutputFile> file_;
  std::unique_ptr<Bag> bag_;
  std::unique_ptr<Reporter> reporter_;
  double offset_ = 0, last_ = 0;  // s
  bool has_begun_ = false, has_steps_ = false;
};

}  // namespace
}  // namespace ros

PADDOCK_EXPORT(paddock::system<ros::Recorder>(
    "mcap", "Records sensors, odometry, transforms and the map as a ROS 2 bag"))
