#include "lang/tags.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "base/spelling.hpp"
#include "project/lexemes.hpp"

namespace assay::lang {
namespace {

using project::Lexeme;

constexpr std::string_view prefix = "@custom:";

/// In the order of `Tag`.
constexpr std::array<std::string_view, 7> tag_names = {
    "invariant", "requires", "guard", "ensures", "ensures-err", "modifies", "assume"};

/// What other tools call them.
constexpr auto synonyms = std::to_array<std::pair<std::string_view, Tag>>({
    {"pre", Tag::precondition},
    {"precondition", Tag::precondition},
    {"post", Tag::ensures},
    {"postcondition", Tag::ensures},
    {"ensures-ok", Tag::ensures},
    {"ensures-error", Tag::ensures_err},
    {"ensures-revert", Tag::ensures_err},
    {"inv", Tag::invariant},
    {"loop-invariant", Tag::invariant},
    {"modify", Tag::modifies},
    {"assumption", Tag::assume},
});

/// Words of their own, though a letter or two from a clause's.
constexpr auto other_words =
    std::to_array<std::string_view>({"modifier", "modifiers", "modified", "variant", "guardian",
                                     "award", "board", "issue", "resume"});

std::optional<Tag> resembled_by(std::string_view name) {
    if (std::ranges::contains(other_words, name)) return std::nullopt;
    std::optional<Tag> best;
    size_t least = name.size() < 5 ? 2 : 3;
    for (size_t i = 0; i < tag_names.size() && name.size() < 20; ++i) {
        const size_t distance = edit_distance(name, tag_names[i]);
        if (distance >= least) continue;
        least = distance;
        best = static_cast<Tag>(i);
    }
    for (const auto& [synonym, tag] : synonyms) {
        if (name == synonym) best = tag;
    }
    return best;
}

/// One `/* */`, one `//` line, or a run of `///` lines.
struct Comment {
    Span span;
    bool is_documentation = false;
};

bool is_documentation(std::string_view text) {
    if (text.starts_with("///")) return !text.starts_with("////");
    return text.starts_with("/**") && !text.starts_with("/***") && text != "/**/";
}

class TagFinder {
public:
    explicit TagFinder(const Document& source) : source_(source) {}

    std::vector<WrittenClause> find() {
        for (const Lexeme& lexeme : project::split_solidity(source_.text)) {
            if (lexeme.kind == Lexeme::Kind::comment) {
                add_comment(lexeme);
            } else {
                read_comments(lexeme.offset);
            }
        }
        read_comments(source_.text.size());
        return std::move(found_);
    }

private:
    void add_comment(const Lexeme& lexeme) {
        const Comment comment{{lexeme.offset, lexeme.offset + lexeme.text.size()},
                              is_documentation(lexeme.text)};
        if (!pending_.empty() && comment.is_documentation && lexeme.text.starts_with("///")) {
            Comment& last = pending_.back();
            const std::string_view gap =
                source_.text.substr(last.span.end, lexeme.offset - last.span.end);
            if (last.is_documentation && source_.text[last.span.begin + 1] == '/' &&
                std::ranges::count(gap, '\n') <= 1) {
                last.span.end = comment.span.end;
                return;
            }
        }
        pending_.push_back(comment);
    }

    /// Only the last documentation before a piece of code belongs to it.
    void read_comments(size_t target) {
        for (auto comment = pending_.begin(); comment != pending_.end(); ++comment) {
            const size_t known = found_.size();
            read(*comment, target);
            if (found_.size() == known) continue;
            if (!comment->is_documentation) {
                source_.fail(found_[known].span,
                             "this clause is in an ordinary comment, so it attaches to nothing",
                             "start the comment with `///` or `/**`; to set the clause aside, with "
                             "`// ///`");
            }
            if (std::ranges::any_of(comment + 1, pending_.end(), &Comment::is_documentation)) {
                source_.fail(found_[known].span,
                             "this clause is cut off from the code, so it attaches to nothing",
                             "the compiler keeps only the last comment; join them, with no blank "
                             "or `//` line between");
            }
        }
        pending_.clear();
    }

    /// Its text, with blanks for the slashes or stars that start its lines.
    [[nodiscard]] std::string blanked(const Comment& comment) const {
        std::string text(
            source_.text.substr(comment.span.begin, comment.span.end - comment.span.begin));
        const bool is_block = text.starts_with("/*");
        if (is_block && text.size() >= 4)
            text.resize(text.find_last_not_of('*', text.size() - 2) + 1);
        if (is_block) text[0] = '*';
        for (size_t at = 0; at < text.size(); at = text.find_first_of("\r\n", at)) {
            at = text.find_first_not_of(" \t\r\n", at);
            for (; at < text.size() && text[at] == (is_block ? '*' : '/'); ++at) text[at] = ' ';
        }
        return text;
    }

    void read(const Comment& comment, size_t target) {
        const std::string text = blanked(comment);
        const auto next_tag = [&](size_t at) {
            for (; (at = text.find('@', at)) != std::string::npos; ++at) {
                const size_t before = text.find_last_not_of(" \t", at - 1);
                const bool starts_line =
                    before == std::string::npos || text[before] == '\n' || text[before] == '\r';
                const bool is_custom = text.compare(at, prefix.size(), prefix) == 0;
                if (starts_line || (comment.is_documentation && is_custom && text[at - 1] != '`'))
                    break;
            }
            return std::min(at, text.size());
        };
        for (size_t at = next_tag(0); at < text.size();) {
            const size_t end = next_tag(at + 1);
            const std::string_view whole = std::string_view(text).substr(at, end - at);
            read_tag(whole, comment.span.begin + at, target, comment.is_documentation);
            at = end;
        }
    }

    void read_tag(std::string_view whole, size_t offset, size_t target, bool checks_spelling) {
        const auto word_end = [&](size_t from) {
            const auto is_in_name = [](unsigned char letter) {
                return std::isalnum(letter) != 0 || letter == '-' || letter == '_';
            };
            return static_cast<size_t>(
                std::find_if_not(whole.begin() + from, whole.end(), is_in_name) - whole.begin());
        };
        // "@custom: ensures" and "@costum:ensures" are caught too.
        const size_t first_end = word_end(1);
        const size_t start = std::min(whole.find_first_not_of(": ", first_end), whole.size());
        if (first_end > 10 || edit_distance(whole.substr(1, first_end - 1), "custom") > 2) return;
        const size_t end = word_end(start);
        const std::string_view name = whole.substr(start, end - start);
        const Span span{offset, offset + end};
        const auto* known = std::ranges::find(tag_names, name);
        if (known != tag_names.end() && whole.substr(0, start) == prefix) {
            std::string code(whole.substr(end));
            code.resize(code.find_last_not_of(" \t\r\n") + 1);
            found_.push_back(
                {static_cast<Tag>(known - tag_names.begin()), span, std::move(code), target});
        } else if (const auto meant = resembled_by(name); meant && checks_spelling) {
            source_.fail(span, fmt::format("`{}` is not a clause", whole.substr(0, end)),
                         fmt::format("did you mean `{}{}`?", prefix, name_of(*meant)));
        }
    }

    const Document& source_;
    std::vector<Comment> pending_;
    std::vector<WrittenClause> found_;
};

}  // namespace

std::string_view name_of(Tag tag) { return tag_names.at(static_cast<size_t>(tag)); }

bool mentions_clause(std::string_view source) {
    for (size_t at = 0; (at = source.find(prefix, at)) != std::string_view::npos;) {
        at += prefix.size();
        if (resembled_by(source.substr(at, source.find_first_of(" \t\r\n(", at) - at))) return true;
    }
    return false;
}

std::vector<WrittenClause> find_tags(const Document& source) {
    return source.text.contains('@') ? TagFinder(source).find() : std::vector<WrittenClause>{};
}

}  // namespace assay::lang
