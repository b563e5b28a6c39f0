// The vacuum's behaviors. All but `bump` know the walls; only `full` knows where all the trash is.
#include "room.hpp"
#include "tour.hpp"

namespace vacuum {
namespace {

class Cleaner {
 protected:
  void register_mode(Setup& setup, std::string_view name, int range = -1) {
    room_ = setup.service<Room>();
    const auto place = std::ranges::find(modes, name, &Mode::name) - modes.begin();
    setup.shared<std::int32_t>(mode_channel, std::array{static_cast<std::int32_t>(place), range});
  }

  /// Asks `choose(i, tile)` for the side to leave by.
  template <class Choose>
  void steer(const Agents& agents, const Choose& choose) const {
    for (std::size_t i = 0; i < agents.size; ++i) {
      const Tile tile = plan().tile_at({agents.x[i], agents.y[i]});
      const std::optional<unsigned> side = tile == no_tile ? std::nullopt : choose(i, tile);
      if (!side) continue;
      agents.command[0][i] = ways[*side].x;
      agents.command[1][i] = ways[*side].y;
    }
  }

  std::optional<unsigned> bump(const Agents& agents, std::size_t i, Tile tile) const {
    const unsigned ahead = side_toward({agents.cos[i], agents.sin[i]}), left = left_of(ahead);
    const unsigned turn = (agents.random(i).bits() & 1) != 0 ? left : opposite(left);
    for (const unsigned side : {ahead, turn, opposite(turn), opposite(ahead)}) {
      if (plan().is_open(tile, side)) return side;
    }
    return std::nullopt;
  }

  template <class Wanted>
  std::optional<unsigned> toward(Tile from, const Wanted& is_wanted) {
    found_ = flood_.find(plan(), from, [&](Tile tile) { return tile != from && is_wanted(tile); });
    return found_ == no_tile ? std::nullopt : std::optional(flood_.first_side(plan(), found_));
  }

  /// The square of tiles within `range` along each axis.
  template <class Visit>
  void look(Tile from, int range, const Visit& visit) const {
    const auto reach = static_cast<std::size_t>(range);
    const std::size_t columns = plan().columns, x = from % columns, y = from / columns;
    const std::size_t left = x - std::min(x, reach), right = std::min(x + reach, columns - 1);
    const std::size_t bottom = y - std::min(y, reach), top = std::min(y + reach, plan().rows - 1);
    for (std::size_t row = bottom; row <= top; ++row) {
      for (std::size_t column = left; column <= right; ++column) visit(row * columns + column);
    }
  }

  const Plan& plan() const { return room_->plan(); }
  Tile found() const { return found_; }
  const Room& room() const { return *room_.operator->(); }

 private:
  Service<Room> room_;
  Flood flood_;
  Tile found_ = no_tile;
};

struct Bump : Cleaner {
  void build(Setup& setup) { register_mode(setup, "bump"); }
  void decide(const Agents& agents) const {
    steer(agents, [&](std::size_t i, Tile tile) { return bump(agents, i, tile); });
  }
};

struct Vision : Cleaner {
  int range = 2;
  Channel<std::int32_t> target;
  std::vector<Tile> in_sight;

  static constexpr std::array params{
      param<&Vision::range>(
          "range", "Number of tiles that the robot sees along each axis, even through walls")
          .between(0, most_tiles)};

  void build(Setup& setup) {
    register_mode(setup, "vision", range);
    target = setup.state<std::int32_t>("vacuum_target", 1, nobody);
  }

  /// It keeps to a pile, as the way round a wall may take that out of sight.
  void decide(const Agents& agents) {
    steer(agents, [&](std::size_t i, Tile tile) {
      const std::span<const std::uint8_t> trash = room().trash();
      const auto kept = static_cast<Tile>(target[i][0]);
      in_sight.clear();
      if (kept < trash.size() && trash[kept] != 0) in_sight.push_back(kept);
      else
        look(tile, range, [&](Tile seen) {
          if (trash[seen] != 0) in_sight.push_back(seen);
        });
      const auto side = in_sight.empty() ? std::nullopt : toward(tile, [&](Tile other) {
        return std::ranges::binary_search(in_sight, other);
      });
      target[i][0] = static_cast<std::int32_t>(side ? found() : no_tile);
      return side ? side : bump(agents, i, tile);
    });
  }
};

struct Explore : Cleaner {
  int range = 4;
  Channel<std::uint8_t> is_clean;

  static constexpr std::array params{
      param<&Explore::range>("range",
                             "Number of tiles that the robot sees along each axis; with 0, it "
                             "knows only the tiles it has visited")
          .between(0, most_tiles)};

  void build(Setup& setup) {
    register_mode(setup, "explore", range);
    is_clean = setup.state<std::uint8_t>("known_clean", Plan(setup.world().extent()).size());
  }

  /// It makes for the nearest tile that it doesn't know to be clean, and starts afresh if none is.
  void decide(const Agents& agents) {
    steer(agents, [&](std::size_t i, Tile tile) {
      const std::span<std::uint8_t> clean = is_clean[i];
      look(tile, range, [&](Tile seen) { clean[seen] = room().trash()[seen] == 0 ? 1 : 0; });
      const auto side = toward(tile, [&](Tile other) { return clean[other] == 0; });
      if (!side) std::ranges::fill(clean, 0);
      return side;
    });
  }
};

struct Full : Cleaner {
  /// A robot's row of `tour`: the room's version and the tile for which the tour holds, the places
  /// in it of the next pile and of its end, and then its tiles.
  enum Item : std::uint8_t { version, expected, next, end, piles };
  Channel<std::int32_t> tour;
  Distances distances;

  void build(Setup& setup) {
    register_mode(setup, "full");
    tour = setup.state<std::int32_t>("tour", piles + Plan(setup.world().extent()).size(), -1);
  }

  std::span<const std::int32_t> rest(std::size_t i) const {
    const auto at = [&](Item item) {
      return std::min(static_cast<std::size_t>(tour[i][item]), plan().size());
    };
    return tour[i].subspan(piles + at(next), at(end) - std::min(at(next), at(end)));
  }

  void replan(std::size_t i, Tile tile) {
    const std::vector<Tile> stops = stops_of(plan(), tile, room().trash());
    distances.measure(plan(), stops);
    Order known{0};
    for (const std::int32_t pile : rest(i)) {
      const auto stop = std::lower_bound(stops.begin() + 1, stops.end(), static_cast<Tile>(pile));
      if (stop != stops.end() && *stop == static_cast<Tile>(pile))
        known.push_back(static_cast<std::size_t>(stop - stops.begin()));
    }
    const Order order = plan_tour(distances, std::move(known));
    for (std::size_t k = 0; k < order.size(); ++k)
      tour[i][piles + k] = static_cast<std::int32_t>(stops[order[k]]);
    tour[i][version] = room().version();
    tour[i][next] = 1;
    tour[i][end] = static_cast<std::int32_t>(order.size());
    tour[i][expected] = static_cast<std::int32_t>(tile);
  }

  bool has_trash(std::int32_t pile) const {
    return static_cast<Tile>(pile) < plan().size() && room().trash()[static_cast<Tile>(pile)] != 0;
  }

  void decide(const Agents& agents) {
    steer(agents, [&](std::size_t i, Tile tile) -> std::optional<unsigned> {
      if (tour[i][version] != room().version() || static_cast<Tile>(tour[i][expected]) != tile)
        replan(i, tile);
      while (!rest(i).empty() && !has_trash(rest(i)[0])) ++tour[i][next];
      if (rest(i).empty()) return std::nullopt;
      const auto side = toward(
          tile, [pile = static_cast<Tile>(rest(i)[0])](Tile other) { return other == pile; });
      if (side) tour[i][expected] = static_cast<std::int32_t>(plan().beside(tile, *side));
      return side;
    });
  }

  void render(const World&, Frame& frame) const {
    std::vector<Vec2> way;
    for (const std::int32_t pile : rest(0)) {
      if (has_trash(pile)) way.push_back(plan().center_of(static_cast<Tile>(pile)));
    }
    constexpr Color sky_blue = rgb(0x56B4E9);
    frame.add({Primitive::Form::polyline,
               {.line = sky_blue, .layer = 0.4F, .dash = Style::Dash::dotted},
               way});
  }
};

}  // namespace
}  // namespace vacuum

PADDOCK_EXPORT(
    paddock::behavior<vacuum::Bump>(
        "bump", "A vacuum that drives straight and turns at random when it meets a wall"),
    paddock::behavior<vacuum::Vision>(
        "vision", "A vacuum that heads for trash that it sees, and otherwise acts like bump"),
    paddock::behavior<vacuum::Explore>("explore_tiles",
                                       "A vacuum that remembers which tiles are clean"),
    paddock::behavior<vacuum::Full>("full",
                                    "A vacuum that follows a shortest tour of all the trash"))
