// The library's one export.
#pragma once

namespace paddock {
class Host;
}

/// Runs `sim` with these arguments, and gives its exit status. A program that has plugins of its
/// own gives its `host`, and has then dealt with --plugin-path itself.
extern "C" [[gnu::visibility("default")]] int paddock_main(int argc, char** argv,
                                                           paddock::Host* host);
