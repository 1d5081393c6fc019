target_sources(MemlintServer PRIVATE ArenaChart.cpp MemoryMap.cpp Svg.cpp)
