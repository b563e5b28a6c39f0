// Requests from any thread, waiting for the next step boundary.
#pragma once

#include <atomic>
#include <mutex>
#include <vector>

#include "model/editor.hpp"

namespace paddock::core {

/// Requests with their values. Emptying it keeps its memory.
class RequestList {
 public:
  void add(const Request& request) {
    requests_.push_back({request.kind, request.object, values_.size(), request.values.size(),
                         texts_.size(), request.text.size()});
    texts_ += request.text;
    values_.insert(values_.end(), request.values.begin(), request.values.end());
  }

  template <class Visitor>
  void for_each(const Visitor& visit) const {
    for (const Kept& kept : requests_) {
      visit(Request{kept.kind, kept.object,
                    std::span(values_).subspan(kept.first_value, kept.value_count),
                    std::string_view(texts_).substr(kept.first_letter, kept.letter_count)});
    }
  }

  bool empty() const { return requests_.empty(); }

  std::size_t bytes() const {
    return sizeof *this + requests_.size() * sizeof(Kept) + values_.size() * sizeof(double) +
           texts_.size();
  }

  void clear() {
    requests_.clear();
    values_.clear();
    texts_.clear();
  }

 private:
  struct Kept {
    Request::Kind kind;
    ObjectId object;
    std::size_t first_value, value_count, first_letter, letter_count;
  };

  std::vector<Kept> requests_;
  std::vector<double> values_;
  std::string texts_;
};

/// A channel that requests may write.
struct TargetChannel {
  std::string name;
  Scalar scalar;
  std::size_t width;
};
using TargetChannels = std::map<PluginSpecPtr, std::vector<TargetChannel>>;

/// Checks each request against the world as it will be once those before it are carried out.
class RequestQueue {
 public:
  /// Empties the queue, for a world that now has this model.
  void restart(std::shared_ptr<const Model> model, std::uint64_t episode);

  /// For an empty queue, which no other thread is using.
  void set_episode(std::uint64_t episode) {
    episode_ = episode;
    if (blank_) blank_.reset();
  }

  void know_targets(TargetChannels targets);

  /// Writes the request's warnings to standard error, each only once in the world's life.
  ObjectId post(const Request& request);
  /// Its warnings are the caller's to tell, and `post` won't repeat them.
  Editor::Findings check(const Request& request) const;

  bool any_waiting() const { return any_waiting_.load(std::memory_order_acquire); }
  RequestList waiting() const;

  /// Moves what is waiting into `requests`, and returns the model that their edits give.
  std::shared_ptr<const Model> take(RequestList& requests, const Bodies& bodies);

 private:
  /// An editor with no changes yet.
  const Editor& blank_editor() const;
  void check_values(const Request& request) const;
  const Object& find_object(ObjectId id) const;
  std::string problem_with_write(const Request& request, const Blueprint& blueprint) const;
  void tell_warnings(const Editor& editor);

  mutable std::mutex mutex_;
  RequestList waiting_;
  std::atomic<bool> any_waiting_ = false;
  std::shared_ptr<const Model> model_;
  TargetChannels targets_;
  std::uint64_t episode_ = 0;
  std::optional<Editor> editor_;         // has the edits among `waiting_`
  mutable std::optional<Editor> blank_;  // its copies share what they look up in `model_`
  mutable std::set<std::string> told_;
};

}  // namespace paddock::core
