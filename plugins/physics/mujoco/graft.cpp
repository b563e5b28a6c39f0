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

/// Where a model's assets lie.
struct AssetFolders {
  std::filesystem::path meshes, textures;

  AssetFolders(const std::string& path, const XMLElement& root) {
    const XMLElement* const compiler = root.FirstChildElement("compiler");
    const std::filesystem::path folder = std::filesystem::absolute(path).parent_path();
    meshes = folder / attribute(compiler, "meshdir");
    textures = folder / attribute(compiler, "texturedir");
  }

  std::filesystem::path path_of(const XMLElement& asset, std::string_view file) const {
    return (std::string_view(asset.Name()) == "texture" ? textures : meshes) / file;
  }
};

template <class Visit>
void for_each_element(const XMLElement* first, const Visit& visit) {
  for (const XMLElement* element = first; element != nullptr;
       element = element->NextSiblingElement()) {
    visit(*element);
    for_each_element(element->FirstChildElement(), visit);
  }
}

/// MuJoCo looks for every included file, however deep, beside the main one: in `folder`.
void add_includes(const std::filesystem::path& file, const std::filesystem::path& folder,
                  std::set<std::string>& paths) {
  tinyxml2::XMLDocument document;
  document.LoadFile(file.c_str());  // MuJoCo has read it without complaint
  for_each_element(document.RootElement(), [&](const XMLElement& element) {
    if (std::string_view(element.Name()) != "include") return;
    const std::filesystem::path included = folder / attribute(&element, "file");
    if (paths.insert(included.lexically_normal()).second) add_includes(included, folder, paths);
  });
}

struct Renaming {
  std::string prefix;
  AssetFolders folders;

  void apply(XMLElement& element, bool is_default) const {
    const std::string_view tag = element.Name();
    if (const std::filesystem::path file = attribute(&element, "file"); !file.empty()) {
      if (attribute(&element, "name").empty()) element.SetAttribute("name", file.stem().c_str());
      element.SetAttribute("file", folders.path_of(element, file.native()).c_str());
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
  const Renaming renaming{prefix, AssetFolders(path, root)};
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

std::set<std::string> files_read_by(const std::string& path, const std::string& normalized) {
  std::set<std::string> paths;
  add_includes(path, std::filesystem::absolute(path).parent_path(), paths);
  tinyxml2::XMLDocument document;
  if (document.Parse(normalized.c_str()) != tinyxml2::XML_SUCCESS) return paths;  // Graft says why
  const AssetFolders folders(path, *document.RootElement());
  for_each_element(document.RootElement(), [&](const XMLElement& element) {
    for (const auto* own = element.FirstAttribute(); own != nullptr; own = own->Next()) {
      // A cube's texture has fileup, filedown and so on.
      if (std::string_view(own->Name()).starts_with("file") && *own->Value() != '\0')
        paths.insert(folders.path_of(element, own->Value()).lexically_normal());
    }
  });
  return paths;
}

}  // namespace extruded
