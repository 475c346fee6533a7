#include "solve/smtlib.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <fstream>
#include <unordered_set>

#include "base/error.hpp"

namespace assay::solve {
namespace {

/// Gives every operation a definition of its own, so that the text is as long as the graph is
/// large, and no reader has to recurse. Z3's own printer nests, and uses operators of its own.
class Printer {
public:
    explicit Printer(Z3_context z3) : z3_(z3) {}

    const std::string& name(Z3_ast root) {
        for (std::vector<Z3_ast> pending{root}; !pending.empty();) {
            Z3_ast next = pending.back();
            const size_t size = pending.size();
            for (Z3_ast argument : arguments(next)) {
                if (!names_.contains(argument)) pending.push_back(argument);
            }
            if (pending.size() > size) continue;
            pending.pop_back();
            if (!names_.contains(next)) names_.emplace(next, define(next));
        }
        return names_.at(root);
    }

    std::string text;
    bool has_functions = false;

private:
    std::vector<Z3_ast> arguments(Z3_ast ast) {
        Z3_app app = Z3_to_app(z3_, ast);
        std::vector<Z3_ast> all(Z3_get_app_num_args(z3_, app));
        for (unsigned i = 0; i < all.size(); ++i) all[i] = Z3_get_app_arg(z3_, app, i);
        return all;
    }

    unsigned bits(Z3_ast vector) { return Z3_get_bv_sort_size(z3_, Z3_get_sort(z3_, vector)); }

    std::string sort(Z3_ast ast) {
        const Z3_sort_kind kind = Z3_get_sort_kind(z3_, Z3_get_sort(z3_, ast));
        if (kind == Z3_BV_SORT) return fmt::format("(_ BitVec {})", bits(ast));
        return kind == Z3_BOOL_SORT ? "Bool" : "Int";
    }

    std::string head(Z3_func_decl function) {
        if (Z3_get_decl_kind(z3_, function) == Z3_OP_ITE) return "ite";
        std::string name = Z3_get_symbol_string(z3_, Z3_get_decl_name(z3_, function));
        const unsigned indices = Z3_get_decl_num_parameters(z3_, function);
        for (unsigned i = 0; i < indices; ++i) {
            name += fmt::format(" {}", Z3_get_decl_int_parameter(z3_, function, i));
        }
        return indices == 0 ? name : fmt::format("(_ {})", name);
    }

    void declare(Z3_func_decl function, Z3_ast application) {
        if (!declared_.insert(function).second) return;
        std::vector<std::string> sorts;
        for (Z3_ast argument : arguments(application)) sorts.push_back(sort(argument));
        has_functions |= !sorts.empty();
        text += fmt::format("(declare-fun {} ({}) {})\n", head(function), fmt::join(sorts, " "),
                            sort(application));
    }

    std::string define(Z3_ast ast) {
        Z3_func_decl function = Z3_get_app_decl(z3_, Z3_to_app(z3_, ast));
        const Z3_decl_kind kind = Z3_get_decl_kind(z3_, function);
        if (kind == Z3_OP_ANUM) return Z3_get_numeral_string(z3_, ast);
        if (kind == Z3_OP_BNUM) {
            const std::string digits = Z3_get_numeral_string(z3_, ast);
            return fmt::format("(_ bv{} {})", digits, bits(ast));
        }
        if (kind == Z3_OP_UNINTERPRETED) declare(function, ast);
        std::vector<std::string_view> in;
        for (Z3_ast argument : arguments(ast)) in.emplace_back(names_.at(argument));
        if (in.empty()) return head(function);

        std::string body = fmt::format("({} {})", head(function), fmt::join(in, " "));
        if (kind == Z3_OP_BUMUL_NO_OVFL) {
            const unsigned size = bits(arguments(ast)[0]);
            body = fmt::format(
                "(= (_ bv0 {0}) ((_ extract {1} {0}) "
                "(bvmul ((_ zero_extend {0}) {2}) ((_ zero_extend {0}) {3}))))",
                size, (2 * size) - 1, in[0], in[1]);
        }
        std::string name = fmt::format("t{}", names_.size());
        text += fmt::format("(define-fun {} () {} {})\n", name, sort(ast), body);
        return name;
    }

    Z3_context z3_;
    std::unordered_map<Z3_ast, std::string> names_;
    std::unordered_set<Z3_func_decl> declared_;
};

/// The words between any of `separators`.
std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> words;
    for (size_t start = text.find_first_not_of(separators); start < text.size();) {
        const size_t end = text.find_first_of(separators, start);
        words.push_back(text.substr(start, end - start));
        start = text.find_first_not_of(separators, end);
    }
    return words;
}

std::optional<Word> read_number(std::string_view text) {
    const std::string_view all_digits = "0123456789abcdef";
    std::string_view digits = all_digits.substr(0, 10);
    if (text.starts_with("#x")) digits = all_digits;
    if (text.starts_with("#b")) digits = all_digits.substr(0, 2);
    if (digits.size() != 10 || text.starts_with("bv")) text.remove_prefix(2);
    Word value;
    for (const char letter : text) {
        const size_t digit = digits.find(static_cast<char>(letter | ('a' - 'A')));
        if (digit == std::string_view::npos) return std::nullopt;
        value = (value * digits.size()) + digit;
    }
    return value;
}

/// Removes the first list in brackets from `text`. Empty if there is no whole one.
std::string_view take_list(std::string_view& text) {
    const size_t start = text.find('(');
    size_t depth = 0;
    for (size_t end = start; end < text.size(); ++end) {
        if (text[end] == '(') ++depth;
        if (text[end] != ')' || --depth > 0) continue;
        const std::string_view list = text.substr(start, end - start);
        text.remove_prefix(end + 1);
        return list;
    }
    return {};
}

/// Of `((x 5))`, `((x #x05))`, `((x #b101))` or `((x (_ bv5 8)))`, where x may be any term.
std::optional<Word> value_of_pair(std::string_view pair) {
    const std::vector<std::string_view> words = split(pair, " \t\r\n()");
    if (words.size() < 2) return std::nullopt;
    const bool is_indexed = words.size() > 3 && words[words.size() - 3] == "_";
    return read_number(words[words.size() - (is_indexed ? 2 : 1)]);
}

const char* word_for(Status status) {
    if (status == Status::Unknown) return "unknown";
    return status == Status::Sat ? "sat" : "unsat";
}

}  // namespace

std::string Script::asking_for_values() const {
    std::string request = text;
    for (const std::string& symbol : symbols) {
        if (!symbol.empty()) request += fmt::format("(get-value ({}))\n", symbol);
    }
    return request;
}

Script to_script(const Smt& smt, const Formula& formula, Encoding encoding) {
    Printer printer(smt.context());
    Script script{.encoding = encoding};
    for (Z3_ast symbol : formula.symbols) {
        script.symbols.push_back(symbol == nullptr ? "" : printer.name(symbol));
    }
    for (Z3_ast assertion : formula.assertions) {
        const std::string& name = printer.name(assertion);
        printer.text += fmt::format("(assert {})\n", name);
    }
    script.text =
        fmt::format("(set-option :produce-models true)\n(set-logic QF_{}{})\n{}(check-sat)\n",
                    printer.has_functions ? "UF" : "",
                    encoding == Encoding::Integers ? "NIA" : "BV", printer.text);
    return script;
}

std::optional<Status> read_status(std::string_view reply) {
    const std::vector<std::string_view> words = split(reply, " \t\r\n");
    for (const Status status : {Status::Sat, Status::Unsat, Status::Unknown}) {
        if (words.size() == 1 && words[0] == word_for(status)) return status;
    }
    return std::nullopt;
}

std::optional<std::vector<Word>> read_values(std::string_view reply, const Script& script) {
    if (read_status(reply.substr(0, reply.find('('))) != Status::Sat) return std::nullopt;
    std::vector<Word> values(script.symbols.size());
    for (size_t i = 0; i < values.size(); ++i) {
        if (script.symbols[i].empty()) continue;
        const std::optional<Word> value = value_of_pair(take_list(reply));
        if (!value) return std::nullopt;
        values[i] = *value;
    }
    return values;
}

void dump(const std::filesystem::path& folder, std::span<const Script> scripts, Status answer) {
    const size_t name = std::hash<std::string>{}(scripts.front().text);
    for (const Script& script : scripts) {
        const char* kind = script.encoding == Encoding::Integers ? "int" : "bv";
        const std::filesystem::path path = folder / fmt::format("{:016x}.{}.smt2", name, kind);
        std::ofstream file(path, std::ios::binary);
        file << "; assay's answer: " << word_for(answer) << '\n' << script.text;
        file.close();
        if (!file) throw InputError(path.string() + ": cannot write this file");
    }
}

}  // namespace assay::solve
