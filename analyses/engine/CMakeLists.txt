target_sources(MemlintAnalyses PRIVATE
  Budget.cpp
  CallGraph.cpp
  Document.cpp
  EditGuard.cpp
  EditMap.cpp
  FileAnalysis.cpp
  FixAll.cpp
  Lines.cpp
  PassHistory.cpp
  Proposals.cpp
  Report.cpp
  Settings.cpp
  SuppressionComment.cpp
  Suppressions.cpp
  Trial.cpp
  UnitRecord.cpp
  Validation.cpp)
