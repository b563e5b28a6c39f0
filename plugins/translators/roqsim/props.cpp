#include "props.hpp"

#include <filesystem>

namespace roqsim {

bool Props::knows(std::string_view type) {
  constexpr std::array<std::string_view, 8> types{"box",  "boxes",      "conveyor",    "cylinder",
                                                  "door", "moving_box", "spawn_model", "walker"};
  return std::ranges::find(types, type) != types.end();
}

void Props::read(const Entry& entry) {
  location = entry.location;
  if (entry.type == "boxes") read_boxes(entry);
  else if (entry.type == "conveyor") read_conveyor(entry);
  else if (entry.type == "door") read_door(entry);
  else if (entry.type == "moving_box") read_moving_box(entry);
  else if (entry.type == "spawn_model") read_model(entry);
  else if (entry.type == "walker") read_walker(entry);
  else obstacles.push_back(&mapping(read_block(entry, std::string(entry.type))));
}

void Props::add_room(Location place) {
  constexpr double height = 2, middle = (room_side + wall_thickness) / 2;  // m
  location = place;
  for (const auto& [wall_name, way] : {std::pair("wall_px", Vec2{1, 0}),
                                       {"wall_nx", {-1, 0}},
                                       {"wall_py", {0, 1}},
                                       {"wall_ny", {0, -1}}}) {
    const double length = room_side + 2 * wall_thickness;
    Items wall = begin(wall_name, middle * way, 0);
    put_box(wall,
            {way.x != 0 ? wall_thickness : length, way.x != 0 ? length : wall_thickness, height});
    obstacles.push_back(&mapping(wall));
  }
}

Items Props::begin(const std::string& own_name, Vec2 position, double yaw) {
  Items obstacle;
  put(obstacle, "name", name(own_name));
  put(obstacle, "state", numbers(std::array{position.x, position.y, yaw}));
  return obstacle;
}

void Props::put_box(Items& obstacle, std::array<double, 3> size) {
  Items shape = plugin("rectangle");
  put(shape, "length", number(size[0]));
  put(shape, "width", number(size[1]));
  put(obstacle, "shape", mapping(shape));
  put(obstacle, "height", number(size[2]));
}

void Props::put_material(Items& obstacle, const Entry& keys) {
  copy(obstacle, "color", keys.find("color"));
  const Node* const friction = keys.find("friction");
  if (!as_list(friction).empty())
    put(obstacle, "friction", *as_list(friction)[0]);  // the sliding one
  if (!flag_of(keys, "collide", true)) put(obstacle, "unobstructed", word("true"));
}

/// For what can only stand upright.
double Props::yaw_of(const Entry& keys) {
  const auto [roll, pitch, yaw] = triple_of(keys.find("rpy"), "rpy");
  if (roll != 0 || pitch != 0)
    messages.warning(
        keys.find("rpy")->location,
        fmt::format("a {} cannot be tilted, so the roll and pitch in 'rpy' are not used",
                    keys.type));
  return yaw;
}

/// A box or a cylinder. A `pos` of two numbers stands it on the floor, and one of three is its
/// centre.
Items Props::read_block(const Entry& keys, const std::string& usual_name) {
  constexpr double density = 1000;  // kg/m^3, as MuJoCo has it
  const bool is_cylinder = keys.type == "cylinder";
  require(keys, "pos");
  const auto [x, y, z] = triple_of(keys.find("pos"), "pos");
  Items block =
      begin(keys.text("name", usual_name), {x, y}, is_cylinder ? 0 : number_of(keys, "yaw", 0));
  std::array<double, 3> size{1, 1, 1};
  if (is_cylinder) {
    if (require(keys, "radius"))
      put(block, "shape",
          mapping({&word("name"), &word("circle"), &word("radius"), keys.find("radius")}));
    if (require(keys, "height")) size[2] = number_of(keys, "height", 1);
    put(block, "height", number(size[2]));
  } else {
    if (require(keys, "size"))
      std::ranges::copy(numbers_of(keys.find("size"), "size", 3, 3), size.begin());
    put_box(block, size);
  }
  if (keys.find("pos") != nullptr && keys.find("pos")->size() == 3)
    put(block, "z", number(z - size[2] / 2));
  if (keys.type == "box" && flag_of(keys, "free", false))
    put(block, "mass", number(density * size[0] * size[1] * size[2]));
  put_material(block, keys);
  return block;
}

void Props::read_boxes(const Entry& keys) {
  const std::string stem = keys.text("name", "boxes");
  const Node* const instances = keys.find("instances");
  for (int k = 0; const Node* instance : as_list(instances)) {
    location = instance->location;
    const Entry box{"box", location, {instance}};
    obstacles.push_back(&mapping(read_block(box, fmt::format("{}_{}", stem, k))));
    report_unread(box);
    ++k;
  }
}

void Props::read_moving_box(const Entry& keys) {
  constexpr double sharp_gain = 1000;  // 1/s; it doesn't slow for corners
  Items box = read_block(keys, "moving_box"), behavior = plugin("waypoints");
  require(keys, "speed");
  const double speed = number_of(keys, "speed", 1);
  put(box, "kinematics", word("omni"));
  put(box, "vel_min", numbers(std::array{-speed, -speed}));
  put(box, "vel_max", numbers(std::array{speed, speed}));
  put(box, "goal_threshold", word("0.01"));
  put(behavior, "gain", number(sharp_gain));

  const Node* const waypoints = keys.find("waypoints");
  Items goals(as_list(waypoints).begin(), as_list(waypoints).end());
  const bool goes_back = flag_of(keys, "ping_pong", false), loops = flag_of(keys, "loop", true);
  if (const Node* const walk = keys.find("random_walk")) {
    messages.notice(walk->location,
                    "with 'random_walk', the box moves to random goals; in roqsim, it turns when "
                    "it meets an obstacle");
    put(behavior, "wander", word("true"));
    const Entry walk_keys{"random_walk", walk->location, {walk}};
    const std::vector<double> bounds = numbers_of(walk_keys.find("bounds"), "bounds", 4, 4);
    report_unread(walk_keys);
    if (!bounds.empty()) {
      put(behavior, "range_low", numbers(std::array{bounds[0], bounds[1], 0.0}));
      put(behavior, "range_high", numbers(std::array{bounds[2], bounds[3], 0.0}));
    }
  } else if (require(keys, "waypoints")) {
    const Items outward = goals;
    if (goes_back && !goals.empty())
      goals.insert(goals.end(), outward.rbegin() + 1, outward.rend());
    const auto [x, y, z] = triple_of(keys.find("pos"), "pos");
    if (goes_back || loops) goals.push_back(&numbers(std::array{x, y}));
    put(box, "goal", list({&list(goals)}));
    put(behavior, "loop", word(goes_back || loops ? "true" : "false"));
  }
  put(box, "behavior", mapping(behavior));
  obstacles.push_back(&mapping(box));
}

void Props::read_model(const Entry& keys) {
  if (!require(keys, "model")) return;
  const std::string file = models_.find(*keys.find("model"));
  if (file.empty()) return;
  const auto [x, y, z] = triple_of(keys.find("pos"), "pos");
  const auto [roll, pitch, yaw] = triple_of(keys.find("rpy"), "rpy");
  Items prop = begin(keys.text("name", std::filesystem::path(file).stem().string()), {x, y}, yaw);
  put(prop, "model_file", name(file));
  if (z != 0) put(prop, "z", number(z));
  if (roll != 0 || pitch != 0) put(prop, "rpy", numbers(std::array{roll, pitch, 0.0}));
  copy(prop, "scale", keys.find("scale"));
  const Node* const mass = keys.find("mass");
  if (flag_of(keys, "free", false)) {
    put(prop, "base", word("free"));
    put(prop, "kinematics", word("passive"));
    copy(prop, "mass", mass);
  } else {
    put(prop, "static", word("true"));
  }
  put_material(prop, keys);
  obstacles.push_back(&mapping(prop));
}

/// The sizes are those of roqsim's own model, whose belt runs toward -x and carries one package.
void Props::read_conveyor(const Entry& keys) {
  constexpr double usual_length = 2.442, usual_width = 0.58, thickness = 0.055;  // m
  constexpr double top = 0.97;   // m, the height of the belt's surface
  constexpr double aside = 0.6;  // m along y, from the model's origin to the belt's middle
  constexpr std::array package_size{0.1, 0.05, 0.05};  // m
  constexpr double package_inset = 0.221;              // m from the belt's start
  constexpr double package_middle = 0.996;             // m, the height of its centre
  const auto [x, y, z] = triple_of(keys.find("pos"), "pos");
  const Vec2 origin{x, y};
  const double yaw = yaw_of(keys), length = number_of(keys, "length", usual_length);
  Items belt = begin(keys.text("name", "conveyor"), origin + rotate({0, aside}, direction(yaw)),
                     wrap_angle(yaw + pi));
  put_box(belt, {length, number_of(keys, "width", usual_width), thickness});
  put(belt, "z", number(z + top - thickness));
  put(belt, "conveyor", mapping({&word("speed"), &value_or(keys, "speed", "0.1")}));
  copy(belt, "friction", keys.find("friction"));
  obstacles.push_back(&mapping(belt));

  std::vector<double> pose = numbers_of(keys.find("package_pose"), "package_pose", 7, 7);
  if (pose.empty()) pose = {length / 2 - package_inset, aside, package_middle, 1, 0, 0, 0};
  Items package = begin(keys.text("prefix") + keys.text("object_name", "package"),
                        origin + rotate({pose[0], pose[1]}, direction(yaw)),
                        yaw + 2 * std::atan2(pose[6], pose[3]));
  put_box(package, package_size);
  put(package, "z", number(z + pose[2] - package_size[2] / 2));
  put(package, "mass", word("1"));
  obstacles.push_back(&mapping(package));
}

/// roqsim places the middle of the opening, with the closed leaf along x. Paddock places the hinge,
/// with the leaf to the right of the heading.
void Props::read_door(const Entry& keys) {
  constexpr double usual_width = 0.9, usual_offset = 0.06, usual_angle = 120;  // m, m and degrees
  if (!flag_of(keys, "leaf", true)) return;
  const auto [x, y, z] = triple_of(keys.find("pos"), "pos");
  const double yaw = yaw_of(keys), width = number_of(keys, "width", usual_width);
  const bool is_hinged_right = choice_of(keys, "hinge_side", "left", "right") == "right";
  const double along = is_hinged_right ? -1 : 1;  // the leaf, from its hinge
  const double swing = std::copysign(1.0, number_of(keys, "swing", 1));
  const Vec2 hinge{-along * width / 2,
                   along * swing * number_of(keys, "mount_offset", usual_offset)};
  Items obstacle = begin(keys.text("name", "door"), Vec2{x, y} + rotate(hinge, direction(yaw)),
                         wrap_angle(yaw + along * pi / 2));
  Items door;
  put(door, "width", number(width));
  put(door, "swing", word(swing > 0 ? "push" : "pull"));
  put(door, "max_angle", number(number_of(keys, "max_angle", usual_angle) * pi / 180));
  for (const auto& [own, theirs] : {std::pair("open", "open"), {"kp", "kp"}, {"kd", "kv"}})
    copy(door, own, keys.find(theirs));
  put(obstacle, "door", mapping(door));
  copy(obstacle, "height", keys.find("height"));
  if (z != 0) put(obstacle, "z", number(z));
  obstacles.push_back(&mapping(obstacle));
}

/// It starts at its first waypoint. One is `[x, y]`, or that and how long to wait there.
void Props::read_walker(const Entry& keys) {
  constexpr double usual_speed = 1.2;  // m/s
  constexpr std::array<std::string_view, 4> shirts{"#0072B2", "#CC79A7", "#E69F00", "#009E73"};
  Items goals, pauses;
  for (const Node* const waypoints = keys.find("waypoints");
       const Node* waypoint : as_list(waypoints)) {
    if (!waypoint->is_list() || waypoint->size() < 2 || waypoint->size() > 3) {
      messages.error(waypoint->location, "a waypoint must be [x, y] or [x, y, seconds to wait]");
      return;
    }
    report_decimal_commas(*waypoint, "waypoints", 2);
    goals.push_back(&list({waypoint->items[0], waypoint->items[1]}));
    const Node& pause = waypoint->size() == 3 ? *waypoint->items[2] : value_or(keys, "dwell", "0");
    pauses.push_back(pause.is_list() ? &pause : &list({&pause, &pause}));
  }
  const Node* const place = keys.find("pos");
  const auto [x, y, z] =
      triple_of(goals.empty() ? place : goals[0], goals.empty() ? "pos" : "waypoints");
  const auto [next_x, next_y, next_z] =
      triple_of(goals.size() > 1 ? goals[1] : nullptr, "waypoints");
  Items person = begin(keys.text("name", "pedestrian"), {x, y},
                       goals.size() > 1 ? std::atan2(next_y - y, next_x - x) : 0);
  const double speed = number_of(keys, "speed", usual_speed);
  put(person, "person", word("true"));
  put(person, "color",
      keys.find("rgba") != nullptr ? *keys.find("rgba")
                                   : name(shirts.at(obstacles.size() % shirts.size())));
  put(person, "kinematics", word("omni"));
  put(person, "vel_min", numbers(std::array{-speed, -speed}));
  put(person, "vel_max", numbers(std::array{speed, speed}));
  put(person, "goal_threshold", value_or(keys, "arrival_radius", "0.25"));

  Items behavior = plugin("navigate");
  if (flag_of(keys, "avoidance", false)) put(behavior, "avoid", word("orca"));
  const bool loops = flag_of(keys, "loop", true);
  if (goals.size() > 1) {
    for (Items* items : {&goals, &pauses}) {
      if (loops) items->push_back(items->front());
      items->erase(items->begin());
    }
    put(person, "goal", list({&list(goals)}));
    put(behavior, "loop", word(loops ? "true" : "false"));
    put(behavior, "pause", list(pauses));
  }
  put(person, "behavior", mapping(behavior));
  obstacles.push_back(&mapping(person));
}

}  // namespace roqsim
