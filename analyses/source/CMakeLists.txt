target_sources(MemlintAnalyses PRIVATE
  Text.cpp
)
