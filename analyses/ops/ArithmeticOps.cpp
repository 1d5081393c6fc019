// `arith` and `index`.

#include "analyses/ops/Table.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Index/IR/IndexOps.h"

using namespace mlir;

namespace memlint::models {

static const OpModel arithOps[] = {
    {"select", Role::Select},
    {.name = "cmpi",
     .role = Role::Compare,
     .getPredicate =
         [](Operation *op) {
           return stringifyEnum(cast<mlir::arith::CmpIOp>(op).getPredicate());
         }},
    {"andi", Role::And},
    {"ori", Role::Or},
    {"xori", Role::Xor},
    {"addi", Role::Add},
    {"subi", Role::Sub},
    {"muli", Role::Mul},
    {"shli", Role::ShiftLeft},
    {"shrsi", Role::ShiftRightSigned},
    {"shrui", Role::ShiftRightUnsigned},
    {"minsi", Role::MinSigned},
    {"minui", Role::MinUnsigned},
    {"maxsi", Role::MaxSigned},
    {"maxui", Role::MaxUnsigned},
    {"extsi", Role::ResizeSigned},
    {"trunci", Role::ResizeSigned},
    {"index_cast", Role::ResizeSigned},
    {"extui", Role::ResizeUnsigned},
    {"index_castui", Role::ResizeUnsigned},
    {"divsi", Role::DivSigned},
    {"divui", Role::DivUnsigned},
    {"ceildivsi", Role::CeilDivSigned},
    {"ceildivui", Role::CeilDivUnsigned},
    {"floordivsi", Role::FloorDivSigned},
    {"remsi", Role::RemSigned},
    {"remui", Role::RemUnsigned},
    {.name = "cmpf",
     .role = Role::CompareFloats,
     .getPredicate =
         [](Operation *op) {
           return stringifyEnum(cast<mlir::arith::CmpFOp>(op).getPredicate());
         }},
    {"addf", Role::Mix},
    {"subf", Role::Mix},
    {"mulf", Role::Mix},
    {"divf", Role::Mix},
    {"negf", Role::Mix},
    {"extf", Role::Mix},
    {"truncf", Role::Mix},
    {"fptosi", Role::Mix},
};

const DialectModel arith{.name = "arith", .isRead = true, .ops = arithOps};

static const OpModel indexOps[] = {
    {.name = "cmp",
     .role = Role::Compare,
     .getPredicate =
         [](Operation *op) {
           return stringifyEnum(cast<mlir::index::CmpOp>(op).getPred());
         }},
    {"and", Role::And},
    {"or", Role::Or},
    {"xor", Role::Xor},
    {"add", Role::Add},
    {"sub", Role::Sub},
    {"mul", Role::Mul},
    {"shl", Role::ShiftLeft},
    {"shrs", Role::ShiftRightSigned},
    {"shru", Role::ShiftRightUnsigned},
    {"mins", Role::MinSigned},
    {"minu", Role::MinUnsigned},
    {"maxs", Role::MaxSigned},
    {"maxu", Role::MaxUnsigned},
    {"casts", Role::ResizeSigned},
    {"castu", Role::ResizeUnsigned},
    {"divs", Role::DivSigned},
    {"divu", Role::DivUnsigned},
    {"ceildivs", Role::CeilDivSigned},
    {"ceildivu", Role::CeilDivUnsigned},
    {"floordivs", Role::FloorDivSigned},
    {"rems", Role::RemSigned},
    {"remu", Role::RemUnsigned},
};

const DialectModel index{.name = "index", .isRead = true, .ops = indexOps};

} // namespace memlint::models
