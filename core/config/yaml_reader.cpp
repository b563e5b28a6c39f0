// Builds a Document from yaml-cpp's events. yaml-cpp's own tree has no merges, keeps the first of
// two equal keys, follows alias cycles and is several times larger.
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/mark.h>
#include <yaml-cpp/parser.h>

#include <sstream>
#include <unordered_map>

#include "base/limits.hpp"
#include "config/document.hpp"
#include "config/line_check.hpp"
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

std::uint32_t line_of(const YAML::Mark& mark) { return static_cast<std::uint32_t>(mark.line + 1); }

class TreeBuilder final : public YAML::EventHandler {
 public:
  TreeBuilder(Document& document, LineCheck& lines, Location origin)
      : document_(document), lines_(lines), origin_(origin) {}

  Location at(const YAML::Mark& mark) const {
    if (origin_.line == 0 || mark.is_null()) return origin_;
    return {origin_.source, line_of(mark), static_cast<std::uint32_t>(mark.column + 1)};
  }

  const Node& root() {
    lines_.check_tabs_before(UINT32_MAX, follows_text_);
    return root_ != nullptr ? *root_ : document_.add({.location = origin_});
  }

  void OnDocumentStart(const YAML::Mark& mark) override {
    // yaml-cpp starts one empty document after another at a token that it can't use.
    if (mark.pos == document_start_) fail_at(at(mark), "this character is not allowed here");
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
    reach(mark);
    const bool is_plain = tag == "?";
    follows_text_ = !is_plain;
    if (const auto place = is_plain ? find_false_space(value) : std::nullopt) {
      lines_.explain_error_at(line_of(mark));  // which knows the column
      fail_at(at(mark), describe_false_space(value.substr(*place)));
    }
    const Node node{.form = Node::Form::scalar,
                    .quoted = tag == "!" || tag.ends_with(":str"),
                    .touches_comma = mark.pos == scalar_end_ + 1,
                    .location = at(mark),
                    .text = document_.keep(value)};
    scalar_end_ = mark.pos + static_cast<int>(value.size());
    finish({&document_.add(node)}, anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    reach(mark);
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) fail_at(at(mark), "this alias is used inside its own anchor");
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

  /// Notes that a value begins here.
  void reach(const YAML::Mark& mark) {
    lines_.check_tabs_before(line_of(mark), follows_text_);
    follows_text_ = false;
  }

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
    reach(mark);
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
        fail_at(built.node->location,
                "a second YAML document starts here; a file may have only one");
      root_ = built.node;
    }
  }

  /// Applies `<<` as PyYAML does. A mapping's own keys win, then those of its last `<<`, and in a
  /// list of mappings those of the first. A repeated key keeps its last value.
  std::span<const Node* const> merge(std::span<const Node* const> pairs) {
    merged_.clear();
    std::unordered_map<std::string_view, std::size_t> places;
    const auto put = [&](const Node* key, const Node* value) {
      const auto [place, fresh] = places.try_emplace(key->text, merged_.size());
      if (fresh) merged_.resize(merged_.size() + 2);
      merged_[place->second] = key;
      merged_[place->second + 1] = value;
    };
    const auto is_merge = [](const Node& key) { return key.text == "<<" && !key.quoted; };
    for (std::size_t i = 0; i < pairs.size(); i += 2) {
      const Node& key = *pairs[i];
      if (!key.is_scalar()) fail_at(key.location, "a key must be a word, not " + describe(key));
      if (!is_merge(key)) continue;
      const std::span<const Node* const> sources = as_list(pairs[i + 1]);
      for (auto source = sources.rbegin(); source != sources.rend(); ++source) {
        const Node& mapping = **source;
        if (!mapping.is_mapping())
          fail_at(key.location, "'<<' takes a mapping or a list of mappings");
        for (std::size_t k = 0; k < mapping.size(); ++k) put(&mapping.key(k), &mapping.value(k));
      }
    }
    for (std::size_t i = 0; i < pairs.size(); i += 2) {
      if (!is_merge(*pairs[i])) put(pairs[i], pairs[i + 1]);
    }
    return merged_;
  }

  Document& document_;
  LineCheck& lines_;
  Location origin_;
  const Node* root_ = nullptr;
  std::vector<Open> open_;
  std::vector<const Node*> items_, merged_;
  std::unordered_map<YAML::anchor_t, Built> anchors_;
  std::size_t values_ = 0;
  int document_start_ = -1;
  int scalar_end_ = -2;        // in the text, of the last one
  bool follows_text_ = false;  // the last value was a quoted or a block scalar
};

}  // namespace

const Node& Document::parse(std::string_view bytes, std::string_view source, bool numbered) {
  const Location origin{keep(source).data(), numbered ? 1U : 0U, 1};
  std::string text = decode_text(bytes);
  LineCheck lines(text, origin);
  const auto last_line =
      static_cast<std::uint32_t>(std::ranges::count(text, '\n') + (text.ends_with('\n') ? 0 : 1));
  text.append(text.ends_with('\n') ? "" : "\n").append(end_comment).append("\n");
  std::istringstream stream(std::move(text));
  TreeBuilder builder(*this, lines, origin);
  try {
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(builder)) {
    }
  } catch (const YAML::Exception& error) {
    lines.explain_error_at(line_of(error.mark));
    Location location = builder.at(error.mark);
    location.line = std::min(location.line, last_line);
    fail_at(location, "this is not valid YAML: " + error.msg);
  }
  return builder.root();
}

}  // namespace paddock::core
