target_sources(MemlintAnalyses PRIVATE
  Bindings.cpp
  Dependencies.cpp
  Item.cpp
  Layout.cpp
  Lexer.cpp
  Logs.cpp
  OpText.cpp
  Scanner.cpp
  SourceFile.cpp
  Tree.cpp
  TreeBuilder.cpp
)
