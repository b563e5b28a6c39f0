#include "sdf_includes.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <sstream>

#include "file_faults.hpp"
#include "model_search.hpp"
#include "xml_file.hpp"

namespace scene {
namespace {

// Under this version SDFormat reads all newer elements too, and it allows the names of older files.
constexpr const char* lenient_version = "1.6";
constexpr std::size_t max_elements = 100'000, max_include_depth = 32;

constexpr const char* ground_plane = R"(
  <model name="ground_plane"><link name="link"><collision name="collision">
    <geometry><plane><normal>0 0 1</normal><size>100 100</size></plane></geometry>
  </collision></link></model>)";

/// SDFormat drops all but the first of a name, and can't place what is called "world" or nothing.
/// Gazebo is not so strict.
void make_names_unique(XMLElement& parent) {
  static const std::set<std::string_view> named{"model", "link", "joint", "collision", "visual"};
  std::map<std::pair<std::string_view, std::string>, int> counts;
  for (XMLElement* child : children_of(parent)) {
    if (!named.contains(child->Name())) continue;
    const std::string name = attribute_of(*child, "name");
    int& count = counts[{child->Name(), name}];
    ++count;
    if (count > 1 || name.empty() || name == "world")
      child->SetAttribute("name", fmt::format("{}#{}", name, count).c_str());
  }
}

class WorldGatherer {
 public:
  WorldGatherer(const SceneFile& file, Solids& solids) : file_(file), solids_(solids) {}

  std::string gather() {
    XMLElement* const root = output_.NewElement("sdf");
    output_.InsertEndChild(root);
    root->SetAttribute("version", lenient_version);
    XMLElement& world = *root->InsertNewChildElement("world");
    world.SetAttribute("name", "scene");

    const XMLElement& sdf = open(file_.path);
    const XMLElement* const given = sdf.FirstChildElement("world");
    copy_children(given != nullptr ? *given : sdf, world);
    if (given != nullptr) apply_state(*given, world);
    for (const auto& [what, names] : left_out_)
      solids_.notices.push_back(fmt::format("{} are skipped: {}", what, fmt::join(names, ", ")));
    tinyxml2::XMLPrinter printer;
    output_.Print(&printer);
    return printer.CStr();
  }

 private:
  const XMLElement& root_of(const std::string& path) {
    std::unique_ptr<XMLDocument>& document = documents_[path];
    if (!document) document = read_xml(path);
    solids_.inputs.insert(path);
    return *document->RootElement();
  }

  /// Makes it the file that is being read.
  const XMLElement& open(const std::string& path) {
    if (std::ranges::find(reading_, path) != reading_.end())
      throw Error(quote(path) + " includes itself");
    if (reading_.size() > max_include_depth)
      throw Error(
          fmt::format("{} is nested more than {} includes deep", quote(path), max_include_depth));
    const XMLElement& root = root_of(path);
    if (std::string_view(root.Name()) != "sdf") throw Error(quote(path) + " is not an SDF file");
    reading_.push_back(path);
    return root;
  }

  Error fault(const XMLElement& element, std::string_view what) const {
    return Error(fmt::format("the <{}> at line {} of {} {}", printable(element.Name()),
                             element.GetLineNum(), quote(reading_.back()), what));
  }

  /// Refuses what is meant to bear on solids, but would be skipped.
  void check_tag(const XMLElement& element, const XMLElement& parent) const {
    const std::string_view tag = element.Name();
    if (tag.starts_with("xacro:"))
      throw fault(element,
                  "is a xacro element; expand the file first, as with `xacro FILE > world.sdf`");
    if (tag == "origin" && parent.FirstChildElement("pose") == nullptr)
      throw fault(element, "is URDF's; in SDF, write <pose>x y z roll pitch yaw</pose>");
  }

  /// SDFormat would take 1 m for each that is missing.
  void check_sizes(const XMLElement& shape) const {
    static const std::map<std::string_view, std::vector<const char*>> sizes{
        {"box", {"size"}},
        {"sphere", {"radius"}},
        {"cylinder", {"radius", "length"}},
        {"capsule", {"radius", "length"}},
        {"ellipsoid", {"radii"}},
        {"polyline", {"height"}}};
    const auto needed = sizes.find(shape.Name());
    if (needed == sizes.end()) return;
    for (const char* size : needed->second) {
      if (text_of(shape.FirstChildElement(size)).empty())
        throw fault(shape, fmt::format("has no <{}>", size));
    }
  }

  /// SDFormat would read the start of each word, and so take 25cm for 25 and 3.14/2 for 3.14.
  /// It would also drop any number too many.
  void check_numbers(const XMLElement& element, const std::string& text) const {
    static const std::map<std::string_view, int> most_numbers{
        {"pose", 7},   {"size", 3},  {"radius", 1}, {"radii", 3}, {"length", 1},
        {"height", 1}, {"scale", 3}, {"normal", 3}, {"point", 2}};
    const auto most = most_numbers.find(element.Name());
    if (most == most_numbers.end()) return;
    std::istringstream words(text);
    int count = 0;
    for (std::string word; words >> word;) {
      ++count;
      if (word.ends_with(',')) word.pop_back();
      if (!parse_number(word))
        throw fault(element, fmt::format("has {}, which is not a number", quote(word)));
    }
    if (count > most->second)
      throw fault(element,
                  fmt::format("has {} numbers, but takes at most {}", count, most->second));
  }

  void copy_children(const XMLElement& from, XMLElement& to) {
    for (const XMLElement* child : children_of(from)) {
      const std::string_view tag = child->Name();
      check_tag(*child, from);
      if (tag == "include") include(*child, to);
      else if (bears_on_solids(from.Name(), tag)) copy(*child, to);
      else note_skipped(*child);
    }
    make_names_unique(to);
  }

  XMLElement& copy(const XMLElement& element, XMLElement& parent) {
    ++elements_;
    if (elements_ > max_elements)
      throw Error(fmt::format("{} has more than {} elements", quote(file_.path), max_elements));
    XMLElement& twin = *parent.InsertEndChild(element.ShallowClone(&output_))->ToElement();
    std::string text = text_of(&element);
    const std::string_view tag = element.Name();
    if (tag == "mesh" && element.FirstChildElement("uri") == nullptr)
      throw fault(element, "has no <uri>");
    if (tag == "uri")
      text = model_files::resolve_resource("mesh", text, reading_.back(), file_.model_path);
    else if (tag == "albedo_map") text = find_texture(text);
    else if (model_files::has_decimal_comma(text))
      throw fault(element, "has a comma between digits; write 1.5, and put spaces between numbers");
    check_numbers(element, text);
    if (!text.empty()) twin.SetText(text.c_str());
    copy_children(element, twin);
    check_sizes(element);
    return twin;
  }

  /// Empty if it is nowhere.
  std::string find_texture(const std::string& name) {
    const auto path = model_files::find_resource(name, reading_.back(), file_.model_path);
    if (!path && !name.empty()) solids_.missing_textures.insert(name);
    return path.value_or("");
  }

  void note_skipped(const XMLElement& element) {
    const std::string_view tag = element.Name();
    const std::string name = quote(attribute_of(element, "name"));
    const XMLElement& parent = *element.Parent()->ToElement();
    if (tag == "plugin") left_out_["Gazebo's plugins"].insert(name);
    if (tag == "actor" || tag == "population") left_out_["actors and populations"].insert(name);
    if (std::string_view(parent.Name()) == "geometry" && tag != "empty")
      left_out_["some kinds of geometry"].insert(quote(tag));
    if (tag == "sensor") {
      for (const XMLElement* plugin : children_of(element, "plugin")) note_skipped(*plugin);
    }
  }

  /// A model's folder names its file in model.config, perhaps in several versions.
  std::string file_of_model(const std::filesystem::path& path) {
    if (!std::filesystem::is_directory(path)) return path;
    const std::filesystem::path config = path / "model.config";
    if (!std::filesystem::exists(config)) return path / "model.sdf";
    const std::vector<const XMLElement*> versions = children_of(root_of(config), "sdf");
    if (versions.empty()) throw Error(quote(config.string()) + " names no SDF file");
    const XMLElement* const newest = std::ranges::max(versions, {}, [](const XMLElement* sdf) {
      const std::string version = attribute_of(*sdf, "version");
      return std::pair(version.size(), version);  // 1.10 comes after 1.9
    });
    return (path / text_of(newest)).lexically_normal();
  }

  /// Adds a copy of the model. There is none if the name stands for a light or an actor.
  XMLElement* add_model(const std::string& uri, XMLElement& parent) {
    const std::string name = lower_case(model_files::path_in_package(uri));
    if (!model_files::find_resource(uri, reading_.back(), file_.model_path)) {
      if (name == "sun") return nullptr;
      if (name == "ground plane" || name == "ground_plane") {
        XMLDocument built_in;
        built_in.Parse(ground_plane);
        return &copy(*built_in.RootElement(), parent);
      }
    }
    const XMLElement& sdf = open(file_of_model(
        model_files::resolve_resource("model", uri, reading_.back(), file_.model_path)));
    const XMLElement* const model = sdf.FirstChildElement("model");
    if (sdf.FirstChildElement("world") != nullptr)
      throw Error(quote(reading_.back()) + " is a world, and only models can be included");
    for (const XMLElement* actor : children_of(sdf, "actor")) note_skipped(*actor);
    XMLElement* const added = model != nullptr ? &copy(*model, parent) : nullptr;
    reading_.pop_back();
    return added;
  }

  void include(const XMLElement& include, XMLElement& parent) {
    for (const XMLElement* child : children_of(include)) check_tag(*child, include);
    for (const XMLElement* plugin : children_of(include, "plugin")) note_skipped(*plugin);
    XMLElement* const model = add_model(text_of(include.FirstChildElement("uri")), parent);
    if (model == nullptr) return;
    for (const char* setting : {"name", "placement_frame"}) {
      const std::string value = text_of(include.FirstChildElement(setting));
      if (!value.empty()) model->SetAttribute(setting, value.c_str());
    }
    replace_pose(*model, include);
    if (include.BoolAttribute("merge")) share_frames(*model, parent);
  }

  void replace_pose(XMLElement& model, const XMLElement& source) {
    const XMLElement* const pose = source.FirstChildElement("pose");
    if (pose == nullptr) return;
    for (XMLElement* old : children_of(model, "pose")) model.DeleteChild(old);
    copy(*pose, model);
  }

  /// The parent of a merged model knows the model's frames by their own names.
  static void share_frames(const XMLElement& model, XMLElement& parent) {
    for (const XMLElement* child : children_of(model)) {
      const std::string name = attribute_of(*child, "name");
      if (name.empty()) continue;
      XMLElement& frame = *parent.InsertNewChildElement("frame");
      frame.SetAttribute("name", name.c_str());
      frame.SetAttribute("attached_to", (attribute_of(model, "name") + "::" + name).c_str());
    }
  }

  /// A world that Gazebo has saved keeps the places to which its models were moved in <state>.
  void apply_state(const XMLElement& given, XMLElement& world) {
    const XMLElement* const state = given.FirstChildElement("state");
    if (state == nullptr) return;
    std::map<std::string, XMLElement*> models;
    for (XMLElement* model : children_of(world, "model"))
      models[attribute_of(*model, "name")] = model;
    for (const XMLElement* saved : children_of(*state, "model")) {
      const auto model = models.find(attribute_of(*saved, "name"));
      if (model != models.end()) replace_pose(*model->second, *saved);
    }
  }

  const SceneFile& file_;
  Solids& solids_;
  XMLDocument output_;
  std::size_t elements_ = 0;
  std::map<std::string, std::unique_ptr<XMLDocument>> documents_;
  std::vector<std::string> reading_;  // each file includes the next
  std::map<std::string_view, std::set<std::string>> left_out_;
};

}  // namespace

bool bears_on_solids(std::string_view parent, std::string_view child) {
  static const std::map<std::string_view, std::set<std::string_view>> wanted{
      {"sdf", {"world", "model"}},
      {"world", {"model", "frame"}},
      {"model", {"pose", "model", "frame", "link", "joint"}},
      {"joint", {"pose", "parent", "child"}},
      {"link", {"pose", "collision", "visual"}},
      {"collision", {"pose", "geometry"}},
      {"visual", {"pose", "geometry", "material", "transparency"}},
      {"material", {"ambient", "diffuse", "pbr"}},
      {"pbr", {"metal"}},
      {"metal", {"albedo_map"}},
      {"geometry",
       {"box", "sphere", "cylinder", "capsule", "ellipsoid", "plane", "mesh", "polyline"}}};
  const auto children = wanted.find(parent);
  return children == wanted.end() || children->second.contains(child);
}

std::string gather_sdf_world(const SceneFile& file, Solids& solids) {
  return WorldGatherer(file, solids).gather();
}

}  // namespace scene
