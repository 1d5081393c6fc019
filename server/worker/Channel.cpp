#include "server/worker/Channel.h"

#include "llvm/Support/Errno.h"

#include <cstring>
#include <sys/socket.h>
#include <unistd.h>

using namespace llvm;

namespace memlint {

Channel::~Channel() { ::close(descriptor); }

void Channel::send(Message message) {
  post(std::move(message));
  write(0);
}

void Channel::post(Message message) {
  std::string head(sizeof(sizes), '\0');
  raw_string_ostream(head) << json::Value(std::move(message.header));
  const uint64_t partSizes[] = {head.size() - sizeof(sizes),
                                message.payload.size()};
  std::memcpy(head.data(), partSizes, sizeof(partSizes));

  // One write wakes the reader once, but a large payload is not worth a copy.
  constexpr size_t largestCopiedPayload = 64 << 10;
  if (message.payload.size() <= largestCopiedPayload) {
    output.push_back(std::move(head) + message.payload);
  } else {
    output.push_back(std::move(head));
    output.push_back(std::move(message.payload));
  }
  flush();
}

void Channel::flush() { write(MSG_DONTWAIT); }

void Channel::write(int flags) {
  while (!output.empty()) {
    StringRef rest = StringRef(output.front()).drop_front(written);
    ssize_t count = sys::RetryAfterSignal(-1, ::send, descriptor, rest.data(),
                                          rest.size(), flags | MSG_NOSIGNAL);
    if (count < 0 && errno == EAGAIN)
      return;
    // Output for a reader that is gone is dropped; reading notices the end.
    written += count < 0 ? rest.size() : count;
    if (written == output.front().size()) {
      output.pop_front();
      written = 0;
    }
  }
}

std::optional<Message> Channel::receive() { return read(0); }

std::optional<Message> Channel::tryReceive() { return read(MSG_DONTWAIT); }

bool Channel::fill(char *data, size_t size, int flags) {
  while (filled < size) {
    ssize_t count = sys::RetryAfterSignal(-1, ::recv, descriptor, data + filled,
                                          size - filled, flags);
    if (count <= 0) {
      closed = count == 0 || errno != EAGAIN;
      return false;
    }
    filled += count;
  }
  filled = 0;
  return true;
}

std::optional<Message> Channel::read(int flags) {
  if (reading == Part::Sizes) {
    if (!fill(reinterpret_cast<char *>(sizes), sizeof(sizes), flags))
      return std::nullopt;
    header.resize(sizes[0]);
    payload.resize(sizes[1]);
    reading = Part::Header;
  }
  if (reading == Part::Header) {
    if (!fill(header.data(), header.size(), flags))
      return std::nullopt;
    reading = Part::Payload;
  }
  if (!fill(payload.data(), payload.size(), flags))
    return std::nullopt;
  reading = Part::Sizes;

  std::optional<json::Value> parsed = expectedToOptional(json::parse(header));
  // A worker whose memory is corrupt is as good as gone.
  if (!parsed || !parsed->getAsObject()) {
    closed = true;
    return std::nullopt;
  }
  return Message{std::move(*parsed->getAsObject()), std::exchange(payload, {})};
}

} // namespace memlint
