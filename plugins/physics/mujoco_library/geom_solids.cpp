#include "geom_solids.hpp"

#include <algorithm>

namespace mujoco {

using paddock::Solid;

paddock::Color color_of(const mjModel& model, int geom) {
  constexpr std::array<float, 4> unset{0.5F, 0.5F, 0.5F, 1};
  const float* rgba = model.geom_rgba + 4 * std::ptrdiff_t{geom};
  const std::ptrdiff_t material = model.geom_matid[geom];
  if (material >= 0 && std::equal(unset.begin(), unset.end(), rgba))
    rgba = model.mat_rgba + 4 * material;
  return {rgba[0], rgba[1], rgba[2], rgba[3]};
}

std::optional<Solid> GeomSolids::solid(int geom) {
  constexpr int last_shown_group = 2;  // as in MuJoCo's viewer
  const mjModel& m = model_;
  const paddock::Vec3 size = vec3_at(m.geom_size, geom), rod{size.x, size.x, size.y};
  Solid solid;
  switch (m.geom_type[geom]) {
    case mjGEOM_PLANE: solid.half_size = {size.x, size.y, 0}; break;
    case mjGEOM_BOX: solid.half_size = size; break;
    case mjGEOM_ELLIPSOID: solid = {.form = Solid::Form::ellipsoid, .half_size = size}; break;
    case mjGEOM_SPHERE:
      solid = {.form = Solid::Form::sphere, .half_size = {size.x, size.x, size.x}};
      break;
    case mjGEOM_CAPSULE: solid = {.form = Solid::Form::capsule, .half_size = rod}; break;
    case mjGEOM_CYLINDER: solid = {.form = Solid::Form::cylinder, .half_size = rod}; break;
    case mjGEOM_MESH: solid.form = Solid::Form::mesh; break;
    default: return std::nullopt;
  }
  solid.pose = {vec3_at(m.geom_pos, geom), quaternion_at(m.geom_quat, geom)};
  solid.color = color_of(m, geom);
  solid.collides = geom_collides(m, geom);
  solid.is_visible = m.geom_group[geom] <= last_shown_group && solid.color.a > 0;
  add_material(geom, solid);
  if (solid.form == Solid::Form::mesh)
    solid.mesh = mesh(m.geom_dataid[geom], solid.texture.pixels.count > 0);
  return solid;
}

void GeomSolids::add_material(int geom, Solid& solid) {
  const mjModel& m = model_;
  const std::ptrdiff_t material = m.geom_matid[geom];
  if (material < 0) return;
  const int* const roles = m.mat_texid + mjNTEXROLE * material;
  const int id = std::max(roles[mjTEXROLE_RGB], roles[mjTEXROLE_RGBA]);
  if (id < 0) return;
  solid.texture = texture(id);
  if (m.geom_type[geom] == mjGEOM_PLANE) {
    constexpr double endless = 100;  // m; as good as that for a floor's pattern
    if (solid.half_size.x == 0) solid.half_size.x = endless;
    if (solid.half_size.y == 0) solid.half_size.y = endless;
  }
  const bool has_uv =
      solid.form == Solid::Form::mesh && m.mesh_texcoordadr[m.geom_dataid[geom]] >= 0;
  if (has_uv || m.tex_type[id] != mjTEXTURE_2D) return;
  solid.texture_repeat = {m.mat_texrepeat[2 * material], m.mat_texrepeat[2 * material + 1]};
  if (!m.mat_texuniform[material] || solid.form == Solid::Form::mesh) return;
  solid.texture_repeat.x *= solid.half_size.x;
  solid.texture_repeat.y *= solid.half_size.y;
}

paddock::TriangleMesh GeomSolids::mesh(int id, bool with_uv) {
  const mjModel& m = model_;
  with_uv = with_uv && m.mesh_texcoordadr[id] >= 0;
  const auto [entry, is_new] = meshes_.try_emplace({id, with_uv});
  if (!is_new) return entry->second;
  paddock::OwnedMesh mesh;
  const auto add_vertex = [&](int k) {
    const float* const vertex = m.mesh_vert + 3 * std::ptrdiff_t{m.mesh_vertadr[id] + k};
    mesh.vertices.push_back({vertex[0], vertex[1], vertex[2]});
  };
  for (int k = 0; !with_uv && k < m.mesh_vertnum[id]; ++k) add_vertex(k);

  // MuJoCo lets a vertex have another place in the texture for each face.
  std::map<std::pair<int, int>, std::uint32_t> places;
  const auto vertex_of = [&](std::ptrdiff_t corner) {
    if (!with_uv) return static_cast<std::uint32_t>(m.mesh_face[corner]);
    const std::pair key(m.mesh_face[corner], m.mesh_facetexcoord[corner]);
    const auto [place, is_first] =
        places.try_emplace(key, static_cast<std::uint32_t>(places.size()));
    if (is_first) {
      const float* const uv =
          m.mesh_texcoord + 2 * std::ptrdiff_t{m.mesh_texcoordadr[id] + key.second};
      add_vertex(key.first);
      mesh.uv.push_back({uv[0], 1 - uv[1]});
    }
    return place->second;
  };
  for (int face = 0; face < m.mesh_facenum[id]; ++face) {
    const std::ptrdiff_t first = 3 * std::ptrdiff_t{m.mesh_faceadr[id] + face};
    mesh.triangles.push_back({vertex_of(first), vertex_of(first + 1), vertex_of(first + 2)});
  }
  entry->second = store_.keep(mesh.view());
  return entry->second;
}

/// Of a cube map, whose sides lie one below the other, it takes the first side.
paddock::Texture GeomSolids::texture(int id) {
  const mjModel& m = model_;
  const auto [entry, is_new] = textures_.try_emplace(id);
  if (!is_new) return entry->second;
  const std::ptrdiff_t width = m.tex_width[id], channels = m.tex_nchannel[id];
  const std::ptrdiff_t height = m.tex_type[id] == mjTEXTURE_2D ? m.tex_height[id] : width;
  const std::ptrdiff_t step = channels >= 3 ? 1 : 0;  // from red to green; 0 in a grey image
  paddock::OwnedTexture image;
  image.width = static_cast<std::size_t>(width);
  for (std::ptrdiff_t row = height - 1; row >= 0; --row) {
    const mjtByte* pixel = m.tex_data + m.tex_adr[id] + row * width * channels;
    for (std::ptrdiff_t column = 0; column < width; ++column, pixel += channels) {
      const std::uint32_t opacity = channels == 4 ? pixel[3] : 255U;
      image.pixels.push_back(opacity << 24 | std::uint32_t{pixel[0]} << 16 |
                             std::uint32_t{pixel[step]} << 8 | pixel[2 * step]);
    }
  }
  entry->second = store_.keep(image.view());
  return entry->second;
}

}  // namespace mujoco
