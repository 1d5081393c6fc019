// Runs `async` tasks on one thread, in an order that is the same every time.
// Real threads would show a race only now and then.

#ifndef MEMLINT_TEST_EXECUTION_TASKRUNTIME_H
#define MEMLINT_TEST_EXECUTION_TASKRUNTIME_H

namespace tasks {

/// The two extremes of what threads could do.
enum class Schedule {
  /// A task runs as soon as it can.
  Early,
  /// A task runs only once the program waits.
  Late,
};

/// Forgets the tasks of the last run.
void reset(Schedule schedule);

/// Runs the tasks that nothing has waited for.
void finish();

} // namespace tasks

#endif // MEMLINT_TEST_EXECUTION_TASKRUNTIME_H
