# find_package(paddock) gives paddock_add_plugin(), and the targets paddock::sdk (the headers),
# paddock::core (the engine, to embed) and paddock::sim (the program).
include("${CMAKE_CURRENT_LIST_DIR}/paddock-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/paddock-add-plugin.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/paddock-embed.cmake")
