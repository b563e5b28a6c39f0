// The half of `Editor` that keeps track of the changed objects, and makes the next model.
#include "model/editor.hpp"

#include <unordered_set>

#include "model/placement.hpp"

namespace paddock::core {

/// Ways to look things up in the base model. Each is made when it is first needed.
struct Editor::BaseIndex {
  std::unordered_map<std::string_view, ObjectId> names;
  std::set<std::pair<int, ObjectId>> members;                 // of groups
  std::map<std::string_view, PluginSpecPtr, KeyOrder> specs;  // by key
  int name_searches = 0;
};

Editor::Editor(std::shared_ptr<const Model> base, std::uint64_t episode)
    : base_(std::move(base)),
      base_index_(std::make_shared<BaseIndex>()),
      episode_(episode),
      settings_(base_->settings),
      next_id_(base_->next_id),
      next_group_(base_->next_group),
      object_count_(base_->objects.size()) {}

void Editor::change(ObjectId id, std::optional<Object> object) {
  if (find(id) != nullptr) --object_count_;
  if (object) ++object_count_;
  changes_[id] = std::move(object);
}

void Editor::put(Object object) {
  const ObjectId id = object.id;
  new_names_[object.name] = id;
  new_members_.emplace(object.blueprint->group, id);
  change(id, std::move(object));
}

PluginSpecPtr Editor::find_spec(std::string_view key) const {
  auto& old_specs = base_index_->specs;
  if (old_specs.empty()) {
    for (const PluginSpecPtr& spec : base_->specs) old_specs.emplace(spec->key, spec);
  }
  if (const auto found = old_specs.find(key); found != old_specs.end()) return found->second;
  const auto found = new_specs_.find(key);
  return found != new_specs_.end() ? found->second : nullptr;
}

bool Editor::is_name_taken(const std::string& name) const {
  if (const auto found = new_names_.find(name);
      found != new_names_.end() && find(found->second) != nullptr)
    return true;
  constexpr int few = 16;  // so many searches from end to end cost less than the index does
  if (base_index_->name_searches < few) {
    ++base_index_->name_searches;
    const auto found = std::ranges::find(base_->objects, name, &Object::name);
    return found != base_->objects.end() && find(found->id) != nullptr;
  }
  std::unordered_map<std::string_view, ObjectId>& names = base_index_->names;
  if (names.empty()) {
    for (const Object& object : base_->objects) names.emplace(object.name, object.id);
  }
  const auto found = names.find(name);
  return found != names.end() && find(found->second) != nullptr;
}

const Object* Editor::first_member(int group) const {
  if (base_index_->members.empty()) {
    for (const Object& object : base_->objects)
      base_index_->members.emplace(object.blueprint->group, object.id);
  }
  const Object* first = nullptr;
  for (const auto* members : {&std::as_const(base_index_->members), &new_members_}) {
    for (auto member = members->lower_bound({group, ObjectId{0}});
         member != members->end() && member->first == group; ++member) {
      const Object* const object = find(member->second);
      if (object == nullptr || object->blueprint->group != group) continue;
      if (first == nullptr || object->id < first->id) first = object;
      break;
    }
  }
  return first;
}

const Object* Editor::find(ObjectId id) const {
  if (const auto change = changes_.find(id); change != changes_.end()) {
    const std::optional<Object>& object = change->second;
    return object ? &*object : nullptr;
  }
  const Index i = base_->index_of(id);
  return i == nobody ? nullptr : &base_->objects[i];
}

/// In the order of their ids.
template <class Visitor>
void Editor::for_each_object(const Visitor& visit) const {
  auto change = changes_.begin();
  const auto visit_changes_below = [&](ObjectId end) {
    for (; change != changes_.end() && change->first < end; ++change) {
      if (const std::optional<Object>& object = change->second) visit(*object);
    }
  };
  for (const Index i : base_->in_id_order) {
    const Object& object = base_->objects[i];
    visit_changes_below(object.id);
    if (change == changes_.end() || change->first != object.id) visit(object);
  }
  visit_changes_below(nobody);
}

const Object* Editor::map() const {
  const Object* found = nullptr;
  for_each_object([&](const Object& object) { found = object.is_map() ? &object : found; });
  return found;
}

void Editor::set_counts(std::uint32_t next_id, int next_group) {
  next_id_ = next_id;
  next_group_ = next_group;
}

void Editor::find_room(const Bodies& bodies) {
  std::vector<Drawn> drawn;
  std::unordered_set<ObjectId> unplaced_ids;
  for (Unplaced& unplaced : unplaced_) {
    drawn.push_back({unplaced.entries, unplaced.objects, unplaced.random});
    for (const Object& object : unplaced.objects) unplaced_ids.insert(object.id);
  }
  std::vector<Object> others;
  for_each_object([&](const Object& other) {
    if (unplaced_ids.contains(other.id)) return;
    const Index i = base_->index_of(other.id);
    others.push_back({.blueprint = other.blueprint,
                      .figure = other.figure,
                      .start = i != nobody ? bodies.pose(i) : other.start});
  });
  clear_overlaps(drawn, others);
  for (const Unplaced& unplaced : unplaced_) {
    for (const Object& placed : unplaced.objects) {
      if (std::optional<Object>& object = changes_[placed.id]) {
        object->start = placed.start;
        object->goals = placed.goals;
      }
    }
  }
}

std::shared_ptr<const Model> Editor::finish(const Bodies& bodies) {
  if (!unplaced_.empty()) find_room(bodies);
  if (changes_.empty() && settings_ == base_->settings && next_id_ == base_->next_id) return base_;
  std::vector<Object> objects;
  objects.reserve(base_->objects.size() + changes_.size());
  for_each_object([&](const Object& object) { objects.push_back(object); });
  const auto model =
      std::make_shared<Model>(Model{base_->origin, settings_, next_id_, next_group_});
  model->arrange(std::move(objects));
  return model;
}

}  // namespace paddock::core
