#include "raw_type.hpp"

#include <dds/dds.h>
#include <dds/ddsi/ddsi_serdata.h>
#include <dds/ddsi/q_radmin.h>

#include <cstring>
#include <span>

namespace ros {
namespace {

constexpr std::size_t word = 4;  // bytes

struct Sample : ddsi_serdata {
  std::string bytes;  // padded to a word, as Cyclone reads up to there
  std::size_t size = 0;
};

Sample* make_sample(const ddsi_sertype* type, ddsi_serdata_kind kind, std::string bytes = {}) {
  auto* const sample = new Sample{};
  ddsi_serdata_init(sample, type, kind);
  sample->size = bytes.size();
  sample->bytes = std::move(bytes);
  sample->bytes.resize((sample->size + word - 1) / word * word);
  return sample;
}

const Sample& own(const ddsi_serdata* sample) { return *static_cast<const Sample*>(sample); }

ddsi_serdata* from_fragments(const ddsi_sertype* type, ddsi_serdata_kind kind,
                             const nn_rdata* fragment, std::size_t) {
  std::string bytes;
  // Fragments are in order, and may overlap.
  for (; fragment != nullptr && fragment->min <= bytes.size(); fragment = fragment->nextfrag) {
    if (fragment->maxp1 <= bytes.size()) continue;
    const unsigned char* const payload =
        NN_RMSG_PAYLOADOFF(fragment->rmsg, NN_RDATA_PAYLOAD_OFF(fragment));
    bytes.append(reinterpret_cast<const char*>(payload) + (bytes.size() - fragment->min),
                 fragment->maxp1 - bytes.size());
  }
  return make_sample(type, kind, std::move(bytes));
}

ddsi_serdata_ops make_sample_ops() {
  using Data = const ddsi_serdata*;
  using Type = const ddsi_sertype*;
  ddsi_serdata_ops ops{};
  ops.eqkey = [](Data, Data) { return true; };
  ops.get_size = [](Data sample) { return static_cast<std::uint32_t>(own(sample).size); };
  ops.from_ser = from_fragments;
  ops.from_ser_iov = [](Type type, ddsi_serdata_kind kind, ddsrt_msg_iovlen_t count,
                        const ddsrt_iovec_t* pieces, std::size_t) -> ddsi_serdata* {
    std::string bytes;
    for (const ddsrt_iovec_t& piece : std::span(pieces, count))
      bytes.append(static_cast<const char*>(piece.iov_base), piece.iov_len);
    return make_sample(type, kind, std::move(bytes));
  };
  ops.from_keyhash = [](Type type, const ddsi_keyhash*) -> ddsi_serdata* {
    return make_sample(type, SDK_KEY);
  };
  ops.from_sample = [](Type type, ddsi_serdata_kind kind, const void* view) -> ddsi_serdata* {
    return make_sample(
        type, kind,
        kind == SDK_DATA ? std::string(*static_cast<const std::string_view*>(view)) : "");
  };
  ops.to_ser = [](Data sample, std::size_t offset, std::size_t size, void* out) {
    std::memcpy(out, own(sample).bytes.data() + offset, size);
  };
  ops.to_ser_ref = [](Data sample, std::size_t offset, std::size_t size, ddsrt_iovec_t* piece) {
    *piece = {const_cast<char*>(own(sample).bytes.data()) + offset, size};
    return ddsi_serdata_ref(sample);
  };
  ops.to_ser_unref = [](ddsi_serdata* sample, const ddsrt_iovec_t*) { ddsi_serdata_unref(sample); };
  ops.to_sample = [](Data, void*, void**, void*) { return false; };
  ops.to_untyped = [](Data sample) -> ddsi_serdata* {
    Sample* const key = make_sample(sample->type, SDK_KEY);
    key->type = nullptr;
    return key;
  };
  ops.untyped_to_sample = [](Type, Data, void*, void**, void*) { return true; };
  ops.free = [](ddsi_serdata* sample) { delete static_cast<Sample*>(sample); };
  ops.print = [](Type, Data, char* text, std::size_t) {
    *text = '\0';
    return std::size_t{0};
  };
  ops.get_keyhash = [](Data, ddsi_keyhash* hash, bool) { *hash = {}; };
  return ops;
}

ddsi_sertype_ops make_type_ops() {
  using Type = const ddsi_sertype*;
  ddsi_sertype_ops ops{};
  ops.version = ddsi_sertype_v0;
  ops.free = free_raw_type;
  // Samples are only ever taken as bytes, so Cyclone has none to hold.
  ops.zero_samples = [](Type, void*, std::size_t) {};
  ops.realloc_samples = [](void**, Type, void*, std::size_t, std::size_t) {};
  ops.free_samples = [](Type, void**, std::size_t, dds_free_op_t) {};
  ops.equal = [](Type, Type) { return true; };  // it compares the names itself
  ops.hash = [](Type) { return std::uint32_t{0}; };
  return ops;
}

}  // namespace

ddsi_sertype* make_raw_type(const std::string& name) {
  static const ddsi_sertype_ops type_ops = make_type_ops();
  static const ddsi_serdata_ops sample_ops = make_sample_ops();
  auto* const type = new ddsi_sertype{};
  ddsi_sertype_init_flags(type, name.c_str(), &type_ops, &sample_ops,
                          DDSI_SERTYPE_FLAG_TOPICKIND_NO_KEY);
  return type;
}

void free_raw_type(ddsi_sertype* type) {
  ddsi_sertype_fini(type);
  delete type;
}

std::string take_bytes(ddsi_serdata* sample) {
  std::string bytes = own(sample).bytes.substr(0, own(sample).size);
  ddsi_serdata_unref(sample);
  return bytes;
}

}  // namespace ros
