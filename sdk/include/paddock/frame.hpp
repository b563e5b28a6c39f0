// Frames and pictures. The painter (the system with a `paint` hook) and `render` hooks add
// primitives to a frame. Renderers then get the finished picture.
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

/// Blends two colours. The result is `from` if `share` is 0, and `to` if it is 1.
constexpr Color mix(Color from, Color to, double share) {
  const auto channel = [=](float a, float b) { return a + (b - a) * static_cast<float>(share); };
  return {channel(from.r, to.r), channel(from.g, to.g), channel(from.b, to.b),
          channel(from.a, to.a)};
}

/// Packs a colour as 0xAARRGGBB.
constexpr std::uint32_t to_pixel(Color color) {
  const auto byte = [](float channel) {
    return channel > 0 ? (static_cast<std::uint32_t>((channel < 1 ? channel : 1) * 510) + 1) / 2
                       : 0U;
  };
  return byte(color.a) << 24 | byte(color.r) << 16 | byte(color.g) << 8 | byte(color.b);
}

/// A special point that separates the rings of a polygon, or the pieces of a polyline.
inline constexpr Vec2 pen_up{std::numeric_limits<double>::quiet_NaN(), 0};

/// The colours, lines and layer with which a primitive is drawn.
struct Style {
  enum class Dash : std::uint8_t { solid, dashed, dash_dot, dotted };
  enum class Views : std::uint8_t { both, only_2d, only_3d };

  Color fill = no_color, line = no_color;
  /// The width in points (1/72 inch) at any zoom, unless `width_in_metres` is set.
  float line_width = 1;
  float layer = 4;     ///< Higher layers cover lower ones. Obstacles are at 1, and robots at 3.
  float height = 0;    ///< The height above the floor in the 3D view, in m.
  bool solid = false;  ///< If true, the shape reaches down to the floor in the 3D view.
  bool width_in_metres = false;
  Dash dash = Dash::solid;
  Views views = Views::both;
  bool in_front = false;  ///< If true, nothing hides this cloud or these lines in the 3D view.
};

/// One thing to draw, in world coordinates. A renderer skips forms that it doesn't know.
struct Primitive {
  enum class Form : std::uint8_t {
    discs,    ///< A disc of radius `size` (m) at each point.
    markers,  ///< A disc of radius `size` (points) at each point.
    polygon,  ///< A polygon that is filled on the left of its edges, so holes run clockwise.
    polyline,
    segments,  ///< A line segment for each pair of points.
    /// Rays from the first point, with the lengths `ranges` and `size` rad apart. The first ray
    /// passes through the second point.
    fan,
    /// The string `text`, starting at the point, in the fill colour and `size` points high. A line
    /// colour gives it a halo.
    text,
    image,   ///< `pixels` between a lower-left and an upper-right point.
    sprite,  ///< The PNG file `text` on four corners, anticlockwise from its lower left.
    // The last three forms are placed by `pose`, and have no `points`.
    solid,  ///< `solid`, in its own colours. Only the 3D view shows it.
    /// A dot of radius `size` (points) at each of `vertices`. Without a fill colour, the dots are
    /// coloured by height.
    cloud,
    lines  ///< A line segment for each pair of `vertices`.
  };

  Form form = Form::polyline;
  Style style;
  std::span<const Vec2> points;
  double size = 0;
  std::string_view text;
  std::span<const float> ranges;
  /// The rows of an image from the bottom up, with pixels packed by `to_pixel`.
  Table<const std::uint32_t> pixels;
  ObjectId object = nobody;  ///< The object that this primitive belongs to.
  /// Which part of the object this shows, as a string literal. It is empty for the body.
  std::string_view part;
  Pose3 pose;
  const Solid* solid = nullptr;
  std::span<const Float3> vertices;
  std::size_t rigid_part = 0;  ///< For a solid, its index in the object's `Multibody::parts`.
};

/// The values of `Primitive::part` that a person can hide in a live view.
inline constexpr std::string_view points_part = "points", contacts_part = "contacts";

/// The camera of the 3D view. The renderer chooses missing values so that the world is in view.
struct Orbit {
  std::optional<Vec3> target;
  std::optional<double> distance;  ///< The distance from the target, in m.
  /// The angles in rad. The camera looks along +y at an azimuth of 0, and along +x at pi/2.
  double azimuth = -25 * pi / 180, elevation = 40 * pi / 180;
};

/// A camera in the world, which a person can look through.
struct MountedCamera {
  ObjectId object = nobody;
  Camera3 camera;
  /// The rigid part that the camera doesn't see. By default, it sees no part of its own object.
  std::optional<std::size_t> housing;
};

/// How a picture is to be shown.
struct View {
  Box extent;
  std::optional<Vec2> center;
  std::string_view name;    ///< The name of the world.
  std::string_view status;  ///< The text from `Simulation::status`.
  std::string_view title;
  std::array<int, 2> pixels{1000, 800};
  double dpi = 100;
  Color background{1, 1, 1, 1};
  bool with_axes = true, tight = true, in_3d = false;
  ObjectId selected = nobody;  ///< The object that is selected in a live renderer's panel.
  /// Help for a live renderer's panel. A plugin that handles clicks or keys explains them here.
  std::string_view help;

  // For the 3D view.
  Orbit orbit;
  ObjectId followed = nobody;  ///< The object to look at if `orbit` has no target.
  /// If set, this object's first camera is used instead of `orbit`.
  ObjectId seen_through = nobody;
  double ground = 0;  ///< The height of the floor, in m.
  bool with_contacts = false;
};

/// An entry in a picture's list of objects.
struct ListedObject {
  ObjectId id = nobody;
  Flags flags = 0;
  Color color;
  std::string_view name;
  Vec3 middle;
  double radius = 0;        ///< The radius of a sphere that encloses the object, in m.
  std::string_view status;  ///< What a robot is doing. See paddock/status.hpp.
  bool is_in_trouble = false;
};

/// A line about the selected object, for a live renderer.
struct Fact {
  std::string_view name, text, unit;
  std::optional<double> value;  ///< The value, if the fact is a number. It can then be plotted.
};

/// A disc that a person can drag in a live renderer. Dragging sends an input event of this name.
struct Handle {
  std::string_view name;
  Vec2 position;
  double radius = 0;  ///< The radius in m. A view enlarges a handle that is too small to grab.
};

/// A text box in a live renderer. Pressing Enter in it sends an input event with the text.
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
  std::span<const Tick> ticks;  ///< The moments at which something happened.
};

/// A picture that is being built. It copies everything that it is given. paddock/overlay.hpp has
/// helpers for common shapes.
class Frame {
 public:
  virtual void add(const Primitive& primitive) noexcept = 0;
  /// Adds a line of text to the panel of a live renderer.
  virtual void add_note(std::string_view text) noexcept = 0;
  /// Adds a warning to the panel of a live renderer.
  virtual void add_warning(std::string_view text) noexcept = 0;
  virtual void add_fact(const Fact& fact) noexcept = 0;
  virtual void add_handle(const Handle& handle) noexcept = 0;
  virtual void add_field(const TextField& field) noexcept = 0;
  virtual void set_scrubber(const Scrubber& scrubber) noexcept = 0;
  /// Adds a button to the panel. Pressing it sends an input event of this name. The button replaces
  /// an earlier one of the same name, and an empty label removes it.
  virtual void add_button(std::string_view name, std::string_view label) noexcept = 0;
  /// Shows a button as disabled, because pressing it would do nothing now.
  virtual void disable_button(std::string_view name) noexcept = 0;
  virtual void add_camera(const MountedCamera& camera) noexcept = 0;
  /// Returns whether a person watches the frame live, so that controls and selection marks are
  /// useful.
  virtual bool is_live() const noexcept = 0;

  /// Returns the view. The engine sets its extent, name and status, and the painter sets the rest.
  virtual const View& view() const noexcept = 0;
  virtual void set_view(const View& view) noexcept = 0;

  /// Marks an object's sensors as hidden. The painter calls this.
  virtual void hide_sensors(Index object) noexcept = 0;
  /// Returns whether an object's sensors should be drawn. A sensor asks this before it draws.
  virtual bool shows_sensors(Index object) const noexcept = 0;
  /// Adds an object to `Picture::objects`. The painter must call this in the order of the ids.
  virtual void list_object(const ListedObject& object) noexcept = 0;

  /// Returns whether the frame may be shown in 3D. If not, skip what only the 3D view shows.
  bool may_be_3d() const { return view().in_3d || is_live(); }

 protected:
  ~Frame() = default;
};

/// A finished frame. All its text is UTF-8 without control characters. It is valid until `draw`
/// returns, or for as long as a `KeptPicture` holds it.
class Picture : public View {
 public:
  struct Button {
    std::string_view name, label;
    bool is_enabled = true;
  };
  using Entry = ListedObject;

  std::uint64_t step = 0;
  double time = 0;
  double interval = 0;                           ///< The time between drawn steps, in s.
  std::span<const Primitive* const> primitives;  ///< The primitives, lowest layer first.
  std::span<const Entry> objects;                ///< The objects, in the order of their ids.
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

/// Keeps a picture valid without copying it. Any thread may hold one, but it must not outlive the
/// picture's world.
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
