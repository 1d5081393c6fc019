target_sources(MemlintServer PRIVATE
  Channel.cpp
  Isolation.cpp
  Monitor.cpp
  Supervisor.cpp
  WorkerProcess.cpp)
