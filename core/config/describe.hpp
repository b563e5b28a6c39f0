// Parameter tables and their values, in words.
#pragma once

#include "config/binder.hpp"

namespace paddock::core {

/// "from 0 to 1", "above 0" and so on. The default bounds are told only if `with_defaults`.
std::string describe_bounds(const Param& param, bool with_defaults = false);
/// "steer or angular".
std::string describe_choices(const Param& param);
/// "a list of 2 to 3 numbers".
std::string describe_type(const Param& param, const ParamType& type, bool outermost = true);
/// The least and the most items that a list may have.
std::pair<std::size_t, std::size_t> list_length(const Param& param, const ParamType& type,
                                                bool outermost);

/// As flow-style YAML. Equal values give equal text.
std::string format_values(Target target);

/// Visits every parameter, nested ones too, with the target's values as the defaults.
void describe_params(Target target, FunctionRef<void(const ParamInfo&)> visit,
                     const std::string& prefix = {});

}  // namespace paddock::core
