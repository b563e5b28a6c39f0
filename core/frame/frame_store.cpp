#include "frame/frame_store.hpp"

#include "paddock/text.hpp"

namespace paddock::core {
namespace {

bool can_be_drawn(const Primitive& primitive) {
  if (std::isnan(primitive.style.layer)) return false;
  switch (primitive.form) {
    case Primitive::Form::solid: return primitive.solid != nullptr;
    case Primitive::Form::cloud:
    case Primitive::Form::lines: return !primitive.vertices.empty();
    case Primitive::Form::sprite: return primitive.points.size() >= 4;
    case Primitive::Form::fan:
    case Primitive::Form::image: return primitive.points.size() >= 2;
    default: return !primitive.points.empty();
  }
}

}  // namespace

void FrameStore::begin(const View& first_view, bool is_live) {
  is_live_ = is_live;
  block_ = 0;
  used_ = 0;
  hides_sensors_.clear();
  solids_.drop_unused();
  std::erase_if(layers_, [](const auto& layer) { return layer.second.empty(); });
  for (auto& [layer, members] : layers_) members.clear();
  objects_.clear();
  cameras_.clear();
  notes_.clear();
  warnings_.clear();
  facts_.clear();
  handles_.clear();
  buttons_.clear();
  fields_.clear();
  scrubber.reset();
  included_.clear();
  set_view(first_view);
}

template <class T>
std::span<T> FrameStore::allocate(std::size_t count) {
  constexpr std::size_t alignment = alignof(double), least_block = 256 << 10;
  const std::size_t bytes = (count * sizeof(T) + alignment - 1) / alignment * alignment;
  if (bytes == 0) return {};
  if (used_ > 0 && used_ + bytes > blocks_[block_].size) {
    ++block_;
    used_ = 0;
  }
  if (block_ == blocks_.size()) blocks_.push_back({nullptr, 0});
  if (Block& block = blocks_[block_]; block.size < bytes) {
    block.size = std::max(bytes + bytes / 4, least_block);  // with room to grow
    block.bytes = std::make_unique_for_overwrite<std::byte[]>(block.size);
  }
  std::byte* const start = &blocks_[block_].bytes[used_];
  used_ += bytes;
  return {reinterpret_cast<T*>(start), count};
}

template <class T>
std::span<const T> FrameStore::copy(std::span<const T> values) {
  if (values.empty()) return {};
  const std::span<T> kept = allocate<T>(values.size());
  std::uninitialized_copy(values.begin(), values.end(), kept.begin());
  return kept;
}

std::string_view FrameStore::keep(std::string_view text) {
  if (text.empty()) return {};
  const bool plain =
      std::ranges::all_of(text, [](char letter) { return letter >= ' ' && letter < 0x7F; });
  const std::span<const char> kept = plain ? copy<char>(text) : copy<char>(printable(text));
  return {kept.data(), kept.size()};
}

void FrameStore::add(const Primitive& primitive) noexcept {
  if (!can_be_drawn(primitive)) return;
  Primitive* const kept = std::construct_at(allocate<Primitive>(1).data(), primitive);
  kept->points = copy(primitive.points);
  kept->vertices = copy(primitive.vertices);
  if (primitive.solid != nullptr)
    kept->solid = std::construct_at(allocate<Solid>(1).data(), solids_.keep(*primitive.solid));
  kept->ranges = copy(primitive.ranges);
  kept->text = keep(primitive.text);
  const std::size_t rows = primitive.pixels.count, width = primitive.pixels.length;
  const Table<std::uint32_t> image{allocate<std::uint32_t>(rows * width).data(), rows, width,
                                   width};
  for (std::size_t row = 0; row < rows; ++row)
    std::ranges::copy(primitive.pixels[row], image[row].begin());
  kept->pixels = image;
  layers_[primitive.style.layer].push_back(kept);
}

void FrameStore::add_button(std::string_view button, std::string_view label) noexcept {
  const auto earlier = std::ranges::find(buttons_, button, &Button::name);
  if (earlier == buttons_.end()) buttons_.push_back({keep(button), keep(label)});
  else *earlier = {earlier->name, keep(label)};
}

void FrameStore::disable_button(std::string_view button) noexcept {
  const auto found = std::ranges::find(buttons_, button, &Button::name);
  if (found != buttons_.end()) found->is_enabled = false;
}

void FrameStore::set_scrubber(const Scrubber& given) noexcept {
  scrubber = Scrubber{given.moments, copy(given.ticks)};
}

void FrameStore::set_view(const View& view) noexcept {
  View kept = view;
  for (std::string_view* text : {&kept.name, &kept.status, &kept.title, &kept.help})
    *text = keep(*text);
  static_cast<View&>(*this) = kept;
}

void FrameStore::hide_sensors(Index object) noexcept {
  if (object >= hides_sensors_.size()) hides_sensors_.resize(object + 1);
  hides_sensors_[object] = true;
}

void FrameStore::include(std::shared_ptr<const FrameStore> other) {
  for (const Primitive* primitive : other->primitives)
    layers_[primitive->style.layer].push_back(primitive);
  std::ranges::copy(other->notes, std::back_inserter(notes_));
  std::ranges::copy(other->warnings, std::back_inserter(warnings_));
  std::ranges::copy(other->facts, std::back_inserter(facts_));
  std::ranges::copy(other->handles, std::back_inserter(handles_));
  std::ranges::copy(other->buttons, std::back_inserter(buttons_));
  std::ranges::copy(other->fields, std::back_inserter(fields_));
  included_.push_back(std::move(other));
}

void FrameStore::finish() {
  primitives_.clear();
  for (const auto& [layer, members] : layers_)
    primitives_.insert(primitives_.end(), members.begin(), members.end());
  primitives = primitives_;
  objects = objects_;
  cameras = cameras_;
  notes = notes_;
  warnings = warnings_;
  facts = facts_;
  handles = handles_;
  fields = fields_;
  std::erase_if(buttons_, [](const Button& button) { return button.label.empty(); });
  buttons = buttons_;
}

}  // namespace paddock::core
