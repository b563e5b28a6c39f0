#include "models.hpp"

#include "../../maps/scene/model_search.hpp"
#include "../../physics/body_keys_3d.hpp"
#include "../../physics/mujoco3d/manifest.hpp"

namespace roqsim {

namespace fs = std::filesystem;

ModelFinder::ModelFinder(Translation& translation)
    : translation_(translation),
      model_path_(folders_of({translation.reader.world().find("model_path")})) {}

std::string ModelFinder::find(const Node& name) const {
  const std::string bare(name.text.substr(name.text.find(':') + 1));
  const std::string named_in = name.location.line != 0 ? name.location.source : "world";
  for (const std::string& candidate : {fmt::format("{0}/{0}.xml", bare), bare + ".xml", bare}) {
    const std::optional<std::string> path =
        model_files::find_resource(candidate, named_in, model_path_);
    if (std::error_code absent; !bare.empty() && path && fs::is_regular_file(*path, absent))
      return *path;
  }
  translation_.messages.error(
      name.location,
      fmt::format("cannot find the model {}; use --model-path to name the folder that contains {}",
                  quote(name.text),
                  quote(fs::path(bare).has_extension() ? bare : fmt::format("{0}/{0}.xml", bare))));
  return {};
}

std::vector<Entry> ModelFinder::manifest_of(const std::string& model) {
  has_own_manifest = false;
  const std::string path = mujoco3d::find_manifest(model);
  if (model.empty() || path.empty()) return {};
  const Node* const manifest = translation_.reader.parse_file(path);
  if (manifest == nullptr) return {};
  // These are Python packages, which keep their meshes in a folder `models`.
  for (const Node* const packages = manifest->find("assets");
       const Node* package : as_list(packages)) {
    for (const char* layout : {"{0}/src/{0}/models", "{0}/models", "{0}"}) {
      const auto folder = model_files::find_resource(
          fmt::format(fmt::runtime(layout), package->text), path, model_path_);
      if (!folder) continue;
      asset_folders.push_back(*folder);
      break;
    }
  }
  has_own_manifest = manifest->find("plugins") == nullptr;
  if (has_own_manifest) return {};
  return read_manifest(*manifest, translation_.messages);
}

}  // namespace roqsim
