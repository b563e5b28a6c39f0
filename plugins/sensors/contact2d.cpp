// Copies what the physics plugin knows of an object's contacts into channels.
#include <paddock/contacts.hpp>
#include <paddock/sdk.hpp>

namespace {

using namespace paddock;

struct ContactStyle {
  Color color = rgb(0xCC79A7);
  double force_scale = 0.05, marker_size = 6, linewidth = 1.5, alpha = 0.9;

  static constexpr std::array params{
      param<&ContactStyle::color>("color", "Colour of the points and forces"),
      param<&ContactStyle::force_scale>("force_scale",
                                        "Length of the line drawn for each newton of force")
          .in("m/N")
          .at_least(0),
      param<&ContactStyle::marker_size>("marker_size", "Width of the marker at a contact point")
          .in("pt")
          .at_least(0),
      param<&ContactStyle::linewidth>("linewidth", "Width of a force's line").in("pt").at_least(0),
      param<&ContactStyle::alpha>("alpha", "Opacity of the points and forces").between(0, 1)};
};

struct ContactSensor {
  int max_contacts = 4;
  ContactStyle style;
  Service<Contacts> contacts;
  const std::span<const Index>* carriers = nullptr;
  Channel<std::int32_t> count, partners;
  Channel<double> points, normals, depths, forces, force, contact_time, air_time;
  Channel<std::uint8_t> started, ended;

  static constexpr std::array params{
      param<&ContactSensor::max_contacts>("max_contacts",
                                          "Maximum number of contacts that are listed individually")
          .between(1, 1024),
      include<&ContactSensor::style>(),
      param<&ContactSensor::style>(
          "plot", "Drawing options; they override the same keys given directly on the sensor")};

  void build(Setup& setup) {
    contacts = setup.service<Contacts>(Setup::Need::optional);
    // The physics plugin is built before any sensor, so its service is there by now or never.
    if (!contacts)
      setup.warn("it reads nothing unless the world's collision_mode is contact or mujoco", "name");
    carriers = &setup.members();
    const auto listed = static_cast<std::size_t>(max_contacts);
    count = setup.reading<std::int32_t>("count");
    partners = setup.reading<std::int32_t>("partners", listed);
    points = setup.reading<double>("points", 2 * listed).in("m");
    normals = setup.reading<double>("normals", 2 * listed);
    depths = setup.reading<double>("depths", listed).in("m");
    forces = setup.reading<double>("forces", listed).in("N");
    force = setup.reading<double>("force", 2).in("N");
    contact_time = setup.reading<double>("contact_time").in("s");
    air_time = setup.reading<double>("air_time").in("s");
    started = setup.reading<std::uint8_t>("started");
    ended = setup.reading<std::uint8_t>("ended");
  }

  void sense(const Sensors& sensors) const {
    for (std::size_t i = 0; i < sensors.size; ++i) {
      const std::size_t row = sensors.first_row + i;
      const Index self = sensors.carrier[i];
      const std::span<const Contact> own =
          contacts ? contacts->of(sensors.bodies.id[self]) : std::span<const Contact>();
      const auto put = [&](const Channel<double>& channel, std::size_t k, Vec2 value) {
        channel[row][2 * k] = value.x;
        channel[row][2 * k + 1] = value.y;
      };
      for (std::size_t k = 0; k < partners[row].size(); ++k) {
        const Contact contact = k < own.size() ? own[k] : Contact{};
        partners[row][k] = k < own.size() ? static_cast<std::int32_t>(contact.other) : -1;
        put(points, k, contact.point);
        put(normals, k, contact.normal);
        depths[row][k] = contact.depth;
        forces[row][k] = contact.force;
      }
      Vec2 total;
      for (const Contact& contact : own) total = total + contact.force * contact.normal;
      put(force, 0, total);
      count[row][0] = static_cast<std::int32_t>(own.size());
      const ContactTimes times = contacts ? contacts->times(self) : ContactTimes{};
      contact_time[row][0] = times.in_contact;
      air_time[row][0] = times.in_air;
      started[row][0] = times.started ? 1 : 0;
      ended[row][0] = times.ended ? 1 : 0;
    }
  }

  void render(const World& world, Frame& frame) const {
    const Color color = with_opacity(style.color, style.alpha);
    for (const Index self : *carriers) {
      if (!contacts || !frame.shows_sensors(self)) continue;
      const ObjectId id = world.bodies().id[self];
      for (const Contact& contact : contacts->of(id)) {
        const std::array line{contact.point,
                              contact.point + style.force_scale * contact.force * contact.normal};
        frame.add({.form = Primitive::Form::polyline,
                   .style = {.line = color, .line_width = static_cast<float>(style.linewidth)},
                   .points = line,
                   .object = id,
                   .part = "contacts"});
        frame.add({.form = Primitive::Form::markers,
                   .style = {.fill = color},
                   .points = std::span(line).first(1),
                   .size = style.marker_size / 2,
                   .object = id,
                   .part = "contacts"});
      }
    }
  }
};

}  // namespace

PADDOCK_EXPORT(sensor<ContactSensor>(
    "contact2d", "Reports an object's contacts: where, how hard and for how long"))
