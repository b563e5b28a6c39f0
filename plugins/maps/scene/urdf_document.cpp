#include "urdf_document.hpp"

#include <console_bridge/console.h>
#include <urdf_parser/urdf_parser.h>

#include <mutex>
#include <set>
#include <sstream>

#include "xml_file.hpp"

namespace model_files {
namespace {

using paddock::Error;
using scene::attribute_of;
using scene::children_of;
using tinyxml2::XMLElement;

/// Takes urdfdom's messages while it lives.
class UrdfErrors final : public console_bridge::OutputHandler {
 public:
  UrdfErrors() { console_bridge::useOutputHandler(this); }
  ~UrdfErrors() override { console_bridge::useOutputHandler(earlier_); }

  void log(const std::string& message, console_bridge::LogLevel level, const char* /*file*/,
           int /*line*/) override {
    if (level >= console_bridge::CONSOLE_BRIDGE_LOG_ERROR)
      text += (text.empty() ? "" : "; ") + paddock::printable(message);
  }

  std::string text;

 private:
  console_bridge::OutputHandler* earlier_ = console_bridge::getOutputHandler();
};

/// The first element at or under this one that xacro would expand, or null.
const XMLElement* first_xacro(const XMLElement& element) {
  const std::string_view tag = element.Name();
  if (tag.starts_with("xacro:")) return &element;
  if (tag == "gazebo") return nullptr;  // its plugins' settings may have such text
  for (const auto* own = element.FirstAttribute(); own != nullptr; own = own->Next()) {
    if (std::string_view(own->Value()).find("${") != std::string_view::npos) return &element;
  }
  for (const XMLElement* child : children_of(element)) {
    if (const XMLElement* const found = first_xacro(*child)) return found;
  }
  return nullptr;
}

/// urdfdom takes only spaces between numbers, and none after a single one.
void tidy_numbers(XMLElement& element) {
  for (const auto* own = element.FirstAttribute(); own != nullptr; own = own->Next()) {
    const std::string_view key = own->Name();
    if (key == "name" || key == "filename" || key == "link" || key == "joint") continue;
    std::string value(paddock::trim(own->Value()));
    std::ranges::replace(value, '\n', ' ');
    std::ranges::replace(value, '\t', ' ');
    element.SetAttribute(own->Name(), value.c_str());
  }
  for (XMLElement* child : children_of(element)) tidy_numbers(*child);
}

/// SDF has values inside these elements. In URDF they would be taken for absent, and so for zero.
void require_attributes(const XMLElement& parent, const std::string& path) {
  static const std::set<std::string_view> tags{"origin", "axis", "limit", "dynamics", "inertia"};
  for (const XMLElement* child : children_of(parent)) {
    const bool has_content =
        child->FirstChildElement() != nullptr || !scene::text_of(child).empty();
    if (tags.contains(child->Name()) && has_content && child->FirstAttribute() == nullptr)
      throw Error(
          fmt::format("{}:{}: this <{}> has its values inside it; URDF takes them as attributes, "
                      "as in <origin xyz=\"0 0 1\"/>",
                      path, child->GetLineNum(), child->Name()));
    require_attributes(*child, path);
  }
}

/// Makes sure of a child with these attributes, which are zero by default.
void complete(XMLElement& parent, const char* tag, std::initializer_list<const char*> keys) {
  XMLElement* child = parent.FirstChildElement(tag);
  if (child == nullptr) child = parent.InsertNewChildElement(tag);
  for (const char* key : keys) {
    if (child->Attribute(key) == nullptr) child->SetAttribute(key, 0);
  }
}

void remove_children(XMLElement& parent, const char* tag) {
  for (XMLElement* child : children_of(parent, tag)) parent.DeleteChild(child);
}

/// urdfdom refuses materials that have no name or share one, so it is shown none.
class Materials {
 public:
  /// Takes them out of `parent`, and gives the colour of the last.
  std::optional<paddock::Color> take(XMLElement& parent) {
    std::optional<paddock::Color> color;
    for (const XMLElement* material : children_of(std::as_const(parent), "material")) {
      const std::string name = attribute_of(*material, "name");
      color = own_color(*material);
      if (color && !name.empty()) named_.emplace(name, *color);
      if (!color && named_.contains(name)) color = named_.at(name);
    }
    remove_children(parent, "material");
    return color;
  }

 private:
  static std::optional<paddock::Color> own_color(const XMLElement& material) {
    const XMLElement* const element = material.FirstChildElement("color");
    std::istringstream numbers(element != nullptr ? attribute_of(*element, "rgba") : "");
    numbers.imbue(std::locale::classic());
    paddock::Color color;
    numbers >> color.r >> color.g >> color.b >> color.a;
    return numbers ? std::optional(color) : std::nullopt;
  }

  std::map<std::string, paddock::Color> named_;
};

std::vector<ShapeDetails> take_shapes(XMLElement& link, const char* tag, Materials& materials) {
  std::vector<ShapeDetails> shapes;
  for (XMLElement* shape : children_of(link, tag)) {
    XMLElement* const form =
        tinyxml2::XMLHandle(shape).FirstChildElement("geometry").FirstChildElement().ToElement();
    if (form == nullptr) {
      link.DeleteChild(shape);
      continue;
    }
    const bool is_capsule = std::string_view(form->Name()) == "capsule";
    if (is_capsule) form->SetName("cylinder");
    shapes.push_back({form->GetLineNum(), is_capsule, materials.take(*shape)});
  }
  return shapes;
}

void complete_joint(XMLElement& joint) {
  for (const char* unused : {"safety_controller", "calibration"}) remove_children(joint, unused);
  complete(joint, "limit", {"effort", "velocity"});
  complete(joint, "dynamics", {"damping"});
}

}  // namespace

UrdfDocument::UrdfDocument(tinyxml2::XMLDocument& xml, std::string full_path)
    : path(std::move(full_path)) {
  XMLElement& robot = *xml.RootElement();
  const XMLElement* const xacro = first_xacro(robot);
  has_xacro = xacro != nullptr;
  const std::string xacro_advice =
      fmt::format("{}:{}: this is a xacro file; expand it first, as with `xacro FILE > robot.urdf`",
                  path, has_xacro ? xacro->GetLineNum() : 0);
  if (has_xacro && path.ends_with(".xacro")) throw Error(xacro_advice);

  // MuJoCo takes time by the square of this, and walks a chain by recursion.
  constexpr std::size_t most_links = 2000;
  if (children_of(robot, "link").size() > most_links)
    throw Error(fmt::format("{} has more than the limit of {} links", path, most_links));
  tidy_numbers(robot);
  robot.SetAttribute("name", attribute_of(robot, "name").c_str());
  robot.DeleteAttribute("version");
  Materials materials;
  materials.take(robot);
  for (XMLElement* link : children_of(robot, "link")) {
    require_attributes(*link, path);
    links[attribute_of(*link, "name")] = {take_shapes(*link, "visual", materials),
                                          take_shapes(*link, "collision", materials)};
    if (XMLElement* const inertial = link->FirstChildElement("inertial"))
      complete(*inertial, "inertia", {"ixx", "ixy", "ixz", "iyy", "iyz", "izz"});
  }
  std::map<std::string, std::size_t> place_of_joint;
  for (XMLElement* joint : children_of(robot, "joint")) {
    require_attributes(*joint, path);
    complete_joint(*joint);
    place_of_joint.emplace(attribute_of(*joint, "name"), place_of_joint.size());
  }
  const XMLElement* const compiler = tinyxml2::XMLHandle(robot)
                                         .FirstChildElement("mujoco")
                                         .FirstChildElement("compiler")
                                         .ToElement();
  if (compiler != nullptr) mesh_folder = attribute_of(*compiler, "meshdir");

  tinyxml2::XMLPrinter text;
  robot.Accept(&text);
  static std::mutex mutex;  // the handler of messages is a global
  const std::scoped_lock lock(mutex);
  UrdfErrors errors;
  model = urdf::parseURDF(text.CStr());
  // After some errors urdfdom goes on without the rest of a link.
  if (!model || !errors.text.empty())
    throw Error(has_xacro ? xacro_advice : path + " is not valid URDF: " + errors.text);
  for (const auto& [name, link] : model->links_) {
    std::ranges::sort(link->child_joints, {},
                      [&](const auto& joint) { return place_of_joint.at(joint->name); });
  }
}

}  // namespace model_files
