#include "sim/command_line.hpp"

#include <fmt/core.h>

#include <boost/program_options.hpp>
#include <map>
#include <paddock/text.hpp>
#include <sstream>

#include "common/characters.hpp"

namespace paddock::tools {
namespace {

namespace po = boost::program_options;

// An abbreviation that works today would break when a tool gains an option.
constexpr int style =
    po::command_line_style::default_style & ~po::command_line_style::allow_guessing;

constexpr unsigned help_columns = 100;
constexpr int any_number = -1;  // of positional arguments

std::string upper_case(std::string text) {
  for (char& letter : text) letter = upper(letter);
  return text;
}

bool takes_numbers(const Param& param) {
  return param.type->form == ParamType::Form::list &&
         param.type->item->form == ParamType::Form::number;
}

class Options {
 public:
  Options(Host& host, const Descriptor& tool) : tool_(tool) {
    host.describe(tool, [&](const ParamInfo& info) { add(info); });
    named_.add_options()("plugin-path", po::value<std::string>()->value_name("DIR"),
                         "Also look for plugins in this folder");
    named_.add_options()("help,h", "Show this help");
  }

  std::string help() const {
    std::ostringstream text;
    text << fmt::format("Usage: sim {}{} [OPTIONS]\n\n{}.\n\n", tool_.name, usage_, tool_.summary)
         << (positional_help_.empty() ? "" : "Arguments:\n" + positional_help_ + "\n") << named_;
    return text.str();
  }

  /// Each value with its parameter's name, or nothing if help was asked for.
  std::optional<std::vector<std::pair<std::string_view, std::string>>> parse(
      const std::vector<std::string>& words) const {
    try {
      po::options_description all;
      all.add(named_).add(hidden_);
      const po::parsed_options parsed =
          po::command_line_parser(words).options(all).positional(positions_).style(style).run();
      std::vector<std::pair<std::string_view, std::string>> values;
      for (const po::option& option : parsed.options) {
        if (option.string_key == "help") return std::nullopt;
        const Param& param = *params_.at(option.string_key);
        const std::string value = option.value.empty() ? "true" : option.value.front();
        for (const std::string_view item :
             takes_numbers(param) ? split(value, ',') : std::vector{std::string_view(value)})
          values.emplace_back(param.name, item);
      }
      for (const auto& [option, param] : params_) {
        const std::string_view name = param->name;
        if (!param->is_required ||
            std::ranges::any_of(values, [&](const auto& value) { return value.first == name; }))
          continue;
        fail((param->is_positional ? upper_case(option) : "--" + option) + " is missing");
      }
      return values;
    } catch (const po::unknown_option& error) {
      fail_for_unknown(error.get_option_name());
    } catch (const po::too_many_positional_options_error&) {
      fail("there are too many arguments");
    } catch (const po::error& error) {
      fail(error.what());
    }
  }

 private:
  [[noreturn]] void fail_for_unknown(const std::string& word) const {
    std::vector<std::string_view> known;
    for (const auto& [option, param] : params_) known.emplace_back(option);
    const std::string given = word.substr(0, word.find('='));
    const std::size_t dashes = std::min(given.find_first_not_of('-'), given.size());
    const std::string_view nearest = nearest_word(given.substr(dashes), known);
    fail(fmt::format("unknown option {}{}", quote(given),
                     nearest.empty() ? "" : fmt::format("; did you mean --{}?", nearest)));
  }

  [[noreturn]] void fail(const std::string& problem) const {
    throw Error(
        fmt::format("sim {0}: error: {1}\nUsage: sim {0}{2} [OPTIONS]; see 'sim {0} --help'",
                    tool_.name, problem, usage_));
  }

  void add(const ParamInfo& info) {
    const Param& param = *info.param;
    std::string option(info.name);
    std::ranges::replace(option, '_', '-');
    params_[option] = &param;
    const bool many = param.type->form == ParamType::Form::list;
    if (param.is_positional) {
      const std::string word = upper_case(option) + (many ? "..." : "");
      hidden_.add_options()(option.c_str(), po::value<std::string>());
      positions_.add(option.c_str(), many ? any_number : 1);
      usage_ += param.is_required ? " " + word : " [" + word + "]";
      positional_help_ += fmt::format("  {:<22}{}\n", word, param.help);
      return;
    }
    if (param.letter != 0) option += {',', param.letter};
    std::string help = param.help;
    if (param.type->form == ParamType::Form::boolean) {
      named_.add_options()(option.c_str(), help.c_str());
      return;
    }
    if (*param.choices != '\0') help += fmt::format(": {}", info.type);
    if (many) help += takes_numbers(param) ? " (with commas between them)" : " (may be repeated)";
    if (!info.default_value.empty()) help += fmt::format(" (default {})", info.default_value);
    named_.add_options()(
        option.c_str(),
        po::value<std::string>()->value_name(*param.unit != '\0' ? param.unit : "VALUE"),
        help.c_str());
  }

  const Descriptor& tool_;
  std::map<std::string, const Param*> params_;
  po::options_description named_{"Options", help_columns}, hidden_;
  po::positional_options_description positions_;
  std::string usage_, positional_help_;
};

}  // namespace

int run_tool_with(Host& host, const Descriptor& tool, const std::vector<std::string>& words) {
  const Options options(host, tool);
  const auto values = options.parse(words);
  if (!values) {
    fmt::print("{}", options.help());
    return 0;
  }
  std::vector<Argument> arguments;
  for (const auto& [name, value] : *values) arguments.push_back({name, value});
  return host.run(tool, arguments);
}

std::vector<std::string> take_plugin_folders(std::vector<std::string>& words) {
  constexpr std::string_view option = "--plugin-path";
  std::vector<std::string> folders;
  for (auto word = words.begin(); word != words.end() && *word != "--";) {
    if (*word == option) {
      if (word + 1 == words.end()) throw Error("--plugin-path needs a folder");
      folders.push_back(word[1]);
      word = words.erase(word, word + 2);
    } else if (word->starts_with(std::string(option) + "=")) {
      folders.push_back(word->substr(option.size() + 1));
      word = words.erase(word);
    } else {
      ++word;
    }
  }
  return folders;
}

}  // namespace paddock::tools
