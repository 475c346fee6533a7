// The clauses of a project: found in its comments, attached to what they describe, and parsed.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lang/expression.hpp"
#include "project/project.hpp"

namespace assay::lang {

enum class Tag : uint8_t { invariant, precondition, guard, ensures, ensures_err, modifies, assume };

/// As it follows "@custom:"; `precondition` is "requires".
std::string_view name_of(Tag tag);

struct Clause {
    Tag tag = Tag::invariant;
    /// From its tag to its end. A clause that several contracts or functions inherit has one range.
    project::SourceRange range;
    std::string file;
    /// Of its tag.
    unsigned line = 0;
    /// What follows the tag, on one line.
    std::string text;
    /// Of every tag but `modifies`. Only `ensures` and a loop's invariant can have `is_old` nodes;
    /// only those can name a `result`.
    Expr condition;
    /// Of `modifies`. Several such clauses of one function add up.
    std::vector<Expr> locations;
};

/// The clauses of one comment, for one function that must meet them. A function has several of
/// these if it overrides a function, or uses a modifier, that has clauses; a `requires` serves only
/// its own group.
struct FunctionClauses {
    enum class Kind : uint8_t { external, constructor, receive, fallback, internal };

    /// A public function is `external`. Those of libraries, and free ones, are `internal`; so is
    /// a base's constructor, unless it takes no arguments and ends the deployment.
    Kind kind = Kind::external;
    /// "transfer", "constructor"
    std::string name;
    /// Of an `external` one.
    const project::Function* function = nullptr;
    /// The FunctionDefinition that runs, or a getter's VariableDeclaration. Arguments and results
    /// are its own.
    const project::Node* definition = nullptr;
    /// The function or modifier that bears the comment.
    const project::Node* written_on = nullptr;
    std::vector<Clause> clauses;
};

struct LoopClauses {
    /// A ForStatement, WhileStatement or DoWhileStatement.
    const project::Node* loop = nullptr;
    /// The FunctionDefinition or ModifierDefinition around it.
    const project::Node* function = nullptr;
    std::vector<Clause> invariants;
};

/// All that is claimed of one deployable contract: by itself, by its bases and interfaces, and by
/// the libraries and free functions that its code refers to.
struct ContractClauses {
    const project::Contract* contract = nullptr;
    std::vector<Clause> invariants;
    std::vector<Clause> assumptions;
    std::vector<FunctionClauses> functions;
    std::vector<LoopClauses> loops;
};

/// One that no deployable contract takes up, so that nothing can be proved of it.
struct UnusedClause {
    /// Without `condition` and `locations`.
    Clause clause;
    /// Empty for a free function.
    std::string contract;
    /// Empty for a contract's own clause.
    std::string function;
    std::string reason;
};

/// Points into the project.
struct ProjectClauses {
    /// The project's own deployable contracts that have any clause.
    std::vector<ContractClauses> contracts;
    /// Those in the project's own sources.
    std::vector<UnusedClause> unused;
};

/// Unpacks no syntax tree unless some source has a clause. Throws InputError on a clause that does
/// not parse, attaches to nothing, or has a misspelt tag.
ProjectClauses find_clauses(const project::Project& project);

}  // namespace assay::lang
