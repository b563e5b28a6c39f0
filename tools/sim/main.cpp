#include "commands.hpp"

int main(int argc, char** argv) { return paddock_main(argc, argv, nullptr); }
