// Reading XML with TinyXML-2.
#pragma once

#include <fmt/core.h>
#include <tinyxml2.h>

#include <paddock/text.hpp>

namespace scene {

using tinyxml2::XMLDocument;
using tinyxml2::XMLElement;

inline std::string read_xml_text(const std::string& path) {
  constexpr std::size_t max_bytes = 64 << 20;
  return paddock::decode_text(paddock::read_file(path, max_bytes));
}

/// The document has a root element.
inline std::unique_ptr<XMLDocument> read_xml(const std::string& path) {
  auto document = std::make_unique<XMLDocument>();
  if (document->Parse(read_xml_text(path).c_str()) != tinyxml2::XML_SUCCESS) {
    throw paddock::Error(fmt::format("{} is not well-formed XML at line {} ({})",
                                     paddock::quote(path), document->ErrorLineNum(),
                                     document->ErrorName()));
  }
  if (document->RootElement() == nullptr)
    throw paddock::Error(paddock::quote(path) + " has no XML element");
  return document;
}

/// Those of this name, or all.
template <class Element>
std::vector<Element*> children_of(Element& parent, const char* name = nullptr) {
  std::vector<Element*> children;
  for (Element* child = parent.FirstChildElement(name); child != nullptr;
       child = child->NextSiblingElement(name))
    children.push_back(child);
  return children;
}

/// Empty if there is no such element. A comment within the text counts as a space.
inline std::string text_of(const XMLElement* element) {
  if (element == nullptr) return {};
  std::string text;
  for (const auto* child = element->FirstChild(); child != nullptr; child = child->NextSibling()) {
    if (child->ToText() != nullptr) text.append(" ").append(child->Value());
  }
  return std::string(paddock::trim(text));
}

inline std::string attribute_of(const XMLElement& element, const char* name) {
  return element.Attribute(name) != nullptr ? element.Attribute(name) : "";
}

}  // namespace scene
