// The contacts of the last step, for other plugins to read.
#pragma once

#include <paddock/contacts.hpp>
#include <paddock/sdk.hpp>

namespace contact {

using namespace paddock;

/// Two objects that touch. The normal points from `a` to `b`.
struct TouchingPair {
  Index a, b;
  Vec2 point, normal;
  double depth = 0, force = 0;
};

class ContactStore final : public Contacts {
 public:
  void build(Setup& setup);
  void clear();
  void record(std::span<const TouchingPair> pairs, const World& world);
  void save(ByteSink sink) const;
  void load(std::span<const std::byte> bytes);

  std::span<const Contact> of(ObjectId object) const noexcept override;
  ContactTimes times(Index object) const noexcept override;

 private:
  enum Slot : std::uint8_t { in_contact, in_air, started, ended, slots };

  Channel<double> times_;
  std::vector<ObjectId> owners_;  // in order
  std::vector<Contact> contacts_;
};

}  // namespace contact
