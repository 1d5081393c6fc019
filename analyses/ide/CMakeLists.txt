target_sources(MemlintAnalyses PRIVATE
  Annotations.cpp
  BufferHover.cpp
  Completion.cpp
  Cursor.cpp
  Folds.cpp
  GlobalNames.cpp
  Hover.cpp
  LocalNames.cpp
  Markdown.cpp
  Navigation.cpp
  Outline.cpp
  Rename.cpp
)
