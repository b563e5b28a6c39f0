# Turns the comment above `#pragma once` into Doxygen's description of the file. Its indented lines
# become code.
1s|^//|/// @file\n//|
1,/^#pragma once/ {
  s|^//   |///     |
  s|^// |/// |
  s|^//$|///|
  s|\n// |\n/// |
}
