#include "graft.hpp"

#include <tinyxml2.h>

#include <filesystem>
#include <paddock/text.hpp>

namespace extruded {
namespace {

using tinyxml2::XMLElement;

bool is_among(std::string_view word, std::string_view words) {
  const std::vector<std::string_view> all = paddock::split(words, ' ');
  return std::ranges::find(all, word) != all.end();
}

constexpr std::string_view naming_attributes =
    "name class childclass mesh material texture hfield target body body1 body2 geom geom1 geom2 "
    "joint joint1 joint2 jointinparent site sidesite cranksite slidersite refsite tendon tendon1 "
    "tendon2";

std::string_view attribute(const XMLElement* element, const char* name) {
  const char* const value = element != nullptr ? element->Attribute(name) : nullptr;
  return value != nullptr ? value : "";
}

struct Renaming {
  std::string prefix;
  std::filesystem::path meshes, textures;

  void apply(XMLElement& element, bool is_default) const {
    const std::string_view tag = element.Name();
    if (const std::filesystem::path file = attribute(&element, "file"); !file.empty()) {
      if (attribute(&element, "name").empty()) element.SetAttribute("name", file.stem().c_str());
      element.SetAttribute("file", ((tag == "texture" ? textures : meshes) / file).c_str());
    }
    // What had the file's top class by default must now ask for it.
    if (!is_default && attribute(&element, "class").empty() &&
        is_among(tag, "mesh material general spatial fixed pair connect weld"))
      element.SetAttribute("class", "main");
    for (const tinyxml2::XMLAttribute* own = element.FirstAttribute(); own != nullptr;
         own = own->Next()) {
      if (is_among(own->Name(), naming_attributes) && std::string_view(own->Value()) != "world")
        element.SetAttribute(own->Name(), (prefix + own->Value()).c_str());
    }
    for (XMLElement *child = element.FirstChildElement(), *next = nullptr; child != nullptr;
         child = next) {
      next = child->NextSiblingElement();
      if (!is_default && (is_among(attribute(child, "type"), "free plane") ||
                          is_among(child->Name(), "freejoint light")))
        element.DeleteChild(child);
      else apply(*child, is_default);
    }
  }
};

std::string text_of(const XMLElement& element) {
  tinyxml2::XMLPrinter printer;
  element.Accept(&printer);
  return printer.CStr();
}

}  // namespace

Graft::Graft(const std::string& path, const std::string& normalized, const std::string& prefix) {
  tinyxml2::XMLDocument document;
  if (document.Parse(normalized.c_str()) != tinyxml2::XML_SUCCESS)
    throw paddock::Error(path + ": " + document.ErrorStr(), "name");
  XMLElement& root = *document.RootElement();
  const XMLElement* const compiler = root.FirstChildElement("compiler");
  const std::filesystem::path folder = std::filesystem::absolute(path).parent_path();
  const Renaming renaming{prefix, folder / attribute(compiler, "meshdir"),
                          folder / attribute(compiler, "texturedir")};
  if (root.FirstChildElement("default") == nullptr)
    root.InsertFirstChild(document.NewElement("default"));
  root.FirstChildElement("default")->SetAttribute("class", "main");
  for (XMLElement* section = root.FirstChildElement(); section != nullptr;
       section = section->NextSiblingElement()) {
    const std::string_view tag = section->Name();
    renaming.apply(*section, tag == "default");
    if (tag == "default") sections += "<default>\n" + text_of(*section) + "</default>\n";
    if (is_among(tag, "asset contact equality tendon actuator")) sections += text_of(*section);
    for (const XMLElement* part = section->FirstChildElement();
         tag == "worldbody" && part != nullptr; part = part->NextSiblingElement())
      body += text_of(*part);
  }
}

}  // namespace extruded
