target_sources(MemlintServer PRIVATE Transport.cpp)
