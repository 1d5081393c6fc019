target_sources(MemlintServer PRIVATE Config.cpp Names.cpp ParseConfig.cpp)
