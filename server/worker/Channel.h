// The private pipe between a process and its worker.

#ifndef MEMLINT_SERVER_WORKER_CHANNEL_H
#define MEMLINT_SERVER_WORKER_CHANNEL_H

#include "llvm/Support/JSON.h"

#include <deque>
#include <optional>
#include <string>

namespace memlint {

/// Bulk text goes in the payload, which is never escaped or parsed.
struct Message {
  llvm::json::Object header;
  std::string payload;
};

/// One end of a socket pair. It is not thread-safe.
class Channel {
public:
  explicit Channel(int descriptor) : descriptor(descriptor) {}
  Channel(const Channel &) = delete;
  Channel &operator=(const Channel &) = delete;
  ~Channel();

  /// Waits until the message is written, or the other end is gone.
  void send(Message message);
  /// Waits for a message. Nothing once the other end is gone.
  std::optional<Message> receive();

  // For an event loop, which must not wait for a worker that hangs.

  /// Queues the message and writes what fits. `flush` writes more.
  void post(Message message);
  void flush();
  bool hasOutput() const { return !output.empty(); }
  /// The next message, if all of it has arrived.
  std::optional<Message> tryReceive();
  bool isClosed() const { return closed; }
  int getDescriptor() const { return descriptor; }

private:
  void write(int flags);
  std::optional<Message> read(int flags);
  bool fill(char *data, size_t size, int flags);

  int descriptor;
  bool closed = false;

  std::deque<std::string> output;
  size_t written = 0;

  enum class Part { Sizes, Header, Payload } reading = Part::Sizes;
  uint64_t sizes[2] = {};
  std::string header;
  std::string payload;
  size_t filled = 0;
};

} // namespace memlint

#endif // MEMLINT_SERVER_WORKER_CHANNEL_H
