#include "panel.hpp"

#include <fontconfig/fontconfig.h>
#include <imgui.h>

#include "../common/bundled_files.hpp"
#include "colors.hpp"

namespace drawing {
namespace {

// In pixels.
constexpr float font_size = 15, padding = 10, corner_radius = 4, button_height = 26;
constexpr float dot_radius = 6, name_indent = 24, widest_status = 0.6F, status_gap = 4,
                text_drop = 2;

const ImVec4 dark_slate{0.13F, 0.15F, 0.18F, 1}, slate{0.24F, 0.28F, 0.33F, 1};

/// The file of the font that Cairo draws with, if ImGui can read it.
std::string find_font() {
  offer_bundled_font();
  FcPattern* const wanted = FcNameParse(reinterpret_cast<const FcChar8*>("sans-serif"));
  FcConfigSubstitute(nullptr, wanted, FcMatchPattern);
  FcDefaultSubstitute(wanted);
  FcResult result{};
  FcPattern* const found = FcFontMatch(nullptr, wanted, &result);
  FcChar8* file = nullptr;
  if (found != nullptr) FcPatternGetString(found, FC_FILE, 0, &file);
  const std::string path = file != nullptr ? reinterpret_cast<const char*>(file) : "";
  FcPatternDestroy(wanted);
  if (found != nullptr) FcPatternDestroy(found);
  return path.ends_with(".ttf") ? path : "";
}

void show(std::string_view text) { ImGui::TextUnformatted(text.data(), text.data() + text.size()); }

/// Labels are drawn apart from their widgets, as ImGui reads "##" in them as markup.
void show_buttons(Viewer& viewer) {
  constexpr int columns = 3;
  const float gaps = (columns - 1) * ImGui::GetStyle().ItemSpacing.x;
  const float width = (ImGui::GetContentRegionAvail().x - gaps) / columns;
  for (int k = 0; const Picture::Button& button : viewer.buttons()) {
    if (k % columns != 0) ImGui::SameLine();
    ImGui::PushID(k);
    ++k;
    ImGui::BeginDisabled(!button.is_enabled);
    if (ImGui::Button("", {width, button_height})) viewer.press(button.name);
    const char *const begin = button.label.data(), *const end = begin + button.label.size();
    const ImVec2 corner = ImGui::GetItemRectMin(), size = ImGui::CalcTextSize(begin, end);
    ImGui::GetWindowDrawList()->AddText(
        {corner.x + (width - size.x) / 2, corner.y + (button_height - size.y) / 2},
        ImGui::GetColorU32(ImGuiCol_Text), begin, end);
    ImGui::EndDisabled();
    ImGui::PopID();
  }
}

void show_scrubber(Viewer& viewer, const Scrubber& scrubber) {
  constexpr float height = 20, track = 2, knob = 6;  // pixels
  const Moments& moments = scrubber.moments;
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float width = ImGui::GetContentRegionAvail().x;
  const auto count = static_cast<double>(std::max<std::uint64_t>(moments.last - moments.first, 1));
  ImGui::InvisibleButton("timeline", {width, height});
  if (ImGui::IsItemActive()) {
    const double share = std::clamp((ImGui::GetIO().MousePos.x - corner.x) / width, 0.0F, 1.0F);
    const double moment = static_cast<double>(moments.first) + std::round(share * count);
    // A press on the knob counts too, as the run may have gone on since this picture.
    if (ImGui::IsItemActivated() || moment != static_cast<double>(moments.shown))
      viewer.seek(moment);
  }

  const float middle = corner.y + height / 2;
  const auto x_of = [&](std::uint64_t moment) {
    return corner.x +
           width * static_cast<float>(static_cast<double>(moment - moments.first) / count);
  };
  ImDrawList& list = *ImGui::GetWindowDrawList();
  for (const auto& [end, color] :
       {std::pair(moments.last, ImGui::GetColorU32(slate)), {moments.present, blue}})
    list.AddRectFilled({corner.x, middle - track}, {x_of(end), middle + track}, color);
  for (const auto& [moment, is_trouble] : scrubber.ticks) {
    const float side = is_trouble ? -1 : 1;  // above the bar, or below
    list.AddLine({x_of(moment), middle + side * 2 * track},
                 {x_of(moment), middle + side * height / 2}, is_trouble ? orange : grey, track);
  }
  list.AddCircleFilled({x_of(moments.shown), middle}, knob, IM_COL32_WHITE);
}

/// Gives whether Enter was pressed in it.
bool show_text_box(const std::string& hint, std::span<char> text) {
  ImGui::PushID(static_cast<const void*>(text.data()));
  ImGui::SetNextItemWidth(-1);
  const bool is_entered = ImGui::InputTextWithHint("##text", hint.c_str(), text.data(), text.size(),
                                                   ImGuiInputTextFlags_EnterReturnsTrue);
  ImGui::PopID();
  return is_entered;
}

void show_robots(Viewer& viewer, const Picture& picture, std::string_view search) {
  const std::vector<const ListedObject*> robots = search_robots(picture, search);
  ImGui::BeginChild("robots");
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(robots.size()));
  while (clipper.Step()) {
    for (int k = clipper.DisplayStart; k < clipper.DisplayEnd; ++k) {
      const Picture::Entry& robot = *robots[static_cast<std::size_t>(k)];
      ImGui::PushID(k);
      if (ImGui::Selectable("", robot.id == picture.selected)) viewer.select(robot.id);
      ImGui::PopID();
      const ImVec2 low = ImGui::GetItemRectMin(), high = ImGui::GetItemRectMax();
      const std::string_view status = robot.status;
      const float status_width = std::min(
          ImGui::CalcTextSize(status.data(), status.data() + status.size()).x + 2 * status_gap,
          widest_status * (high.x - low.x));
      const ImVec4 room{low.x, low.y, high.x - status_width, high.y};
      ImDrawList& list = *ImGui::GetWindowDrawList();
      list.AddCircleFilled({low.x + name_indent / 2, (low.y + high.y) / 2}, dot_radius,
                           ImGui::GetColorU32({robot.color.r, robot.color.g, robot.color.b, 1}));
      list.AddText(nullptr, 0, {low.x + name_indent, low.y + text_drop}, IM_COL32_WHITE,
                   robot.name.data(), robot.name.data() + robot.name.size(), 0, &room);
      list.AddText({room.z + status_gap, low.y + text_drop}, robot.is_in_trouble ? orange : grey,
                   status.data(), status.data() + status.size());
    }
  }
  ImGui::EndChild();
}

}  // namespace

Panel::Panel(SDL_Renderer* renderer) : renderer_(renderer), context_(ImGui::CreateContext()) {
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  for (const auto& [key, code] : {std::pair(ImGuiKey_Backspace, SDL_SCANCODE_BACKSPACE),
                                  {ImGuiKey_Delete, SDL_SCANCODE_DELETE},
                                  {ImGuiKey_LeftArrow, SDL_SCANCODE_LEFT},
                                  {ImGuiKey_RightArrow, SDL_SCANCODE_RIGHT},
                                  {ImGuiKey_Home, SDL_SCANCODE_HOME},
                                  {ImGuiKey_End, SDL_SCANCODE_END},
                                  {ImGuiKey_Enter, SDL_SCANCODE_RETURN},
                                  {ImGuiKey_KeyPadEnter, SDL_SCANCODE_KP_ENTER},
                                  {ImGuiKey_Escape, SDL_SCANCODE_ESCAPE}})
    io.KeyMap[key] = code;
  // Two ranges: Latin, Greek and Cyrillic, and the replacement character.
  static constexpr std::array<ImWchar, 5> letters{0x20, 0x52F, 0xFFFD, 0xFFFD, 0};
  if (const std::string font = find_font(); !font.empty())
    io.Fonts->AddFontFromFileTTF(font.c_str(), font_size, nullptr, letters.data());
  unsigned char* pixels = nullptr;
  int columns = 0, rows = 0;
  io.Fonts->GetTexDataAsRGBA32(&pixels, &columns, &rows);
  SDL_Texture* const atlas =
      SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC, columns, rows);
  SDL_UpdateTexture(atlas, nullptr, pixels, SDL_BYTESPERPIXEL(SDL_PIXELFORMAT_RGBA32) * columns);
  SDL_SetTextureBlendMode(atlas, SDL_BLENDMODE_BLEND);
  SDL_SetTextureScaleMode(atlas, SDL_ScaleModeLinear);
  io.Fonts->SetTexID(atlas);

  ImGuiStyle& style = ImGui::GetStyle();
  style.WindowBorderSize = 0;
  style.WindowPadding = {padding, padding};
  style.FrameRounding = corner_radius;
  style.Colors[ImGuiCol_WindowBg] = dark_slate;
  style.Colors[ImGuiCol_Button] = slate;
  style.Colors[ImGuiCol_Header] = slate;
}

Panel::~Panel() { ImGui::DestroyContext(context_); }

void Panel::handle(const SDL_Event& event) {
  ImGuiIO& io = ImGui::GetIO();
  if (event.type == SDL_MOUSEMOTION)
    io.MousePos = {static_cast<float>(event.motion.x), static_cast<float>(event.motion.y)};
  if (event.type == SDL_TEXTINPUT && is_typing()) io.AddInputCharactersUTF8(event.text.text);
  if (event.type == SDL_KEYDOWN || event.type == SDL_KEYUP)
    io.KeysDown[event.key.keysym.scancode] = event.type == SDL_KEYDOWN;
  if (event.type == SDL_MOUSEWHEEL) io.MouseWheel += static_cast<float>(event.wheel.y);
  if ((event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP) &&
      event.button.button == SDL_BUTTON_LEFT) {
    io.MousePos = {static_cast<float>(event.button.x), static_cast<float>(event.button.y)};
    io.MouseDown[0] = event.type == SDL_MOUSEBUTTONDOWN;
  }
}

bool Panel::is_typing() { return ImGui::GetIO().WantTextInput; }

void Panel::show_fields(Viewer& viewer, const Picture& picture) {
  for (const auto& [name, hint] : picture.fields) {
    Text& text = fields_[std::string(name)];
    if (show_text_box(std::string(hint), text)) viewer.enter(name, text.data());
  }
}

void Panel::draw(Viewer& viewer, int window_width, int window_height) {
  ImGuiIO& io = ImGui::GetIO();
  io.DisplaySize = {static_cast<float>(window_width), static_cast<float>(window_height)};
  ImGui::NewFrame();
  ImGui::SetNextWindowPos({io.DisplaySize.x - width, 0});
  ImGui::SetNextWindowSize({width, io.DisplaySize.y});
  ImGui::Begin("panel", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
  const Picture* const picture = viewer.picture();
  if (picture != nullptr && picture->scrubber) show_scrubber(viewer, *picture->scrubber);
  show_buttons(viewer);
  if (picture != nullptr) show_fields(viewer, *picture);
  ImGui::PushTextWrapPos();
  for (const std::string_view note : viewer.notes()) show(note);
  ImGui::PushStyleColor(ImGuiCol_Text, orange);
  for (const std::string& warning : viewer.warnings()) show(warning);
  ImGui::PopStyleColor();
  if (picture != nullptr && ImGui::CollapsingHeader("Controls")) show(controls_help(*picture));
  ImGui::PopTextWrapPos();
  if (picture != nullptr) {
    inspector_.draw(*picture);
    show_text_box("Find by name or status", search_);
    show_robots(viewer, *picture, search_.data());
  }
  ImGui::End();
  ImGui::Render();
  submit();
}

void Panel::submit() const {
  const ImDrawData& data = *ImGui::GetDrawData();
  for (const ImDrawList* list :
       std::span(data.CmdLists, static_cast<std::size_t>(data.CmdListsCount))) {
    const ImDrawVert* const vertices = list->VtxBuffer.Data;
    for (const ImDrawCmd& command : list->CmdBuffer) {
      const ImVec4 clip = command.ClipRect;
      const SDL_Rect box{static_cast<int>(clip.x), static_cast<int>(clip.y),
                         static_cast<int>(clip.z - clip.x), static_cast<int>(clip.w - clip.y)};
      SDL_RenderSetClipRect(renderer_, &box);
      SDL_RenderGeometryRaw(renderer_, static_cast<SDL_Texture*>(command.GetTexID()),
                            &vertices->pos.x, sizeof(ImDrawVert),
                            reinterpret_cast<const SDL_Color*>(&vertices->col), sizeof(ImDrawVert),
                            &vertices->uv.x, sizeof(ImDrawVert), list->VtxBuffer.Size,
                            list->IdxBuffer.Data + command.IdxOffset,
                            static_cast<int>(command.ElemCount), sizeof(ImDrawIdx));
    }
  }
  SDL_RenderSetClipRect(renderer_, nullptr);
}

}  // namespace drawing
