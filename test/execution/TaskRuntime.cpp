#include "TaskRuntime.h"

#include <cstdint>
#include <cstdlib>
#include <deque>
#include <functional>
#include <utility>
#include <vector>

namespace {

using Step = std::function<void()>;
using Resume = void (*)(void *);

/// A token, a value or a group. It is ready once nothing is pending.
struct Event {
  int64_t pending;
  std::vector<char> storage;
  std::vector<Step> waiters;
  int64_t members = 0;
};

tasks::Schedule schedule = tasks::Schedule::Late;
/// They last for the whole run, so references need no counting.
std::deque<Event> events;
std::deque<Step> runnable;

Event *create(int64_t pending, int64_t bytes = 0) {
  return &events.emplace_back(Event{pending, std::vector<char>(bytes), {}});
}

void start(Step step) {
  if (schedule == tasks::Schedule::Early)
    step();
  else
    runnable.push_back(std::move(step));
}

void runNext() {
  Step step = std::move(runnable.front());
  runnable.pop_front();
  step();
}

void startAfter(Event *event, Step step) {
  if (event->pending > 0)
    event->waiters.push_back(std::move(step));
  else
    start(std::move(step));
}

void resumeAfter(Event *event, void *task, Resume resume) {
  startAfter(event, [=] { resume(task); });
}

void complete(Event *event) {
  if (--event->pending == 0)
    for (Step &waiter : std::exchange(event->waiters, {}))
      start(std::move(waiter));
}

void waitFor(const Event *event) {
  while (event->pending > 0) {
    // It would wait for ever.
    if (runnable.empty())
      abort();
    runNext();
  }
}

} // namespace

void tasks::reset(Schedule next) {
  schedule = next;
  events.clear();
  runnable.clear();
}

void tasks::finish() {
  while (!runnable.empty())
    runNext();
}

// What --convert-async-to-llvm calls. An error ends the run, so none is seen.
extern "C" {
Event *mlirAsyncRuntimeCreateToken() { return create(1); }
Event *mlirAsyncRuntimeCreateValue(int64_t bytes) { return create(1, bytes); }
Event *mlirAsyncRuntimeCreateGroup(int64_t size) { return create(size); }
char *mlirAsyncRuntimeGetValueStorage(Event *value) {
  return value->storage.data();
}
int64_t mlirAsyncRuntimeAddTokenToGroup(Event *token, Event *group) {
  startAfter(token, [=] { complete(group); });
  return group->members++;
}

void mlirAsyncRuntimeExecute(void *task, Resume resume) {
  start([=] { resume(task); });
}
void mlirAsyncRuntimeEmplaceToken(Event *token) { complete(token); }
void mlirAsyncRuntimeEmplaceValue(Event *value) { complete(value); }

void mlirAsyncRuntimeAwaitToken(Event *token) { waitFor(token); }
void mlirAsyncRuntimeAwaitValue(Event *value) { waitFor(value); }
void mlirAsyncRuntimeAwaitAllInGroup(Event *group) { waitFor(group); }
void mlirAsyncRuntimeAwaitTokenAndExecute(Event *token, void *task,
                                          Resume resume) {
  resumeAfter(token, task, resume);
}
void mlirAsyncRuntimeAwaitValueAndExecute(Event *value, void *task,
                                          Resume resume) {
  resumeAfter(value, task, resume);
}
void mlirAsyncRuntimeAwaitAllInGroupAndExecute(Event *group, void *task,
                                               Resume resume) {
  resumeAfter(group, task, resume);
}

void mlirAsyncRuntimeSetTokenError(Event * /*token*/) { abort(); }
void mlirAsyncRuntimeSetValueError(Event * /*value*/) { abort(); }
bool mlirAsyncRuntimeIsTokenError(Event * /*token*/) { return false; }
bool mlirAsyncRuntimeIsValueError(Event * /*value*/) { return false; }
bool mlirAsyncRuntimeIsGroupError(Event * /*group*/) { return false; }
}
