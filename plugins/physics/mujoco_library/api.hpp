// MuJoCo's functions, from a library that is loaded when it is first needed.
#pragma once

// Leaves out the header for a MuJoCo that is built with ASan, which GCC can't compile.
#define MUJOCO_INCLUDE_MJSAN_H_
#include <mujoco/mujoco.h>

#include "../../isolation/isolated_library.hpp"

namespace mujoco {

struct Api {
  isolation::IsolatedLibrary library;

// NOLINTNEXTLINE(bugprone-macro-parentheses): the name is also that of a member
#define PADDOCK_FUNCTION(name) decltype(&::name) name = library.find<decltype(&::name)>(#name)
  PADDOCK_FUNCTION(mj_checkAcc);
  PADDOCK_FUNCTION(mj_collision);
  PADDOCK_FUNCTION(mj_compile);
  PADDOCK_FUNCTION(mj_copyData);
  PADDOCK_FUNCTION(mj_copyModel);
  PADDOCK_FUNCTION(mj_copySpec);
  PADDOCK_FUNCTION(mj_deleteData);
  PADDOCK_FUNCTION(mj_deleteModel);
  PADDOCK_FUNCTION(mj_deleteSpec);
  PADDOCK_FUNCTION(mj_Euler);
  PADDOCK_FUNCTION(mj_fwdAcceleration);
  PADDOCK_FUNCTION(mj_fwdActuation);
  PADDOCK_FUNCTION(mj_fwdConstraint);
  PADDOCK_FUNCTION(mj_getState);
  PADDOCK_FUNCTION(mj_getTotalmass);
  PADDOCK_FUNCTION(mj_id2name);
  PADDOCK_FUNCTION(mj_implicit);
  PADDOCK_FUNCTION(mj_kinematics);
  PADDOCK_FUNCTION(mj_loadAllPluginLibraries);
  PADDOCK_FUNCTION(mj_makeData);
  PADDOCK_FUNCTION(mj_makeSpec);
  PADDOCK_FUNCTION(mj_name2id);
  PADDOCK_FUNCTION(mj_parseXML);
  PADDOCK_FUNCTION(mj_parseXMLString);
  PADDOCK_FUNCTION(mj_resetData);
  PADDOCK_FUNCTION(mj_rnePostConstraint);
  PADDOCK_FUNCTION(mj_saveXMLString);
  PADDOCK_FUNCTION(mj_sensorAcc);
  PADDOCK_FUNCTION(mj_setConst);
  PADDOCK_FUNCTION(mj_setState);
  PADDOCK_FUNCTION(mj_stateSize);
  PADDOCK_FUNCTION(mj_step);
  PADDOCK_FUNCTION(mj_step1);
  PADDOCK_FUNCTION(mj_version);
  PADDOCK_FUNCTION(mjs_addActuator);
  PADDOCK_FUNCTION(mjs_addBody);
  PADDOCK_FUNCTION(mjs_addEquality);
  PADDOCK_FUNCTION(mjs_addExclude);
  PADDOCK_FUNCTION(mjs_addFrame);
  PADDOCK_FUNCTION(mjs_addFreeJoint);
  PADDOCK_FUNCTION(mjs_addGeom);
  PADDOCK_FUNCTION(mjs_addJoint);
  PADDOCK_FUNCTION(mjs_addKey);
  PADDOCK_FUNCTION(mjs_addMaterial);
  PADDOCK_FUNCTION(mjs_addMesh);
  PADDOCK_FUNCTION(mjs_addTexture);
  PADDOCK_FUNCTION(mjs_asBody);
  PADDOCK_FUNCTION(mjs_asFrame);
  PADDOCK_FUNCTION(mjs_asGeom);
  PADDOCK_FUNCTION(mjs_asHField);
  PADDOCK_FUNCTION(mjs_asJoint);
  PADDOCK_FUNCTION(mjs_asMaterial);
  PADDOCK_FUNCTION(mjs_asMesh);
  PADDOCK_FUNCTION(mjs_asPair);
  PADDOCK_FUNCTION(mjs_asSensor);
  PADDOCK_FUNCTION(mjs_asSite);
  PADDOCK_FUNCTION(mjs_asSkin);
  PADDOCK_FUNCTION(mjs_asTexture);
  PADDOCK_FUNCTION(mjs_attach);
  PADDOCK_FUNCTION(mjs_delete);
  PADDOCK_FUNCTION(mjs_findBody);
  PADDOCK_FUNCTION(mjs_findElement);
  PADDOCK_FUNCTION(mjs_firstChild);
  PADDOCK_FUNCTION(mjs_firstElement);
  PADDOCK_FUNCTION(mjs_getCompiler);
  PADDOCK_FUNCTION(mjs_getError);
  PADDOCK_FUNCTION(mjs_getFrame);
  PADDOCK_FUNCTION(mjs_getId);
  PADDOCK_FUNCTION(mjs_getName);
  PADDOCK_FUNCTION(mjs_getOriginSpec);
  PADDOCK_FUNCTION(mjs_getParent);
  PADDOCK_FUNCTION(mjs_getString);
  PADDOCK_FUNCTION(mjs_nextChild);
  PADDOCK_FUNCTION(mjs_nextElement);
  PADDOCK_FUNCTION(mjs_resolveOrientation);
  PADDOCK_FUNCTION(mjs_setBuffer);
  PADDOCK_FUNCTION(mjs_setDeepCopy);
  PADDOCK_FUNCTION(mjs_setDouble);
  PADDOCK_FUNCTION(mjs_setFloat);
  PADDOCK_FUNCTION(mjs_setInStringVec);
  PADDOCK_FUNCTION(mjs_setInt);
  PADDOCK_FUNCTION(mjs_setName);
  PADDOCK_FUNCTION(mjs_setString);
  PADDOCK_FUNCTION(mju_eig3);
  PADDOCK_FUNCTION(mju_setLogHandler);
  PADDOCK_FUNCTION(mju_warningText);
#undef PADDOCK_FUNCTION

  /// The digits of the numbers in the MJCF that this thread writes. No public header has it.
  void (*set_xml_precision)(int) = library.find<void (*)(int)>("_mjPRIVATE__set_xml_precision");
};

/// As in `mj().mj_step(model, data)`. MuJoCo's errors become exceptions, and it prints nothing. It
/// has a heap of its own, so its strings and vectors must be changed only through its functions.
const Api& mj();

/// Loads the plugins that come with MuJoCo, such as mujoco.pid, unless that has been done.
void load_engine_plugins();

}  // namespace mujoco
