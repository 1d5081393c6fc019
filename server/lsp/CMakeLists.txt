target_sources(MemlintServer PRIVATE
  Client.cpp
  LanguageServer.cpp
  Methods.cpp
  OpenFile.cpp
  Preferences.cpp
  Protocol.cpp
  Scheduler.cpp
  Search.cpp
  Session.cpp
  Transport.cpp
  Workspace.cpp
  handlers/Bytecode.cpp
  handlers/CodeActions.cpp
  handlers/Diagnostics.cpp
  handlers/Memory.cpp
  handlers/Navigation.cpp
  handlers/Request.cpp)
