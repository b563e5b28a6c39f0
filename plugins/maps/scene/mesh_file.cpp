#include "mesh_file.hpp"

#include <assimp/DefaultIOSystem.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <assimp/Importer.hpp>
#include <filesystem>
#include <paddock/text.hpp>

#include "file_faults.hpp"

namespace model_files {
namespace {

using namespace paddock;

/// Assimp's way to files, which notes those that it reads beside the mesh's own.
class SideFiles final : public Assimp::DefaultIOSystem {
 public:
  SideFiles(std::string mesh, bool reads_colors)
      : mesh_(std::move(mesh)), reads_colors_(reads_colors) {}

  Assimp::IOStream* Open(const char* file, const char* mode) override {
    if (!reads_colors_ && lower_case(file).ends_with(".mtl") && file != mesh_) return nullptr;
    Assimp::IOStream* const stream = DefaultIOSystem::Open(file, mode);
    std::error_code ignored;
    if (stream != nullptr && !std::filesystem::equivalent(file, mesh_, ignored))
      paths.insert(std::filesystem::absolute(file).lexically_normal());
    return stream;
  }

  std::set<std::string> paths;

 private:
  std::string mesh_;
  bool reads_colors_;
};

std::optional<Color> color_of(const aiMaterial& material) {
  aiString name;
  material.Get(AI_MATKEY_NAME, name);
  if (name == aiString(AI_DEFAULT_MATERIAL_NAME)) return std::nullopt;
  if (material.GetTextureCount(aiTextureType_DIFFUSE) > 0) return std::nullopt;
  aiColor4D color;
  if (material.Get(AI_MATKEY_COLOR_DIFFUSE, color) != aiReturn_SUCCESS) return std::nullopt;
  // Exporters disagree on whether Collada's transparency of 1 means opaque, so it is left out.
  return Color{color.r, color.g, color.b};
}

/// The textures of a file's materials, each read once.
class MaterialTextures {
 public:
  MaterialTextures(const aiScene& scene, const std::string& path, MeshFile& file)
      : scene_(scene), folder_(std::filesystem::absolute(path).parent_path()), file_(file) {}

  SharedTexture of(const aiMaterial& material) {
    aiString name;
    if (material.GetTexture(aiTextureType_DIFFUSE, 0, &name) != aiReturn_SUCCESS) return nullptr;
    const auto [entry, is_new] = known_.try_emplace(name.C_Str());
    if (is_new) entry->second = read(name.C_Str());
    return entry->second;
  }

 private:
  SharedTexture read(std::string name) {
    const aiTexture* const embedded = scene_.GetEmbeddedTexture(name.c_str());
    if (embedded != nullptr && embedded->mHeight == 0)  // it then holds a file of `mWidth` bytes
      return decode_texture({reinterpret_cast<const char*>(embedded->pcData), embedded->mWidth},
                            name);
    std::ranges::replace(name, '\\', '/');
    // Files often keep a path of their maker's machine. Gazebo looks in the last of these.
    const std::filesystem::path bare = std::filesystem::path(name).filename();
    for (const std::filesystem::path& path :
         {folder_ / name, folder_ / bare, folder_ / "../materials/textures" / bare}) {
      if (std::error_code absent; !std::filesystem::is_regular_file(path, absent)) continue;
      file_.inputs.insert(path.lexically_normal());
      return read_texture(path.lexically_normal());
    }
    file_.missing_textures.insert(bare);
    return nullptr;
  }

  const aiScene& scene_;
  std::filesystem::path folder_;
  MeshFile& file_;
  std::map<std::string, SharedTexture> known_;
};

OwnedMesh triangles_of(const aiMesh& source, const aiMatrix4x4& transform, Vec3 scale) {
  OwnedMesh mesh;
  for (const aiVector3D& vertex : std::span(source.mVertices, source.mNumVertices)) {
    const aiVector3D placed = transform * vertex;
    mesh.add_vertex({scale.x * placed.x, scale.y * placed.y, scale.z * placed.z});
  }
  const bool is_mirrored = transform.Determinant() * scale.x * scale.y * scale.z < 0;
  for (const aiFace& face : std::span(source.mFaces, source.mNumFaces)) {
    if (face.mNumIndices != 3) continue;  // a point or a line
    std::array<std::uint32_t, 3> corners{face.mIndices[0], face.mIndices[1], face.mIndices[2]};
    if (is_mirrored) std::swap(corners[1], corners[2]);
    mesh.triangles.push_back(corners);
  }
  return mesh;
}

bool is_finite(const OwnedMesh& mesh) {
  return std::ranges::all_of(mesh.vertices,
                             [](auto vertex) { return std::isfinite(length3(to_vec3(vertex))); });
}

MeshFile parts_of(const aiScene& scene, const std::string& path, const MeshOptions& options) {
  MeshFile file;
  MaterialTextures textures(scene, path, file);
  std::size_t triangles = 0;
  std::vector<std::pair<const aiNode*, aiMatrix4x4>> nodes{{scene.mRootNode, aiMatrix4x4()}};
  for (std::size_t next = 0; next < nodes.size(); ++next) {
    const aiNode& node = *nodes[next].first;
    const aiMatrix4x4 transform = nodes[next].second * node.mTransformation;
    for (const aiNode* child : std::span(node.mChildren, node.mNumChildren))
      nodes.emplace_back(child, transform);
    for (const unsigned index : std::span(node.mMeshes, node.mNumMeshes)) {
      const aiMesh& source = *scene.mMeshes[index];
      triangles += source.mNumFaces;
      if (triangles > max_triangles)
        throw Error(quote(path) + " has more than " + std::to_string(max_triangles) + " triangles");
      MeshPart part{triangles_of(source, transform, options.scale), {}, node.mName.C_Str()};
      if (part.mesh.triangles.empty()) continue;
      if (!is_finite(part.mesh)) throw Error(quote(path) + " has a vertex that is not finite");
      const aiMaterial& material = *scene.mMaterials[source.mMaterialIndex];
      if (options.reads_colors) part.color = color_of(material);
      if (options.reads_colors) part.texture = textures.of(material);
      if (source.HasTextureCoords(0)) {
        for (const aiVector3D& uv : std::span(source.mTextureCoords[0], source.mNumVertices))
          part.mesh.uv.push_back({uv.x, uv.y});
      }
      file.parts.push_back(std::move(part));
    }
  }
  return file;
}

}  // namespace

MeshFile read_mesh_file(const std::string& path, const MeshOptions& options) {
  refuse_lfs_pointer(path);
  Assimp::Importer importer;
  auto* const side_files = new SideFiles(path, options.reads_colors);
  importer.SetIOHandler(side_files);  // which now owns it
  importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_IGNORE_UP_DIRECTION,
                           !options.turns_collada_y_up);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, true);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  // Without normals, vertices are shared across the edges of faces.
  importer.SetPropertyInteger(AI_CONFIG_PP_RVC_FLAGS,
                              aiComponent_NORMALS | aiComponent_TANGENTS_AND_BITANGENTS |
                                  aiComponent_COLORS | aiComponent_BONEWEIGHTS |
                                  aiComponent_ANIMATIONS |
                                  (options.reads_colors ? 0 : int{aiComponent_TEXCOORDS}));
  const aiScene* const scene =
      importer.ReadFile(path, aiProcess_ValidateDataStructure | aiProcess_RemoveComponent |
                                  aiProcess_Triangulate | aiProcess_JoinIdenticalVertices);
  if (scene == nullptr && !importer.IsExtensionSupported(std::filesystem::path(path).extension()))
    throw Error("cannot use " + quote(path) + ": its ending is that of no known format");
  if (scene == nullptr)
    throw Error("cannot use " + quote(path) + ": " + printable(importer.GetErrorString()));
  MeshFile file = parts_of(*scene, path, options);
  file.inputs.merge(side_files->paths);
  if (file.parts.empty()) throw Error(quote(path) + " has no triangles");
  return file;
}

OwnedMesh joined(std::span<const MeshPart> parts) {
  OwnedMesh whole;
  for (const MeshPart& part : parts) {
    const auto first = static_cast<std::uint32_t>(whole.vertices.size());
    whole.vertices.insert(whole.vertices.end(), part.mesh.vertices.begin(),
                          part.mesh.vertices.end());
    for (const auto& [a, b, c] : part.mesh.triangles)
      whole.triangles.push_back({first + a, first + b, first + c});
    whole.uv.insert(whole.uv.end(), part.mesh.uv.begin(), part.mesh.uv.end());
  }
  if (whole.uv.size() != whole.vertices.size()) whole.uv.clear();
  return whole;
}

}  // namespace model_files
