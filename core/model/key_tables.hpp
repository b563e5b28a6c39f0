#pragma once

#include "registry/registry.hpp"

namespace paddock::core {

/// For `Host::describe_keys`.
void describe_key_tables(Registry& registry,
                         FunctionRef<void(std::string_view table, const ParamInfo&)> visit);

}  // namespace paddock::core
