target_sources(MemlintServer PRIVATE Config.cpp Dialects.cpp Names.cpp ParseConfig.cpp)
