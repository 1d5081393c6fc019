#include "analyses/parse/Differences.h"
#include "mlir/Support/DebugStringHelper.h"
#include "test/unit/parse/ParsedFile.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"

#include <gmock/gmock.h>

namespace memlint {
namespace {

using llvm::StringRef;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

constexpr std::array<std::pair<StringRef, MlirRelease>, 5> releases{
    {{"19", MlirRelease::V19},
     {"20", MlirRelease::V20},
     {"21", MlirRelease::V21},
     {"22", MlirRelease::V22},
     {"main", MlirRelease::Main}}};

ParsedFile parseAs(MlirRelease release, std::string text) {
  return ParsedFile(std::move(text), getSharedParser(), {{release, release}});
}

/// The words of a sample's `// key: ...` line.
llvm::SmallVector<StringRef> readField(StringRef sample, StringRef key) {
  return llvm::to_vector(
      llvm::split(sample.split(key).second.split('\n').first, ' '));
}

class Row : public testing::TestWithParam<Difference> {};

TEST_P(Row, IsReadUnderItsReleasesAndNoOthers) {
  auto file = llvm::MemoryBuffer::getFile("test/cases/spellings/" +
                                          GetParam().id + ".mlir");
  ASSERT_TRUE(file) << "run this from the project's root";
  StringRef sample = (*file)->getBuffer();
  for (auto [name, release] : releases) {
    SCOPED_TRACE(name.str());
    ParsedFile parsed = parseAs(release, sample.str());
    bool isAccepted = llvm::is_contained(readField(sample, "releases: "), name);
    ASSERT_EQ(parsed.findings.empty(), isAccepted)
        << testing::PrintToString(parsed.findings);
    if (!isAccepted)
      continue;
    EXPECT_TRUE(GetParam().releases.contains(release));
    for (StringRef op : readField(sample, "reads as: "))
      EXPECT_NE(parsed.findOp(op), nullptr) << op.str();
  }

  std::vector<std::string> findings = ParsedFile(sample.str()).findings;
  if (GetParam().releases.contains(nativeRelease))
    EXPECT_THAT(findings, IsEmpty());
  else
    EXPECT_THAT(
        findings,
        testing::AllOf(Not(IsEmpty()),
                       testing::Each(HasSubstr("is in the spelling of MLIR"))));
}

INSTANTIATE_TEST_SUITE_P(Differences, Row,
                         testing::ValuesIn(getDifferences().vec()),
                         [](const testing::TestParamInfo<Difference> &row) {
                           std::string name = row.param.id.str();
                           llvm::replace(name, '-', '_');
                           return name;
                         });

std::string wrap(const std::string &body) {
  return "func.func @f(%m: memref<4xf32>, %i: index, %v: vector<4xf32>, "
         "%p: !llvm.ptr, %t: tensor<4x4xf32>) {\n" +
         body + "\nreturn\n}";
}

/// The attributes of the first op in the body.
std::string readAttributes(const std::string &body) {
  ParsedFile parsed = parseAs(MlirRelease::Main, wrap(body));
  if (!parsed.findings.empty())
    return parsed.findings.front();
  mlir::Region &region = parsed.getLast().getRoot()->getRegion(0);
  return mlir::debugString(region.front().front().getAttrDictionary());
}

TEST(InherentAttributes, AreReadInEveryForm) {
  for (std::string form :
       {"alignment = 16", "alignment(16)", "<{alignment = 16 : i64}>",
        "< {alignment = 16}>", "<alignment = 16>"}) {
    EXPECT_THAT(
        readAttributes("%a = memref.alloc() " + form + " : memref<f32>"),
        StartsWith("{alignment = 16 : i64, "));
    EXPECT_EQ(readAttributes("%x = memref.load %m[%i] " + form +
                             " {tag} : memref<4xf32>"),
              "{alignment = 16 : i64, tag}");
  }
}

TEST(InherentAttributes, GetTheKindThatTheOpWants) {
  EXPECT_EQ(readAttributes("%r = math.isnan %v fastmath<fast> : vector<4xf32>"),
            "{fastmath = #arith.fastmath<fast>}");
  EXPECT_EQ(readAttributes(
                "%s = vector.extract_strided_slice %v offsets = [1], "
                "sizes = [2], strides = [1] : vector<4xf32> to vector<2xf32>"),
            "{offsets = [1], sizes = [2], strides = [1]}");
  EXPECT_EQ(readAttributes("%r = tosa.reduce_sum %t axis(1) : "
                           "(tensor<4x4xf32>) -> tensor<4x1xf32>"),
            "{axis = 1 : i32}");
  EXPECT_EQ(readAttributes("%r = tosa.transpose %t perms = [1, 0] : "
                           "(tensor<4x4xf32>) -> tensor<4x4xf32>"),
            "{perms = array<i32: 1, 0>}");
  EXPECT_EQ(readAttributes("%x = memref.load %m[%i] nontemporal(true) "
                           "invariant(true) : memref<4xf32>"),
            "{invariant = true, nontemporal = true}");
}

TEST(InherentAttributes, LeaveMlir22sOwnClausesAlone) {
  EXPECT_THAT(
      readAttributes("%x = llvm.load volatile %p invariant <alignment = 4> : "
                     "!llvm.ptr -> f32"),
      StartsWith(
          "{alignment = 4 : i64, invariant, ordering = 0 : i64, volatile_"));
  EXPECT_THAT(readAttributes("%r = linalg.transpose ins(%t : tensor<4x4xf32>) "
                             "outs(%t : tensor<4x4xf32>) permutation = [1, 0]"),
              HasSubstr("permutation = array<i64: 1, 0>"));
}

TEST(InherentAttributes, WhatNoReleaseAcceptsIsAnErrorAtItsPlace) {
  for (std::string op :
       {"memref.alloc() aligned = 64 : memref<f32>",
        "memref.alloc() alignment = : memref<f32>",
        "memref.alloc() alignment 64 : memref<f32>",
        "memref.alloc() alignment = \"x\" : memref<f32>",
        "memref.alloc() alignment = %i : memref<f32>",
        "memref.alloc() <{aligned = 64}> : memref<f32>",
        "memref.alloc() alignment = 8 {alignment = 8} : memref<f32>",
        "memref.alloc() : memref<f32> alignment = 64",
        "memref.alloc() alignment = 64 : memref<?xf32>"})
    EXPECT_THAT(
        parseAs(MlirRelease::Main,
                wrap("%a = memref.alloca() alignment = 8 : memref<f32>\n%b = " +
                     op))
            .findings,
        testing::AllOf(Not(IsEmpty()), testing::Each(StartsWith("3: "))))
        << op;
}

TEST(InherentAttributes, DoNotOverrideWhatTheSyntaxGives) {
  for (std::string op :
       {"%c = arith.cmpi eq, %i, %i predicate = 1 : index",
        "%c = arith.cmpi eq, %i, %i <{predicate = 1 : i64}> : index",
        "func.call @g() callee = @h : () -> ()",
        "%s = memref.subview %m[0] [2] [1] static_offsets = [2] : "
        "memref<4xf32> to memref<2xf32, strided<[1], offset: 2>>"})
    EXPECT_THAT(parseAs(MlirRelease::Main, wrap(op)).findings,
                testing::Contains(HasSubstr("expected")))
        << op;
}

TEST(InherentAttributes, ReplaceWhatTheParserWouldFillIn) {
  EXPECT_THAT(readAttributes("vector.transfer_write %v, %m[%i] in_bounds = "
                             "[true] : vector<4xf32>, memref<4xf32>"),
              HasSubstr("in_bounds = [true]"));
}

TEST(Respelling, KeepsEveryPosition) {
  std::string alloc = "%a = memref.alloc(%i) alignment = 64 : memref<?xf32>";
  ParsedFile parsed(
      "memref.global @g : memref<f32> = uninitialized alignment = 8\n" +
      wrap(alloc + " loc(\"a\":1:2)\n"
                   "%g = memref.get_global @g : memref<f32>\n"
                   "%b = bufferization.to_memref %t : memref<4x4xf32>\n"
                   "memref.dealloc %a : memref<?xf32>"));
  const ParsedUnit &unit = parsed.getLast();
  mlir::Operation *op = parsed.findOp("memref.alloc");
  EXPECT_FALSE(unit.isOpaque(op));
  EXPECT_EQ(parsed.spell(unit.getOpRange(op)), alloc + " loc(\"a\":1:2)");
  EXPECT_EQ(parsed.spell(unit.getUseRanges(op->getResult(0)).at(0)), "%a");
  EXPECT_EQ(
      parsed.spell(unit.getNameRange(parsed.findOp("bufferization.to_buffer"))),
      "bufferization.to_memref");
}

TEST(Respelling, WritesAReleasesOwnSpelling) {
  StringRef written =
      "%a = memref.alloc() {alignment = 64 : i64} : !t\n"
      "memref.global @g : !t = uninitialized {a, alignment = 8}\n"
      "%b = memref.alloca() {alignment = 8, a} : !t // {alignment = 8}";
  EXPECT_EQ(spellFor(MlirRelease::V19, written), written);
  EXPECT_EQ(spellFor(MlirRelease::Main, written),
            "%a = memref.alloc() alignment = 64 : !t\n"
            "memref.global @g : !t = uninitialized alignment = 8 {a}\n"
            "%b = memref.alloca() alignment = 8 { a} : !t // {alignment = 8}");
}

} // namespace
} // namespace memlint
