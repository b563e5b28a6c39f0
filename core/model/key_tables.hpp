#pragma once

#include "config/describe.hpp"
#include "model/shapes.hpp"

namespace paddock::core {

/// For `Host::describe_keys`.
inline void describe_key_tables(FunctionRef<void(std::string_view, const ParamInfo&)> visit) {
  const auto table = [&](std::string_view name, auto... keys) {
    (describe_params(keys, [&](const ParamInfo& info) { visit(name, info); }), ...);
  };
  table("file", FileKeys{});
  table("entry", EntryKeys{}, ObjectKeys{}, EnabledKey{});
  table("shape", ShapeKeys{}, CircleKeys{}, RectangleKeys{}, VertexKeys{}, CompoundKeys{},
        PartKeys{});
  table(name_of(Kind::kinematics), KinematicsKeys{});
  table(name_of(Kind::behavior), BehaviorKeys{});
  table(name_of(Kind::sensor), SensorKeys{}, EnabledKey{});
  table(name_of(Kind::system), SystemKeys{}, EnabledKey{});
  table(name_of(Kind::renderer), EnabledKey{});
}

}  // namespace paddock::core
