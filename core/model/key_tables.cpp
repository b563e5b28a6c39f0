#include "model/key_tables.hpp"

#include "config/describe.hpp"
#include "model/shapes.hpp"

namespace paddock::core {

void describe_key_tables(Registry& registry,
                         FunctionRef<void(std::string_view, const ParamInfo&)> visit) {
  const auto describe_table = [&](std::string_view table, Target keys,
                                  const std::string& prefix = {}) {
    describe_params(
        keys, [&](const ParamInfo& info) { visit(table, info); }, prefix);
  };
  const auto own = [&](std::string_view table, auto... keys) {
    (describe_table(table, keys), ...);
  };
  const auto added = [&](std::string_view table, Section section, const std::string& prefix = {}) {
    const Node nowhere{.location = {"sim"}};
    for (const Plugin* plugin : registry.get_all(Kind::keys)) {
      if (plugin->descriptor.section == section)
        describe_table(table, Instance({plugin, &nowhere}).params(), prefix);
    }
  };

  own("file", FileKeys{});
  WorldKeys world;
  describe_table("file", world, "world.");
  added("file", Section::world, "world.");
  added("file", Section::file);
  own("entry", EntryKeys{}, ObjectKeys{}, EnabledKey{});
  added("entry", Section::object);
  own("shape", ShapeKeys{}, CircleKeys{}, RectangleKeys{}, VertexKeys{}, CompoundKeys{},
      PartKeys{});
  added("shape", Section::shape);
  added(name_of(Kind::kinematics), Section::kinematics);
  own(name_of(Kind::behavior), BehaviorKeys{});
  added(name_of(Kind::behavior), Section::behavior);
  own(name_of(Kind::controller), EnabledKey{});
  own(name_of(Kind::sensor), SensorKeys{}, EnabledKey{});
  own(name_of(Kind::system), SystemKeys{}, EnabledKey{});
  own(name_of(Kind::renderer), EnabledKey{});
}

}  // namespace paddock::core
