#include "server/cli/Packaging.h"

using namespace llvm;

namespace memlint::cli {
namespace {

/// Numbers go in the header. Texts go in the payload, since they need not be
/// UTF-8.
struct Writer {
  void number(auto &value) { numbers.push_back(static_cast<int64_t>(value)); }
  void text(std::string &value) {
    numbers.push_back(value.size());
    payload += value;
  }
  void length(auto &list) { numbers.push_back(list.size()); }

  json::Array numbers;
  std::string payload;
};

struct Reader {
  int64_t take() { return *(next++)->getAsInteger(); }
  template <typename T>
  void number(T &value) {
    value = static_cast<T>(take());
  }
  void text(std::string &value) {
    value = payload.take_front(take());
    payload = payload.drop_front(value.size());
  }
  void length(auto &list) { list.resize(take()); }

  json::Array::const_iterator next;
  StringRef payload;
};

} // namespace

/// All but the output, which may be large, and so is moved.
static void transfer(auto &coder, Outcome &outcome) {
  coder.number(outcome.status);
  coder.number(outcome.isIncomplete);
  for (size_t *count :
       {&outcome.applied, &outcome.refused, &outcome.accepted, &outcome.stale})
    coder.number(*count);
  coder.text(outcome.log);
  coder.text(outcome.failure);
  coder.length(outcome.skips);
  for (Skip &skip : outcome.skips) {
    coder.number(skip.at.line);
    coder.number(skip.at.column);
    for (std::string *text : {&skip.file, &skip.function, &skip.reason})
      coder.text(*text);
  }
  coder.length(outcome.entries);
  for (Entry &entry : outcome.entries) {
    coder.number(entry.code);
    coder.number(entry.severity);
    coder.number(entry.onceKey);
    coder.text(entry.text);
  }
}

Message pack(Outcome outcome) {
  size_t outputSize = outcome.output.size();
  Writer writer{.payload = std::move(outcome.output)};
  transfer(writer, outcome);
  return {json::Object{{"output", outputSize},
                       {"numbers", std::move(writer.numbers)}},
          std::move(writer.payload)};
}

Outcome unpack(Expected<Message> message) {
  if (!message)
    return {.status = Status::Failed, .failure = toString(message.takeError())};
  size_t outputSize = *message->header.getInteger("output");
  Reader reader{message->header.getArray("numbers")->begin(),
                StringRef(message->payload).drop_front(outputSize)};
  Outcome outcome;
  transfer(reader, outcome);
  message->payload.resize(outputSize);
  outcome.output = std::move(message->payload);
  return outcome;
}

} // namespace memlint::cli
