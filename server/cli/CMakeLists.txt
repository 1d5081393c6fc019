target_sources(MemlintServer PRIVATE
  Batch.cpp
  Commands.cpp
  Diff.cpp
  Explain.cpp
  Inputs.cpp
  JsonFormats.cpp
  MemlintMain.cpp
  Options.cpp
  PlanText.cpp
  ReplaceFile.cpp
  Search.cpp
  Terminal.cpp
  TextFormats.cpp)
