// The keys of a world file that say how things look.
#pragma once

#include <paddock/keys.hpp>

namespace painting {

using namespace paddock;

enum class LineStyle { dash, two_dashes, dash_dot, colon, solid, dashed, dashdot, dotted };
inline constexpr const char* line_styles = "- -- -. : solid dashed dashdot dotted";

/// The keys that say which of an object's past poses are remembered.
struct HistoryKeys {
  bool show_trajectory = false, show_trail = false;
  int keep_traj_length = 0, trail_freq = 2, keep_trail_length = 0;

  bool is_on() const { return show_trajectory || show_trail; }

  using P = HistoryKeys;
  static constexpr std::array params{
      param<&P::show_trajectory>("show_trajectory", "Draw the path taken"),
      param<&P::keep_traj_length>("keep_traj_length",
                                  "Number of recent points of the path to draw; 0 draws all")
          .at_least(0),
      param<&P::show_trail>("show_trail",
                            "Draw a trail of the object's outlines at its past poses"),
      param<&P::trail_freq>("trail_freq", "Number of steps between the outlines of the trail")
          .at_least(1),
      param<&P::keep_trail_length>("keep_trail_length",
                                   "Number of recent outlines to keep in the trail; 0 keeps all")
          .at_least(0)};
};

struct ObjectPlot {
  std::optional<Color> obj_color, goal_color, traj_color, trail_color, trail_edgecolor;
  std::optional<Color> text_color, arrow_color, fov_color, fov_edge_color;
  double obj_alpha = 1, obj_linewidth = 1, goal_alpha = 0.5, goal_zorder = 1;
  double text_size = 10, text_alpha = 1, text_zorder = 2;
  double arrow_length = 0.4, arrow_width = 0.6, arrow_alpha = 1, arrow_zorder = 3;
  double traj_alpha = 0.5, traj_zorder = 0, trail_linewidth = 0.8, trail_alpha = 0.7,
         trail_zorder = 0;
  double fov_alpha = 0.5, fov_zorder = 1;
  std::optional<double> obj_zorder, traj_width;
  std::optional<std::array<double, 2>> text_position;
  enum class TrailType { circle, rectangle, polygon, linestring, compound };
  std::optional<TrailType> trail_type;
  LineStyle obj_linestyle = LineStyle::dash, traj_style = LineStyle::dash;
  HistoryKeys history;
  std::optional<bool> show_arrow;
  std::optional<bool> show_status;
  bool show_goal = false, show_goals = false, show_text = false, show_goal_text = false;
  bool trail_fill = false, show_sensor = true, show_fov = false;

  using P = ObjectPlot;
  static constexpr std::array params{
      param<&P::obj_color>("obj_color", "Colour of the body; by default the object's"),
      param<&P::obj_alpha>("obj_alpha", "Opacity of the body").between(0, 1),
      param<&P::obj_zorder>(
          "obj_zorder",
          "Drawing layer of the body; by default 3 for robots and 1 for other objects"),
      param<&P::obj_linestyle>("obj_linestyle", "Style of the outline").one_of(line_styles),
      param<&P::obj_linewidth>("obj_linewidth", "Width of the outline").in("pt").at_least(0),
      param<&P::show_goal>("show_goal", "Draw the current goal"),
      param<&P::show_goals>("show_goals", "Draw every waypoint"),
      param<&P::goal_color>("goal_color", "Colour of the goal"),
      param<&P::goal_alpha>("goal_alpha", "Opacity of the goal").between(0, 1),
      param<&P::goal_zorder>("goal_zorder", "Drawing layer of the goal"),
      param<&P::show_text>("show_text", "Label the object"),
      param<&P::show_status>(
          "show_status",
          "Show what a robot is doing; by default only if it is in trouble and the label fits"),
      param<&P::show_goal_text>("show_goal_text", "Label the goal"),
      param<&P::text_color>("text_color", "Colour of labels"),
      param<&P::text_size>("text_size", "Size of labels").in("pt").above(0),
      param<&P::text_alpha>("text_alpha", "Opacity of labels").between(0, 1),
      param<&P::text_zorder>("text_zorder", "Drawing layer of labels"),
      param<&P::text_position>("text_position", "Offset of the label from the object").in("m"),
      param<&P::show_arrow>("show_arrow",
                            "Draw an arrow for the heading; by default on if the object can turn"),
      param<&P::arrow_color>("arrow_color", "Colour of the arrow"),
      param<&P::arrow_length>("arrow_length", "Length of the arrow").in("m").at_least(0),
      param<&P::arrow_width>("arrow_width", "Width of the arrow").in("m").at_least(0),
      param<&P::arrow_alpha>("arrow_alpha", "Opacity of the arrow").between(0, 1),
      param<&P::arrow_zorder>("arrow_zorder", "Drawing layer of the arrow"),
      include<&P::history>(),
      param<&P::traj_color>("traj_color", "Colour of the path"),
      param<&P::traj_style>("traj_style", "Line style of the path").one_of(line_styles),
      param<&P::traj_width>("traj_width", "Width of the path; by default the body's")
          .in("m")
          .at_least(0),
      param<&P::traj_alpha>("traj_alpha", "Opacity of the path").between(0, 1),
      param<&P::traj_zorder>("traj_zorder", "Drawing layer of the path"),
      param<&P::trail_type>("trail_type",
                            "Shape of the trail's outlines: a circle or rectangle round the body, "
                            "or otherwise the body's own shape")
          .one_of("circle rectangle polygon linestring compound"),
      param<&P::trail_fill>("trail_fill", "Fill the outlines of the trail"),
      param<&P::trail_color>("trail_color", "Fill colour of the trail"),
      param<&P::trail_edgecolor>("trail_edgecolor", "Edge colour of the trail"),
      param<&P::trail_linewidth>("trail_linewidth", "Edge width of the trail").in("pt").at_least(0),
      param<&P::trail_alpha>("trail_alpha", "Opacity of the trail").between(0, 1),
      param<&P::trail_zorder>("trail_zorder", "Drawing layer of the trail"),
      param<&P::show_sensor>("show_sensor", "Draw the sensors"),
      param<&P::show_fov>("show_fov", "Draw the field of view"),
      param<&P::fov_color>("fov_color", "Colour of the field of view"),
      param<&P::fov_edge_color>("fov_edge_color", "Edge colour of the field of view"),
      param<&P::fov_alpha>("fov_alpha", "Opacity of the field of view").between(0, 1),
      param<&P::fov_zorder>("fov_zorder", "Drawing layer of the field of view")};
};

/// What each place in the palette is the default for.
enum class Ink : std::uint8_t { robot, fov_edge, pushable, contact, fov, accent, arrow, car };

struct CameraKeys {
  std::optional<std::array<double, 3>> target;
  std::optional<double> distance, azimuth, elevation;
  bool chase = false;
  std::string through;

  using K = CameraKeys;
  static constexpr std::array params{
      param<&K::target>("target", "The point that the camera looks at; by default the viewpoint")
          .in("m"),
      param<&K::distance>(
          "distance",
          "Distance from the camera to its target; by default far enough to show everything")
          .in("m")
          .above(0),
      param<&K::azimuth>("azimuth",
                         "Horizontal direction of the camera: 0 looks along +y, and 90 along +x")
          .in("degrees"),
      param<&K::elevation>("elevation", "Angle of the camera above the ground")
          .in("degrees")
          .between(0, 90),
      param<&K::chase>("chase",
                       "Keep the camera behind the object that 'viewpoint' names, turning with it"),
      param<&K::through>("through", "Name of an object whose camera provides the view")};
};

struct WorldPlot {
  enum class Projection { flat, solid };
  Projection view = Projection::flat;
  // Okabe and Ito's colours, which people with colour blindness can tell apart, and a dark green.
  std::vector<Color> palette{rgb(0x009E73), rgb(0x0072B2), rgb(0xE69F00), rgb(0xCC79A7),
                             rgb(0x56B4E9), rgb(0xD55E00), rgb(0xF0E442), rgb(0x117733)};
  Color background = rgb(0xFFFFFF);
  std::optional<Color> obstacle_color;
  std::array<int, 2> figure_pixels{1000, 800};
  bool show_title = true, no_axis = false, tight = true, show_contacts = false;
  CameraKeys camera;
  std::string title;
  Setting viewpoint, saved_figure;

  Color ink(Ink use) const { return palette[static_cast<std::size_t>(use) % palette.size()]; }
  bool has_light_background() const {
    return background.r + background.g + background.b > 3 * 0.5F;
  }
  /// Black or white, whichever shows on the background.
  Color foreground() const { return has_light_background() ? Color{} : rgb(0xFFFFFF); }

  using P = WorldPlot;
  static constexpr std::array params{
      param<&P::figure_pixels>("figure_pixels", "Width and height of a picture").between(1, 32768),
      param<&P::view>("view", "Draw the world from above (2d) or in perspective (3d)")
          .one_of("2d 3d"),
      param<&P::camera>("camera", "The camera of the 3D view"),
      param<&P::show_contacts>("show_contacts", "Mark where 3D bodies touch"),
      param<&P::palette>(
          "palette",
          "The colours that 'color: cycle' uses in turn; the first is also the default for robots")
          .items(1, 256),
      param<&P::background>("background", "Colour of the floor"),
      param<&P::obstacle_color>(
          "obstacle_color",
          "Colour of obstacles and the map; by default black, or white on a dark floor"),
      param<&P::show_title>("show_title", "Draw the title"),
      param<&P::title>("title", "The title; by default the time and status"),
      param<&P::no_axis>("no_axis", "Leave out the axes"),
      param<&P::tight>("tight", "Keep the margins small"),
      param<&P::viewpoint>("viewpoint",
                           "The name of an object to follow, or an [x, y] to centre on"),
      param<&P::saved_figure>("saved_figure", "Options for saved pictures, such as dpi"),
      retired("subplot", "a picture has one view")};
};

struct WorldLooks {
  static constexpr Section section = Section::world;
  static constexpr double usual_depth = 10;  // m
  double depth = usual_depth;
  WorldPlot plot;

  static constexpr std::array params{
      param<&WorldLooks::depth>("depth", "Scales the heights of a 2D world in the 3D view")
          .in("m")
          .above(0)
          .at_most(1e8),
      param<&WorldLooks::plot>("plot", "How the world is drawn")};

  Color obstacle_color() const { return plot.obstacle_color.value_or(plot.foreground()); }

  void apply(KeyReading& reading) const;
  void finish(KeyReading& reading) const;
};

struct ObjectLooks {
  static constexpr Section section = Section::object;
  Setting color;
  InputFile description;
  ObjectPlot plot;

  static constexpr std::array params{
      param<&ObjectLooks::color>("color",
                                 "A colour, or cycle to give each object a different colour"),
      param<&ObjectLooks::description>(
          "description", "A PNG file or a built-in sprite, to draw in place of the shape")
          .or_missing(),
      param<&ObjectLooks::plot>("plot", "How the object is drawn")};

  void finish(KeyReading& reading) const;
};

/// What is drawn in place of a shape.
struct Sprite {
  enum class Form : std::uint8_t { none, car, rover, vacuum, file };

  Form form = Form::none;
  std::optional<Color> paint;  // by default the object's
  std::string path;
  std::string problem;  // why a `description` gives none
};

/// A car that has no `description` gets a drawing of one.
Sprite choose_sprite(const std::string& description, Flags flags, const Layout* layout);

}  // namespace painting
