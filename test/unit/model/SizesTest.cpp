#include "analyses/model/Sizes.h"

#include "mlir/AsmParser/AsmParser.h"
#include "gtest/gtest.h"

namespace memlint {
namespace {

std::optional<uint64_t> sizeOf(llvm::StringRef type) {
  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  context.allowUnregisteredDialects();
  return getByteSize(mlir::parseType(type, &context));
}

TEST(Sizes, FollowTheLowering) {
  EXPECT_EQ(sizeOf("memref<10xi1>"), 10U);
  EXPECT_EQ(sizeOf("memref<10xi4>"), 10U);
  EXPECT_EQ(sizeOf("memref<10xi24>"), 40U);
  EXPECT_EQ(sizeOf("memref<10xf80>"), 160U);
  EXPECT_EQ(sizeOf("memref<10xindex>"), 80U);
  EXPECT_EQ(sizeOf("memref<10xcomplex<f32>>"), 80U);
  EXPECT_EQ(sizeOf("memref<10xvector<3xf32>>"), 160U);
  EXPECT_EQ(sizeOf("memref<vector<2x3xf32>>"), 32U);
  EXPECT_EQ(sizeOf("memref<2xmemref<?xf32>>"), 80U);
  EXPECT_EQ(sizeOf("memref<4x0xf32>"), 0U);
  EXPECT_EQ(sizeOf("memref<4xf32, strided<[2], offset: 1>>"), 32U);
}

TEST(Sizes, AreUnknownRatherThanWrong) {
  EXPECT_EQ(sizeOf("memref<?xf32>"), std::nullopt);
  EXPECT_EQ(sizeOf("memref<4xf32, strided<[?]>>"), std::nullopt);
  EXPECT_EQ(sizeOf("memref<4xvector<[4]xf32>>"), std::nullopt);
  EXPECT_EQ(sizeOf("memref<4294967296x4294967296xi8>"), std::nullopt);
}

TEST(Sizes, ReadWell) {
  EXPECT_EQ(formatBytes(12), "12 B");
  EXPECT_EQ(formatBytes(4096), "4 KiB");
  EXPECT_EQ(formatBytes(1536 << 10), "1.5 MiB");
}

} // namespace
} // namespace memlint
