#include "inspector.hpp"

#include <fmt/core.h>
#include <imgui.h>

#include "../common/camera.hpp"
#include "colors.hpp"

namespace drawing {
namespace {

/// In s: six times the median.
double longest_usual_interval(const std::deque<Vec2>& samples) {
  std::vector<double> intervals;
  for (std::size_t k = 1; k < samples.size(); ++k)
    intervals.push_back(samples[k].x - samples[k - 1].x);
  std::ranges::sort(intervals);
  return intervals.empty() ? 0 : 6 * intervals[(intervals.size() - 1) / 2];
}

}  // namespace

void Inspector::remember(const Picture& picture) {
  constexpr std::size_t most_samples = 2000;
  if (picture.selected != sampled_) samples_.clear();
  sampled_ = picture.selected;
  while (!samples_.empty() && samples_.back().x >= picture.time) samples_.pop_back();
  const auto fact = std::ranges::find(picture.facts, plotted_, &Fact::name);
  const double value = fact != picture.facts.end() ? fact->value.value_or(infinity) : infinity;
  if (std::isfinite(value)) samples_.push_back({picture.time, value});
  if (samples_.size() > most_samples) samples_.pop_front();
}

void Inspector::draw_plot() const {
  constexpr float height = 50;  // pixels
  if (samples_.empty()) return;
  const auto [low, high] = std::ranges::minmax(samples_, {}, &Vec2::y);
  const double first = samples_.front().x, last = samples_.back().x;
  ImGui::TextDisabled(
      "%s", fmt::format("{}: {:.3g} to {:.3g} in {:.1f} s", plotted_, low.y, high.y, last - first)
                .c_str());
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float width = ImGui::GetContentRegionAvail().x;
  const auto share = [](double part, double whole) {
    constexpr double negligible = 1e-9;
    return whole > negligible ? static_cast<float>(part / whole) : 0.5F;
  };
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const double longest_joined = longest_usual_interval(samples_);
  double time_before = first;
  for (const Vec2 sample : samples_) {
    // A stretch that was not shown is left as a gap.
    if (sample.x - time_before > longest_joined) list.PathStroke(blue);
    list.PathLineTo({corner.x + width * share(sample.x - first, last - first),
                     corner.y + height * share(high.y - sample.y, high.y - low.y)});
    time_before = sample.x;
  }
  list.PathStroke(blue);
  ImGui::Dummy({width, height});
}

void Inspector::draw(const Picture& picture) {
  constexpr float list_height = 150;  // pixels
  remember(picture);
  const ListedObject* const object = find_object(picture, picture.selected);
  if (object == nullptr || !ImGui::CollapsingHeader("Selected", ImGuiTreeNodeFlags_DefaultOpen))
    return;
  ImGui::TextUnformatted(std::string(object->name).c_str());
  draw_plot();
  ImGui::BeginChild("facts", {0, list_height});
  for (const Fact& fact : picture.facts) {
    const bool is_plotted = fact.name == plotted_;
    ImGui::PushStyleColor(ImGuiCol_Text, is_plotted ? blue : IM_COL32_WHITE);
    ImGui::TextWrapped("%s", fmt::format("{}: {} {}", fact.name, fact.text, fact.unit).c_str());
    ImGui::PopStyleColor();
    if (!ImGui::IsItemClicked() || !fact.value || is_plotted) continue;
    plotted_ = fact.name;
    samples_.clear();
  }
  ImGui::EndChild();
}

}  // namespace drawing
