#include "config/yaml_writer.hpp"

#include <fmt/core.h>

#include "paddock/text.hpp"

namespace paddock::core {
namespace {

bool needs_no_quotes(std::string_view text) {
  return !text.empty() && text != "-" && std::ranges::all_of(text, [](char letter) {
    return (lower(letter) >= 'a' && lower(letter) <= 'z') ||
           std::string_view("0123456789_.+-/").find(letter) != std::string_view::npos;
  });
}

/// Writes what follows a key's colon or an item's dash, up to the end of its last line.
void write_block(std::string& out, const Node& node, const Document& document, std::size_t indent,
                 bool after_dash) {
  constexpr std::size_t width = 100;
  const std::string line = format_node(node, &document);
  const std::size_t column = out.size() - (out.rfind('\n') + 1);
  const bool flat =
      std::ranges::none_of(node.items, [](const Node* item) { return item->is_mapping(); });
  if (node.items.empty() || node.is_list_of_numbers() ||
      (indent > 2 && flat && column + line.size() < width)) {
    out += (out.empty() ? "" : " ") + line + '\n';
    return;
  }
  if (!out.empty() && !after_dash) out += '\n';
  for (std::size_t i = 0; i < node.size(); ++i) {
    out.append(after_dash && i == 0 ? 1 : indent, ' ');
    out += node.is_list() ? "-" : format_node(node.key(i)) + ':';
    write_block(out, node.is_list() ? *node.items[i] : node.value(i), document, indent + 2,
                node.is_list());
  }
}

}  // namespace

std::string format_node(const Node& node, const Document* document) {
  if (node.is_null()) return "null";
  if (node.is_scalar()) {
    if (document != nullptr && document->files.contains(&node))
      return quote(document->files.at(&node));
    return needs_no_quotes(node.text) && !node.quoted ? std::string(node.text) : quote(node.text);
  }
  std::string text;
  for (std::size_t i = 0; i < node.items.size(); ++i) {
    if (i > 0) text += node.is_mapping() && i % 2 == 1 ? ": " : ", ";
    text += format_node(*node.items[i], document);
  }
  return node.is_list() ? "[" + text + "]" : "{" + text + "}";
}

std::string format_json(const Node& node) {
  if (node.is_null()) return "null";
  if (const std::optional<double> number = node.number()) {
    if (std::isnan(*number)) return "NaN";
    if (std::isinf(*number)) return *number > 0 ? "Infinity" : "-Infinity";
    return node.text.find('.') != std::string_view::npos ? fmt::format("{:#}", *number)
                                                         : fmt::format("{}", *number);
  }
  if (const std::optional<bool> truth = node.boolean()) return *truth ? "true" : "false";
  if (node.is_scalar()) return quote(node.text);
  std::string text;
  for (std::size_t i = 0; i < node.size(); ++i) {
    if (i > 0) text += ',';
    text += node.is_list()
                ? format_json(*node.items[i])
                : fmt::format("{}:{}", quote(node.key(i).text), format_json(node.value(i)));
  }
  return node.is_list() ? fmt::format("[{}]", text) : fmt::format("{{{}}}", text);
}

std::string format_file(const Node& root, const Document& document) {
  std::string text;
  write_block(text, root, document, 0, false);
  return text;
}

}  // namespace paddock::core
