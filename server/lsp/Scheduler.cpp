#include "server/lsp/Scheduler.h"

#include "llvm/Support/LSP/Logging.h"

using namespace llvm;
using llvm::lsp::Logger;

namespace memlint::lsp {

static bool isDiagnostics(const Job &job) {
  return job.method == &getDiagnosticsMethod();
}

static bool isLenses(const Job &job) {
  return job.method->onEdit == OnEdit::Follow;
}

static Supervisor::Body bindRole(const Scheduler::Serve &serve,
                                 WorkerRole role) {
  return [=](Channel &channel, Monitor &monitor) {
    serve(channel, monitor, role);
  };
}

Scheduler::Scheduler(Client &client, const Preferences &preferences,
                     const Serve &serve)
    : client(client), preferences(preferences),
      main{Supervisor(bindRole(serve, WorkerRole::Quick), quarantine)},
      slow{Supervisor(bindRole(serve, WorkerRole::Slow), quarantine)},
      search{Supervisor(bindRole(serve, WorkerRole::Search), quarantine)} {}

void Scheduler::addRequest(const Method &method, json::Value id,
                           json::Value params, std::shared_ptr<OpenFile> file,
                           bool takesOffer) {
  FileVersion version = file ? file->getCurrent() : FileVersion();
  main.jobs.push_back({&method, std::move(id), std::move(params),
                       std::move(file), std::move(version), takesOffer});
}

void Scheduler::addDiagnostics(std::shared_ptr<OpenFile> file) {
  drop(
      main,
      [&](const Job &job) { return job.file == file && isDiagnostics(job); },
      ErrorCode::ContentModified, "");
  addRequest(getDiagnosticsMethod(), nullptr, nullptr, std::move(file));
}

void Scheduler::drop(Lane &lane, function_ref<bool(const Job &)> matches,
                     ErrorCode code, StringRef reason) {
  for (Job &job : lane.jobs) {
    if (job.isAnswered || !matches(job))
      continue;
    if (!isDiagnostics(job))
      fail(job, code, reason);
    job.isAnswered = true;
  }
  lane.jobs.erase(std::remove_if(lane.jobs.begin() + lane.isBusy,
                                 lane.jobs.end(),
                                 std::mem_fn(&Job::isAnswered)),
                  lane.jobs.end());
  if (!lane.isBusy || !lane.jobs.front().isAnswered)
    return;
  // A search that is asked to end would remember its plan as the user's choice.
  if (&lane == &search)
    stopWorker(lane);
  else
    lane.supervisor.cancelJob();
}

void Scheduler::dropStaleJobs(const OpenFile &file) {
  auto isOfFile = [&](const Job &job) { return job.file.get() == &file; };
  auto isStale = [&](const Job &job) {
    OnEdit onEdit = job.method->onEdit;
    return isOfFile(job) &&
           (onEdit == OnEdit::Drop || onEdit == OnEdit::Refuse ||
            (onEdit == OnEdit::Guard && !preferences.client.versionsEdits));
  };
  drop(main, isStale, ErrorCode::ContentModified, "the file has changed");
  // No editor would take its edits, so it would only hold up the next job.
  auto isFutile = [&](const Job &job) {
    return isOfFile(job) && job.method->onEdit != OnEdit::Finish;
  };
  drop(slow, isFutile, ErrorCode::ContentModified, "the file has changed");
  drop(search, isOfFile, ErrorCode::ContentModified, "the file has changed");
}

void Scheduler::cancelRequest(const json::Value &id) {
  auto hasId = [&](const Job &job) {
    return !isDiagnostics(job) && job.id == id;
  };
  // The best plan so far is a partial result, but a command that was cancelled
  // must not go on to change the file.
  if (search.isBusy && hasId(search.jobs.front()) &&
      search.jobs.front().method != &getCommandMethod())
    return search.supervisor.cancelJob();
  for (Lane *lane : getLanes())
    drop(*lane, hasId, ErrorCode::RequestCancelled,
         "the request was cancelled");
}

void Scheduler::cancelProgress(const json::Value &token) {
  if (search.progress && search.progress->getToken() == token)
    search.supervisor.cancelJob();
}

void Scheduler::stopWorker(Lane &lane) {
  lane.supervisor.stop();
  lane.isBusy = false;
  lane.loaded.clear();
  lane.progress.reset();
}

void Scheduler::restartWorkers() {
  for (Lane *lane : getLanes())
    stopWorker(*lane);
  // A longer timeout or another plugin may let these units through.
  quarantine.clear();
  // Its start-up now overlaps the editor's. If it fails, the first job says so.
  consumeError(main.supervisor.start());
}

void Scheduler::advance() {
  for (Lane *lane : getLanes()) {
    while (true) {
      auto event = lane->supervisor.takeEvent();
      if (auto *message = std::get_if<Message>(&event))
        handleMessage(*lane, *message);
      else if (auto *loss = std::get_if<WorkerLoss>(&event))
        handleLoss(*lane, *loss);
      else
        break;
    }
    while (!lane->isBusy && !lane->jobs.empty())
      dispatch(*lane);
    closeForgottenFiles(*lane);
  }
  if (main.isBusy && isLenses(main.jobs.front()) &&
      !all_of(main.jobs, isLenses))
    main.supervisor.cancelJob();
}

bool Scheduler::wait(int input, Supervisor::Seconds limit) {
  return Supervisor::wait(
      {&main.supervisor, &slow.supervisor, &search.supervisor}, input, limit);
}

void Scheduler::finishJobs() {
  for (advance(); any_of(getLanes(), std::mem_fn(&Lane::isBusy)); advance())
    wait();
}

void Scheduler::wrapUp(Supervisor::Seconds patience) {
  using Seconds = Supervisor::Seconds;
  // Enough for most of what a script sends just before it ends.
  constexpr Seconds slowPatience(0.5);
  const std::pair<Lane *, Seconds> limits[] = {
      {&main, isPatient ? Supervisor::forever : patience},
      {&slow, isPatient ? Supervisor::forever : slowPatience},
      {&search, Seconds(0)}};
  Monitor::Clock::time_point start = Monitor::Clock::now();
  while (true) {
    advance();
    std::optional<Seconds> soonest;
    for (auto [lane, limit] : limits) {
      Seconds left = limit - (Monitor::Clock::now() - start);
      if (all_of(lane->jobs, std::mem_fn(&Job::isAnswered)))
        continue;
      if (left.count() > 0)
        soonest = std::min(left, soonest.value_or(left));
      else
        drop(
            *lane, [](const Job &) { return true; },
            ErrorCode::RequestCancelled, "the server is shutting down");
    }
    if (!soonest)
      return;
    wait(/*input=*/-1, *soonest);
  }
}

void Scheduler::dispatch(Lane &lane) {
  Job &job = lane.jobs.front();
  if (job.isAnswered)
    return lane.jobs.pop_front();
  if (isLenses(job) && !all_of(lane.jobs, isLenses)) {
    std::ranges::rotate(lane.jobs, lane.jobs.begin() + 1);
    return;
  }
  if (isLenses(job))
    job.version = job.file->getCurrent();
  if (!lane.supervisor.isRunning()) {
    if (Error error = lane.supervisor.start())
      return fail(finishJob(lane), ErrorCode::InternalError,
                  toString(std::move(error)));
  }

  // A unit can be as large as its file, and a megabyte needs well under this.
  constexpr double secondsPerByte = 1e-6;
  lane.supervisor.resumeJobs();
  lane.supervisor.beginJob(
      Supervisor::Seconds(preferences.editor.timeout +
                          secondsPerByte * job.version.text.size()),
      job.attempts);
  lane.isBusy = true;

  json::Object header{{"method", job.method->name}, {"params", job.params}};
  if (job.file) {
    sendFile(lane, job);
    header["file"] = job.file->getId();
    header["version"] = job.version.number;
  }
  lane.supervisor.post(makeMessage(MessageKind::Job, std::move(header)));
}

void Scheduler::sendFile(Lane &lane, const Job &job) {
  OpenFile &file = *job.file;
  auto [entry, isNew] = lane.loaded.try_emplace(file.getId());
  LoadedFile &loaded = entry->second;
  // The main lane meets a file's versions in order, so the edits are its own.
  std::vector<TextEdit> edits;
  if (&lane == &main)
    edits = file.takeEditsUpTo(job.version);

  if (isNew || loaded.editCount + edits.size() != job.version.editCount) {
    lane.supervisor.post(makeMessage(
        MessageKind::Open,
        json::Object{{"file", file.getId()}, {"uri", file.getUri()}},
        job.version.text.str()));
  } else {
    for (TextEdit &edit : edits)
      lane.supervisor.post(makeMessage(MessageKind::Edit,
                                       json::Object{{"file", file.getId()},
                                                    {"begin", edit.range.begin},
                                                    {"end", edit.range.end}},
                                       std::move(edit.text)));
  }
  loaded = {job.file, job.version.editCount};
}

/// A file lives on after the editor closes it for as long as a job needs it.
void Scheduler::closeForgottenFiles(Lane &lane) {
  std::erase_if(lane.loaded, [&](const auto &entry) {
    if (!entry.second.file.expired())
      return false;
    lane.supervisor.post(
        makeMessage(MessageKind::Close, json::Object{{"file", entry.first}}));
    return true;
  });
}

void Scheduler::handleMessage(Lane &lane, const Message &message) {
  if (!lane.isBusy)
    return;
  switch (getKind(message)) {
  case MessageKind::Problem:
    return client.showError(message.payload);
  case MessageKind::Progress: {
    const json::Value &token =
        lookUp(lane.jobs.front().params, "workDoneToken");
    if (token.getAsNull() && !preferences.client.showsProgress)
      return;
    if (!lane.progress)
      lane.progress = std::make_unique<Progress>(client, token);
    return lane.progress->report(
        message.payload, message.header.getInteger("percentage").value_or(0));
  }
  case MessageKind::Result:
    return succeed(finishJob(lane), message.payload);
  case MessageKind::PassOn:
    return passOn(finishJob(lane),
                  message.header.getInteger("role") == int(WorkerRole::Search)
                      ? search
                      : slow);
  default:
    Job job = finishJob(lane);
    auto code = ErrorCode(message.header.getInteger("code").value_or(0));
    // Nobody has cancelled it, so it gave way. The worker kept what it had
    // done.
    if (code == ErrorCode::RequestCancelled && !job.isAnswered && isLenses(job))
      return lane.jobs.push_back(std::move(job));
    return fail(job, code, message.payload);
  }
}

void Scheduler::passOn(Job job, Lane &lane) {
  bool isStale = job.version.editCount != job.file->getCurrent().editCount;
  if (isStale && (&lane == &search || job.method->onEdit != OnEdit::Finish))
    return fail(job, ErrorCode::ContentModified, "the file has changed");
  lane.jobs.push_back(std::move(job));
}

void Scheduler::handleLoss(Lane &lane, const WorkerLoss &loss) {
  Logger::error("{0}", loss.description);
  if (lane.isBusy && !loss.shouldRetry)
    fail(finishJob(lane), ErrorCode::InternalError, loss.description);
  stopWorker(lane);
}

Job Scheduler::finishJob(Lane &lane) {
  lane.supervisor.endJob();
  lane.isBusy = false;
  lane.progress.reset();
  Job job = std::move(lane.jobs.front());
  lane.jobs.pop_front();
  return job;
}

void Scheduler::succeed(const Job &job, StringRef result) {
  if (job.isAnswered)
    return;
  if (isDiagnostics(job))
    return client.notifyWithText(job.method->name, result);
  if (job.takesOffer && job.file->hasTakenFix())
    return fail(job, ErrorCode::ContentModified,
                "another fix is being applied to this version of the file");
  if (job.method == &getCommandMethod())
    return applyEdit(job, result);
  client.replyWithText(job.id, result);
}

void Scheduler::applyEdit(const Job &job, StringRef result) {
  Expected<json::Value> edit = json::parse(result);
  if (!edit)
    return client.reply(job.id, edit.takeError());
  if (edit->getAsNull())
    return client.reply(job.id, nullptr);

  // An edit that is applied brings a new version, perhaps after this answer.
  auto releaseIfDeclined =
      [weak = std::weak_ptr(job.file),
       editCount = job.version.editCount](const json::Value *answer) {
        std::shared_ptr<OpenFile> file = weak.lock();
        if (file && file->getCurrent().editCount == editCount &&
            (!answer || lookUp(*answer, "applied") == false))
          file->setTakenFix(false);
      };
  job.file->setTakenFix(true);
  client.request("workspace/applyEdit", *edit, releaseIfDeclined);
  client.reply(job.id, nullptr);
}

void Scheduler::fail(const Job &job, ErrorCode code, const Twine &reason) {
  if (job.isAnswered)
    return;
  if (job.method == &getResolveMethod() &&
      code != ErrorCode::RequestCancelled && code != ErrorCode::ContentModified)
    client.show(Client::Tone::Warning, "the fix was not applied: " + reason);
  if (!isDiagnostics(job))
    return client.reply(job.id, makeError(code, reason));
  client.publishSkipped(job.file->getUri(), job.version.number, reason);
}

} // namespace memlint::lsp
