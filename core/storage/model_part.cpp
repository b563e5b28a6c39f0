#include "base/limits.hpp"
#include "config/yaml_writer.hpp"
#include "model/editor.hpp"
#include "storage/parts.hpp"

namespace paddock::core {
namespace {

enum class Source : std::uint8_t { as_loaded, described, map };

/// Writes each thing whole the first time, and after that just its number.
template <class T>
class Numbering {
 public:
  template <class Write>
  void put(Writer& out, const T& thing, const Write& write) {
    const auto [place, fresh] = numbers_.try_emplace(&thing, numbers_.size());
    out.put_count(place->second);
    if (fresh) write(out, thing);
  }

 private:
  std::unordered_map<const T*, std::size_t> numbers_;
};

template <class T, class Read>
std::shared_ptr<const T> get_numbered(Reader& in, std::vector<std::shared_ptr<const T>>& known,
                                      const Read& read) {
  const auto number = in.get<std::uint64_t>();
  if (number > known.size()) fail_damaged();
  if (number == known.size()) known.push_back(read(in));
  return known[number];
}

void write_blueprint(Writer& out, const Blueprint& blueprint) {
  const Document* const document = blueprint.document.get();
  out.put_text(format_node(*blueprint.source, document));
  out.put_text(
      blueprint.group_behavior != nullptr ? format_node(*blueprint.group_behavior, document) : "");
  out.put(blueprint.role());
  out.put(std::int32_t{blueprint.group});
}

void write_figure(Writer& out, const Figure& figure) {
  out.put_count(figure.shape().parts.size());
  for (const Part& part : figure.shape().parts) {
    out.put(part.form);
    out.put(part.radius);
    out.put_list(part.points);
  }
}

std::shared_ptr<const Figure> read_figure(Reader& in) {
  const auto is_near = [](Vec2 point) { return length(point) <= limit::travel; };
  std::vector<OwnedPart> parts;
  for (std::size_t left = in.get_count(); left > 0; --left) {
    OwnedPart& part = parts.emplace_back(OwnedPart{.form = in.get<Part::Form>()});
    part.radius = in.get<double>();
    part.points = in.get_list<Vec2>();
    const std::size_t count = part.points.size();
    if (count > limit::shape_vertices || !std::ranges::all_of(part.points, is_near) ||
        !(part.radius >= 0 && part.radius <= limit::travel))
      fail_damaged();
    const bool sound = (part.form == Part::Form::disc && count == 1) ||
                       (part.form == Part::Form::polygon && count >= 3) ||  // it may have no area
                       (part.form == Part::Form::polyline && count >= 2);
    if (!sound) fail_damaged();
  }
  if (parts.empty()) fail_damaged();
  return std::make_shared<Figure>(std::move(parts));
}

/// Before version 3, a shape had one such key, which was stored as a number.
std::string read_shape_keys(Reader& in, std::uint32_t version) {
  if (version >= 3) return std::string(in.get_text());
  const auto number = in.get<double>();
  return number != 0 ? fmt::format("{{wheelbase: {}}}", number) : "";
}

}  // namespace

void write_model(Writer& out, const Model& model, const Model& first) {
  out.put_text(model.settings == first.settings
                   ? ""
                   : format_node(*model.settings->source, model.settings->document.get()));
  out.put(model.next_id);
  out.put(std::int32_t{model.next_group});
  out.put_count(model.objects.size());
  Numbering<Blueprint> blueprints;
  Numbering<Figure> figures;
  for (const Index i : model.in_id_order) {
    const Object& object = model.objects[i];
    const Index before = first.index_of(object.id);
    const bool same = before != nobody && first.objects[before].blueprint == object.blueprint;
    Source source = same ? Source::as_loaded : Source::described;
    if (object.is_map()) source = Source::map;
    out.put(object.id);
    out.put(source);
    if (source != Source::described) continue;
    out.put_text(object.name);
    out.put(object.random_key);
    blueprints.put(out, *object.blueprint, write_blueprint);
    figures.put(out, *object.figure, write_figure);
    const ShapeExtras* const extras = object.shape_extras.get();
    out.put_text(extras != nullptr ? format_node(*extras->source, extras->document.get()) : "");
    out.put(object.color);
    out.put(object.start);
    out.put_list(std::span(object.goals));
  }
}

std::shared_ptr<const Model> read_model(Reader in, std::uint32_t version,
                                        const std::shared_ptr<const Model>& first) {
  Editor editor(first, 0);
  if (const std::string_view settings = in.get_text(); !settings.empty())
    editor.read_settings(settings);
  std::optional<Object> map;
  if (const Object* const made = editor.map()) map = *made;
  const auto next_id = in.get<std::uint32_t>();
  const auto next_group = in.get<std::int32_t>();
  constexpr std::int32_t most_groups = 2'000'000'000;  // leaves room to count on within an int
  if (next_id >= nobody || next_id < first->next_id || next_group < 0 || next_group > most_groups)
    fail_damaged();
  editor.set_counts(next_id, next_group);

  const auto read_blueprint = [&](Reader& from) {
    const std::string_view keys = from.get_text(), group_behavior = from.get_text();
    const Flags role = from.get<Flags>() == flag::robot ? flag::robot : flag::obstacle;
    return editor.read_blueprint(keys, group_behavior, role,
                                 std::clamp(from.get<std::int32_t>(), 0, next_group));
  };
  std::vector<std::shared_ptr<const Blueprint>> blueprints;
  std::vector<std::shared_ptr<const Figure>> figures;
  std::vector<ObjectId> present;
  bool has_map = false;
  for (std::size_t left = in.get_count(); left > 0; --left) {
    const auto id = in.get<ObjectId>();
    if (to_number(id) >= next_id || (!present.empty() && id <= present.back())) fail_damaged();
    present.push_back(id);
    const auto source = in.get<Source>();
    if (source == Source::described) {
      editor.put({.id = id,
                  .name = std::string(in.get_text()),
                  .random_key = in.get<std::uint64_t>(),
                  .blueprint = get_numbered(in, blueprints, read_blueprint),
                  .figure = get_numbered(in, figures, read_figure),
                  .shape_extras = Editor::read_shape_extras(read_shape_keys(in, version)),
                  .color = in.get<Color>(),
                  .start = in.get<Pose>(),
                  .goals = in.get_list<Pose>()});
    } else if (source == Source::map && map && !has_map) {
      has_map = true;
      if (id == map->id) continue;
      // The map was taken away and made again, under a later id.
      if (const Object* const stale = editor.find(map->id); stale != nullptr && stale->is_map())
        editor.remove(map->id);
      map->id = id;
      map->name = default_name(*map);
      editor.put(*map);
    } else if (const Object* const loaded = editor.find(id);
               source != Source::as_loaded || loaded == nullptr || loaded->is_map()) {
      fail_damaged();
    }
  }
  if (has_map != map.has_value()) fail_damaged();
  for (const Object& object : first->objects) {
    if (!std::ranges::binary_search(present, object.id)) editor.remove(object.id);
  }
  return editor.finish({});
}

}  // namespace paddock::core
