#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "lang/spec/tree.hpp"
#include "lang/typer.hpp"

namespace assay::lang::spec {
namespace {

constexpr size_t most_nesting = 32;

constexpr auto assignments = std::to_array<std::string_view>(
    {"=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="});

class Parser {
public:
    explicit Parser(Tokens& tokens) : tokens_(tokens) {}

    Contract file() {
        while (!tokens_.at_end()) {
            if (tokens_.at("contract")) {
                contract();
            } else if (!declaration(true)) {
                fail_expecting_one_of("`contract`", {"contract", "interface", "struct", "enum"});
            }
        }
        if (contract_.name.text.empty()) tokens_.fail_expecting("`contract`");
        return std::move(contract_);
    }

private:
    [[noreturn]] void fail(Span span, std::string_view message, std::string_view help = {}) const {
        tokens_.document().fail(span, message, help);
    }

    [[noreturn]] void fail_expecting_one_of(std::string_view what,
                                            const std::vector<std::string>& words) const {
        const bool is_solidity = tokens_.at("function") || tokens_.at("mapping");
        tokens_.fail_expecting(what, is_solidity
                                         ? "write `pub fn f(x: u256)` or `storage m: map<K, V>`"
                                         : suggest(tokens_.peek().text, words));
    }

    void descend() {
        if (++nesting_ <= most_nesting) return;
        fail(tokens_.peek().span, fmt::format("this is nested more than {} deep", most_nesting));
    }

    /// `start` is the first token of the declaration, which has its comments.
    Name name(const Token* start = nullptr) {
        const Token& token = tokens_.expect_word("a name");
        const auto& comments = (start == nullptr ? token : *start).comments;
        return {std::string(token.text), token.span, {comments.begin(), comments.end()}};
    }

    /// Commas or new lines part the items.
    template <class Item>
    void list(std::string_view opening, std::string_view closing, const Item& item) {
        tokens_.expect(opening);
        descend();
        while (!tokens_.accept(closing)) {
            if (tokens_.at_end()) tokens_.expect(closing);
            item();
            if (tokens_.accept(",") || tokens_.accept(";") || tokens_.at(closing)) continue;
            if (!tokens_.peek().starts_line) {
                tokens_.fail_expecting(fmt::format("a new line, `,` or `{}`", closing));
            }
        }
        --nesting_;
    }

    TypeName type() {
        TypeName parsed;
        const size_t begin = tokens_.peek().span.begin;
        descend();
        if (tokens_.accept("[")) {
            parsed.kind = TypeName::Kind::array;
            parsed.parts.push_back(type());
            if (tokens_.accept(";")) parsed.length = parse_phrase(tokens_);
            tokens_.expect("]");
        } else if (tokens_.accept("map")) {
            parsed.kind = TypeName::Kind::map;
            tokens_.expect("<");
            parsed.parts.push_back(type());
            tokens_.expect(",");
            parsed.parts.push_back(type());
            tokens_.expect_closing_angle();
        } else {
            if (tokens_.at("mapping")) fail_expecting_one_of("a type", {});
            parsed.name.text = tokens_.expect_word("a type").text;
            if (tokens_.at("["))
                tokens_.fail_expecting("the end of the type",
                                       "an array is `[u256]` or `[u256; 3]`");
        }
        --nesting_;
        parsed.name.span = tokens_.since(begin);
        return parsed;
    }

    Binding binding(const Token* start = nullptr) {
        Binding parsed{.is_indexed = tokens_.peek(1).text != ":" && tokens_.accept("indexed")};
        parsed.name = name(start);
        if (!tokens_.accept(":"))
            tokens_.fail_expecting("`:`", "the name comes first, as in `amount: u256`");
        parsed.is_indexed |= tokens_.accept("indexed");
        parsed.type = type();
        parsed.is_indexed |= !tokens_.peek().starts_line && tokens_.accept("indexed");
        return parsed;
    }

    std::vector<Binding> bindings(std::string_view opening = "(", std::string_view closing = ")") {
        std::vector<Binding> all;
        list(opening, closing, [&] { all.push_back(binding()); });
        return all;
    }

    Binding initialised(const Token& start) {
        Binding parsed = binding(&start);
        if (tokens_.accept("=")) parsed.value = parse_phrase(tokens_);
        return parsed;
    }

    void contract() {
        const Token& start = tokens_.take();
        if (!contract_.name.text.empty()) fail(start.span, "a file holds one contract");
        contract_.name = name(&start);
        list("{", "}", [&] { member(); });
    }

    /// One that may stand outside the contract too.
    bool declaration(bool is_global) {
        const Token& start = tokens_.peek();
        if (tokens_.accept("struct")) {
            contract_.structs.push_back({name(&start), bindings("{", "}"), is_global});
        } else if (tokens_.accept("enum")) {
            Enum parsed{.name = name(&start), .is_global = is_global};
            list("{", "}", [&] { parsed.members.push_back(name()); });
            contract_.enums.push_back(std::move(parsed));
        } else if (tokens_.accept("event") || tokens_.accept("error")) {
            Record parsed{.name = name(&start)};
            if (tokens_.at("(")) parsed.fields = bindings();
            (start.text == "event" ? contract_.events : contract_.errors)
                .push_back(std::move(parsed));
        } else if (tokens_.accept("const")) {
            contract_.constants.push_back(initialised(start));
        } else if (tokens_.accept("interface")) {
            Interface parsed{.name = name(&start)};
            list("{", "}", [&] { parsed.functions.push_back(signature()); });
            contract_.interfaces.push_back(std::move(parsed));
        } else {
            return false;
        }
        if (is_global) tokens_.accept(";");
        return true;
    }

    void member() {
        const Token& start = tokens_.peek();
        const std::string_view next = tokens_.peek(1).text;
        // Every variable has a getter, so the word changes nothing.
        if (next == "storage" || next == "const" || next == "immutable") tokens_.accept("pub");
        if (declaration(false)) return;
        if (tokens_.accept("storage")) {
            contract_.storage.push_back(initialised(start));
        } else if (tokens_.accept("immutable")) {
            contract_.immutables.push_back(initialised(start));
        } else if (tokens_.accept("invariant")) {
            contract_.invariants.push_back(parse_phrase(tokens_));
        } else {
            Function function = signature();
            while (clause(function)) {
            }
            if (tokens_.peek().kind == Token::Kind::word && !tokens_.peek().starts_line) {
                fail_expecting_one_of("a clause or a body",
                                      {"requires", "guard", "ensures", "modifies", "emits"});
            }
            if (tokens_.at("{")) function.body = block();
            contract_.functions.push_back(std::move(function));
        }
    }

    bool qualifier(Function& function) {
        if (tokens_.accept("payable")) return function.is_payable = true;
        if (tokens_.accept("view")) return function.is_view = true;
        return false;
    }

    Function signature() {
        const Token& start = tokens_.peek();
        Function function{.is_public = tokens_.accept("pub")};
        qualifier(function);
        function.is_constructor = tokens_.at("constructor") || tokens_.at("init");
        if (!function.is_constructor && !tokens_.accept("fn")) {
            fail_expecting_one_of(
                "a declaration",
                {"pub", "storage", "immutable", "const", "invariant", "constructor", "struct",
                 "enum", "event", "error", "requires", "guard", "ensures", "ensures_ok",
                 "ensures_err", "modifies", "emits"});
        }
        function.name = name(&start);
        function.is_constructor |= function.name.text == "constructor";
        function.parameters = bindings();
        if (!tokens_.peek().starts_line) qualifier(function);
        if (tokens_.accept("->")) {
            do {
                if (tokens_.accept("(")) {
                    tokens_.expect(")");
                    function.has_no_value = true;
                } else {
                    function.outcomes.push_back(type());
                }
            } while (tokens_.accept("|"));
        }
        if (!tokens_.peek().starts_line) qualifier(function);
        return function;
    }

    bool clause(Function& function) {
        const Token& start = tokens_.peek();
        if (tokens_.accept("requires") || tokens_.accept("guard")) {
            Check check{.is_guard = start.text == "guard", .condition = parse_phrase(tokens_)};
            if (tokens_.accept("else")) check.error = parse_phrase(tokens_);
            function.checks.push_back(std::move(check));
        } else if (tokens_.accept("ensures") || tokens_.accept("ensures_ok")) {
            function.ensures.push_back(parse_phrase(tokens_));
        } else if (tokens_.accept("ensures_err")) {
            function.ensures_err.push_back(parse_phrase(tokens_));
        } else if (tokens_.accept("modifies")) {
            function.frame = start.span;
            function.modifies.append_range(parse_phrase_list(tokens_));
        } else if (tokens_.accept("emits")) {
            function.emits.push_back(parse_phrase(tokens_));
        } else {
            return false;
        }
        tokens_.accept(";");
        return true;
    }

    std::vector<Statement> block() {
        std::vector<Statement> statements;
        list("{", "}", [&] { statements.push_back(statement()); });
        return statements;
    }

    Statement statement() {
        using enum Statement::Kind;
        const Token& start = tokens_.peek();
        Statement parsed;
        const auto value = [&] { parsed.values.push_back(parse_phrase(tokens_)); };
        if (tokens_.accept("let")) {
            parsed.kind = let;
            tokens_.accept("mut");
            parsed.name = name();
            if (tokens_.accept(":")) parsed.type = type();
            tokens_.expect("=");
            value();
        } else if (tokens_.accept("if") || tokens_.accept("while")) {
            parsed.kind = start.text == "if" ? branch : while_loop;
            value();
        } else if (tokens_.accept("for")) {
            parsed.kind = for_loop;
            parsed.name = name();
            tokens_.expect("in");
            value();
            tokens_.expect("..");
            value();
        } else if (tokens_.accept("assert") || tokens_.accept("emit")) {
            parsed.kind = start.text == "emit" ? emit : assertion;
            value();
        } else if (tokens_.accept("guard")) {
            parsed.kind = guard;
            value();
            if (tokens_.accept("else")) value();
        } else if (tokens_.accept("return")) {
            parsed.kind = exit;
            if (!tokens_.peek().starts_line && !tokens_.at("}") && !tokens_.at(";")) value();
        } else if (tokens_.accept("break") || tokens_.accept("continue")) {
            parsed.kind = jump;
            parsed.symbol = start.text;
        } else {
            value();
            if (std::ranges::contains(assignments, tokens_.peek().text)) {
                parsed.kind = assignment;
                parsed.symbol = tokens_.take().text;
                value();
            } else if (tokens_.at("++") || tokens_.at("--")) {
                tokens_.fail_expecting("an assignment", "write `+= 1` or `-= 1`");
            } else if (parsed.values[0].kind != Phrase::Kind::call) {
                const std::vector<std::string> words = {"let",   "while", "assert",
                                                        "guard", "emit",  "return"};
                fail(parsed.values[0].span, "this is not a statement", suggest(start.text, words));
            }
        }
        parsed.span = tokens_.since(start.span.begin);
        if (parsed.kind >= branch && parsed.kind <= for_loop) blocks_of(parsed);
        return parsed;
    }

    void blocks_of(Statement& parsed) {
        const bool is_loop = parsed.kind != Statement::Kind::branch;
        while (is_loop && tokens_.accept("invariant"))
            parsed.invariants.push_back(parse_phrase(tokens_));
        parsed.body = block();
        if (is_loop || !tokens_.accept("else")) return;
        descend();
        parsed.otherwise = tokens_.at("if") ? std::vector{statement()} : block();
        --nesting_;
    }

    Tokens& tokens_;
    Contract contract_;
    size_t nesting_ = 0;
};

}  // namespace

Contract parse_contract(Tokens& tokens) { return Parser(tokens).file(); }

}  // namespace assay::lang::spec
