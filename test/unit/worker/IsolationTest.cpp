#include "server/worker/Isolation.h"

#include "mlir/IR/DialectRegistry.h"
#include "llvm/Support/ErrorHandling.h"
#include "gmock/gmock.h"

#include <csignal>
#include <thread>
#include <unistd.h>

using namespace memlint;
using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

namespace {

using Work = llvm::function_ref<std::string(size_t job, Monitor &, Parser &)>;

/// The text that each job gave, or its error.
std::vector<std::string> runJobs(size_t count, Work work,
                                 std::chrono::milliseconds timeout = 5min) {
  std::vector<std::string> results;
  runIsolated(
      count, /*workerCount=*/2, timeout,
      [&](size_t job, Monitor &monitor) {
        Parser parser{mlir::DialectRegistry()};
        monitor.attach(parser);
        return Message{{}, work(job, monitor, parser)};
      },
      [&](size_t job, llvm::Expected<Message> result) {
        EXPECT_EQ(job, results.size());
        results.push_back(result ? result->payload
                                 : toString(result.takeError()));
        return true;
      });
  return results;
}

/// Has `disaster` strike while a unit is open, until that unit is quarantined,
/// and gives the message that stands for the unit then.
std::string survive(llvm::function_ref<void(Monitor &, UnitKey)> disaster,
                    std::chrono::milliseconds timeout = 5min) {
  auto work = [&](size_t, Monitor &monitor, Parser &parser) {
    SourceFile file("module {}");
    const Unit &unit = file.getUnits().front();
    if (!parser.isQuarantined(unit.key)) {
      monitor.onBegin(unit.key);
      disaster(monitor, unit.key);
    }
    return parser.parse(file, unit).findings.at(0).message;
  };
  return runJobs(1, work, timeout).front();
}

size_t overflowStack(size_t depth) {
  volatile char frame[1 << 10] = {};
  return depth == 0 ? 0 : overflowStack(depth - 1) + frame[0];
}

TEST(Isolation, DeliversLargeResultsInOrder) {
  auto getText = [](size_t job) {
    return std::string(job % 2 ? 1 : 1 << 20, char('a' + job));
  };
  std::vector<std::string> results =
      runJobs(9, [&](size_t job, Monitor &, Parser &) { return getText(job); });
  ASSERT_EQ(results.size(), 9U);
  for (size_t job = 0; job < results.size(); ++job)
    EXPECT_TRUE(results[job] == getText(job)) << job;
}

TEST(Isolation, GivesUpOnAJobThatFailsOutsideAnyUnit) {
  auto work = [](size_t job, Monitor &, Parser &) {
    if (job == 1)
      ::_exit(7);
    return "fine";
  };
  EXPECT_THAT(runJobs(3, work),
              ElementsAre("fine", HasSubstr("exit status 7"), "fine"));
}

TEST(Isolation, KeepsTheErrorThatCameBeforeACrash) {
  EXPECT_EQ(survive([](Monitor &monitor, UnitKey key) {
              monitor.onError(key, {Code::ParseError, {0, 1}, "first"});
              monitor.onError(key, {Code::ParseError, {0, 1}, "second"});
              std::raise(SIGSEGV);
            }),
            "first");
}

TEST(Isolation, QuarantinesAUnitForEveryKindOfCrash) {
  std::string note = survive([](Monitor &, UnitKey) { std::abort(); });
  EXPECT_THAT(note, HasSubstr("crash"));
  EXPECT_EQ(survive([](Monitor &, UnitKey) { overflowStack(SIZE_MAX); }), note);
  EXPECT_EQ(survive([](Monitor &, UnitKey) { std::raise(SIGKILL); }), note);
  EXPECT_EQ(survive([](Monitor &, UnitKey) {
              llvm::report_fatal_error("on purpose", /*gen_crash_diag=*/false);
            }),
            note);
}

TEST(Isolation, QuarantinesAUnitThatHangs) {
  EXPECT_THAT(survive([](Monitor &, UnitKey) { ::pause(); }, 300ms),
              HasSubstr("took over 0.3 seconds"));
}

TEST(Isolation, BlamesOnlyTheInnermostUnitOfTheThreadThatCrashed) {
  constexpr UnitKey bystander = 1;
  constexpr UnitKey outer = 2;
  constexpr UnitKey culprit = 3;
  auto work = [](size_t, Monitor &monitor, Parser &parser) {
    if (parser.isQuarantined(culprit))
      return parser.isQuarantined(bystander) || parser.isQuarantined(outer)
                 ? "too many"
                 : "just one";
    monitor.onBegin(bystander);
    std::thread([&] {
      monitor.onBegin(outer);
      monitor.onBegin(culprit);
      std::abort();
    }).join();
    return "unreachable";
  };
  EXPECT_THAT(runJobs(1, work), ElementsAre("just one"));
}

} // namespace
