#include "ports.hpp"

#include "drop_counter.hpp"

namespace ros {

Ports::~Ports() {
  for (const int handle : handles_) {
    routes_.erase(handle);
    node_.close(handle);
  }
}

void Ports::route(int handle, const std::string& name, std::string_view what,
                  std::function<void(const Message&)> take) {
  handles_.push_back(handle);
  routes_[handle] = [name, what = std::string(what), take = std::move(take),
                     dropped = DropCounter()](const Message& message) mutable {
    try {
      take(message);
    } catch (const Error& error) {
      dropped.add(what, name, error.what());
    }
  };
}

void Ports::subscribe(const Topic& topic, std::function<void(Reader&)> take,
                      std::string_view what) {
  route(node_.subscribe(topic), topic.name, what, [take = std::move(take)](const Message& message) {
    Reader in(message.bytes);
    take(in);
  });
}

void Ports::offer(const std::string& name, const std::string& type,
                  std::function<void(Reader&, const Message&)> take) {
  offer_undecoded(name, type,
                  [take = std::move(take)](std::string_view request, const Message& reply) {
                    Reader in(request);
                    take(in, reply);
                  });
}

void Ports::offer_undecoded(const std::string& name, const std::string& type,
                            std::function<void(std::string_view, const Message&)> take) {
  const std::pair<int, int> handles = node_.offer(name, type);
  handles_.push_back(handles.second);
  route(handles.first, name, "a message",
        [take = std::move(take), replies = handles.second](const Message& request) {
          take(request.bytes, {replies, "", request.caller});
        });
}

int Ports::open(const Topic& topic) {
  handles_.push_back(node_.open(topic));
  return handles_.back();
}

void Ports::reply(Message reply, std::string_view bytes) const {
  reply.bytes = bytes;
  node_.reply(reply);
}

}  // namespace ros
