#include <cairo-pdf.h>
#include <fmt/core.h>

#include <boost/crc.hpp>
#include <paddock/pixel_buffer.hpp>
#include <paddock/text.hpp>

#include "../common/cairo_canvas.hpp"
#include "../common/figure.hpp"
#include "film.hpp"
#include "svg_canvas.hpp"

namespace drawing {
namespace {

/// Adds the chunk by which a document gives a PNG its size in print. Cairo can't write that one.
std::string with_resolution(std::string png, double dpi) {
  constexpr double metres_per_inch = 0.0254;
  constexpr std::size_t header_size = 33;  // the signature and the first chunk
  const auto big_endian = [](std::uint32_t number) {
    return std::string{static_cast<char>(number >> 24), static_cast<char>(number >> 16),
                       static_cast<char>(number >> 8), static_cast<char>(number)};
  };
  const std::string per_metre =
      big_endian(static_cast<std::uint32_t>(std::lround(dpi / metres_per_inch)));
  const std::string data = per_metre + per_metre + '\1', chunk = "pHYs" + data;
  boost::crc_32_type crc;
  crc.process_bytes(chunk.data(), chunk.size());
  return png.insert(header_size, big_endian(static_cast<std::uint32_t>(data.size())) + chunk +
                                     big_endian(crc.checksum()));
}

constexpr double least_fps = 0.01, greatest_fps = 1000;
constexpr double usual_orbit = 4;          // degrees/s
constexpr double finest_in_vectors = 0.5;  // pixels; such a picture may be enlarged

/// Draws pictures for a file or an array, from the point of view that its keys give.
class Plotter {
 public:
  double zoom = 1;
  std::optional<double> azimuth, elevation;
  std::optional<double> orbit = 0;  // degrees/s
  Camera::Quality quality = Camera::Quality::film;

  static constexpr std::array params{
      param<&Plotter::zoom>("zoom", "Zoom factor; 1 shows the whole world").between(0.01, 1000),
      param<&Plotter::azimuth>(
          "azimuth",
          "Horizontal angle of the 3D view; by default that of world.plot.camera, or else -25")
          .in("degrees"),
      param<&Plotter::elevation>(
          "elevation",
          "Angle of the 3D view above the ground; by default that of world.plot.camera, or else 40")
          .in("degrees")
          .between(5, 90)};

  static Vec2 size_of(const Picture& picture) {
    const auto side = [&](std::size_t k) {
      return std::max(std::round(picture.pixels[k] * picture.dpi / nominal_dpi), 1.0);
    };
    return {side(0), side(1)};
  }

  void paint(Canvas& canvas, const Picture& picture) {
    constexpr double degree = pi / 180;
    const bool is_aimed = picture.orbit.distance || picture.followed != nobody;
    const double turn_rate = orbit.value_or(is_aimed ? 0 : usual_orbit);
    const Camera camera{.in_3d = picture.in_3d,
                        .zoom = zoom,
                        .turn = (azimuth ? *azimuth * degree - picture.orbit.azimuth : 0) +
                                turn_rate * degree * picture.time,
                        .tilt = elevation ? *elevation * degree - picture.orbit.elevation : 0,
                        .seen_through = find_camera(picture, picture.seen_through),
                        .with_contacts = picture.with_contacts,
                        .will_turn = turn_rate != 0,
                        .quality = quality};
    if (const ListedObject* const carrier = find_object(picture, picture.seen_through);
        camera.in_3d && carrier != nullptr && !camera.seen_through)
      throw Error(quote(carrier->name) + " has no camera to look through", "name");
    canvas.point = picture.dpi / points_per_inch;
    if (camera.in_3d) check_size(canvas.size);  // it has pixels in any format
    drawer_.draw(canvas, picture, camera);
  }

  /// Every picture gets the size of the first.
  Raster& rasterize(const Picture& picture) {
    const Vec2 size = size_of(picture);
    check_size(size);
    if (!raster_)
      raster_ = std::make_unique<Raster>(static_cast<int>(size.x), static_cast<int>(size.y));
    paint(*raster_, picture);
    check(cairo_status(raster_->cairo()));
    return *raster_;
  }

 private:
  static void check_size(Vec2 size) {
    constexpr int longest_side = 16'384;
    if (std::max(size.x, size.y) > longest_side)
      throw Error(fmt::format("{} by {} pixels is past the limit of {} a side", size.x, size.y,
                              longest_side),
                  "file");
  }

  FigureDrawer drawer_;
  std::unique_ptr<Raster> raster_;
};

class Memory final : public PixelBuffer {
 public:
  Plotter plotter;

  static constexpr std::array params{include<&Memory::plotter>()};

  void build(Setup& setup) { setup.offer<PixelBuffer>(*this); }
  void draw(const Picture& picture) { pixels_ = plotter.rasterize(picture).pixels(); }
  Table<const std::uint32_t> pixels() const noexcept override { return pixels_; }

 private:
  Table<const std::uint32_t> pixels_;
};

class Image {
 public:
  std::string path = "paddock.png";
  std::optional<double> fps;
  Plotter plotter;
  std::optional<double> orbit;

  static constexpr std::array params{
      param<&Image::path>(
          "file",
          "Output file: a .png, .svg or .pdf of the last step, or a .gif or .mp4 of the whole run"),
      param<&Image::fps>("fps",
                         "Frames per second of a video; by default the video plays in real time")
          .between(least_fps, greatest_fps),
      include<&Image::plotter>(),
      param<&Image::orbit>(
          "orbit",
          "Rate at which the 3D view rotates in a video; by default 4 if the whole world is shown")
          .in("degrees/s")};

  void build(Setup& setup) {
    format_ = lower_case(std::filesystem::path(path).extension().string());
    if (!is_film() && format_ != ".png" && format_ != ".svg" && format_ != ".pdf") {
      throw Error(quote(path) + " must end in .png, .svg, .pdf, .gif or .mp4", "file");
    }
    if (fps && !is_film()) setup.warn("'fps' has an effect only on a .gif or an .mp4", "fps");
    if (is_film()) plotter.orbit = orbit;
    else plotter.quality = Camera::Quality::still;
    file_.emplace(path, setup.world(), "file", is_film() ? Content::history : Content::result);
  }

  bool ready() const { return is_film(); }

  void draw(const Picture& picture) {
    if (!is_film()) {
      last_ = KeptPicture(picture);
      return;
    }
    if (!film_) {
      const double rate = fps.value_or(std::clamp(1 / picture.interval, least_fps, greatest_fps));
      film_ = format_ == ".gif" ? make_gif(*file_, rate) : make_mp4(*file_, rate);
    }
    film_->add(plotter.rasterize(picture).pixels());
  }

  void shutdown(World&) {
    if (film_) {
      film_->finish();
      file_->commit();
    } else if (last_) {
      file_->commit(encode_still(*last_));
    }
  }

 private:
  bool is_film() const { return format_ == ".gif" || format_ == ".mp4"; }

  std::string encode_still(const Picture& picture) {
    if (format_ == ".png")
      return with_resolution(encode_png(plotter.rasterize(picture).surface()), picture.dpi);
    return format_ == ".svg" ? as_svg(picture) : as_pdf(picture);
  }

  std::string as_svg(const Picture& picture) {
    SvgCanvas canvas(Plotter::size_of(picture), picture.dpi);
    canvas.finest = finest_in_vectors;
    plotter.paint(canvas, picture);
    return canvas.finish();
  }

  std::string as_pdf(const Picture& picture) {
    std::string bytes;
    const Vec2 size = Plotter::size_of(picture);
    const double scale = points_per_inch / picture.dpi;
    CairoCanvas canvas(Surface(cairo_pdf_surface_create_for_stream(append_bytes, &bytes,
                                                                   scale * size.x, scale * size.y)),
                       size);
    canvas.finest = finest_in_vectors;
    cairo_scale(canvas.cairo(), scale, scale);
    plotter.paint(canvas, picture);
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

PADDOCK_EXPORT(paddock::renderer<drawing::Image>("image", "Writes a picture or a video to a file"),
               paddock::renderer<drawing::Memory>(
                   "memory",
                   "Keeps the pixels of the last picture in memory, as the PixelBuffer service"))
