// Opt-in: storage for solids, with their meshes, textures and names.
#pragma once

#include <map>
#include <set>
#include <string>

#include "paddock/random.hpp"
#include "paddock/tessellation.hpp"

namespace paddock {

struct OwnedTexture {
  std::size_t width = 0;
  std::vector<std::uint32_t> pixels;

  OwnedTexture() = default;
  explicit OwnedTexture(Table<const std::uint32_t> rows) : width(rows.length) {
    for (std::size_t k = 0; k < rows.count; ++k)
      pixels.insert(pixels.end(), rows[k].begin(), rows[k].end());
  }
  Texture view() const {
    return {{pixels.data(), width > 0 ? pixels.size() / width : 0, width, width}};
  }
};

/// Mixes an array without padding into a hash. The hash is valid only in this process, so don't
/// save it.
template <class T>
std::uint64_t with_bytes(std::uint64_t digest, std::span<T> values) {
  const std::string_view bytes(reinterpret_cast<const char*>(values.data()), values.size_bytes());
  return derive_key(digest, std::hash<std::string_view>()(bytes));
}

inline std::uint64_t digest_of(const TriangleMesh& mesh) {
  if (mesh.digest != 0 || mesh.triangles.empty()) return mesh.digest;
  return with_bytes(with_bytes(with_bytes(0, mesh.vertices), mesh.triangles), mesh.uv);
}

inline std::uint64_t digest_of(const Texture& texture) {
  if (texture.digest != 0) return texture.digest;
  std::uint64_t digest = 0;
  for (std::size_t k = 0; k < texture.pixels.count; ++k)
    digest = with_bytes(digest, texture.pixels[k]);
  return digest;
}

/// Returns a hash that is equal for solids that differ only in pose, colour or name.
inline std::uint64_t digest_of_form(const Solid& solid) {
  const std::array numbers{
      static_cast<double>(solid.form), solid.half_size.x,     solid.half_size.y, solid.half_size.z,
      solid.texture_repeat.x,          solid.texture_repeat.y};
  return with_bytes(derive_key(digest_of(solid.mesh), digest_of(solid.texture)),
                    std::span<const double>(numbers));
}

/// Holds one copy of each mesh and each texture, however many solids have it.
class SolidStore {
 public:
  SolidStore() = default;
  SolidStore(SolidStore&&) = default;
  SolidStore& operator=(SolidStore&&) = default;

  /// Returns the solid with its mesh, texture and name copied into the store. If the store already
  /// knows their digests, the cost does not depend on their size.
  Solid keep(Solid solid) {
    solid.mesh = keep(solid.mesh);
    solid.texture = keep(solid.texture);
    solid.name = *names_.emplace(solid.name).first;
    return solid;
  }

  /// Returns the store's copy of a mesh. Triangles that refer to a missing vertex are dropped.
  TriangleMesh keep(const TriangleMesh& mesh) {
    if (mesh.triangles.empty()) return {};
    return find(meshes_, digest_of(mesh), [&] {
      OwnedMesh copy = tessellate({.form = Solid::Form::mesh, .mesh = mesh});
      std::erase_if(copy.triangles, [&](const std::array<std::uint32_t, 3>& corners) {
        const std::size_t count = copy.vertices.size();
        return corners[0] >= count || corners[1] >= count || corners[2] >= count;
      });
      if (copy.uv.size() != copy.vertices.size()) copy.uv.clear();
      return copy;
    });
  }

  Texture keep(const Texture& texture) {
    if (texture.pixels.count * texture.pixels.length == 0) return {};
    return find(textures_, digest_of(texture), [&] { return OwnedTexture(texture.pixels); });
  }

  /// Frees the meshes and textures that haven't been asked for since the last call, and all names.
  void drop_unused() {
    drop_unused(meshes_);
    drop_unused(textures_);
    names_.clear();
  }

 private:
  template <class Owned>
  struct Entry {
    Owned value;
    bool is_used = true;
  };
  template <class Owned>
  using Entries = std::map<std::uint64_t, Entry<Owned>>;

  template <class Owned, class Copy>
  static auto find(Entries<Owned>& entries, std::uint64_t digest, const Copy& copy)
      -> decltype(copy().view()) {
    auto place = entries.find(digest);
    if (place == entries.end()) place = entries.emplace(digest, Entry<Owned>{copy()}).first;
    place->second.is_used = true;
    auto view = place->second.value.view();
    view.digest = digest;
    return view;
  }

  template <class Owned>
  static void drop_unused(Entries<Owned>& entries) {
    std::erase_if(entries, [](const auto& entry) { return !entry.second.is_used; });
    for (auto& [digest, entry] : entries) entry.is_used = false;
  }

  Entries<OwnedMesh> meshes_;
  Entries<OwnedTexture> textures_;
  std::set<std::string, std::less<>> names_;
};

}  // namespace paddock
