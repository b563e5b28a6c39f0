// These tools are a library of their own, so that `sim` needs no SQLite.
#include "batch/commands.hpp"

using namespace paddock;

PADDOCK_EXPORT(tool<tools::Sweep>(
                   "batch sweep",
                   "Run a world with many seeds and settings, and store the results in a database"),
               tool<tools::Summarize>("batch report",
                                      "Compare a sweep's settings, as a table or a figure"),
               tool<tools::Rerun>("batch rerun",
                                  "Run or draw one row of a sweep again, and compare its hash"),
               tool<tools::Migrate>(
                   "batch migrate",
                   "Repeat a Paddock 1.0 sweep from its results file, to get the current tables"),
               tool<tools::Salvage>("batch salvage",
                                    "Copy the intact rows of a damaged sweep into a new file"))
