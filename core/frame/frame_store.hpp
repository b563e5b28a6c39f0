// Holds one frame. Emptying it keeps its memory, so drawing a world again allocates little.
#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <vector>

#include "paddock/frame.hpp"
#include "paddock/solid_store.hpp"

namespace paddock::core {

class FrameStore final : public Frame, public Picture {
 public:
  void begin(const View& first_view, bool is_live);

  void add(const Primitive& primitive) noexcept override;
  void add_note(std::string_view text) noexcept override { notes_.push_back(keep(text)); }
  void add_warning(std::string_view text) noexcept override { warnings_.push_back(keep(text)); }
  void add_fact(const Fact& fact) noexcept override {
    facts_.push_back({keep(fact.name), keep(fact.text), keep(fact.unit), fact.value});
  }
  void add_handle(const Handle& handle) noexcept override {
    handles_.push_back(handle);
    handles_.back().name = keep(handle.name);
  }
  void add_button(std::string_view button, std::string_view label) noexcept override;
  void disable_button(std::string_view button) noexcept override;
  void add_field(const TextField& field) noexcept override {
    fields_.push_back({keep(field.name), keep(field.hint)});
  }
  void set_scrubber(const Scrubber& given) noexcept override;
  void add_camera(const MountedCamera& camera) noexcept override { cameras_.push_back(camera); }
  bool is_live() const noexcept override { return is_live_; }
  const View& view() const noexcept override { return *this; }
  void set_view(const View& view) noexcept override;
  void hide_sensors(Index object) noexcept override;
  bool shows_sensors(Index object) const noexcept override {
    return object >= hides_sensors_.size() || !hides_sensors_[object];
  }
  void list_object(const ListedObject& object) noexcept override {
    objects_.emplace_back(object);
    objects_.back().name = keep(object.name);
    objects_.back().status = keep(object.status);
  }

  /// Takes in all that a finished frame has, without a copy.
  void include(std::shared_ptr<const FrameStore> other);
  /// A printable copy that lasts as long as the frame.
  std::string_view keep(std::string_view text);

  /// Fills the picture's lists.
  void finish();
  bool is_kept() const { return keepers_.load(std::memory_order_acquire) > 0; }

 private:
  struct Block {
    std::unique_ptr<std::byte[]> bytes;
    std::size_t size;
  };

  void retain() const noexcept override { ++keepers_; }
  void release() const noexcept override { --keepers_; }

  template <class T>
  std::span<T> allocate(std::size_t count);
  template <class T>
  std::span<const T> copy(std::span<const T> values);

  bool is_live_ = false;
  std::vector<bool> hides_sensors_;  // by index
  SolidStore solids_;                // what the next frame shows again is not copied again
  std::vector<Block> blocks_;
  std::size_t block_ = 0, used_ = 0;
  std::map<float, std::vector<const Primitive*>> layers_;
  std::vector<const Primitive*> primitives_;
  std::vector<Entry> objects_;
  std::vector<MountedCamera> cameras_;
  std::vector<std::string_view> notes_, warnings_;
  std::vector<Fact> facts_;
  std::vector<Handle> handles_;
  std::vector<Button> buttons_;
  std::vector<TextField> fields_;
  std::vector<std::shared_ptr<const FrameStore>> included_;
  mutable std::atomic<int> keepers_ = 0;
};

}  // namespace paddock::core
