#include <cairo-pdf.h>
#include <fmt/core.h>

#include <paddock/pixel_buffer.hpp>
#include <paddock/text.hpp>

#include "../common/cairo_canvas.hpp"
#include "../common/figure.hpp"
#include "film.hpp"
#include "svg_canvas.hpp"

namespace drawing {
namespace {

/// Draws pictures as a file or an array has them.
class Easel {
 public:
  double zoom = 1, azimuth = -25, elevation = 40;
  double orbit = 0;  // degrees/s

  static constexpr std::array params{
      param<&Easel::zoom>("zoom", "At 1 the whole world is in view").between(0.01, 1000),
      param<&Easel::azimuth>("azimuth", "How far the 3D view is turned").in("degrees"),
      param<&Easel::elevation>("elevation", "From how high it looks").in("degrees").between(5, 90)};

  static Vec2 size_of(const Picture& picture) {
    const auto side = [&](std::size_t k) {
      return std::max(std::round(picture.pixels[k] * picture.dpi / 100), 1.0);
    };
    return {side(0), side(1)};
  }

  void paint(Canvas& canvas, const Picture& picture) const {
    canvas.point = picture.dpi / 72;
    draw_figure(canvas, picture,
                {.in_3d = picture.in_3d,
                 .zoom = zoom,
                 .azimuth = (azimuth + orbit * picture.time) * pi / 180,
                 .elevation = elevation * pi / 180});
  }

  /// Every picture gets the size of the first.
  Raster& rasterize(const Picture& picture) {
    const Vec2 size = size_of(picture);
    if (std::max(size.x, size.y) > 16'384)
      throw Error(fmt::format("{} by {} pixels is past the limit of 16384 a side", size.x, size.y),
                  "file");
    if (!raster_)
      raster_ = std::make_unique<Raster>(static_cast<int>(size.x), static_cast<int>(size.y));
    paint(*raster_, picture);
    check(cairo_status(raster_->cairo()));
    return *raster_;
  }

 private:
  std::unique_ptr<Raster> raster_;
};

class Memory final : public PixelBuffer {
 public:
  Easel easel;

  static constexpr std::array params{include<&Memory::easel>()};

  void build(Setup& setup) { setup.offer<PixelBuffer>(*this); }
  void draw(const Picture& picture) { pixels_ = easel.rasterize(picture).pixels(); }
  Table<const std::uint32_t> pixels() const noexcept override { return pixels_; }

 private:
  Table<const std::uint32_t> pixels_;
};

class Image {
 public:
  std::string path = "paddock.png";
  std::optional<double> fps;
  Easel easel;
  double orbit = 4;

  static constexpr std::array params{
      param<&Image::path>("file",
                          "A .png, .svg or .pdf of the last step, or a .gif or .mp4 of all"),
      param<&Image::fps>("fps",
                         "Frames for each second of a film; by default it plays in real time")
          .between(0.01, 1000),
      include<&Image::easel>(),
      param<&Image::orbit>("orbit", "How fast it turns in a film").in("degrees/s")};

  void build(Setup& setup) {
    format_ = lower_case(std::filesystem::path(path).extension().string());
    if (!is_film() && format_ != ".png" && format_ != ".svg" && format_ != ".pdf") {
      throw Error(quote(path) + " must end in .png, .svg, .pdf, .gif or .mp4", "file");
    }
    if (fps && !is_film()) setup.warn("'fps' has an effect only on a .gif or an .mp4", "fps");
    easel.orbit = is_film() ? orbit : 0;
    file_.emplace(path, setup.world(), "file", is_film() ? Content::history : Content::result);
  }

  bool ready() const { return is_film(); }

  void draw(const Picture& picture) {
    if (!is_film()) {
      last_ = KeptPicture(picture);
      return;
    }
    if (!film_) {
      const double rate = fps.value_or(std::clamp(1 / picture.interval, 0.01, 1000.0));
      film_ = format_ == ".gif" ? make_gif(*file_, rate) : make_mp4(*file_, rate);
    }
    film_->add(easel.rasterize(picture).pixels());
  }

  void shutdown(World&) {
    if (!film_ && !last_) return;
    const std::string bytes = is_film()           ? ""
                              : format_ == ".png" ? encode_png(easel.rasterize(*last_).surface())
                              : format_ == ".svg" ? as_svg(*last_)
                                                  : as_pdf(*last_);
    if (film_) film_->finish();
    file_->commit(bytes);
  }

 private:
  bool is_film() const { return format_ == ".gif" || format_ == ".mp4"; }

  std::string as_svg(const Picture& picture) const {
    SvgCanvas canvas(Easel::size_of(picture), picture.dpi);
    canvas.finest = 0.5;
    easel.paint(canvas, picture);
    return canvas.finish();
  }

  std::string as_pdf(const Picture& picture) const {
    std::string bytes;
    const Vec2 size = Easel::size_of(picture);
    const double scale = 72 / picture.dpi;
    CairoCanvas canvas(Surface(cairo_pdf_surface_create_for_stream(append_bytes, &bytes,
                                                                   scale * size.x, scale * size.y)),
                       size);
    canvas.finest = 0.5;
    cairo_scale(canvas.cairo(), scale, scale);
    easel.paint(canvas, picture);
    check(cairo_status(canvas.cairo()));
    cairo_surface_finish(canvas.surface());
    check(cairo_surface_status(canvas.surface()));
    return bytes;
  }

  std::string format_;
  std::optional<OutputFile> file_;
  std::unique_ptr<Film> film_;
  KeptPicture last_;
};

}  // namespace
}  // namespace drawing

PADDOCK_EXPORT(paddock::renderer<drawing::Image>("image", "Writes a picture or a film into a file"),
               paddock::renderer<drawing::Memory>(
                   "memory",
                   "Keeps the last picture's pixels for a program, as the service PixelBuffer"))
