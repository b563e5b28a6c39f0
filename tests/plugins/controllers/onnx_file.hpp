// Writes small ONNX files. The numbers of the fields are those of onnx.proto.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace test::onnx {

using Shape = std::vector<int>;
inline constexpr int open_length = -1;
enum Element : std::uint8_t { float32 = 1, float64 = 11 };

inline std::string varint(std::uint64_t value) {
  std::string bytes;
  for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
  return bytes + static_cast<char>(value);
}
inline std::string number(unsigned field, int value) {
  return varint(field << 3) + varint(static_cast<std::uint64_t>(value));
}
inline std::string bytes(unsigned field, const std::string& value) {
  return varint(field << 3 | 2) + varint(value.size()) + value;
}
inline std::string raw(const std::vector<float>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)};
}

inline std::string value_info(const std::string& name, const Shape& shape, Element element) {
  std::string lengths;
  for (const int length : shape)
    lengths += bytes(1, length == open_length ? bytes(2, "batch") : number(1, length));
  return bytes(1, name) + bytes(2, bytes(1, number(1, element) + bytes(2, lengths)));
}
inline std::string tensor_header(const std::string& name, const Shape& shape) {
  std::string header;
  for (const int length : shape) header += number(1, length);
  return header + number(2, float32) + bytes(8, name);
}

// The parts of a graph, to be joined and given to `model`.

inline std::string input(const std::string& name, const Shape& shape, Element element = float32) {
  return bytes(11, value_info(name, shape, element));
}
inline std::string output(const std::string& name, const Shape& shape, Element element = float32) {
  return bytes(12, value_info(name, shape, element));
}
inline std::string weights(const std::string& name, const Shape& shape,
                           const std::vector<float>& values) {
  return bytes(5, tensor_header(name, shape) + bytes(9, raw(values)));
}
inline std::string weights_in_file(const std::string& name, const Shape& shape,
                                   const std::string& file) {
  return bytes(5, tensor_header(name, shape) + bytes(13, bytes(1, "location") + bytes(2, file)) +
                      number(14, 1));
}
inline std::string node(const std::string& operation, const std::vector<std::string>& inputs,
                        const std::string& result) {
  std::string fields;
  for (const std::string& name : inputs) fields += bytes(1, name);
  return bytes(1, fields + bytes(2, result) + bytes(4, operation));
}

inline std::string model(const std::string& parts) {
  constexpr int ir_version = 8, operator_set = 17;
  return number(1, ir_version) + bytes(7, bytes(2, "test") + parts) +
         bytes(8, number(2, operator_set));
}

}  // namespace test::onnx
