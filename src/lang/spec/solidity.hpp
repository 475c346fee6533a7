// Pieces of Solidity text, and where in the `.spec` file each came from.
#pragma once

#include <string>
#include <vector>

#include "lang/spec/compile.hpp"
#include "lang/spec/names.hpp"

namespace assay::lang::spec {

enum class Dialect : uint8_t { clause, code };

/// With no more parentheses than it needs inside an operator of that precedence. In code, `old(e)`
/// is just `e`.
std::string print(const Phrase& phrase, Dialect dialect, int precedence = 0);

/// Code for the opposite of a condition.
std::string print_negated(const Phrase& condition);

/// A type, with `location` after it if it needs one.
std::string print(const Type& type, std::string_view location = {});

/// "address to, uint256 amount"
std::string print(const std::vector<Binding>& bindings, const Names& names,
                  std::string_view location = {});

class Lines {
public:
    void add(std::string text, Span origin, bool may_panic = false);
    void add_comments(const Name& name);
    /// Adds `text {`, and indents what follows.
    void open(const std::string& text, Span origin, bool may_panic = false);
    void close(Span origin);
    /// `} text {`
    void reopen(const std::string& text, Span origin, bool may_panic = false);
    /// A blank line, unless there is one or a block has just begun.
    void space();
    void append(const Lines& more);

    [[nodiscard]] const std::vector<Line>& all() const { return lines_; }

private:
    std::vector<Line> lines_;
    size_t depth_ = 0;
};

}  // namespace assay::lang::spec
