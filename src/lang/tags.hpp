// The clause tags in a source's comments. The compiler's NatSpec output will not do: it loses some
// comments without a word, and the places of all tags.
#pragma once

#include <string>
#include <vector>

#include "lang/clauses.hpp"
#include "lang/document.hpp"

namespace assay::lang {

struct WrittenClause {
    Tag tag = Tag::invariant;
    /// Of "@custom:ensures".
    Span span;
    /// What follows that in the source, with the marks of comments blanked out.
    std::string code;
    /// The offset of the code that its comment stands before.
    size_t target = 0;
};

/// A quick look, which does not tell comments from code.
bool mentions_clause(std::string_view source);

/// Throws InputError on a tag that is misspelt, or in a comment that documents nothing.
std::vector<WrittenClause> find_tags(const Document& source);

}  // namespace assay::lang
