#include "spec.hpp"

#include <cmath>
#include <paddock/text.hpp>

namespace mujoco {
namespace {

using paddock::Error;

std::string problem_of(mjSpec& spec) { return one_line(mj().mjs_getError(&spec)); }

}  // namespace

std::string one_line(std::string_view message) {
  std::string joined;
  for (std::string_view line : paddock::split(message, '\n')) {
    for (const std::string_view label : {"XML Error: ", "Error: "}) {
      if (line.starts_with(label)) line.remove_prefix(label.size());
    }
    line = paddock::trim(line);
    if (line.empty()) continue;
    if (!joined.empty()) joined += joined.ends_with(':') ? " " : "; ";
    joined += line;
  }
  return paddock::printable(joined);
}

SpecPtr make_spec() {
  SpecPtr spec(mj().mj_makeSpec());
  spec->compiler.degree = false;
  return spec;
}

SpecPtr copy_of(const mjSpec& spec) {
  SpecPtr copy(mj().mj_copySpec(&spec));
  if (!copy)
    throw Error("MuJoCo can't copy a model: " + problem_of(const_cast<mjSpec&>(spec)), "name");
  return copy;
}

SpecPtr parse_mjcf(const std::string& text, const std::string& what) {
  Problem problem{};
  SpecPtr spec(mj().mj_parseXMLString(text.c_str(), nullptr, problem.data(), problem.size()));
  if (!spec) throw Error("MuJoCo can't read " + what + ": " + one_line(problem.data()), "name");
  return spec;
}

ModelPtr compile(mjSpec& spec, const std::string& what) {
  spec.compiler.usethread = false;  // a second C library must not start threads
  ModelPtr model(mj().mj_compile(&spec, nullptr));
  if (!model) throw Error("MuJoCo can't compile " + what + ": " + problem_of(spec), "name");
  return model;
}

void attach(mjSpec& spec, mjsElement* place, const mjSpec& child, const std::string& prefix,
            const std::string& what) {
  // Attaching changes the child, even when it is copied.
  const SpecPtr copy = copy_of(child);
  mj().mjs_setDeepCopy(&spec, 1);
  if (mj().mjs_attach(place, copy->element, prefix.c_str(), "") == nullptr)
    throw Error("MuJoCo can't attach " + what + ": " + problem_of(spec), "name");
}

std::string to_mjcf(const mjSpec& spec) {
  mj().set_xml_precision(std::numeric_limits<double>::digits10);  // by default there are only 6
  Problem problem{};
  std::string text(1, '\0');
  const auto write = [&] {
    return mj().mj_saveXMLString(&spec, text.data(), static_cast<int>(text.size()), problem.data(),
                                 problem.size());
  };
  // The first call only gives the size.
  text.resize(static_cast<std::size_t>(std::max(write(), 0)) + 1);
  if (write() != 0) throw Error(std::string("MuJoCo can't write the scene: ") + problem.data());
  text.resize(text.find('\0'));
  return text;
}

std::vector<mjsElement*> elements(const mjSpec& spec, mjtObj type) {
  std::vector<mjsElement*> all;
  for (mjsElement* element = mj().mjs_firstElement(&spec, type); element != nullptr;
       element = mj().mjs_nextElement(&spec, element))
    all.push_back(element);
  return all;
}

std::vector<mjsElement*> children(const mjsBody& body, mjtObj type) {
  std::vector<mjsElement*> all;
  for (mjsElement* element = mj().mjs_firstChild(&body, type, 0); element != nullptr;
       element = mj().mjs_nextChild(&body, element, 0))
    all.push_back(element);
  return all;
}

void set_explicit_inertia(mjsBody& body, const mjModel& model, double factor) {
  const int id = mj().mjs_getId(body.element);
  body.explicitinertial = true;
  body.mass = factor * model.body_mass[id];
  put(factor * vec3_at(model.body_inertia, id), body.inertia);
  put(vec3_at(model.body_ipos, id), body.ipos);
  put(quaternion_at(model.body_iquat, id), body.iquat);
  body.ialt.type = mjORIENTATION_QUAT;
  body.fullinertia[0] = std::nan("");  // MuJoCo's mark for "not given"
}

mjsMesh* add_mesh(mjSpec& spec, const std::string& name, const paddock::TriangleMesh& mesh) {
  mjsMesh* const added = mj().mjs_addMesh(&spec, nullptr);
  set_name(added->element, name);
  fill_mesh(*added, mesh);
  return added;
}

void fill_mesh(mjsMesh& target, const paddock::TriangleMesh& mesh) {
  std::vector<float> coordinates;
  for (const auto& vertex : mesh.vertices)
    coordinates.insert(coordinates.end(), vertex.begin(), vertex.end());
  std::vector<int> corners;
  for (const auto& triangle : mesh.triangles)
    corners.insert(corners.end(), triangle.begin(), triangle.end());
  mj().mjs_setFloat(target.uservert, coordinates.data(), static_cast<int>(coordinates.size()));
  mj().mjs_setInt(target.userface, corners.data(), static_cast<int>(corners.size()));
  if (mesh.uv.empty()) return;
  coordinates.clear();
  for (const auto& [u, v] : mesh.uv)
    coordinates.insert(coordinates.end(), {u, 1 - v});  // from the top
  mj().mjs_setFloat(target.usertexcoord, coordinates.data(), static_cast<int>(coordinates.size()));
  mj().mjs_setInt(target.userfacetexcoord, corners.data(), static_cast<int>(corners.size()));
}

void add_textured_material(mjSpec& spec, const std::string& name, paddock::Texture image) {
  std::vector<std::uint8_t> bytes;
  for (std::size_t row = image.pixels.count; row > 0; --row) {
    for (const std::uint32_t pixel : image.pixels[row - 1]) {
      for (const int shift : {16, 8, 0}) bytes.push_back(static_cast<std::uint8_t>(pixel >> shift));
    }
  }
  mjsTexture& texture = *mj().mjs_addTexture(&spec);
  set_name(texture.element, name);
  texture.type = mjTEXTURE_2D;
  texture.width = static_cast<int>(image.pixels.length);
  texture.height = static_cast<int>(image.pixels.count);
  mj().mjs_setBuffer(texture.data, bytes.data(), static_cast<int>(bytes.size()));
  mjsMaterial& material = *mj().mjs_addMaterial(&spec, nullptr);
  set_name(material.element, name);
  mj().mjs_setInStringVec(material.textures, mjTEXROLE_RGB, name.c_str());
}

}  // namespace mujoco
