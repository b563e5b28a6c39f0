// What is drawn. The painter and `render` hooks add primitives to a frame, and renderers get the
// finished picture.
#pragma once

#include <array>
#include <optional>

#include "paddock/space.hpp"
#include "paddock/timeline.hpp"

namespace paddock {

inline constexpr Color no_color{0, 0, 0, 0};

constexpr Color with_opacity(Color color, double opacity) {
  return {color.r, color.g, color.b, color.a * static_cast<float>(opacity)};
}

/// `from` at 0, and `to` at 1.
constexpr Color mix(Color from, Color to, double share) {
  const auto channel = [=](float a, float b) { return a + (b - a) * static_cast<float>(share); };
  return {channel(from.r, to.r), channel(from.g, to.g), channel(from.b, to.b),
          channel(from.a, to.a)};
}

/// As 0xAARRGGBB.
constexpr std::uint32_t to_pixel(Color color) {
  const auto byte = [](float channel) {
    return channel > 0 ? (static_cast<std::uint32_t>((channel < 1 ? channel : 1) * 510) + 1) / 2
                       : 0U;
  };
  return byte(color.a) << 24 | byte(color.r) << 16 | byte(color.g) << 8 | byte(color.b);
}

/// Stands between the rings of a polygon, or the runs of a polyline.
inline constexpr Vec2 pen_up{std::numeric_limits<double>::quiet_NaN(), 0};

struct Style {
  enum class Dash : std::uint8_t { solid, dashed, dash_dot, dotted };
  enum class Views : std::uint8_t { both, only_2d, only_3d };

  Color fill = no_color, line = no_color;
  float line_width = 1;  ///< In points of 1/72 inch, whatever the zoom.
  float layer = 4;       ///< Higher layers cover lower ones. Obstacles are at 1, and robots at 3.
  float height = 0;      ///< In m above the floor, for the 3D view...
  bool solid = false;    ///< ...and whether it reaches down to the floor.
  bool width_in_metres = false;
  Dash dash = Dash::solid;
  Views views = Views::both;
  bool in_front = false;  ///< For a cloud or lines: nothing hides it in the 3D view.
};

/// One thing to draw, in world coordinates. A renderer skips forms that it doesn't know.
struct Primitive {
  enum class Form : std::uint8_t {
    discs,    ///< One of radius `size` (m) round each point.
    markers,  ///< The same, with `size` in points.
    polygon,  ///< What is filled lies on the left, so a hole runs clockwise.
    polyline,
    segments,  ///< One between each pair of points.
    fan,       ///< Rays of the lengths `ranges` from the first point, `size` rad apart. The first
               ///< one passes through the second point.
    text,      ///< `text` from the point on, in the fill colour and `size` points high.
    image,     ///< `pixels` between a lower-left and an upper-right point.
    sprite,    ///< The PNG file `text` on four corners, anticlockwise from its lower left.
    // These three lie in the frame `pose`, and have no `points`.
    solid,  ///< `solid`, in its own colours. Only the 3D view shows it.
    cloud,  ///< A dot of radius `size` (points) at each of `vertices`. Without a fill colour, each
            ///< has one that tells its height.
    lines   ///< One between each pair of `vertices`.
  };

  Form form = Form::polyline;
  Style style;
  std::span<const Vec2> points;
  double size = 0;
  std::string_view text;
  std::span<const float> ranges;
  Table<const std::uint32_t> pixels;  ///< Rows from the bottom up, as `to_pixel` gives.
  ObjectId object = nobody;           ///< The object that this belongs to...
  std::string_view part;  ///< ...and what of it this is, as a literal; empty for its body.
  Pose3 pose;
  const Solid* solid = nullptr;
  std::span<const Float3> vertices;
  std::size_t rigid_part = 0;  ///< Which of its object's `Multibody::parts` a solid is of.
};

/// Parts that a person can hide in a live view.
inline constexpr std::string_view points_part = "points", contacts_part = "contacts";

/// Where the 3D view is taken from. The renderer chooses what is not given, to show the world.
struct Orbit {
  std::optional<Vec3> target;
  std::optional<double> distance;  ///< m
  /// rad. At an azimuth of 0 it looks along +y, and at a quarter turn along +x.
  double azimuth = -25 * pi / 180, elevation = 40 * pi / 180;
};

/// A camera in the world, which a person can look through.
struct MountedCamera {
  ObjectId object = nobody;
  Camera3 camera;
  std::optional<std::size_t> housing;  ///< The rigid part that it doesn't see; by default all.
};

/// How a picture is to be shown.
struct View {
  Box extent;
  std::optional<Vec2> center;
  std::string_view name;    ///< The world's.
  std::string_view status;  ///< As `Simulation::status` gives it.
  std::string_view title;
  std::array<int, 2> pixels{1000, 800};
  double dpi = 100;
  Color background{1, 1, 1, 1};
  bool with_axes = true, tight = true, in_3d = false;
  ObjectId selected = nobody;  ///< In the panel of a live renderer.
  std::string_view help;  ///< For that panel. A plugin that takes clicks or keys says what they do.

  // For the 3D view.
  Orbit orbit;
  ObjectId followed = nobody;      ///< The orbit's target, if that gives none.
  ObjectId seen_through = nobody;  ///< In place of the orbit: the first camera of this object.
  double ground = 0;               ///< m; the height of the floor.
  bool with_contacts = false;
};

struct ListedObject {
  ObjectId id = nobody;
  Flags flags = 0;
  Color color;
  std::string_view name;
  Vec3 middle;
  double radius = 0;        ///< m, of a sphere round it.
  std::string_view status;  ///< Of a robot; see paddock/status.hpp.
  bool is_in_trouble = false;
};

/// A line about the selected object, for a live renderer.
struct Fact {
  std::string_view name, text, unit;
  std::optional<double> value;  ///< If it is a number, which can then be plotted.
};

/// A disc that a person can drag in a live renderer, which then sends an input event of this name.
struct Handle {
  std::string_view name;
  Vec2 position;
  double radius = 0;  ///< m; a view makes it large enough to hit.
};

/// A box in a live renderer. When a person types into it and presses Enter, it sends an input
/// event.
struct TextField {
  std::string_view name;
  std::string_view hint;  ///< Shown while the box is empty.
};

/// A bar on which a person picks a moment of the run.
struct Scrubber {
  struct Tick {
    std::uint64_t moment = 0;
    bool is_trouble = false;
  };

  Moments moments;
  std::span<const Tick> ticks;  ///< Where something happened.
};

/// It copies all that it is given. paddock/overlay.hpp has short cuts.
class Frame {
 public:
  virtual void add(const Primitive& primitive) noexcept = 0;
  /// A line for the panel of a live renderer.
  virtual void add_note(std::string_view text) noexcept = 0;
  /// A line there that tells of something wrong.
  virtual void add_warning(std::string_view text) noexcept = 0;
  virtual void add_fact(const Fact& fact) noexcept = 0;
  virtual void add_handle(const Handle& handle) noexcept = 0;
  virtual void add_field(const TextField& field) noexcept = 0;
  virtual void set_scrubber(const Scrubber& scrubber) noexcept = 0;
  /// A button there. Pressing it sends an input event of this name. It takes the place of an
  /// earlier one of that name, which an empty label removes.
  virtual void add_button(std::string_view name, std::string_view label) noexcept = 0;
  /// Shows that pressing a button would do nothing now.
  virtual void disable_button(std::string_view name) noexcept = 0;
  virtual void add_camera(const MountedCamera& camera) noexcept = 0;
  /// Whether a person watches it live, and so has a use for controls and marks of selection.
  virtual bool is_live() const noexcept = 0;

  /// The engine fills in the extent, the name and the status, and the painter the rest.
  virtual const View& view() const noexcept = 0;
  virtual void set_view(const View& view) noexcept = 0;

  /// The painter says which objects' sensors are to be left out, and sensors ask.
  virtual void hide_sensors(Index object) noexcept = 0;
  virtual bool shows_sensors(Index object) const noexcept = 0;
  /// For the painter: enters an object in `Picture::objects`. Give them in the order of their ids.
  virtual void list_object(const ListedObject& object) noexcept = 0;

  /// Whether it may be shown in 3D. If not, there is no need to add what only that view shows.
  bool may_be_3d() const { return view().in_3d || is_live(); }

 protected:
  ~Frame() = default;
};

/// A finished frame. All its text is UTF-8 without control characters. It lasts until `draw`
/// returns, or while a `KeptPicture` holds it.
class Picture : public View {
 public:
  struct Button {
    std::string_view name, label;
    bool is_enabled = true;
  };
  using Entry = ListedObject;

  std::uint64_t step = 0;
  double time = 0;
  double interval = 0;                           ///< s between drawn steps.
  std::span<const Primitive* const> primitives;  ///< From the lowest layer up.
  std::span<const Entry> objects;                ///< In the order of their ids.
  std::span<const MountedCamera> cameras;

  // For the panel of a live renderer.
  std::span<const std::string_view> notes, warnings;
  std::span<const Fact> facts;
  std::span<const Handle> handles;
  std::span<const Button> buttons;
  std::span<const TextField> fields;
  std::optional<Scrubber> scrubber;

 protected:
  friend class KeptPicture;
  ~Picture() = default;
  virtual void retain() const noexcept = 0;
  virtual void release() const noexcept = 0;
};

/// Keeps a picture, on any thread and without a copy, for up to the life of its world.
class KeptPicture {
 public:
  KeptPicture() = default;
  explicit KeptPicture(const Picture& picture) : picture_(&picture) { picture.retain(); }
  KeptPicture(KeptPicture&& other) noexcept { *this = static_cast<KeptPicture&&>(other); }
  KeptPicture& operator=(KeptPicture&& other) noexcept {
    const Picture* const taken = other.picture_;
    other.picture_ = nullptr;
    if (picture_ != nullptr) picture_->release();
    picture_ = taken;
    return *this;
  }
  ~KeptPicture() {
    if (picture_ != nullptr) picture_->release();
  }

  explicit operator bool() const { return picture_ != nullptr; }
  const Picture& operator*() const { return *picture_; }
  const Picture* operator->() const { return picture_; }

 private:
  const Picture* picture_ = nullptr;
};

}  // namespace paddock
