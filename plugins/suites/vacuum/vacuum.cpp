// The trash, the score, and what a person can do to the room.
#include <fmt/format.h>

#include <paddock/status.hpp>
#include <paddock/text.hpp>

#include "room.hpp"
#include "tour.hpp"

namespace vacuum {
namespace {

class Vacuum final : public Room {
 public:
  double share = 0.1, failure_chance = 0.1;
  bool failures = false, ai = true;

  static constexpr std::array params{
      param<&Vacuum::share>("trash", "Fraction of the tiles that have trash").between(0, 1),
      param<&Vacuum::failures>("failures", "The robot sometimes leaves trash behind"),
      param<&Vacuum::failure_chance>(
          "failure_chance",
          "With 'failures', the probability that the robot drops trash on a tile as it leaves")
          .between(0, 1),
      param<&Vacuum::ai>("ai",
                         "Let the behavior drive the robot; if false, only the keyboard moves it")};

  const Plan& plan() const noexcept override { return plan_; }
  std::span<const std::uint8_t> trash() const noexcept override { return trash_[0]; }
  std::int32_t version() const noexcept override { return score_[0][changes]; }

  void build(Setup& setup) {
    const std::vector<std::uint8_t> bare(Plan(setup.world().extent()).size());
    trash_ = setup.shared<std::uint8_t>("trash", bare);
    first_trash_ = setup.shared<std::uint8_t>("first_trash", bare);
    std::array<std::int32_t, size> score{};
    score[is_ai_on] = ai ? 1 : 0;
    score[is_failing] = failures ? 1 : 0;
    score[key] = no_key;
    score_ = setup.shared<std::int32_t>("vacuum", score);
    mode_ = setup.input<std::int32_t>(mode_channel, Setup::Need::optional);
    setup.offer<Room>(*this);
  }

  void reset(World& world) {
    read_room(world);
    scatter(world);
    if (kept_trash_.size() != trash().size()) return;
    std::ranges::copy(kept_trash_, trash_[0].begin());
    kept_trash_.clear();
    trash_[0][tile_of(world)] = 0;
    begin_round(world);
  }

  void objects_changed(World& world) {
    const std::vector<std::uint8_t> before = plan_.patterns;
    read_room(world);
    if (plan_.patterns != before) begin_round(world);
  }

  void pre_step(World& world) {
    if (world.geometry().revision() != revision_) objects_changed(world);
    left_ = tile_of(world);
  }

  void limit(const Commands& commands) const {
    const std::int32_t side = score_[0][key];
    score_[0][key] = no_key;
    if (score_[0][is_ai_on] != 0) return;
    const Vec2 way = side < 0 ? Vec2{} : ways[static_cast<std::size_t>(side) % side_count];
    commands.command[0][robot_] = way.x;
    commands.command[1][robot_] = way.y;
  }

  void post_step(World& world) const {
    const Tile tile = tile_of(world);
    const ObjectId id = world.bodies().id[robot_];
    if (trash_[0][tile] != 0) world.emit({"trash_taken", id});
    trash_[0][tile] = 0;
    if (tile == left_) return;
    ++score_[0][moves];
    if (score_[0][is_failing] == 0 || world.random(nobody, "vacuum").uniform() >= failure_chance)
      return;
    trash_[0][left_] = 1;
    ++score_[0][changes];
    world.emit({"trash_dropped", id});
  }

  void judge(Verdict& verdict) const {
    verdict.decision = piles() == 0 ? Verdict::Decision::end : Verdict::Decision::go_on;
  }

  void report_status(const StatusQuery& query) const {
    if (query.object == robot_ && piles() == 0) query.report({"finished", "cleaning"});
  }

  void measure(Metrics report) {
    report("moves", score_[0][moves]);
    report("tour_length", tour_length());
    report("trash_left", static_cast<double>(piles()));
  }

  void respond(Response& response) {
    const InputEvent& event = response.event;
    const bool is_key = event.kind == InputEvent::Kind::key_down;
    if (event.name == (is_key ? "r" : "reset") && event.kind != InputEvent::Kind::key_up) {
      // The room stays as the person has made it; a reload gives the file's.
      kept_trash_.assign(first_trash_[0].begin(), first_trash_[0].end());
      response.restart = Response::Restart::reset_with_edits;
      response.taken = true;
    } else if (event.kind == InputEvent::Kind::button) {
      response.taken = press(response.world, event.name);
    } else if (is_key) {
      response.taken = event.name == "x" ? press(response.world, "ai") : steer(event.name);
    } else if (event.kind == InputEvent::Kind::click) {
      click(response.world, event);
      response.taken = true;
    }
  }

  void render(const World&, Frame& frame) {
    std::vector<Vec2> heaps, joints;
    for (Tile tile = 0; tile < plan_.size(); ++tile) {
      const Vec2 center = plan_.center_of(tile), corner = center + Vec2{0.5, 0.5};
      if (trash_[0][tile] != 0) heaps.push_back(center);
      joints.insert(joints.end(), {corner, corner - ways[east], corner, corner - ways[north]});
    }
    constexpr Color faint_grey{0.5F, 0.5F, 0.5F, 0.2F}, brown = rgb(0xB5772E);
    constexpr double heap_radius = 0.18;  // m
    frame.add({Primitive::Form::segments,
               {.line = faint_grey, .line_width = 0.5F, .layer = 0.2F},
               joints});
    frame.add({Primitive::Form::discs, {.fill = brown, .layer = 0.5F}, heaps, heap_radius});
    frame.add_note(
        fmt::format("Moves {}, tour {}, trash {}", score_[0][moves], tour_length(), heaps.size()));
    const auto state = [&](Item item) { return score_[0][item] != 0 ? "on" : "off"; };
    frame.add_button("ai", fmt::format("AI: {}", state(is_ai_on)));
    frame.add_button("failures", fmt::format("Failures: {}", state(is_failing)));
    frame.add_button("equal", "Equal walls");
    frame.add_button("weighted", "Weighted walls");
    frame.add_button("trash", "New trash");
    frame.add_button("mode", fmt::format("Mode: {}", mode().label()));
    frame.add_button("brush", places_trash_ ? "Click: trash" : "Click: walls");
    for (const char* useless : {"drive", "clear", "delete"}) frame.add_button(useless, "");
    View view = frame.view();
    view.help =
        "In this room, w a s d and the arrows move a tile, and x gives the robot back to the AI. A "
        "click changes a tile's walls or its trash, as the button Click says, and a right click "
        "steps back through the walls.";
    frame.set_view(view);
  }

 private:
  /// The numbers in `score_`. State files keep them in this order.
  enum Item : std::uint8_t { moves, start, changes, draws, is_ai_on, is_failing, key, size };
  static constexpr std::int32_t no_key = -1;

  std::ptrdiff_t piles() const { return std::ranges::count(trash(), 1); }

  Tile tile_of(const World& world) const {
    const Tile tile = plan_.tile_at(world.bodies().position(robot_));
    if (tile == no_tile) throw Error("the robot is outside the room", "name");
    return tile;
  }

  Mode mode() const {
    const std::span<const std::int32_t> own = mode_[robot_];
    return own.size() < 2
               ? Mode{"none"}
               : Mode{modes[static_cast<std::size_t>(own[0]) % modes.size()].name, own[1]};
  }

  void read_room(const World& world) {
    plan_ = Plan(world);
    revision_ = world.geometry().revision();
    if (plan_.size() != trash().size())
      throw Error("the room's size can't change during a run", "name");
    std::vector<Index> robots;
    for (Index i = 0; i < world.bodies().moving; ++i) {
      if (world.object(i).kinematics == "tile_step") robots.push_back(i);
    }
    if (robots.size() != 1)
      throw Error("it needs exactly one robot whose kinematics is tile_step", "name");
    robot_ = robots[0];
    if (length(plan_.center_of(tile_of(world)) - world.bodies().position(robot_)) > rounding)
      throw Error("the robot must start in the middle of a tile, as at [0.5, 0.5, 0]", "name");
  }

  std::uint64_t next_random_key(const World& world) const {
    const auto number = static_cast<std::uint64_t>(score_[0][draws]);
    ++score_[0][draws];
    return derive_key(derive_key(world.clock().seed, "vacuum"), number);
  }

  void scatter(const World& world) const {
    std::ranges::fill(trash_[0], 1);
    std::vector<Tile> tiles = stops_of(plan_, tile_of(world), trash());
    std::ranges::fill(trash_[0], 0);
    Random random(next_random_key(world));
    const auto count =
        static_cast<std::size_t>(std::lround(share * static_cast<double>(plan_.size())));
    if (count >= Distances::most_stops)
      throw Error("a room has at most 10000 piles of trash", "trash");
    for (std::size_t k = 1; k <= count && k < tiles.size(); ++k) {
      std::swap(tiles[k], tiles[k + random.bits() % (tiles.size() - k)]);
      trash_[0][tiles[k]] = 1;
    }
    begin_round(world);
  }

  /// The score counts from the last change by hand.
  void begin_round(const World& world) const {
    std::ranges::copy(trash(), first_trash_[0].begin());
    score_[0][moves] = 0;
    score_[0][start] = static_cast<std::int32_t>(tile_of(world));
    ++score_[0][changes];
  }

  /// Worked out only when someone asks.
  int tour_length() {
    const auto stops =
        stops_of(plan_, static_cast<Tile>(score_[0][start]) % plan_.size(), first_trash_[0]);
    if (stops != toured_.stops || plan_.patterns != toured_.patterns) {
      Distances distances;
      distances.measure(plan_, stops);
      toured_ = {stops, plan_.patterns, length_of(distances, plan_tour(distances))};
    }
    return toured_.length;
  }

  bool steer(std::string_view name) const {
    constexpr std::array<std::string_view, 8> keys{"d",     "w",  "a",    "s",
                                                   "right", "up", "left", "down"};
    const auto place = std::ranges::find(keys, lower_case(name)) - keys.begin();
    if (place == std::ssize(keys)) return false;
    score_[0][key] = static_cast<std::int32_t>(place % side_count);
    score_[0][is_ai_on] = 0;
    return true;
  }

  static void set_walls(World& world, const std::string& keys) {
    world.post({.kind = Request::Kind::set,
                .text = fmt::format("{{world.obstacle_map: {{name: tiles, {}}}}}", keys)});
  }

  bool press(World& world, std::string_view name) {
    if (name == "ai" || name == "failures") {
      score_[0][name == "ai" ? is_ai_on : is_failing] ^= 1;
    } else if (name == "equal" || name == "weighted") {
      const auto seed = static_cast<std::uint32_t>(next_random_key(world) >> 32);  // the upper half
      set_walls(world, fmt::format("chances: {}, seed: {}", name, seed));
    } else if (name == "brush") {
      places_trash_ = !places_trash_;
    } else if (name == "trash") {
      scatter(world);
    } else if (name == "mode") {
      const auto place = std::ranges::find(modes, mode().label(), &Mode::label) - modes.begin();
      const Mode next = modes[static_cast<std::size_t>(place + 1) % modes.size()];
      world.post({.kind = Request::Kind::set,
                  .object = world.bodies().id[robot_],
                  .text = fmt::format("{{behavior: {}}}", next.setting())});
    } else {
      return false;
    }
    return true;
  }

  /// The next pattern that neither opens the border nor shuts a tile off, if there is one.
  Plan with_next_pattern(Tile tile, bool is_forward) const {
    const unsigned before = plan_.patterns[tile];
    for (unsigned k = 1; k < pattern_count; ++k) {
      const unsigned pattern = (is_forward ? before + k : before - k) % pattern_count;
      Plan next = plan_;
      next.set_pattern(tile, pattern);
      if (next.patterns[tile] == pattern && is_connected(next)) return next;
    }
    return plan_;
  }

  void click(World& world, const InputEvent& event) const {
    constexpr double wall_zone = 0.3;  // m from a tile's middle, beyond which a click is on a wall
    const Tile tile = plan_.tile_at(event.position);
    if (tile == no_tile) return;
    const Vec2 off_center = event.position - plan_.center_of(tile);
    const unsigned side = side_toward(off_center);
    const bool is_on_wall = dot(off_center, ways[side]) > wall_zone && !plan_.is_open(tile, side);
    if ((event.name == "middle" && !is_on_wall) || (event.name == "left" && places_trash_)) {
      if (tile != tile_of(world)) trash_[0][tile] ^= 1;
      begin_round(world);
      return;
    }
    Plan next = plan_;
    if (event.name == "middle") next.set_pattern(tile, 0);
    else next = with_next_pattern(tile, event.name == "left");
    if (is_connected(next))
      set_walls(world, fmt::format("walls: ['{}']", fmt::join(next.text(), "', '")));
  }

  Plan plan_;
  std::uint64_t revision_ = 0;
  Index robot_ = 0;
  Tile left_ = 0;  // where it stood as this step began
  Channel<std::uint8_t> trash_, first_trash_;
  Channel<std::int32_t> score_;
  Input<std::int32_t> mode_;
  bool places_trash_ = false;             // with a left click
  std::vector<std::uint8_t> kept_trash_;  // for the reset that a person has asked for
  struct {
    std::vector<Tile> stops;
    std::vector<std::uint8_t> patterns;
    int length = 0;
  } toured_;
};

}  // namespace
}  // namespace vacuum

PADDOCK_EXPORT(paddock::system<vacuum::Vacuum>(
    "vacuum", "Trash on tiles for a robot to pick up, with a score and controls"))
