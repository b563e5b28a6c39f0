#include "completion.hpp"

#include <fmt/format.h>

#include <paddock/rotation.hpp>

#include "manifest.hpp"
#include "model_store.hpp"

namespace mujoco3d {
namespace {

class Completion {
 public:
  Completion(const Node& entry, Translation& translation)
      : entry_(&entry), translation_(translation), tree_(translation.tree) {}

  /// Keys that don't fit are left for the engine's check to report.
  const Node& complete() {
    if (entry_->find("person") != nullptr) complete_person();
    if (entry_->find("model_file") == nullptr && entry_->find("door") == nullptr) {
      for (const char* key : {"attach", "rail", "home"}) {
        if (entry_->find(key) != nullptr) fail(fmt::format("'{}' needs a 'model_file'", key), key);
      }
      return *entry_;
    }
    for (const char* key : {"model_file", "scale", "door", "manifest"}) {
      const Node* const value = entry_->find(key);
      if (value != nullptr && value->is_list())
        return fail(
            fmt::format("in 3D, objects that differ in '{}' need entries of their own", key), key);
    }
    try {
      if (read_keys() && model_.manifest && !body_.model_file.empty()) add_manifests();
      if (read_keys()) complete_model();
    } catch (const Error& error) {
      fail(error.what(),
           entry_->find(split(error.key(), '.').front()) != nullptr && error.key() != "name"
               ? error.key()
               : "model_file");
    }
    return *entry_;
  }

 private:
  const Node& fail(const std::string& message, const std::string& key) {
    translation_.messages.error(entry_->locate(key), message);
    return *entry_;
  }

  const Node& text(std::string_view words) { return tree_.scalar(words, entry_->location); }
  const Node& number(double value) { return text(fmt::format("{:.6f}", value)); }
  const Node& list(std::span<const Node* const> items) {
    return tree_.collection(Node::Form::list, items, entry_->location);
  }
  const Node& mapping(std::initializer_list<const Node*> items) {
    return tree_.collection(Node::Form::mapping, items, entry_->location);
  }
  void set_default(std::string_view key, const Node& value) {
    if (entry_->find(key) == nullptr) entry_ = &with_key(tree_, *entry_, text(key), value);
  }
  /// An edit of a running object keeps its shape.
  bool lacks_shape() const {
    return translation_.section == Section::file && entry_->find("shape") == nullptr;
  }

  /// The keys of the entry's first object.
  const Node& first_object() {
    const Node* first = entry_;
    for (std::size_t k = 0; k < entry_->size(); ++k) {
      const Node& value = entry_->value(k);
      const std::string key = lower_case(entry_->key(k).text);
      const bool takes_list = key == "home" || key == "rpy" || key == "attach" || key == "faults";
      if (value.is_list() && value.size() > 0 && (!takes_list || value.items[0]->is_list()))
        first = &with_key(tree_, *first, entry_->key(k), *value.items[0]);
    }
    return *first;
  }

  bool read_keys() {
    const Node& keys = first_object();
    TreeReader& reader = translation_.reader;
    return reader.read(keys, body_) && reader.read(keys, body_3d_) && reader.read(keys, model_);
  }

  void complete_person() {
    if (!translation_.reader.read(first_object(), body_3d_) || !body_3d_.person) return;
    constexpr double radius = 0.25, speed = 1.2;  // m and m/s
    if (lacks_shape()) set_default("shape", mapping({&text("radius"), &number(radius)}));
    const bool walks =
        entry_->find("behavior") != nullptr || entry_->find("group_behavior") != nullptr;
    if (!walks || entry_->find("kinematics") != nullptr) return;
    set_default("kinematics", text("omni"));
    set_default("vel_min", list(std::array{&number(-speed), &number(-speed)}));
    set_default("vel_max", list(std::array{&number(speed), &number(speed)}));
  }

  void add_manifests() {
    entry_ = &with_manifest(*entry_, body_.model_file, false, translation_);
    if (!read_keys()) return;  // a manifest may attach models too
    const Node* const given = entry_->find("attach");
    std::vector<const Node*> attachments;
    for (const Node* item : as_list(given)) attachments.push_back(item);
    for (std::size_t k = 0; k < model_.attach.size(); ++k) {
      const Node* home = nullptr;
      entry_ = &with_manifest(*entry_, model_.attach[k].model_file, true, translation_, &home);
      if (home != nullptr && attachments[k]->is_mapping() &&
          attachments[k]->find("home") == nullptr)
        attachments[k] = &with_key(tree_, *attachments[k], text("home"), *home);
    }
    if (given != nullptr)
      entry_ = &with_key(tree_, *entry_, text("attach"),
                         tree_.collection(Node::Form::list, attachments, given->location));
    // So that an edit, or the world as it is stored, doesn't take them again.
    entry_ = &with_key(tree_, *entry_, text("manifest"), text("false"));
  }

  Role role() {
    const Node& keys = first_object();
    const Node* const is_static = keys.find("static");
    if (is_static != nullptr && is_static->boolean() == true) return Role::still;
    const Node* name = keys.find("kinematics");
    if (name != nullptr && name->is_mapping()) name = name->find("name");
    const std::string model = name != nullptr ? lower_case(name->text) : "";
    if (model == "static") return Role::still;
    if (model == "passive") return Role::loose;
    if (!model.empty()) return Role::driven;
    return body_.mass.value_or(infinity) < infinity ? Role::loose : Role::standing;
  }

  void complete_model() {
    ModelPathKey world;
    translation_.reader.read(translation_.reader.world(), world);
    Recipe recipe(body_, body_3d_, model_, role(), folders_of(world.model_path));
    if (translation_.section == Section::file) recipe.digest.clear();
    const std::shared_ptr<const RobotModel> robot = robot_model(recipe);
    if (!recipe.door) entry_ = &with_key(tree_, *entry_, text("model_digest"), text(robot->digest));
    if (recipe.role == Role::standing && robot->mount != Mount::fixed)
      set_default("kinematics", text("passive"));
    if (translation_.section != Section::file) return;

    const Location place = entry_->locate("model_file");
    for (const std::string& notice : robot->notices) translation_.messages.notice(place, notice);
    for (const std::string& warning : robot->warnings)
      translation_.messages.warning(place, warning);
    const bool is_moved_by_forces = robot->mount == Mount::free || robot->mount == Mount::planar;
    const Node* const behavior = entry_->find("behavior");
    if (behavior != nullptr && recipe.role != Role::driven)
      translation_.messages.warning(behavior->location,
                                    "'behavior' has no effect, because there is no 'kinematics'");
    else if (behavior != nullptr && is_moved_by_forces && entry_->find("controllers") == nullptr)
      translation_.messages.warning(place,
                                    "nothing turns this object's commands into forces; give it "
                                    "'controllers', or 'base: kinematic'");
    if (!lacks_shape()) return;
    add_footprint(*robot);
    if (!recipe.door) fade_footprint();
  }

  /// The links are drawn over it, and are what a picture should show.
  void fade_footprint() {
    const Node* const plot = entry_->find("plot");
    if (plot != nullptr && (!plot->is_mapping() || plot->find("obj_alpha") != nullptr)) return;
    const Node& faded =
        with_key(tree_, plot != nullptr ? *plot : mapping({}), text("obj_alpha"), text("0.15"));
    entry_ = &with_key(tree_, *entry_, text("plot"), faded);
  }

  void add_footprint(const RobotModel& robot) {
    std::vector<const Node*> vertices;
    for (const Vec2 corner : footprint_of(robot, from_rpy(body_3d_.rpy)))
      vertices.push_back(&list(std::array{&number(corner.x), &number(corner.y)}));
    constexpr double speck = 0.01;  // m, for a model with nothing to touch or see
    set_default("shape", vertices.size() < 3 ? mapping({&text("radius"), &number(speck)})
                                             : mapping({&text("name"), &text("polygon"),
                                                        &text("vertices"), &list(vertices)}));
  }

  const Node* entry_;
  Translation& translation_;
  TreeBuilder& tree_;
  BodyKeys body_;
  BodyKeys3d body_3d_;
  ModelKeys model_;
};

}  // namespace

void complete_entries(Translation& translation) {
  const auto completed = [&](const Node& entry) {
    return entry.is_mapping() ? &Completion(entry, translation).complete() : &entry;
  };
  if (translation.section == Section::object) {
    translation.root = completed(*translation.root);
    return;
  }
  const Node& file = *translation.root;
  for (std::size_t k = 0; k < file.size(); ++k) {
    const std::string key = lower_case(file.key(k).text);
    if (key != "robot" && key != "obstacle") continue;
    const Node& section = file.value(k);
    std::vector<const Node*> entries;
    for (const Node* entry : as_list(file.items[2 * k + 1])) entries.push_back(completed(*entry));
    if (entries.empty()) continue;
    const Node& changed =
        section.is_list() ? translation.tree.collection(Node::Form::list, entries, section.location)
                          : *entries.front();
    translation.root = &with_key(translation.tree, *translation.root, file.key(k), changed);
  }
}

}  // namespace mujoco3d
