// MuJoCo parses MJCF itself. What is added here finds all that a file reads.
#include "mjcf.hpp"

#include <filesystem>
#include <fstream>

#include "../../maps/scene/file_faults.hpp"
#include "../../maps/scene/mesh_file.hpp"
#include "../../maps/scene/model_search.hpp"
#include "../../maps/scene/xml_file.hpp"

namespace mujoco {
namespace {

using model_files::file_begins_with;
using model_files::with_slashes;
using paddock::Error;
using paddock::quote;
using Path = std::filesystem::path;

bool is_file(const Path& path) {
  std::error_code unreachable;
  return std::filesystem::is_regular_file(path, unreachable);
}

/// Follows the elements whose files MuJoCo reads as it parses, and of which it keeps no record.
class IncludeWalker {
 public:
  std::set<std::string> files;
  bool has_plugins = false;

  /// Names start in the folder of the `model`, or else beside the file in which they stand.
  void walk(const Path& file, const Path& model) {
    // MuJoCo would recurse until its stack ends.
    if (!open_.insert(std::filesystem::canonical(file)).second)
      throw Error(file.string() + " includes itself");
    if (file_begins_with(file, "\xFF\xFE") || file_begins_with(file, "\xFE\xFF"))
      throw Error(file.string() + " is in UTF-16, which MuJoCo can't read; save it as UTF-8");
    if (files.insert(file).second) visit(*scene::read_xml(file)->RootElement(), file, model);
    open_.erase(std::filesystem::canonical(file));
  }

 private:
  void visit(const tinyxml2::XMLElement& element, const Path& file, const Path& model) {
    const std::string_view tag = element.Name();
    const std::string name = with_slashes(scene::attribute_of(element, "file"));
    const auto find = [&](const Path& folder) {
      for (const Path& path : {model.parent_path() / folder / name, file.parent_path() / name}) {
        if (is_file(path)) return path.lexically_normal();
      }
      throw Error(fmt::format("{}:{}: the file {} of this <{}> can't be found", file.string(),
                              element.GetLineNum(), quote(name), tag));
    };
    if (tag == "extension") has_plugins = true;
    if (tag == "compiler") {
      for (const char* key : {"assetdir", "meshdir"}) {
        if (element.Attribute(key) != nullptr) mesh_folder_ = with_slashes(element.Attribute(key));
      }
    }
    if (tag == "include") walk(find({}), model);
    if (tag == "model" && !name.empty()) walk_model(find({}));
    if (tag == "flexcomp" && !name.empty()) files.insert(find(mesh_folder_));
    for (const tinyxml2::XMLElement* child : scene::children_of(element))
      visit(*child, file, model);
  }

  void walk_model(const Path& model) {
    const Path outer_folder = mesh_folder_;
    mesh_folder_.clear();
    walk(model, model);
    mesh_folder_ = outer_folder;
  }

  std::set<Path> open_;
  Path mesh_folder_;
};

/// MuJoCo reads OBJ, its own MSH, and binary STL up to a size.
bool is_native_mesh(const Path& path) {
  const std::string ending = paddock::lower_case(path.extension().native());
  if (ending != ".stl") return ending == ".obj" || ending == ".msh";
  constexpr std::size_t title_bytes = 80, face_bytes = 50, most_faces = 200'000;
  std::uint32_t faces = 0;
  std::ifstream(path, std::ios::binary)
      .seekg(title_bytes)
      .read(reinterpret_cast<char*>(&faces), sizeof faces);
  return faces <= most_faces &&
         std::filesystem::file_size(path) == title_bytes + sizeof faces + face_bytes * faces;
}

void refuse_decimal_commas(const std::string& obj_file) {
  constexpr std::size_t most_bytes = std::size_t{1} << 30;
  const std::string text = paddock::read_file(obj_file, most_bytes);
  if (text.find(',') == std::string::npos) return;
  const std::vector<std::string_view> lines = paddock::split(text, '\n');
  for (std::size_t k = 0; k < lines.size(); ++k) {
    const std::string_view line = lines[k].substr(0, lines[k].find('#'));
    if (line.starts_with("v ") && model_files::has_decimal_comma(line))
      throw Error(fmt::format("{}:{}: this vertex has a decimal comma; write decimal points",
                              obj_file, k + 1));
  }
}

/// Gives each asset its full path, so that it is found wherever the model is attached or written.
class AssetFinder {
 public:
  AssetFinder(ModelFile& model, const std::string& path, std::span<const std::string> model_path)
      : model_(model), path_(path), model_path_(model_path) {}

  void find_all() {
    mjSpec& spec = *model_.spec;
    for (mjsElement* element : elements(spec, mjOBJ_MESH)) find_mesh(*mj().mjs_asMesh(element));
    for (mjsElement* element : elements(spec, mjOBJ_HFIELD))
      require("height field", element, mj().mjs_asHField(element)->file);
    for (mjsElement* element : elements(spec, mjOBJ_SKIN))
      require("skin", element, mj().mjs_asSkin(element)->file);
    for (mjsElement* element : elements(spec, mjOBJ_TEXTURE))
      find_texture(*mj().mjs_asTexture(element));
    spec.strippath = false;
  }

 private:
  /// Where MuJoCo would look. An asset of an attached model has that model's folders.
  Path expected_path(mjsElement* asset, const Path& name) const {
    const mjsCompiler& compiler = *mj().mjs_getCompiler(asset);
    const bool is_texture = asset->elemtype == mjOBJ_TEXTURE;
    const Path folder = Path(text_of(mj().mjs_getOriginSpec(asset)->modelfiledir)) /
                        with_slashes(text_of(is_texture ? compiler.texturedir : compiler.meshdir));
    return (folder / (model_.spec->strippath ? name.filename() : name)).lexically_normal();
  }

  /// Gives false if the file is nowhere.
  bool find(mjsElement* asset, mjString* file) {
    const std::string name = with_slashes(text_of(file));
    if (name.empty()) return true;
    if (name_of(asset).empty()) set_name(asset, Path(name).stem());  // as MuJoCo names it
    std::vector<Path> places{expected_path(asset, name)};
    for (const std::string& folder : model_path_) places.push_back(Path(folder) / name);
    if (name.find("://") != std::string::npos)
      places = {model_files::find_resource(name, path_, model_path_).value_or("")};
    const auto found = std::ranges::find_if(places, is_file);
    if (found == places.end()) return false;
    const std::string full_path = std::filesystem::absolute(*found).lexically_normal();
    set_text(file, full_path);
    model_.inputs.insert(full_path);
    return true;
  }

  void require(const char* kind, mjsElement* asset, mjString* file) {
    if (find(asset, file)) return;
    const std::string name = text_of(file);
    const bool is_packaged = !model_files::path_in_package(name).empty();
    throw Error(fmt::format("{}: the file of the {} {} can't be found: {}", path_, kind,
                            quote(name_of(asset)),
                            quote(is_packaged ? name : expected_path(asset, name).string())));
  }

  void find_mesh(mjsMesh& mesh) {
    require("mesh", mesh.element, mesh.file);
    const std::string file = text_of(mesh.file);
    model_files::refuse_lfs_pointer(file);
    if (paddock::lower_case(file).ends_with(".obj")) refuse_decimal_commas(file);
    const bool has_own_type = !text_of(mesh.content_type).empty();
    if (file.empty() || has_own_type || is_native_mesh(file)) return;
    try {
      model_files::MeshFile read = model_files::read_mesh_file(file, {.reads_colors = false});
      model_.inputs.merge(read.inputs);
      fill_mesh(mesh, model_files::joined(read.parts).view());
    } catch (const Error& error) {
      throw Error(path_ + ": the mesh " + quote(name_of(mesh.element)) + ": " + error.what());
    }
    set_text(mesh.file, "");
  }

  /// Nothing moves differently without a texture, so a missing one is no error.
  void find_texture(mjsTexture& texture) {
    std::vector<mjString*> files{texture.file};
    for (mjString& side : *texture.cubefiles) files.push_back(&side);
    if (std::ranges::all_of(files, [&](mjString* file) { return find(texture.element, file); }))
      return;
    model_.notices.push_back(fmt::format("{}: the texture {} can't be found, and is left plain",
                                         path_, quote(name_of(texture.element))));
    for (mjString* file : files) set_text(file, "");
    set_text(texture.content_type, "");
    texture.builtin = mjBUILTIN_FLAT;
    texture.width = 1;
    texture.height = 1;
  }

  ModelFile& model_;
  const std::string& path_;
  std::span<const std::string> model_path_;
};

/// `settotalmass` is lost when a model is attached, so its result becomes the bodies' own masses.
void apply_total_mass(mjSpec& spec, const std::string& path) {
  const ModelPtr model = compile(spec, path);
  for (mjsElement* element : elements(spec, mjOBJ_BODY)) {
    if (mj().mjs_getId(element) == 0) continue;  // the world
    set_explicit_inertia(*mj().mjs_asBody(element), *model);
  }
  spec.compiler.inertiafromgeom = mjINERTIAFROMGEOM_AUTO;
  spec.compiler.settotalmass = -1;
}

}  // namespace

ModelFile read_mjcf(const std::string& path, std::span<const std::string> model_path) {
  IncludeWalker includes;
  includes.walk(path, path);
  if (includes.has_plugins) load_engine_plugins();
  Problem problem{};
  ModelFile model{
      .spec = SpecPtr(mj().mj_parseXML(path.c_str(), nullptr, problem.data(), problem.size())),
      .inputs = includes.files};
  if (!model.spec) throw Error("MuJoCo can't read " + path + ": " + one_line(problem.data()));
  AssetFinder(model, path, model_path).find_all();
  if (model.spec->compiler.settotalmass > 0) apply_total_mass(*model.spec, path);
  return model;
}

}  // namespace mujoco
