#include "self_contacts.hpp"

#include <algorithm>
#include <set>

namespace mujoco {
namespace {

/// Of groups of bodies that are welded together, each known by its first body.
using GroupPairs = std::set<std::pair<int, int>>;

GroupPairs groups_that_touch(const mjModel& model) {
  const DataPtr data(mj().mj_makeData(&model));
  for (int joint = 0; joint < model.njnt; ++joint) {
    if (!model.jnt_limited[joint]) continue;
    const double* const range = model.jnt_range + 2 * std::ptrdiff_t{joint};
    data->qpos[model.jnt_qposadr[joint]] = std::clamp(0.0, range[0], range[1]);
  }
  mj().mj_kinematics(&model, data.get());
  mj().mj_collision(&model, data.get());
  GroupPairs pairs;
  for (const mjContact& contact : std::span(data->contact, static_cast<std::size_t>(data->ncon))) {
    pairs.insert(std::minmax(model.body_weldid[model.geom_bodyid[contact.geom[0]]],
                             model.body_weldid[model.geom_bodyid[contact.geom[1]]]));
  }
  return pairs;
}

/// MuJoCo itself spares a parent and its child, unless the parent is fixed to the world. Links
/// without geoms may also lie between two neighbours.
GroupPairs neighbours_that_collide(const mjModel& model) {
  std::set<int> solid;
  for (int geom = 0; geom < model.ngeom; ++geom)
    solid.insert(model.body_weldid[model.geom_bodyid[geom]]);
  const auto parent_of = [&](int group) { return model.body_weldid[model.body_parentid[group]]; };
  GroupPairs pairs;
  for (const int group : solid) {
    if (group == 0) continue;
    int neighbour = parent_of(group);
    while (neighbour != 0 && !solid.contains(neighbour)) neighbour = parent_of(neighbour);
    if (neighbour == 0 || neighbour != parent_of(group)) pairs.emplace(neighbour, group);
  }
  return pairs;
}

}  // namespace

void exclude_built_in_contacts(mjSpec& spec, const std::string& what) {
  const SpecPtr trial = copy_of(spec);
  constexpr double margin = 0.001;  // m; what is this near would rub as soon as it moves
  for (mjsElement* geom : elements(*trial, mjOBJ_GEOM)) mj().mjs_asGeom(geom)->margin = margin;
  trial->option.disableflags |= mjDSBL_MULTICCD;  // one contact for a pair is enough
  const ModelPtr model = compile(*trial, what);
  GroupPairs pairs = groups_that_touch(*model);
  pairs.merge(neighbours_that_collide(*model));

  for (int first = 1; first < model->nbody; ++first) {
    for (int second = first + 1; second < model->nbody; ++second) {
      if (model->body_geomnum[first] == 0 || model->body_geomnum[second] == 0) continue;
      if (!pairs.contains(std::minmax(model->body_weldid[first], model->body_weldid[second])))
        continue;
      const mjsExclude& exclude = *mj().mjs_addExclude(&spec);
      set_text(exclude.bodyname1, name_of(*model, mjOBJ_BODY, first));
      set_text(exclude.bodyname2, name_of(*model, mjOBJ_BODY, second));
    }
  }
}

}  // namespace mujoco
