// A plugin that keeps clang-tidy's checks inside our own declarations.
//
// Several checks walk the whole translation unit and drop what they find in
// system headers afterwards. With MLIR's headers that walk is most of the run.

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/FrontendPluginRegistry.h"

namespace {

class ScopeNarrower : public clang::ASTConsumer {
public:
  void HandleTranslationUnit(clang::ASTContext &context) override {
    const clang::SourceManager &sources = context.getSourceManager();
    std::vector<clang::Decl *> scope;
    // noload_decls leaves the precompiled header on disk.
    for (clang::Decl *decl : context.getTranslationUnitDecl()->noload_decls()) {
      clang::SourceLocation location = decl->getLocation();
      if (location.isValid() && !sources.isInSystemHeader(location))
        scope.push_back(decl);
    }
    context.setTraversalScope(scope);
  }
};

class NarrowScopeAction : public clang::PluginASTAction {
public:
  std::unique_ptr<clang::ASTConsumer>
  CreateASTConsumer(clang::CompilerInstance &, llvm::StringRef) override {
    return std::make_unique<ScopeNarrower>();
  }

  bool ParseArgs(const clang::CompilerInstance &,
                 const std::vector<std::string> &) override {
    return true;
  }

  ActionType getActionType() override { return AddBeforeMainAction; }
};

const clang::FrontendPluginRegistry::Add<NarrowScopeAction>
    registration("memlint-tidy-scope",
                 "Skip the declarations of system headers");

} // namespace
