// Writes a run's events, and its robots' states, as CSV files.
#include <fmt/core.h>

#include <cstring>
#include <paddock/clearance.hpp>
#include <paddock/csv.hpp>
#include <paddock/output_file.hpp>
#include <paddock/sdk.hpp>
#include <paddock/status.hpp>
#include <unordered_map>

namespace {

using namespace paddock;

void add_numbers(std::string& row, std::initializer_list<double> numbers) {
  for (const double number : numbers)
    row += std::isnan(number) ? "," : fmt::format(",{:.9g}", number);
}

std::string_view kind_of(const Bodies& bodies, Index i) {
  if (bodies.is(i, flag::robot)) return "robot";
  return bodies.is(i, flag::map) ? "map" : "obstacle";
}

/// One CSV file, with a digest of its rows by which a later leg of the run knows it again.
class CsvLog {
 public:
  std::uint64_t digest = 0;

  void open(const std::string& path, const World& world, const std::string& key) {
    if (!path.empty()) file_.emplace(path, world, key, Content::history);
  }
  bool is_open() const { return file_.has_value(); }

  /// Goes on from the file that is there, if `digest` is that file's.
  void begin(const std::string& header) {
    const auto fits = [&](std::istream& earlier) {
      std::string line;
      if (!std::getline(earlier, line) || line != header) return false;
      std::uint64_t found = derive_key(0, line + '\n');
      while (std::getline(earlier, line)) found = derive_key(found, line + '\n');
      return found == digest;
    };
    if (!file_) return;
    const bool goes_on = file_->append_to_earlier_part(fits);
    if (goes_on) return;
    digest = 0;
    write(header);
  }

  void write(const std::string& row) {
    const std::string line = row + '\n';
    digest = derive_key(digest, line);
    file_->write(line);
  }

  void commit(bool has_steps) {
    if (!file_) return;
    if (has_steps) file_->commit();
    else file_->commit_unless_it_replaces();
  }

 private:
  std::optional<OutputFile> file_;
};

class Log {
 public:
  static constexpr bool external = true;

  std::string events_path, steps_path;
  int every = 1;
  bool obstacles = false, clearance = false;

  static constexpr std::array params{
      param<&Log::events_path>("events", "A CSV file with a row for each event"),
      param<&Log::steps_path>("steps", "A CSV file with a row for each robot and step"),
      param<&Log::every>("every", "Number of steps between a robot's rows in the 'steps' file")
          .at_least(1),
      param<&Log::obstacles>(
          "obstacles",
          "Also write rows for obstacles; an obstacle that never moves gets a single row"),
      param<&Log::clearance>("clearance",
                             "Add a column with the gap to the nearest outline, in m")};

  void build(Setup& setup) {
    if (events_path.empty() && steps_path.empty())
      throw Error("give a file for 'events', for 'steps' or for both", "steps");
    battery_ = setup.input<double>("battery", Setup::Need::optional);
    constexpr std::size_t least_command_columns = 3;  // so that most worlds' logs have one header
    command_columns_ = std::max(setup.world().bodies().last_command.count, least_command_columns);
    events_.open(events_path, setup.world(), "events");
    steps_.open(steps_path, setup.world(), "steps");
  }

  void reset(World& world) {
    if (events_.is_open() && has_begun_)
      events_.write(fmt::format("{:.9g},{},reset,,,,,,", world.clock().time, world.clock().step));
    objects_changed(world);
  }

  void save(ByteSink sink) const {
    const std::array digests{events_.digest, steps_.digest};
    sink(std::as_bytes(std::span(digests)));
  }

  void load(std::span<const std::byte> bytes) {
    std::array<std::uint64_t, 2> digests{};
    if (has_begun_ || bytes.size() != sizeof digests) return;
    std::memcpy(digests.data(), bytes.data(), sizeof digests);
    events_.digest = digests[0];
    steps_.digest = digests[1];
  }

  void objects_changed(World& world) {
    const Bodies& bodies = world.bodies();
    for (Index i = 0; i < bodies.size; ++i)
      cells_[bodies.id[i]] = {csv_text(world.object(i).name), kind_of(bodies, i)};
  }

  /// The files begin only now, as a saved state is restored after `reset`.
  void pre_step(World& world) {
    if (!has_begun_) begin();
    start_theta_.assign(world.bodies().theta.begin(), world.bodies().theta.end());
  }

  void post_step(World& world) {
    has_steps_ = true;
    const std::string when = fmt::format("{:.9g},{},", world.clock().time, world.clock().step);
    if (events_.is_open()) write_events(world, when);
    if (steps_.is_open() && world.clock().step % static_cast<std::uint64_t>(every) == 0)
      write_robots(world, when);
  }

  void shutdown(World&) {
    if (!has_begun_) begin();
    events_.commit(has_steps_);
    steps_.commit(has_steps_);
  }

 private:
  /// Kept by id, as an event may be about an object that has just been removed.
  struct ObjectCells {
    std::string name;
    std::string_view kind;
    std::optional<Pose> logged_pose;  // of an obstacle
  };

  void begin() {
    has_begun_ = true;
    std::string header =
        "time,step,robot,kinematics,x,y,theta,speed,turn_rate,goal_x,goal_y,waypoints,arrived,"
        "collided,battery";
    for (std::size_t k = 0; k < command_columns_; ++k) header += fmt::format(",u{}", k);
    steps_.begin(header + (clearance ? ",status,clearance" : ",status"));
    events_.begin("time,step,event,object,other,other_kind,x,y,value");
  }

  void write_events(const World& world, const std::string& when) {
    for (Event event : world.events()) {
      // A collision's row begins with its robot.
      if (cells_[event.other].kind == "robot" && cells_[event.object].kind != "robot" &&
          event.kind == "collision")
        std::swap(event.object, event.other);
      const ObjectCells& object = cells_[event.object];
      const ObjectCells& other = cells_[event.other];
      std::string row = fmt::format("{}{},{},{},{}", when, csv_text(event.kind), object.name,
                                    other.name, other.kind);
      const Index i = world.index_of(event.object);
      const Vec2 at = i == nobody ? Vec2{std::nan(""), std::nan("")} : world.bodies().position(i);
      add_numbers(row, {at.x, at.y, event.value});
      events_.write(row);
      if (event.kind == "removal") cells_.erase(event.object);
    }
  }

  bool has_row(const Bodies& bodies, Index i) {
    if (bodies.is(i, flag::robot)) return true;
    if (!obstacles || bodies.is(i, flag::map)) return false;
    std::optional<Pose>& logged = cells_[bodies.id[i]].logged_pose;
    const bool is_new =
        !logged || logged->position() != bodies.position(i) || logged->theta != bodies.theta[i];
    logged = bodies.pose(i);
    return is_new || i < bodies.moving;
  }

  void write_robots(const World& world, const std::string& when) {
    const Statuses& statuses = *world.service<Statuses>();
    const Bodies& bodies = world.bodies();
    for (const Index i : world.in_id_order()) {
      if (!has_row(bodies, i)) continue;
      const ObjectInfo info = world.object(i);
      std::string row =
          fmt::format("{}{},{}", when, cells_[bodies.id[i]].name, csv_text(info.kinematics));
      const double speed = std::hypot(bodies.vx[i], bodies.vy[i]);
      const double turn_rate = wrap_angle(bodies.theta[i] - start_theta_[i]) / world.clock().dt;
      const auto waypoints = static_cast<double>(world.waypoints(i).size());
      const double arrived = bodies.is(i, flag::arrived) ? 1 : 0;
      const double collided = bodies.is(i, flag::collided) ? 1 : 0;
      const double battery = battery_[i].empty() ? std::nan("") : battery_[i][0];
      add_numbers(row, {bodies.x[i], bodies.y[i], bodies.theta[i], speed, turn_rate,
                        bodies.goal_x[i], bodies.goal_y[i], waypoints, arrived, collided, battery});
      for (std::size_t k = 0; k < command_columns_; ++k)
        add_numbers(row, {k < info.command_size ? bodies.last_command[k][i] : std::nan("")});
      row += ',' + csv_text(statuses.of(i).text);
      if (clearance) add_numbers(row, {clearance_of(world, i)});
      steps_.write(row);
    }
  }

  CsvLog events_, steps_;
  std::unordered_map<ObjectId, ObjectCells> cells_;
  std::vector<double> start_theta_;
  Input<double> battery_;
  std::size_t command_columns_ = 0;
  bool has_begun_ = false, has_steps_ = false;
};

}  // namespace

PADDOCK_EXPORT(paddock::system<Log>(
    "log", "Writes the events, and each robot's state at each step, to CSV files"))
