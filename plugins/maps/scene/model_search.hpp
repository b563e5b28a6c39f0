// Finding the files and folders that URDF and SDF files name. Nothing is downloaded.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace model_files {

/// Files that were made on Windows may have backslashes in their paths.
std::string with_slashes(std::string_view path);

/// The full path of what `name` means in the file `named_in`, if that exists.
///
/// `model://NAME/REST` and `package://NAME/REST` are looked for as NAME/REST in the folders of
/// `model_path`, then in each folder above the file and in its `models`, and then on Gazebo's and
/// ROS's search paths. If there is no NAME anywhere, REST is looked for above the file, as the
/// folder of a download seldom has its package's name. An address of Gazebo Fuel stands for
/// `model://` and the model's name. A relative path starts beside the file, or else in those
/// folders.
std::optional<std::string> find_resource(std::string_view name, const std::string& named_in,
                                         std::span<const std::string> model_path);

/// The same, but a miss is an error without a key. `kind` is a word such as "mesh" or "model".
std::string resolve_resource(std::string_view kind, std::string_view name,
                             const std::string& named_in, std::span<const std::string> model_path);

/// "NAME/REST" of a `model://` or `package://` name or of an address of Fuel; otherwise empty.
std::string path_in_package(std::string_view name);

}  // namespace model_files
