// Turning the actions of a scenario into requests: at load, and when a trigger fires.
#pragma once

#include <list>
#include <unordered_set>

#include "names.hpp"
#include "targets.hpp"

namespace scenario {

/// One effect of an action, to be posted when its trigger fires.
struct PlannedRequest {
  Request::Kind kind;
  std::vector<double> values;
  std::string_view text;
  std::string object;  // its target's name; if empty, the object that met the condition
  std::string key;     // its place in the parameters, for errors

  /// For a `write`: what kind of object has the channel, unless the user has named that.
  std::string_view holder;
  // These decide the values or the text only once the object is known.
  std::vector<NamedValue> joints;
  const ToolTarget* tool = nullptr;
  std::optional<FingerEnd> finger_end;
  std::string fault;
  bool activates_fault = false;

  bool depends_on_plugins() const { return kind == Request::Kind::write || !fault.empty(); }
};

class Actions {
 public:
  explicit Actions(Setup& setup);

  /// Adds an action's requests to a list. `object` is for an action that names none.
  void plan(const Action& action, const std::string& object, const std::string& key, Setup& setup,
            std::vector<PlannedRequest>& requests);

  /// Throws unless the name is empty, an object's, or one that a spawn might give.
  void check_name(const World& world, const std::string& name, const std::string& key) const;
  /// Throws unless the request suits one of the objects that it may go to, or they are yet to come.
  /// For one that `depends_on_plugins`, all plugins must have been built.
  void check(const PlannedRequest& request, const Condition& when, const World& world);

  /// Call these three in turn after each step.
  void begin();
  void post(World& world, const PlannedRequest& request, Index subject);
  void move_followers(World& world);

 private:
  void note_spawn(std::string_view text);
  void plan_targets(const Action& action, const PlannedRequest& blank, Setup& setup,
                    std::vector<PlannedRequest>& requests);
  /// What the request comes to for this object. It lasts until the next call.
  Request complete(const World& world, const PlannedRequest& request, Index target);
  /// Starts or ends the following of an object by this one's tool.
  void note_follower(const PlannedRequest& request, Index i) const;

  Service<Physics3d> physics_;
  std::unordered_set<ObjectId> removed_;  // in this step
  // The joint targets of this step, so that actions on other joints add to them.
  std::unordered_map<Index, std::vector<double>> joint_rows_;
  std::vector<std::string_view> spawn_texts_;
  std::unordered_set<std::string_view> spawn_words_;
  std::array<double, 7> tool_row_{};  // of the last `complete`, as is `text_`
  std::string text_;
  std::list<std::string> planned_texts_;

  std::vector<const ToolTarget*> followed_;  // those with `follow`
  Channel<std::int32_t> following_;          // each object's place in `followed_`, or -1
  ObjectCache<Index> anchors_;               // by that place
};

}  // namespace scenario
