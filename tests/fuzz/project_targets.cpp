// What comes with a contract: its ABI, source maps, clauses, specification and certificate.
#include <algorithm>
#include <ranges>

#include "base/file.hpp"
#include "gate/cert/envelope.hpp"
#include "gate/cert/verify.hpp"
#include "lang/evaluate.hpp"
#include "lang/parse.hpp"
#include "lang/spec/compile.hpp"
#include "lang/tags.hpp"
#include "lang/typer.hpp"
#include "project/host.hpp"
#include "project/instructions.hpp"
#include "project/lexemes.hpp"
#include "project/load.hpp"
#include "project/source_map.hpp"
#include "project/syntax.hpp"
#include "target.hpp"
#include "tools/inspect/metadata.hpp"

namespace assay::fuzz {
namespace {

using namespace project;

constexpr const char* shop_file = "tests/fuzz/Shop.sol";

Bytes bytes_of(std::string_view text) { return to_bytes(as_bytes(text)); }

/// Some value of the type.
AbiValue sample(const AbiType& type) {
    AbiValue value{.word = type.admits(1) ? 1 : 0, .bytes = {'h', 'i'}};
    for (const AbiType& component : type.components) value.items.push_back(sample(component));
    if (type.kind == AbiType::Kind::fixed_array) value.items.resize(type.size, value.items[0]);
    return value;
}

/// A signature on one line, and then its arguments.
class AbiTarget final : public Target {
public:
    bool run(ByteView input) override {
        const auto [text, data] = split(input, '\n');
        Signature signature;
        if (!takes([&] { signature = parse_signature(as_text(text)); })) return false;
        require(parse_signature(signature.canonical()).canonical() == signature.canonical());
        for (const AbiType& type : signature.inputs) takes([&] { lang::type_of(type); });
        const auto values = decode(signature.inputs, data);
        if (!values) return false;
        require(decode_call(signature, encode_call(signature, *values)) == values);
        // No string may steer a terminal.
        const std::string printed = format_call(signature, *values).substr(signature.name.size());
        require(std::ranges::none_of(printed, [](uint8_t letter) { return letter < ' '; }));
        return true;
    }

    std::vector<Bytes> seeds() override {
        std::vector<Bytes> all;
        for (const char* text :
             {"transfer(address,uint256)", "Error(string)", "f(int8,bool,bytes3,function,())",
              "g(bytes[],uint16[2][])", "h((uint256,(string,int256[2])[])[2],bytes)"}) {
            const AbiType types{.components = parse_signature(text).inputs};
            all.push_back(join(text, encode(types.components, sample(types).items), '\n'));
        }
        return all;
    }
};

/// A source map on one line, and then code, which is also read as metadata and as revert data.
class SourceMapTarget final : public Target {
public:
    bool run(ByteView input) override {
        const auto [text, bytes] = split(input, '\n');
        const Code code{.bytes = to_bytes(bytes),
                        .source_map = std::string(as_text(text)),
                        .source_numbers = {{0, 0}}};
        const SourceMap map(code);
        size_t pc = 0;
        for (const Instruction& instruction : instructions_of(code)) {
            require(instruction.pc == pc && map.at(pc) == instruction.range);
            if (instruction.range) require(shop_.locate(*instruction.range).line > 0);
            pc += 1 + instruction.immediate.size();
        }
        require(pc <= bytes.size() && !map.at(bytes.size()));
        require(inspect::read_metadata(bytes).size <= bytes.size());
        std::ignore = shop_.describe_revert(bytes);
        return pc > 0;
    }

    std::vector<Bytes> seeds() override {
        const Contract& contract = shop_.contracts.at(0);
        const ByteView runtime = contract.runtime.bytes;
        const Signature error = parse_signature("Error(string)");
        return {
            join(contract.runtime.source_map.substr(0, 300), runtime.first(120), '\n'),
            join(contract.creation.source_map, runtime.last(60), '\n'),
            join("1:2:0:i;:9;::-1:o:1;;", encode_call(error, {{sample(error.inputs[0])}}), '\n')};
    }

private:
    Project shop_ = load(shop_file);
};

/// Gives small values to all that a clause reads.
class SmallValues final : public lang::Environment {
public:
    std::optional<AbiValue> value(const lang::Variable& /*variable*/, bool /*is_old*/) override {
        return AbiValue{.word = 3, .bytes = {1, 2}, .items = {{.word = 6}, {.word = Word::max()}}};
    }
    Word context(lang::Context /*which*/, bool /*is_old*/) override { return 5; }
    Word load(lang::Location /*location*/, const Word& slot, bool is_old) override {
        return is_old ? slot.low() % 99 : (slot.low() % 5) * 2;
    }
    Word balance(const Address& account, bool /*is_old*/) override { return to_word(account); }
    Word code_size(const Address& /*account*/, bool /*is_old*/) override { return 0; }
    std::vector<Word> keys(const Word& /*slot*/) override { return {1, Word::max()}; }
};

/// An expression about `Shop.buy`, or Solidity with clauses in its comments.
class ClausesTarget final : public Target {
public:
    bool run(ByteView input) override {
        const std::string_view text = as_text(input);
        size_t end = 0;
        for (const Lexeme& lexeme : split_solidity(text)) {
            require(lexeme.offset >= end && !lexeme.text.empty());
            end = lexeme.offset + lexeme.text.size();
        }
        if (!lang::mentions_clause(text)) return check(std::string(text));
        return takes([&] {
            for (const lang::WrittenClause& clause : lang::find_tags({"A.sol", text})) {
                require(clause.span.end + clause.code.size() <= clause.target);
                check(clause.code);
            }
        });
    }

    std::vector<Bytes> seeds() override {
        std::vector<Bytes> all{bytes_of(read_file(shop_file)),
                               bytes_of(read_file("examples/gate/src/Token.sol"))};
        const std::string lines = read_file("tests/fuzz/clauses.txt");
        for (const auto line : std::views::split(lines, '\n')) {
            if (!line.empty()) all.push_back(bytes_of(std::string_view(line)));
        }
        return all;
    }

private:
    bool check(const std::string& text) {
        return takes([&] {
                   const lang::Expr condition = lang::parse_condition(text, scope_);
                   // Each multiplies the work, and the evaluator's own limit takes a second to
                   // reach.
                   if (std::ranges::count(parts_of(condition), lang::Expr::Kind::forall,
                                          &lang::Expr::kind) > 2)
                       return;
                   const lang::Evaluation plain = evaluate(condition, values_);
                   const lang::Evaluation negated =
                       evaluate(lang::parse_condition("!(" + text + "\n)", scope_), values_);
                   require(plain.value ? negated.value && plain.holds() != negated.holds()
                                       : !negated.value && !plain.fault.empty());
               }) ||
               takes([&] {
                   for (const lang::Expr& place : lang::parse_locations(text, scope_)) {
                       if (place.is_stored()) locate(place, values_);
                   }
               });
    }

    Project shop_ = load(shop_file);
    const Contract& contract_ = shop_.contracts.at(0);
    lang::SolidityScope scope_{shop_, contract_, &shop_.syntax->of(contract_.functions.at(0))};
    SmallValues values_;
};

/// The Solidity that comes of a `.spec` file has clauses that parse, and lines that lead back.
class SpecTarget final : public Target {
public:
    bool run(ByteView input) override {
        lang::spec::Compiled compiled;
        if (!takes([&] { compiled = lang::spec::compile({"A.spec", as_text(input)}); }))
            return false;
        for (const lang::spec::Line& line : compiled.lines) {
            require(line.origin.begin <= line.origin.end && line.origin.end <= input.size());
            require(!line.text.contains('\n') && !line.text.contains('\r'));
        }
        const std::string text = compiled.text();
        const lang::Document solidity{"A.sol", text};
        for (const lang::WrittenClause& clause : find_tags(solidity)) {
            lang::Tokens tokens = expression_tokens(solidity, clause.code, clause.span.end);
            parse_whole_list(tokens);
        }
        return true;
    }

    std::vector<Bytes> seeds() override {
        std::vector<Bytes> all{bytes_of(read_file("tests/lang/everything.spec"))};
        for (const auto& file : std::filesystem::directory_iterator("examples/specs"))
            all.push_back(bytes_of(read_file(file.path())));
        for (const char* members :
             {"pub fn f(a: address) ensures m[a] == old(m[a]) + x ensures x == 1",
              "error No\npub fn f(a: u256, b: bool) -> u256 guard b ==> a > 1 else No\n"
              "ensures forall (k: u8) k < a || result == x { return u8(a) }",
              "/// Prose.\npub fn f(n: u8) { for i in 0..n invariant i <= n { x += i } }",
              "interface T { fn t() -> bool }\npub fn f(a: T) { let b = a.t(); assert b }"}) {
            all.push_back(bytes_of(std::string("contract A {\nstorage x: u256\n") +
                                   "storage m: map<address, u256>\n" + members + "\n}"));
        }
        return all;
    }
};

/// An envelope, which opens only if it holds what was signed; or else a statement, which is signed
/// here so that it is read, and then code to compare with it.
class CertificateTarget final : public Target {
public:
    bool run(ByteView input) override {
        const auto [text, code] = split(input);
        if (as_text(text).starts_with(R"({"pay)")) {
            const auto opened = gate::unseal(as_text(input), key_);
            require(opened ? *opened == statement_ : !opened.error().empty());
            return opened.has_value();
        }
        return takes([&] {
            const gate::Certificate certificate =
                gate::open_certificate(gate::seal(as_text(text), key_), key_).value();
            describe_certificate(certificate);
            const gate::Verification found = verify_code(certificate, code);
            require(found.faults.empty() ==
                    (found.outcome != gate::Verification::Outcome::mismatch));
        });
    }

    std::vector<Bytes> seeds() override {
        return {bytes_of(gate::seal(statement_, key_)), join(statement_, Bytes{0, 7, 0, 7, 0, 0}),
                join(statement_, Bytes{0, 0, 0, 0, 0, 9, 1})};
    }

private:
    /// Its 32 bytes are zero, so that an input means the same in every run.
    static gate::PrivateKey zero_key() {
        const ScratchFolder folder;
        const std::string label = " PRIVATE KEY-----\n";
        write_file(folder.path() / "key", "-----BEGIN" + label + "MC4CAQAwBQYDK2VwBCIEI" +
                                              std::string(43, 'A') + "\n-----END" + label);
        return gate::PrivateKey::read(folder.path() / "key");
    }

    gate::PrivateKey key_ = zero_key();
    /// Of code that is six bytes of zero.
    std::string statement_ = read_file("tests/fuzz/statement.json");
};

}  // namespace

std::unique_ptr<Target> abi_target() { return std::make_unique<AbiTarget>(); }
std::unique_ptr<Target> source_map_target() { return std::make_unique<SourceMapTarget>(); }
std::unique_ptr<Target> clauses_target() { return std::make_unique<ClausesTarget>(); }
std::unique_ptr<Target> spec_target() { return std::make_unique<SpecTarget>(); }
std::unique_ptr<Target> certificate_target() { return std::make_unique<CertificateTarget>(); }

}  // namespace assay::fuzz
