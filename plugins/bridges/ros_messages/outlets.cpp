#include "outlets.hpp"

#include <paddock/text.hpp>
#include <paddock/tree.hpp>

namespace ros {
namespace {

bool is_topic_name(std::string_view name) {
  if (name.starts_with('/')) name.remove_prefix(1);
  return !name.empty() && std::ranges::all_of(split(name, '/'), [](std::string_view token) {
    return as_ros_name(token) == token;
  });
}

}  // namespace

std::string as_ros_name(std::string_view name) {
  constexpr std::size_t longest = 100;  // leaves room in the 255 letters of a whole topic's name
  const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
  std::string token;
  for (const char letter : name.substr(0, longest)) {
    if ((lower(letter) >= 'a' && lower(letter) <= 'z') || is_digit(letter)) token += letter;
    else if (!token.empty() && token.back() != '_') token += '_';
  }
  return token.empty() || is_digit(token[0]) ? "robot" + token : token;
}

Renames::Renames(Setting topics) {
  const paddock::Node* const mapping = node_of(topics);
  if (mapping == nullptr) return;
  if (!mapping->is_mapping()) throw Error("'topics' must map names to new names", "topics");
  for (std::size_t k = 0; k < mapping->size(); ++k) {
    const std::string_view old_name = mapping->key(k).text, new_name = mapping->value(k).text;
    constexpr std::size_t longest = 120;  // letters, so that a namespace still fits before it
    for (const std::string_view name : {old_name, new_name}) {
      if (!is_topic_name(name) || name.size() > longest)
        throw Error("in 'topics', " + quote(name) + " is not a name that ROS allows", "topics");
    }
    names_.emplace(old_name, new_name);
  }
}

std::string Renames::resolve(const std::string& prefix, std::string_view name) const {
  const std::string space = '/' + prefix;
  auto renamed = names_.find(std::string(space).append(name));
  if (renamed == names_.end()) renamed = names_.find(name);
  if (renamed != names_.end()) name = renamed->second;
  return name.starts_with('/') ? std::string(name) : std::string(space).append(name);
}

void Outlets::send(std::string_view name, std::string_view type, const Writer& message,
                   bool is_latched) {
  auto known = handles_.find(name);
  if (known == handles_.end())
    known = handles_.emplace(name, sink_.open({resolve(name), type, is_latched})).first;
  sink_.publish(known->second, message.bytes());
}

void Outlets::close() {
  for (const auto& [name, handle] : handles_) sink_.close(handle);
  handles_.clear();
}

}  // namespace ros
