// The keys that the built-in plugins add to a world file. Every run loads them, so they share one
// small library, and each table stays in the folder of the plugin that it serves.
#include <paddock/sdk.hpp>

#include "../kinematics/wheelbase.hpp"
#include "../physics/body_keys_3d.hpp"
#include "../physics/body_properties.hpp"
#include "../sensors/fov_keys.hpp"
#include "../systems/fog/fog_keys.hpp"
#include "../systems/painter/plot_keys.hpp"
#include "../systems/pause/pause_keys.hpp"
#include "../systems/teleoperation/gui_keys.hpp"
#include "../systems/wander/wander_keys.hpp"

using paddock::keys;

PADDOCK_EXPORT(
    keys<paddock::BodyKeys>("body_keys",
                            "An object's mass, friction and other physical properties"),
    keys<paddock::BodyKeys3d>(
        "body_keys_3d",
        "An object's height and tilt in 3D, and conveyors, doors, people and faults"),
    keys<teleoperation::ControlModeKey>("control_mode_keys", "Whether a robot is driven by hand"),
    keys<paddock::DriveLagKey>("drive_lag_keys",
                               "How slowly a drive follows its command under contact physics"),
    keys<FogKeys>("fog_keys", "The fog map, which tracks the explored parts of the world"),
    keys<SectorKeys>("fov_keys", "An object's field of view"),
    keys<teleoperation::GuiSection>(
        "gui_keys", "The keyboard, the mouse and the speed of a run in a live view"),
    keys<paddock::HeightKeys>("height_keys", "How high flat shapes and maps are in 3D"),
    keys<paddock::ModelKeys>("model_keys", "How a 3D robot is put together"),
    keys<paddock::ModelPathKey>("model_path_keys", "The folders that are searched for model files"),
    keys<painting::ObjectLooks>("object_plot_keys", "How an object is drawn"),
    keys<PauseKeys>("pause_keys", "Pauses at waypoints, with any behavior"),
    keys<WanderKeys>("wander_keys", "Random goals, with any behavior"),
    keys<paddock::WheelbaseKey>("wheelbase_keys", "The wheelbase of a car's shape"),
    keys<paddock::WorldPhysicsKeys>("world_physics_keys",
                                    "Gravity, and the default friction, restitution and drive lag"),
    keys<painting::WorldLooks>("world_plot_keys", "How the world is drawn"))
