#include "model_store.hpp"

#include <fmt/ranges.h>

#include <filesystem>
#include <paddock/text.hpp>

namespace mujoco3d {
namespace {

// A world's models are made when its keys are read, and must last until its physics is built.
constexpr std::size_t recent_models = 64;

/// Changes when any of the files does.
std::string stamp_of(const std::set<std::string>& paths) {
  std::string stamp;
  std::error_code missing;
  for (const std::string& path : paths) {
    stamp +=
        fmt::format("{} {};", std::filesystem::file_size(path, missing),
                    std::filesystem::last_write_time(path, missing).time_since_epoch().count());
  }
  return stamp;
}

struct StoredPart {
  Part part;
  std::string stamp, digest;
};

struct StoredRobot {
  StoredRobot(const Recipe& recipe, std::span<const Part* const> parts, Mount mount)
      : robot(recipe, parts, mount) {}

  RobotModel robot;
  std::vector<std::shared_ptr<const StoredPart>> sources;  // so that they stay known
};

// These are never destroyed, as MuJoCo's own statics may go first.
auto& stored_parts = *new SharedCache<StoredPart>(2 * recent_models);
auto& stored_robots = *new SharedCache<StoredRobot>(recent_models);

std::shared_ptr<const StoredPart> stored_part(const std::string& path, const Recipe& recipe,
                                              const std::string& key) {
  const std::string name = fmt::format("{} {}", path, recipe.model_path);
  for (const std::string_view digest : split(recipe.digest, '-')) {
    if (auto as_first_read = stored_parts.find(fmt::format("{} {}", name, digest)))
      return as_first_read;
  }
  std::shared_ptr<const StoredPart> latest = stored_parts.find(name);
  if (latest && latest->stamp == stamp_of(latest->part.inputs)) return latest;
  try {
    const auto read = std::make_shared<StoredPart>(StoredPart{read_part(path, recipe.model_path)});
    read->stamp = stamp_of(read->part.inputs);
    read->digest = fmt::format("{:x}", digest_of(read->part));
    stored_parts.put(fmt::format("{} {}", name, read->digest), read);
    return stored_parts.put(name, read);
  } catch (const Error& error) {
    throw Error(error.what(), key);
  }
}

}  // namespace

std::recursive_mutex& compiler_mutex() {
  static std::recursive_mutex mutex;
  return mutex;
}

std::shared_ptr<const RobotModel> robot_model(const Recipe& recipe) {
  const std::scoped_lock lock(compiler_mutex());
  std::vector<std::shared_ptr<const StoredPart>> sources{
      recipe.door
          ? std::make_shared<StoredPart>(StoredPart{make_door(*recipe.door, recipe.door_height)})
          : stored_part(recipe.file, recipe, "model_file")};
  for (const Attachment& attachment : recipe.attachments) {
    sources.push_back(stored_part(attachment.file, recipe,
                                  fmt::format("attach.{}.model_file", sources.size() - 1)));
  }
  const Mount mount = mount_of(recipe, sources.front()->part);
  std::vector<const Part*> parts;
  std::vector<std::string> digests;
  for (const auto& source : sources) {
    parts.push_back(&source->part);
    digests.push_back(source->digest);
  }
  const std::string digest = fmt::format("{}", fmt::join(digests, "-"));
  const std::string identity = fmt::format("{} {} {} {}", recipe.summary(), recipe.model_path,
                                           static_cast<int>(mount), digest);

  std::shared_ptr<const StoredRobot> stored = stored_robots.find(identity);
  if (!stored) {
    const auto made = std::make_shared<StoredRobot>(recipe, parts, mount);
    made->robot.identity = identity;
    made->robot.digest = digest;
    made->sources = std::move(sources);
    stored = stored_robots.put(identity, made);
  }
  return {stored, &stored->robot};
}

}  // namespace mujoco3d
