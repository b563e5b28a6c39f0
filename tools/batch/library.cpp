// These tools are a library of their own, so that `sim` needs no SQLite.
#include "batch/commands.hpp"

using namespace paddock;

PADDOCK_EXPORT(
    tool<tools::Sweep>("batch sweep", "Run a world for many seeds and settings, into a database"),
    tool<tools::Summarize>("batch report", "Compare a sweep's settings, as a table or a figure"),
    tool<tools::Rerun>("batch rerun", "Run or draw one row of a sweep again, and compare its hash"),
    tool<tools::Migrate>("batch migrate",
                         "Run a sweep of Paddock 1.0 again from its file, for today's tables"),
    tool<tools::Salvage>("batch salvage", "Copy the whole rows of a damaged sweep into a new file"))
