// Builds a Document from yaml-cpp's events. yaml-cpp's own tree has no merges, keeps the first of
// two equal keys, follows alias cycles and is several times larger.
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/mark.h>
#include <yaml-cpp/parser.h>

#include <sstream>
#include <unordered_map>

#include "config/document.hpp"
#include "limits.hpp"
#include "paddock/text.hpp"

namespace paddock::core {
namespace {

// Appended to the text. If it turns up inside a value, a quote was left open.
constexpr std::string_view end_comment = "#\x7F";

bool is_utf8(std::string_view text) {
  int awaited = 0;
  for (const char letter : text) {
    const int ones = std::countl_one(static_cast<std::uint8_t>(letter));
    if ((ones == 1) != (awaited > 0) || ones > 4) return false;
    awaited = ones == 1 ? awaited - 1 : std::max(ones - 1, 0);
  }
  return awaited == 0;
}

/// Finds, line by line, the faults that yaml-cpp misreads, misplaces or spends memory on.
class LineCheck {
 public:
  LineCheck(std::string_view text, Location origin) : origin_(origin) {
    for (std::size_t start = 0; start < text.size(); ++line_) {
      const std::size_t end = std::min(text.find('\n', start), text.size());
      check(text.substr(start, end - start));
      start = end + 1;
    }
  }

  /// The first quote that its line doesn't close. That is legal, but rarely meant.
  std::optional<Location> open_quote;

 private:
  Location at(std::size_t column) const {
    return {origin_.source, origin_.line == 0 ? 0 : line_, static_cast<std::uint32_t>(column + 1)};
  }

  void check(std::string_view line) {
    if (const std::size_t zero = line.find('\0'); zero != std::string_view::npos) {
      fail_at(at(zero), "this is not a text file; save it as UTF-8");
    }
    const std::size_t first = line.find_first_not_of(" \t");
    if (first == std::string_view::npos || line[first] == '#') return;
    if (line.find('\t') < first) {
      fail_at(at(line.find('\t')), "a tab indents this line; YAML allows only spaces there");
    }
    char before = ':';  // the last character that wasn't a space
    for (std::size_t i = first; i < line.size(); ++i) {
      const char letter = line[i];
      if (letter == '#' && (line[i - 1] == ' ' || line[i - 1] == '\t')) return;
      if ((letter == '"' || letter == '\'') &&
          std::string_view(":-,[{").find(before) != std::string_view::npos) {
        const std::size_t close = line.find(letter, i + 1);
        if (close != std::string_view::npos) i = close;
        else if (!open_quote) open_quote = at(i);
      } else if (letter == '[' || letter == '{') {
        // Brackets in plain text count too, so this is only a guard on the scanner's memory.
        if (++depth_ > 100 * limit::nesting) fail_at(at(i), "brackets are nested too deeply");
      } else if ((letter == ']' || letter == '}') && depth_ > 0) {
        --depth_;
      }
      if (letter != ' ') before = letter;
    }
  }

  Location origin_;
  std::uint32_t line_ = 1;
  std::size_t depth_ = 0;
};

class TreeBuilder final : public YAML::EventHandler {
 public:
  TreeBuilder(Document& document, Location origin) : document_(document), origin_(origin) {}

  Location at(const YAML::Mark& mark) const {
    if (origin_.line == 0 || mark.is_null()) return origin_;
    return {origin_.source, static_cast<std::uint32_t>(mark.line + 1),
            static_cast<std::uint32_t>(mark.column + 1)};
  }

  const Node& root() { return root_ != nullptr ? *root_ : document_.add({.location = origin_}); }

  void OnDocumentStart(const YAML::Mark& mark) override {
    // yaml-cpp starts one empty document after another at a token that it can't use.
    if (mark.pos == document_start_) fail_at(at(mark), "this character can't stand here");
    document_start_ = mark.pos;
    anchors_.clear();
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    finish({&document_.add({.location = at(mark)})}, anchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    if (value.find(end_comment) != std::string::npos) {
      throw YAML::ParserException(mark, "this quote is never closed");
    }
    if (!is_utf8(value)) fail_at(at(mark), "this text is not UTF-8; save the file as UTF-8");
    finish({&document_.scalar(value, at(mark), tag == "!" || tag.ends_with(":str"))}, anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) fail_at(at(mark), "this alias stands inside its own anchor");
    count(found->second.values, found->second.height, at(mark));
    attach(found->second);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value) override {
    begin(mark, anchor);
  }
  void OnSequenceEnd() override { end(Node::Form::list); }

  void OnMapStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value) override {
    begin(mark, anchor);
  }
  void OnMapEnd() override { end(Node::Form::mapping); }

 private:
  struct Built {
    const Node* node = nullptr;
    std::size_t values = 1, height = 0;  // with aliases expanded
  };
  struct Open {
    Location location;
    YAML::anchor_t anchor;
    std::size_t first_item, values_before, height;
  };

  void count(std::size_t values, std::size_t height, Location location) {
    values_ += values;
    if (values_ > limit::values) {
      fail_at(location, fmt::format("with its aliases expanded, the file holds more than the "
                                    "limit of {} values",
                                    limit::values));
    }
    if (open_.size() + height > limit::nesting) {
      fail_at(location,
              fmt::format("values are nested deeper than the limit of {}", limit::nesting));
    }
  }

  void begin(const YAML::Mark& mark, YAML::anchor_t anchor) {
    count(0, 1, at(mark));
    open_.push_back({at(mark), anchor, items_.size(), values_, 0});
  }

  void end(Node::Form form) {
    const Open open = open_.back();
    open_.pop_back();
    std::span<const Node* const> items = std::span(items_).subspan(open.first_item);
    if (form == Node::Form::mapping) items = merge(items);
    const Node& node = document_.collection(form, items, open.location);
    items_.resize(open.first_item);
    finish({&node, values_ - open.values_before + 1, open.height + 1}, open.anchor);
  }

  void finish(Built built, YAML::anchor_t anchor) {
    count(1, 0, built.node->location);
    if (anchor != YAML::NullAnchor) {
      Node anchored = *built.node;
      anchored.anchored = true;
      built.node = &document_.add(anchored);
      anchors_[anchor] = built;
    }
    attach(built);
  }

  void attach(const Built& built) {
    if (!open_.empty()) {
      items_.push_back(built.node);
      open_.back().height = std::max(open_.back().height, built.height);
    } else if (!built.node->is_null()) {
      if (root_ != nullptr)
        fail_at(built.node->location, "a second YAML document starts here; a file holds one");
      root_ = built.node;
    }
  }

  /// Applies `<<`, and keeps the last value of a repeated key.
  std::span<const Node* const> merge(std::span<const Node* const> pairs) {
    merged_.clear();
    std::unordered_map<std::string_view, std::size_t> places;
    const auto put = [&](const Node* key, const Node* value, bool replace) {
      const auto [place, fresh] = places.try_emplace(key->text, merged_.size());
      if (fresh) merged_.resize(merged_.size() + 2);
      if (!fresh && !replace) return;
      merged_[place->second] = key;
      merged_[place->second + 1] = value;
    };
    for (std::size_t i = 0; i < pairs.size(); i += 2) {
      const Node& key = *pairs[i];
      if (!key.is_scalar()) fail_at(key.location, "a key must be a word, not " + key.description());
      if (key.text != "<<" || key.quoted) {
        put(&key, pairs[i + 1], true);
        continue;
      }
      for (const Node* source : as_list(pairs[i + 1])) {
        if (!source->is_mapping())
          fail_at(key.location, "'<<' takes a mapping or a list of mappings");
        for (std::size_t k = 0; k < source->size(); ++k)
          put(&source->key(k), &source->value(k), false);
      }
    }
    return merged_;
  }

  Document& document_;
  Location origin_;
  const Node* root_ = nullptr;
  std::vector<Open> open_;
  std::vector<const Node*> items_, merged_;
  std::unordered_map<YAML::anchor_t, Built> anchors_;
  std::size_t values_ = 0;
  int document_start_ = -1;
};

}  // namespace

const Node& Document::parse(std::string_view bytes, std::string_view source, bool numbered) {
  const Location origin{keep(source).data(), numbered ? 1U : 0U, 1};
  std::string text = decode_text(bytes);
  const LineCheck lines(text, origin);
  const auto last_line =
      static_cast<std::uint32_t>(std::ranges::count(text, '\n') + (text.ends_with('\n') ? 0 : 1));
  text.append(text.ends_with('\n') ? "" : "\n").append(end_comment).append("\n");
  std::istringstream stream(std::move(text));
  TreeBuilder builder(*this, origin);
  try {
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(builder)) {
    }
  } catch (const YAML::Exception& error) {
    Location location = builder.at(error.mark);
    if (lines.open_quote && lines.open_quote->line <= location.line) {
      fail_at(*lines.open_quote, "this quote is never closed");
    }
    location.line = std::min(location.line, last_line);
    fail_at(location, "this is not valid YAML: " + error.msg);
  }
  return builder.root();
}

}  // namespace paddock::core
