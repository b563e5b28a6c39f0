#include "colors.hpp"

namespace irsim {
namespace {

using namespace paddock;

struct Named {
  std::string_view name;
  std::uint32_t rgb;
};

// The named colours of CSS Color Level 4.
constexpr std::array<Named, 148> css{{{"aliceblue", 0xF0F8FF},
                                      {"antiquewhite", 0xFAEBD7},
                                      {"aqua", 0x00FFFF},
                                      {"aquamarine", 0x7FFFD4},
                                      {"azure", 0xF0FFFF},
                                      {"beige", 0xF5F5DC},
                                      {"bisque", 0xFFE4C4},
                                      {"black", 0x000000},
                                      {"blanchedalmond", 0xFFEBCD},
                                      {"blue", 0x0000FF},
                                      {"blueviolet", 0x8A2BE2},
                                      {"brown", 0xA52A2A},
                                      {"burlywood", 0xDEB887},
                                      {"cadetblue", 0x5F9EA0},
                                      {"chartreuse", 0x7FFF00},
                                      {"chocolate", 0xD2691E},
                                      {"coral", 0xFF7F50},
                                      {"cornflowerblue", 0x6495ED},
                                      {"cornsilk", 0xFFF8DC},
                                      {"crimson", 0xDC143C},
                                      {"cyan", 0x00FFFF},
                                      {"darkblue", 0x00008B},
                                      {"darkcyan", 0x008B8B},
                                      {"darkgoldenrod", 0xB8860B},
                                      {"darkgray", 0xA9A9A9},
                                      {"darkgreen", 0x006400},
                                      {"darkgrey", 0xA9A9A9},
                                      {"darkkhaki", 0xBDB76B},
                                      {"darkmagenta", 0x8B008B},
                                      {"darkolivegreen", 0x556B2F},
                                      {"darkorange", 0xFF8C00},
                                      {"darkorchid", 0x9932CC},
                                      {"darkred", 0x8B0000},
                                      {"darksalmon", 0xE9967A},
                                      {"darkseagreen", 0x8FBC8F},
                                      {"darkslateblue", 0x483D8B},
                                      {"darkslategray", 0x2F4F4F},
                                      {"darkslategrey", 0x2F4F4F},
                                      {"darkturquoise", 0x00CED1},
                                      {"darkviolet", 0x9400D3},
                                      {"deeppink", 0xFF1493},
                                      {"deepskyblue", 0x00BFFF},
                                      {"dimgray", 0x696969},
                                      {"dimgrey", 0x696969},
                                      {"dodgerblue", 0x1E90FF},
                                      {"firebrick", 0xB22222},
                                      {"floralwhite", 0xFFFAF0},
                                      {"forestgreen", 0x228B22},
                                      {"fuchsia", 0xFF00FF},
                                      {"gainsboro", 0xDCDCDC},
                                      {"ghostwhite", 0xF8F8FF},
                                      {"gold", 0xFFD700},
                                      {"goldenrod", 0xDAA520},
                                      {"gray", 0x808080},
                                      {"green", 0x008000},
                                      {"greenyellow", 0xADFF2F},
                                      {"grey", 0x808080},
                                      {"honeydew", 0xF0FFF0},
                                      {"hotpink", 0xFF69B4},
                                      {"indianred", 0xCD5C5C},
                                      {"indigo", 0x4B0082},
                                      {"ivory", 0xFFFFF0},
                                      {"khaki", 0xF0E68C},
                                      {"lavender", 0xE6E6FA},
                                      {"lavenderblush", 0xFFF0F5},
                                      {"lawngreen", 0x7CFC00},
                                      {"lemonchiffon", 0xFFFACD},
                                      {"lightblue", 0xADD8E6},
                                      {"lightcoral", 0xF08080},
                                      {"lightcyan", 0xE0FFFF},
                                      {"lightgoldenrodyellow", 0xFAFAD2},
                                      {"lightgray", 0xD3D3D3},
                                      {"lightgreen", 0x90EE90},
                                      {"lightgrey", 0xD3D3D3},
                                      {"lightpink", 0xFFB6C1},
                                      {"lightsalmon", 0xFFA07A},
                                      {"lightseagreen", 0x20B2AA},
                                      {"lightskyblue", 0x87CEFA},
                                      {"lightslategray", 0x778899},
                                      {"lightslategrey", 0x778899},
                                      {"lightsteelblue", 0xB0C4DE},
                                      {"lightyellow", 0xFFFFE0},
                                      {"lime", 0x00FF00},
                                      {"limegreen", 0x32CD32},
                                      {"linen", 0xFAF0E6},
                                      {"magenta", 0xFF00FF},
                                      {"maroon", 0x800000},
                                      {"mediumaquamarine", 0x66CDAA},
                                      {"mediumblue", 0x0000CD},
                                      {"mediumorchid", 0xBA55D3},
                                      {"mediumpurple", 0x9370DB},
                                      {"mediumseagreen", 0x3CB371},
                                      {"mediumslateblue", 0x7B68EE},
                                      {"mediumspringgreen", 0x00FA9A},
                                      {"mediumturquoise", 0x48D1CC},
                                      {"mediumvioletred", 0xC71585},
                                      {"midnightblue", 0x191970},
                                      {"mintcream", 0xF5FFFA},
                                      {"mistyrose", 0xFFE4E1},
                                      {"moccasin", 0xFFE4B5},
                                      {"navajowhite", 0xFFDEAD},
                                      {"navy", 0x000080},
                                      {"oldlace", 0xFDF5E6},
                                      {"olive", 0x808000},
                                      {"olivedrab", 0x6B8E23},
                                      {"orange", 0xFFA500},
                                      {"orangered", 0xFF4500},
                                      {"orchid", 0xDA70D6},
                                      {"palegoldenrod", 0xEEE8AA},
                                      {"palegreen", 0x98FB98},
                                      {"paleturquoise", 0xAFEEEE},
                                      {"palevioletred", 0xDB7093},
                                      {"papayawhip", 0xFFEFD5},
                                      {"peachpuff", 0xFFDAB9},
                                      {"peru", 0xCD853F},
                                      {"pink", 0xFFC0CB},
                                      {"plum", 0xDDA0DD},
                                      {"powderblue", 0xB0E0E6},
                                      {"purple", 0x800080},
                                      {"rebeccapurple", 0x663399},
                                      {"red", 0xFF0000},
                                      {"rosybrown", 0xBC8F8F},
                                      {"royalblue", 0x4169E1},
                                      {"saddlebrown", 0x8B4513},
                                      {"salmon", 0xFA8072},
                                      {"sandybrown", 0xF4A460},
                                      {"seagreen", 0x2E8B57},
                                      {"seashell", 0xFFF5EE},
                                      {"sienna", 0xA0522D},
                                      {"silver", 0xC0C0C0},
                                      {"skyblue", 0x87CEEB},
                                      {"slateblue", 0x6A5ACD},
                                      {"slategray", 0x708090},
                                      {"slategrey", 0x708090},
                                      {"snow", 0xFFFAFA},
                                      {"springgreen", 0x00FF7F},
                                      {"steelblue", 0x4682B4},
                                      {"tan", 0xD2B48C},
                                      {"teal", 0x008080},
                                      {"thistle", 0xD8BFD8},
                                      {"tomato", 0xFF6347},
                                      {"turquoise", 0x40E0D0},
                                      {"violet", 0xEE82EE},
                                      {"wheat", 0xF5DEB3},
                                      {"white", 0xFFFFFF},
                                      {"whitesmoke", 0xF5F5F5},
                                      {"yellow", 0xFFFF00},
                                      {"yellowgreen", 0x9ACD32}}};

// Matplotlib's "tab:NAME" colours, which in this order are also "C0" to "C9".
constexpr std::array<Named, 10> tableau{{{"blue", 0x1F77B4},
                                         {"orange", 0xFF7F0E},
                                         {"green", 0x2CA02C},
                                         {"red", 0xD62728},
                                         {"purple", 0x9467BD},
                                         {"brown", 0x8C564B},
                                         {"pink", 0xE377C2},
                                         {"gray", 0x7F7F7F},
                                         {"olive", 0xBCBD22},
                                         {"cyan", 0x17BECF}}};

constexpr std::array<Named, 8> letters{{{"b", 0x0000FF},
                                        {"g", 0x008000},
                                        {"r", 0xFF0000},
                                        {"c", 0x00BFBF},
                                        {"m", 0xBF00BF},
                                        {"y", 0xBFBF00},
                                        {"k", 0x000000},
                                        {"w", 0xFFFFFF}}};

std::optional<Color> look_up(std::span<const Named> table, std::string_view name) {
  for (const Named& entry : table) {
    if (equal_ignoring_case(entry.name, name)) return rgb(entry.rgb);
  }
  return std::nullopt;
}

/// From rgb, rgba, rrggbb or rrggbbaa.
std::optional<Color> parse_hex(std::string_view digits) {
  constexpr std::size_t channels = 4;
  const bool has_single_digits = digits.size() <= channels;
  std::string full;
  for (const char digit : digits) full.append(has_single_digits ? 2 : 1, digit);
  if (full.size() == 2 * (channels - 1)) full += "FF";  // opaque
  std::uint32_t rgba = 0;
  const char* const end = full.data() + full.size();
  if (full.size() != 2 * channels || std::from_chars(full.data(), end, rgba, 16).ptr != end)
    return std::nullopt;
  Color color = rgb(rgba >> 8);
  color.a = static_cast<float>(rgba & 0xFF) / 0xFF;
  return color;
}

std::optional<Color> parse_color(const Node& node) {
  const std::string_view text = node.text;
  if (text.starts_with('#')) return parse_hex(text.substr(1));
  if (equal_ignoring_case(text, "none")) return Color{0, 0, 0, 0};
  constexpr std::string_view tableau_prefix = "tab:";
  if (equal_ignoring_case(text.substr(0, tableau_prefix.size()), tableau_prefix)) {
    return look_up(tableau, text.ends_with("grey") ? "gray" : text.substr(tableau_prefix.size()));
  }
  if (text.size() >= 2 && lower(text[0]) == 'c' &&
      text.find_first_not_of("0123456789", 1) == std::string_view::npos) {
    return rgb(tableau[static_cast<std::size_t>(text.back() - '0')].rgb);
  }
  if (const double grey = parse_number(text).value_or(-1); node.quoted && grey >= 0 && grey <= 1) {
    return Color{static_cast<float>(grey), static_cast<float>(grey), static_cast<float>(grey)};
  }
  return text.size() == 1 ? look_up(letters, text) : look_up(css, text);
}

}  // namespace

void read_matplotlib_color(ColorName& name) {
  name.color = parse_color(name.node);
  if (name.color) return;
  std::array<std::string_view, css.size()> names;
  std::ranges::transform(css, names.begin(), &Named::name);
  name.nearest_name = nearest_word(name.node.text, names);
}

}  // namespace irsim
