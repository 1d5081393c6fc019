// The keys of `.mlir-memlint.json`. mlir-memlint.schema.json describes the same
// ones to editors, and a test holds the two together.

#include "server/config/Config.h"
#include "server/config/Names.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <nlohmann/json.hpp>

#include <set>

using namespace llvm;
using Json = nlohmann::json;

namespace memlint {
namespace {

/// Goes on after a mistake, so that one run reports them all.
class ConfigReader {
public:
  explicit ConfigReader(Config &config) : config(config) {}

  void readText(StringRef text);
  Error takeError() const {
    return errors.empty() ? Error::success()
                          : createStringError(join(errors, "\n"));
  }

private:
  using Field = std::pair<StringRef, function_ref<void(const Json &)>>;

  void fail(const Twine &message);
  bool expect(bool holds, StringRef wanted, const Json &found);
  void forEachMember(const Json &object,
                     function_ref<void(StringRef, const Json &)> read);
  void forEachElement(const Json &array, function_ref<void(const Json &)> read);
  void readFields(const Json &object, ArrayRef<Field> fields);

  template <typename T, typename Target>
  void readWord(const Json &value, Expected<T> (*parse)(StringRef),
                Target &target) {
    if (!expect(value.is_string(), "a string", value))
      return;
    if (Expected<T> parsed = parse(value.get<std::string>()))
      target = std::move(*parsed);
    else
      fail(toString(parsed.takeError()));
  }

  void readStackBudget(const Json &value);
  void readRoot(const Json &root);
  void readRules(const Json &object, decltype(Settings::severities) &rules);
  void readWords(const Json &array, Expected<std::string> (*parse)(StringRef),
                 std::vector<std::string> &words);
  void readOverrides(const Json &array);
  void readNeverFreed(const Json &object);
  void readBaselinePath(const Json &value);
  void readBudget(const Json &value);
  uint64_t readSpaceBudget(const Json &value);
  void readTable(const Json &object, Declarations::Table &table,
                 Expected<std::string> (*parseKey)(StringRef));
  Declaration readDeclaration(const Json &value);
  Declaration::View readView(const Json &value);
  unsigned readIndex(const Json &value);

  Config &config;
  /// Where the reader stands, such as `ops."my.free".frees[0]`.
  std::string key;
  std::vector<std::string> errors;
};

} // namespace

static Expected<std::optional<Severity>> parseSeverity(StringRef name) {
  return parseName<std::optional<Severity>>("severity", name,
                                            {{"error", Severity::Error},
                                             {"warning", Severity::Warning},
                                             {"info", Severity::Info},
                                             {"hint", Severity::Hint},
                                             {"off", std::nullopt}});
}

static Expected<Declaration> parseShorthand(StringRef name) {
  return parseName<Declaration>("effect", name,
                                {{"allocates", {.allocates = {0}}},
                                 {"frees", {.frees = {0}}},
                                 {"captures", {.captures = {0}}},
                                 {"views", {.views = {{0, 0}}}},
                                 {"lends", {.lends = {0}}},
                                 {"noreturn", {.neverReturns = true}},
                                 {"borrows", {}}});
}

static Expected<std::string> parsePattern(StringRef pattern) {
  if (pattern.empty() || pattern.starts_with("!"))
    return createStringError("a pattern cannot be empty or start with '!'");
  for (StringRef part : split(pattern, '/')) {
    if (part == "..")
      return createStringError("a pattern cannot leave this file's folder");
    if (Error error = compileGlob(part).takeError())
      return error;
  }
  return pattern.str();
}

static Expected<std::string> parseOpName(StringRef name) {
  if (!name.contains('.'))
    return createStringError(
        "an op's name starts with its dialect, as in 'my.alloc'");
  return name.str();
}

static Expected<std::string> parseDialectName(StringRef name) {
  if (name.contains('.'))
    return createStringError(
        "a dialect's name has no dot; declare an op under 'ops'");
  return name.str();
}

static Expected<std::string> parseFunctionName(StringRef name) {
  name.consume_front("@");
  return name.str();
}

static Expected<std::string> parseFunctionPattern(StringRef pattern) {
  pattern.consume_front("@");
  if (Error error = GlobPattern::create(pattern).takeError())
    return error;
  return pattern.str();
}

void ConfigReader::fail(const Twine &message) {
  std::string line =
      (config.path + ": " + key + (key.empty() ? "" : ": ") + message).str();
  // One mistake to a line, whatever its key or value holds.
  errors.push_back(join(split(line, '\n'), "\\n"));
}

bool ConfigReader::expect(bool holds, StringRef wanted, const Json &found) {
  if (!holds)
    fail("expected " + wanted + ", found " +
         (found.is_primitive() ? found.dump()
                               : "an " + std::string(found.type_name())));
  return holds;
}

void ConfigReader::forEachMember(
    const Json &object, function_ref<void(StringRef, const Json &)> read) {
  if (!expect(object.is_object(), "an object", object))
    return;
  const std::string outer = key;
  for (const auto &member : object.items()) {
    StringRef name = member.key();
    key = outer + (outer.empty() ? "" : ".") +
          (name.contains('.') ? '"' + name.str() + '"' : name.str());
    read(name, member.value());
  }
  key = outer;
}

void ConfigReader::forEachElement(const Json &array,
                                  function_ref<void(const Json &)> read) {
  if (!expect(array.is_array(), "an array", array))
    return;
  const std::string outer = key;
  for (size_t index = 0; index < array.size(); ++index) {
    key = outer + "[" + std::to_string(index) + "]";
    read(array[index]);
  }
  key = outer;
}

void ConfigReader::readFields(const Json &object, ArrayRef<Field> fields) {
  forEachMember(object, [&](StringRef name, const Json &value) {
    for (const auto &[fieldName, read] : fields)
      if (fieldName == name)
        return read(value);
    fail(toString(makeUnknownNameError(
        "key", name, SmallVector<StringRef>(make_first_range(fields)))));
  });
}

unsigned ConfigReader::readIndex(const Json &value) {
  bool isIndex = value.is_number_unsigned() && value <= UINT16_MAX;
  return expect(isIndex, "a position, counted from 0", value)
             ? value.get<unsigned>()
             : 0;
}

Declaration::View ConfigReader::readView(const Json &value) {
  Declaration::View view;
  readFields(
      value,
      {{"result", [&](const Json &at) { view.result = readIndex(at); }},
       {"operand", [&](const Json &at) { view.operand = readIndex(at); }}});
  return view;
}

Declaration ConfigReader::readDeclaration(const Json &value) {
  Declaration declaration;
  if (value.is_string()) {
    readWord(value, parseShorthand, declaration);
    return declaration;
  }
  auto indices = [&](std::vector<unsigned> &target) {
    return [&](const Json &array) {
      forEachElement(array,
                     [&](const Json &at) { target.push_back(readIndex(at)); });
    };
  };
  auto views = [&](const Json &array) {
    forEachElement(array, [&](const Json &view) {
      declaration.views.push_back(readView(view));
    });
  };
  auto neverReturns = [&](const Json &flag) {
    if (expect(flag.is_boolean(), "true or false", flag))
      declaration.neverReturns = flag.get<bool>();
  };
  readFields(value, {{"allocates", indices(declaration.allocates)},
                     {"frees", indices(declaration.frees)},
                     {"captures", indices(declaration.captures)},
                     {"lends", indices(declaration.lends)},
                     {"noreturn", neverReturns},
                     {"views", views}});
  for (unsigned result : declaration.lends)
    if (is_contained(declaration.allocates, result) ||
        any_of(declaration.views, [&](const Declaration::View &view) {
          return view.result == result;
        }))
      fail("result " + Twine(result) +
           " cannot be both lent and a new buffer or a view");
  for (const Declaration::View &view : declaration.views)
    if (is_contained(declaration.allocates, view.result))
      fail("result " + Twine(view.result) +
           " cannot be both a new buffer and a view");
  return declaration;
}

void ConfigReader::readTable(const Json &object, Declarations::Table &table,
                             Expected<std::string> (*parseKey)(StringRef)) {
  forEachMember(object, [&](StringRef name, const Json &value) {
    if (Expected<std::string> parsed = parseKey(name))
      table[*parsed] = readDeclaration(value);
    else
      fail(toString(parsed.takeError()));
  });
}

void ConfigReader::readRules(const Json &object,
                             decltype(Settings::severities) &rules) {
  forEachMember(object, [&](StringRef name, const Json &value) {
    if (Expected<Code> code = parseCode(name))
      readWord(value, parseSeverity, rules[*code]);
    else
      fail(toString(code.takeError()));
  });
}

void ConfigReader::readWords(const Json &array,
                             Expected<std::string> (*parse)(StringRef),
                             std::vector<std::string> &words) {
  forEachElement(array, [&](const Json &value) {
    readWord(value, parse, words.emplace_back());
  });
}

void ConfigReader::readOverrides(const Json &array) {
  forEachElement(array, [&](const Json &object) {
    Override &added = config.overrides.emplace_back();
    auto files = [&](const Json &value) {
      readWords(value, parsePattern, added.files);
    };
    auto rules = [&](const Json &value) { readRules(value, added.severities); };
    readFields(object, {{"files", files}, {"rules", rules}});
    if (object.is_object() && !object.contains("files"))
      fail("an override needs 'files'");
  });
}

void ConfigReader::readNeverFreed(const Json &object) {
  NeverFreed &target = config.settings.neverFreed;
  auto spaces = [&](const Json &array) {
    forEachElement(array, [&](const Json &value) {
      if (expect(value.is_string() || value.is_number_unsigned(),
                 "a number or a string", value))
        target.memorySpaces.push_back(
            value.is_string() ? value.get<std::string>() : value.dump());
    });
  };
  auto functions = [&](const Json &array) {
    readWords(array, parseFunctionPattern, target.functions);
  };
  readFields(object, {{"memorySpaces", spaces}, {"functions", functions}});
}

void ConfigReader::readBaselinePath(const Json &value) {
  if (!expect(value.is_string() && !value.get<std::string>().empty(), "a path",
              value))
    return;
  SmallString<256> path(value.get<std::string>());
  sys::path::make_absolute(sys::path::parent_path(config.path), path);
  config.baseline = path.str();
}

uint64_t ConfigReader::readSpaceBudget(const Json &value) {
  uint64_t bytes = 0;
  if (value.is_string())
    readWord(value, parseByteCount, bytes);
  else if (expect(value.is_number_unsigned(),
                  "a number of bytes, or a size such as \"64KiB\"", value))
    bytes = value.get<uint64_t>();
  return bytes;
}

void ConfigReader::readBudget(const Json &value) {
  MemoryBudget &budget = config.settings.memoryBudget = {};
  if (!value.is_object()) {
    budget = readSpaceBudget(value);
    return;
  }
  forEachMember(value, [&](StringRef space, const Json &bytes) {
    budget.bySpace[space == "default" || space == "0" ? "" : space.str()] =
        readSpaceBudget(bytes);
  });
}

void ConfigReader::readStackBudget(const Json &value) {
  uint64_t &budget = config.settings.declarations.stackBudget;
  if (value.is_string())
    readWord(value, parseByteCount, budget);
  else if (expect(value.is_number_unsigned(),
                  "a number of bytes, or a size such as \"8MiB\"", value))
    budget = value.get<uint64_t>();
}

void ConfigReader::readRoot(const Json &root) {
  Settings &settings = config.settings;
  auto word = [&](auto parse, auto &target) {
    return [&, parse](const Json &value) { readWord(value, parse, target); };
  };
  auto table = [&](Declarations::Table &target, auto parseKey) {
    return [&, parseKey](const Json &value) {
      readTable(value, target, parseKey);
    };
  };
  auto rules = [&](const Json &object) {
    readRules(object, settings.severities);
  };
  auto exclude = [&](const Json &array) {
    readWords(array, parsePattern, config.exclude);
  };
  auto version = [&](const Json &value) {
    readWord(value.is_number() ? Json(value.dump()) : value, parseMlirVersion,
             settings.mlirVersion);
  };
  readFields(
      root,
      {{"profile", word(parseProfile, settings.profile)},
       {"mlirVersion", version},
       {"rules", rules},
       {"exclude", exclude},
       {"overrides", [&](const Json &value) { readOverrides(value); }},
       {"neverFreed", [&](const Json &value) { readNeverFreed(value); }},
       {"baseline", [&](const Json &value) { readBaselinePath(value); }},
       {"algorithm", word(parseAlgorithm, settings.algorithm)},
       {"arenaMode", word(parseArenaMode, settings.arenaMode)},
       {"banks", word(parseBanks, settings.banks)},
       {"memoryBudget", [&](const Json &value) { readBudget(value); }},
       {"stackBudget", [&](const Json &value) { readStackBudget(value); }},
       {"ops", table(settings.declarations.ops, parseOpName)},
       {"dialects", table(settings.declarations.dialects, parseDialectName)},
       {"functions", table(settings.declarations.functions, parseFunctionName)},
       {"$schema", [](const Json &) {}}});
}

void ConfigReader::readText(StringRef text) {
  // What an editor's "new file" leaves behind.
  text.consume_front("\uFEFF");
  if (text.trim().empty())
    return;

  // The parser would keep the last of two equal keys, and say nothing.
  std::vector<std::set<std::string>> openObjects;
  auto findRepeats = [&](int, Json::parse_event_t event, const Json &value) {
    if (event == Json::parse_event_t::object_start)
      openObjects.emplace_back();
    else if (event == Json::parse_event_t::object_end)
      openObjects.pop_back();
    else if (event == Json::parse_event_t::key &&
             !openObjects.back().insert(value.get<std::string>()).second)
      fail(value.get<std::string>() + ": the key appears twice");
    return true;
  };

  try {
    readRoot(Json::parse(text.begin(), text.end(), findRepeats,
                         /*allow_exceptions=*/true, /*ignore_comments=*/true));
  } catch (const Json::exception &error) {
    // Drops the library's own prefix, "[json.exception.parse_error.101] ".
    fail(StringRef(error.what()).split("] ").second);
  }
}

Expected<Config> parseConfig(StringRef text, StringRef path,
                             const Settings &defaults) {
  Config config{.path = path.str(), .settings = defaults};
  ConfigReader reader(config);
  reader.readText(text);
  if (Error error = reader.takeError())
    return error;
  return config;
}

} // namespace memlint
