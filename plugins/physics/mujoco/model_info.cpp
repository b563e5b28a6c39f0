#include "model_info.hpp"

#include <fmt/format.h>

#include <paddock/text.hpp>

#include "../mujoco_library/model_file.hpp"

namespace mujoco {
namespace {

using paddock::printable;
using Names = std::vector<std::string>;

Names names_of(const mjModel& model, mjtObj type, mjtSize count, int first = 0) {
  Names names;
  for (int id = first; id < count; ++id) names.push_back(name_of(model, type, id));
  return names;
}

/// What a world can refer to by name, beside joints and actuators.
std::vector<std::pair<const char*, Names>> named_things(const mjModel& model) {
  std::vector<std::pair<const char*, Names>> lists{
      {"links", names_of(model, mjOBJ_BODY, model.nbody, 1)},
      {"sites", names_of(model, mjOBJ_SITE, model.nsite)},
      {"cameras", names_of(model, mjOBJ_CAMERA, model.ncam)},
      {"sensors", names_of(model, mjOBJ_SENSOR, model.nsensor)},
      {"keyframes", names_of(model, mjOBJ_KEY, model.nkey)}};
  for (auto& [title, names] : lists) std::erase(names, "");
  return lists;
}

void print_json(const mjModel& model) {
  fmt::print(R"({{"nq": {}, "nv": {}, "nu": {}, "mass": {:.12g})", model.nq, model.nv, model.nu,
             mj().mj_getTotalmass(&model));
  const auto print_list = [](const char* key, Names names) {
    for (std::string& name : names) name = paddock::quote(name);
    fmt::print(R"(, "{}": [{}])", key, fmt::join(names, ", "));
  };
  print_list("joints", names_of(model, mjOBJ_JOINT, model.njnt));
  print_list("actuators", names_of(model, mjOBJ_ACTUATOR, model.nactuator));
  for (const auto& [key, names] : named_things(model)) print_list(key, names);
  fmt::print("}}\n");
}

std::string range_text(const double* ranges, int row) {
  const double* const range = ranges + 2 * std::ptrdiff_t{row};
  return fmt::format("{:.5g} to {:.5g}", range[0], range[1]);
}

std::string describe_joint(const mjModel& model, int joint) {
  constexpr std::array types{"free", "ball", "slide", "hinge"};
  const bool slides = model.jnt_type[joint] == mjJNT_SLIDE;
  std::string text = types.at(static_cast<std::size_t>(model.jnt_type[joint]));
  if (model.jnt_limited[joint])
    text += fmt::format(", {} {}", range_text(model.jnt_range, joint), slides ? "m" : "rad");
  if (model.jnt_actfrclimited[joint])
    text += fmt::format(", {} {}", range_text(model.jnt_actfrcrange, joint), slides ? "N" : "N m");
  for (int k = 0; k < model.neq; ++k) {
    if (model.eq_type[k] == mjEQ_JOINT && model.eq_obj1id[k] == joint && model.eq_obj2id[k] >= 0)
      text += ", follows " + name_of(model, mjOBJ_JOINT, model.eq_obj2id[k]);
  }
  return text;
}

std::string describe_actuator(const mjModel& model, int actuator) {
  const double* const bias = model.actuator_biasprm + mjNBIAS * std::ptrdiff_t{actuator};
  const bool has_feedback = model.actuator_biastype[actuator] == mjBIAS_AFFINE;
  std::string text = "actuator";
  if (has_feedback && bias[1] != 0) text = "position servo";
  else if (has_feedback && bias[2] != 0) text = "velocity servo";
  else if (model.actuator_biastype[actuator] == mjBIAS_NONE && model.actuator_plugin[actuator] < 0)
    text = "motor";

  const int target = model.actuator_trnid[2 * std::ptrdiff_t{actuator}];
  const int transmission = model.actuator_trntype[actuator];
  if (transmission == mjTRN_JOINT || transmission == mjTRN_JOINTINPARENT)
    text += " on " + name_of(model, mjOBJ_JOINT, target);
  if (transmission == mjTRN_TENDON)
    text += " on the tendon " + name_of(model, mjOBJ_TENDON, target);
  if (transmission == mjTRN_SITE) text += " on the site " + name_of(model, mjOBJ_SITE, target);
  const int control = model.actuator_ctrladr[actuator];
  if (model.actuator_ctrlnum[actuator] > 0 && model.actuator_ctrllimited[control])
    text += ", takes " + range_text(model.actuator_ctrlrange, control);
  return text;
}

void print_table(const mjModel& model, const char* title, Names names,
                 std::string (*describe)(const mjModel&, int)) {
  if (names.empty()) return;
  std::ranges::replace(names, std::string(), std::string("(no name)"));
  const std::size_t width = std::ranges::max(names, {}, &std::string::size).size();
  fmt::print("\n{}:\n", title);
  for (std::size_t id = 0; id < names.size(); ++id) {
    fmt::print("  {:{}}  {}\n", printable(names[id]), width,
               printable(describe(model, static_cast<int>(id))));
  }
}

void print_text(const mjModel& model, const std::string& path, bool is_urdf) {
  fmt::print("{}: {}; nq {}, nu {}, mass {:.6g} kg\n", printable(path), is_urdf ? "URDF" : "MJCF",
             model.nq, model.nu, mj().mj_getTotalmass(&model));
  print_table(model, "joints", names_of(model, mjOBJ_JOINT, model.njnt), describe_joint);
  print_table(model, "actuators", names_of(model, mjOBJ_ACTUATOR, model.nactuator),
              describe_actuator);
  for (const auto& [title, names] : named_things(model)) {
    if (!names.empty())
      fmt::print("\n{}: {}\n", title, printable(fmt::to_string(fmt::join(names, ", "))));
  }
}

}  // namespace

int ModelInfo::run(paddock::Host& /*host*/) const {
  ModelFile file;
  ModelPtr model;
  try {
    file = read_model_file(path, model_path);
    add_missing_floor(*file.spec);
    model = compile(*file.spec, path);
  } catch (const paddock::Error& error) {
    const std::string message = error.what();
    const bool is_labelled = message.find(": error: ") != std::string::npos;
    throw paddock::Error(is_labelled ? message : "error: " + message);
  }
  for (const std::string& notice : file.notices) fmt::print(stderr, "notice: {}\n", notice);
  if (json) print_json(*model);
  else print_text(*model, path, file.is_urdf);
  return 0;
}

}  // namespace mujoco
