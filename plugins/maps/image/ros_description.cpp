#include "ros_description.hpp"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <filesystem>
#include <map>
#include <paddock/text.hpp>

namespace {

using namespace paddock;
namespace fs = std::filesystem;

class Reader {
 public:
  explicit Reader(std::string path) : path_(std::move(path)) {
    const YAML::Node root = parse();
    if (!root.IsMap()) fail(root.Mark(), "a ROS map has the keys image, resolution and origin");
    for (const auto& pair : root) {
      const std::string& key = pair.first.Scalar();
      lines_[lower_case(key)] = pair.first.Mark();
      values_[lower_case(key)].reset(pair.second);
    }
  }

  RosDescription read() const {
    const YAML::Node origin = value_of("origin");
    if (!origin.IsSequence() || origin.size() != 3) {
      const bool is_long = origin.IsSequence() && origin.size() > 3;
      refuse("origin", is_long ? "takes [x, y, yaw], with decimal points and not decimal commas"
                               : "takes [x, y, yaw]");
    }
    constexpr double furthest = 1e8, full_turn = 7;  // m; rad, rounded up
    constexpr double finest = 1e-6, coarsest = 1e6;  // m
    RosDescription description{
        .image = find_image(),
        .resolution = number("resolution", value_of("resolution"), finest, coarsest),
        .occupied_thresh = number("occupied_thresh", value_of("occupied_thresh"), 0, 1),
        .free_thresh = number("free_thresh", value_of("free_thresh"), 0, 1),
        .origin = {number("origin", origin[0], -furthest, furthest),
                   number("origin", origin[1], -furthest, furthest),
                   number("origin", origin[2], -full_turn, full_turn)},
        .negate = boolean("negate"),
        .mode = static_cast<RosDescription::Mode>(choice("mode", {"trinary", "scale", "raw"}))};
    if (description.free_thresh > description.occupied_thresh)
      refuse("free_thresh", "is above 'occupied_thresh'");
    return description;
  }

 private:
  [[noreturn]] void fail(const YAML::Mark& mark, std::string_view why) const {
    throw Error(fmt::format("{}:{}: {}", path_, std::max(mark.line, 0) + 1, why), "path");
  }

  [[noreturn]] void refuse(const std::string& key, std::string_view why) const {
    fail(lines_.contains(key) ? lines_.at(key) : YAML::Mark(), fmt::format("'{}' {}", key, why));
  }

  YAML::Node parse() const {
    constexpr std::size_t most_bytes = 1 << 20;
    const std::string text = decode_text(read_file(path_, most_bytes));
    check_letters(text);
    try {
      return YAML::Load(text);
    } catch (const YAML::Exception& error) {
      fail(error.mark, "this is not valid YAML: " + printable(error.msg));
    }
  }

  /// YAML would blame something else for these.
  void check_letters(std::string_view text) const {
    constexpr std::string_view no_break_space = "\u00A0";
    YAML::Mark mark;
    for (const std::string_view line : split(text, '\n')) {
      if (line.find('\0') != std::string_view::npos)
        fail(mark, "this line has a NUL byte; save the file as UTF-8 text");
      // Further on in a line, it may be part of the image's name.
      const std::size_t colon = line.find(':');
      const std::string_view lead = line.substr(0, colon + 1 + no_break_space.size());
      if (!trim(line).starts_with('#') && lead.find(no_break_space) != std::string_view::npos)
        fail(mark, "this line has a no-break space; type a plain space in its place");
      ++mark.line;
    }
  }

  YAML::Node value_of(const std::string& key) const {
    if (!values_.contains(key)) refuse(key, "is missing" + slip_for(key));
    if (values_.at(key).IsNull()) refuse(key, "has no value");
    return values_.at(key);
  }

  std::string slip_for(std::string_view missing) const {
    std::vector<std::string_view> given;
    for (const auto& [key, value] : values_) {
      if (key != "occupied_thresh" && key != "free_thresh") given.emplace_back(key);
    }
    const std::string_view slip = nearest_word(missing, given);
    return slip.empty() ? "" : fmt::format("; is {} meant for it?", quote(slip));
  }

  static std::string shown(const YAML::Node& node) {
    if (node.IsScalar()) return quote(node.Scalar());
    return node.IsNull() ? "null" : "a list or a mapping";
  }

  double number(const std::string& key, const YAML::Node& node, double least, double most) const {
    const double value = parse_number(node.Scalar()).value_or(std::nan(""));
    if (value >= least && value <= most) return value;
    const bool has_comma = node.Scalar().find(',') != std::string::npos;
    refuse(key, fmt::format("takes a number from {:g} to {:g}, not {}{}", least, most, shown(node),
                            has_comma ? "; write a decimal point" : ""));
  }

  /// The place of the key's value among `words`. The first is the default.
  std::ptrdiff_t choice(const std::string& key,
                        std::initializer_list<std::string_view> words) const {
    if (!values_.contains(key)) return 0;
    const YAML::Node node = value_of(key);
    const auto* const word = std::ranges::find(words, lower_case(node.Scalar()));
    if (word == words.end())
      refuse(key, fmt::format("takes one of {}, not {}", fmt::join(words, ", "), shown(node)));
    return word - words.begin();
  }

  bool boolean(const std::string& key) const {
    return choice(key, {"0", "1", "false", "true", "no", "yes", "off", "on"}) % 2 == 1;  // in pairs
  }

  /// Nav2 looks only beside the YAML file, but map savers have written paths from their own folder.
  std::string find_image() const {
    const YAML::Node node = value_of("image");
    if (node.Scalar().empty()) refuse("image", "takes a file's name");
    const fs::path given = node.Scalar();
    std::error_code absent;
    const fs::path folder = fs::absolute(path_).parent_path();
    if (fs::is_regular_file(folder / given, absent)) return folder / given;
    // A map that was saved from another folder may name its image by the way from there.
    const fs::path beside = folder / given.filename();
    if (fs::equivalent(given, beside, absent)) return beside;
    refuse("image", fmt::format("names {}, which {}", shown(node),
                                given.is_absolute() ? "is not a file" : "is not beside this file"));
  }

  std::string path_;
  std::map<std::string, YAML::Node> values_;
  std::map<std::string, YAML::Mark> lines_;
};

}  // namespace

RosDescription read_ros_description(const std::string& path) { return Reader(path).read(); }
