#include "server/lsp/Workspace.h"

#include "server/config/Config.h"
#include "server/config/Dialects.h"
#include "server/lsp/Methods.h"
#include "server/lsp/Transport.h"
#include "server/lsp/handlers/Request.h"
#include "server/lsp/handlers/SearchMemory.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace memlint::lsp {
namespace {

class Workspace {
public:
  Workspace(const WorkerSetup &setup, Channel &channel, Monitor &monitor,
            WorkerRole role)
      : preferences(setup.preferences), mlirVersion(setup.options.mlirVersion),
        channel(channel), monitor(monitor), role(role) {
    loadDialects(setup);
    monitor.attach(*parser);
    if (role == WorkerRole::Search)
      search.emplace(channel, monitor);
    warmUp();
  }

  void handle(Message message) {
    const json::Object &header = message.header;
    int64_t id = header.getInteger("file").value_or(0);
    switch (getKind(message)) {
    case MessageKind::Open:
      return open(id, *header.getString("uri"), std::move(message.payload));
    case MessageKind::Edit:
      return files.at(id)->document.edit({{Offset(*header.getInteger("begin")),
                                           Offset(*header.getInteger("end"))},
                                          std::move(message.payload)});
    case MessageKind::Close:
      files.erase(id);
      return;
    default:
      WorkerFile *file = id ? files.at(id).get() : nullptr;
      doJob(header, file);
      // Freeing the IR of the previous version can wait until the reply is out.
      if (file)
        file->document.releaseGarbage();
    }
  }

private:
  void loadDialects(const WorkerSetup &setup) {
    auto join = [](std::vector<std::string> paths, ArrayRef<std::string> more) {
      for (const std::string &path : more)
        if (!is_contained(paths, path))
          paths.push_back(path);
      return paths;
    };
    const EditorSettings &editor = preferences.editor;
    Error error =
        createParser(setup.registry,
                     join(setup.options.dialectPlugins, editor.dialectPlugins),
                     join(setup.options.irdlFiles, editor.irdlFiles))
            .moveInto(parser);
    if (!error)
      return;
    dialectProblem = toString(std::move(error));
    parser = std::make_shared<Parser>(setup.registry);
  }

  /// Loads the usual dialects and pages in their code, while the editor is
  /// still sending its first file.
  void warmUp() {
    Document(SourceFile(R"(
      func.func @f(%n: index, %x: f32) {
        %a = memref.alloc() : memref<4xf32>
        scf.for %i = %n to %n step %n {
          %y = arith.addf %x, %x : f32
          linalg.fill ins(%y : f32) outs(%a : memref<4xf32>)
        }
        return
      })"),
             {}, {parser})
        .update();
  }

  void applyOverrides(Settings &settings) const {
    preferences.editor.applyTo(settings);
    settings.mlirVersion = mlirVersion.value_or(settings.mlirVersion);
  }

  void open(int64_t id, StringRef uri, std::string text) {
    // The results for the functions that are the same are kept.
    if (auto known = files.find(id); known != files.end())
      return known->second->document.setSource(SourceFile(std::move(text)));
    Settings settings;
    applyOverrides(settings);
    files[id].reset(new WorkerFile{
        id, uri.str(), getLocalPath(uri).value_or(""),
        Document(SourceFile(std::move(text)), std::move(settings), {parser})});
  }

  void report(std::string problem) {
    channel.send(makeMessage(MessageKind::Problem, {}, std::move(problem)));
  }

  /// This takes microseconds, so every job does it, and the settings are never
  /// stale in an editor that does not watch files. While the configuration has
  /// an error, the file keeps its last settings.
  void reloadConfig(WorkerFile &file) {
    if (file.path.empty())
      return;
    Expected<Config> config = loadConfig(sys::path::parent_path(file.path));
    if (!config) {
      report(toString(config.takeError()));
      auto good = preferences.goodConfigs.find(
          findConfigFile(sys::path::parent_path(file.path)).value_or(""));
      if (file.isConfigured || good == preferences.goodConfigs.end())
        return;
      config = good->second;
    }
    file.isConfigured = true;
    file.isExcluded = config->isExcluded(file.path);
    applyOverrides(config->settings);
    config->settings = config->getSettings(file.path);
    if (Error error = file.baseline.refresh(config->baseline, file.path))
      report(toString(std::move(error)));
    if (config->settings != file.document.getSettings())
      file.document.setSettings(std::move(config->settings));
  }

  void doJob(const json::Object &job, WorkerFile *file) {
    if (!dialectProblem.empty())
      report(std::exchange(dialectProblem, {}));
    if (file)
      reloadConfig(*file);

    std::string result;
    raw_string_ostream stream(result);
    // The JSON printer writes one character at a time.
    stream.SetBufferSize(4096);
    json::OStream out(stream);
    Request request{out,     preferences,
                    *parser, [&] { return monitor.getCancelFlag().load(); },
                    role,    search ? &*search : nullptr,
                    file,    job.getInteger("version").value_or(0)};
    Error failure = findMethod(*job.getString("method"))
                        ->handle(request, *job.get("params"));
    stream.flush();
    if (!failure)
      return channel.send(
          makeMessage(MessageKind::Result, {}, std::move(result)));
    // The printer asserts that it has written a value.
    if (result.empty())
      out.value(nullptr);

    failure = handleErrors(std::move(failure), [&](const NeedsWorker &needed) {
      channel.send(makeMessage(MessageKind::PassOn,
                               json::Object{{"role", int(needed.role)}}));
    });
    if (!failure)
      return;
    json::Object error = encodeError(std::move(failure));
    channel.send(makeMessage(MessageKind::Failure,
                             json::Object{{"code", *error.get("code")}},
                             error.getString("message")->str()));
  }

  const Preferences &preferences;
  std::optional<MlirReleases> mlirVersion;
  Channel &channel;
  Monitor &monitor;
  WorkerRole role;
  std::shared_ptr<Parser> parser;
  /// Waits for the first job, since only a job has a listener.
  std::string dialectProblem;
  std::optional<SearchMemory> search;
  std::map<int64_t, std::unique_ptr<WorkerFile>> files;
};

} // namespace

void serveJobs(const WorkerSetup &setup, Channel &channel, Monitor &monitor,
               WorkerRole role) {
  Workspace workspace(setup, channel, monitor, role);
  while (std::optional<Message> message = channel.receive())
    workspace.handle(std::move(*message));
}

} // namespace memlint::lsp
