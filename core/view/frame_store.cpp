#include "view/frame_store.hpp"

#include "paddock/text.hpp"

namespace paddock::core {

void FrameStore::begin(const Model* model) {
  model_ = model;
  block_ = used_ = 0;
  std::erase_if(layers_, [](const auto& layer) { return layer.second.empty(); });
  for (auto& [layer, members] : layers_) members.clear();
  objects_.clear();
  notes_.clear();
  buttons_.clear();
  included_.clear();
}

template <class T>
std::span<T> FrameStore::allocate(std::size_t count) {
  const std::size_t bytes = (count * sizeof(T) + 7) / 8 * 8;
  if (bytes == 0) return {};
  if (used_ > 0 && used_ + bytes > blocks_[block_].size) {
    ++block_;
    used_ = 0;
  }
  if (block_ == blocks_.size()) blocks_.push_back({nullptr, 0});
  if (Block& block = blocks_[block_]; block.size < bytes) {
    block.size = std::max<std::size_t>(bytes + bytes / 4, 1 << 18);
    block.bytes = std::make_unique_for_overwrite<std::byte[]>(block.size);
  }
  return {reinterpret_cast<T*>(&blocks_[block_].bytes[std::exchange(used_, used_ + bytes)]), count};
}

template <class T>
std::span<const T> FrameStore::copy(std::span<const T> values) {
  const std::span<T> kept = allocate<T>(values.size());
  std::uninitialized_copy(values.begin(), values.end(), kept.begin());
  return kept;
}

std::string_view FrameStore::keep(std::string_view text) {
  const bool plain =
      std::ranges::all_of(text, [](char letter) { return letter >= ' ' && letter < 0x7F; });
  const std::span<const char> kept = plain ? copy<char>(text) : copy<char>(printable(text));
  return {kept.data(), kept.size()};
}

void FrameStore::add(const Primitive& primitive) noexcept {
  using Form = Primitive::Form;
  const std::size_t needed = primitive.form == Form::sprite                                 ? 4
                             : primitive.form == Form::fan || primitive.form == Form::image ? 2
                                                                                            : 1;
  if (primitive.points.size() < needed || std::isnan(primitive.style.layer)) return;

  Primitive* const kept = std::construct_at(allocate<Primitive>(1).data(), primitive);
  kept->points = copy(primitive.points);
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

void FrameStore::add_object(Entry entry) {
  entry.name = keep(entry.name);
  objects_.push_back(entry);
}

void FrameStore::include(std::shared_ptr<const FrameStore> other) {
  for (const Primitive* primitive : other->primitives)
    layers_[primitive->style.layer].push_back(primitive);
  notes_.insert(notes_.end(), other->notes.begin(), other->notes.end());
  buttons_.insert(buttons_.end(), other->buttons.begin(), other->buttons.end());
  included_.push_back(std::move(other));
}

void FrameStore::finish() {
  model_ = nullptr;
  primitives_.clear();
  for (const auto& [layer, members] : layers_)
    primitives_.insert(primitives_.end(), members.begin(), members.end());
  primitives = primitives_;
  objects = objects_;
  notes = notes_;
  buttons = buttons_;
}

}  // namespace paddock::core
