#include "lang/spec/compile.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "lang/spec/functions.hpp"
#include "lang/typer.hpp"

namespace assay::lang::spec {
namespace {

std::string licence_of(std::string_view text) {
    constexpr std::string_view key = "// SPDX-License-Identifier:";
    const size_t at = text.find(key);
    if (at == std::string_view::npos) return fmt::format("{} UNLICENSED", key);
    return on_one_line(text.substr(at, text.find_first_of("\r\n", at) - at));
}

class ContractWriter {
public:
    explicit ContractWriter(Names& names) : names_(names), contract_(names.contract()) {}

    Compiled write() {
        const Span top = contract_.name.span;
        out_.add(licence_of(names_.tokens().document().text), top);
        out_.add(fmt::format("{} Edit the specification, not this file.", generated_mark), top);
        out_.add("pragma solidity ^0.8.20;", top);
        write_types(true);
        for (const Interface& interface : contract_.interfaces) write_interface(interface);

        out_.space();
        out_.add_comments(contract_.name);
        for (const Phrase& invariant : contract_.invariants) {
            Typer(names_.tokens(), names_,
                  {.old = Usage::Old::refused, .allows_transaction = false})
                .condition(invariant);
            out_.add("/// @custom:invariant " + print(invariant, Dialect::clause), invariant.span);
        }
        out_.open("contract " + contract_.name.text, top);
        write_types(false);
        write_variables(contract_.constants, "public constant");
        write_variables(contract_.immutables, "public immutable");
        write_variables(contract_.storage, "public");
        write_records(contract_.events, "event");
        write_records(contract_.errors, "error");
        Functions(names_).write(out_);
        out_.close(top);
        return {contract_.name.text, out_.all()};
    }

private:
    void write_types(bool global) {
        for (const Enum& declared : contract_.enums) {
            if (declared.is_global != global) continue;
            out_.space();
            out_.add_comments(declared.name);
            out_.add(
                fmt::format("enum {} {{ {} }}", declared.name.text,
                            fmt::join(names_.find_type(declared.name.text)->enumerators, ", ")),
                declared.name.span);
        }
        for (const Record& declared : contract_.structs) {
            if (declared.is_global != global) continue;
            out_.space();
            out_.add_comments(declared.name);
            out_.open("struct " + declared.name.text, declared.name.span);
            for (const Binding& field : declared.fields) {
                out_.add_comments(field.name);
                out_.add(print({field}, names_) + ";", field.name.span);
            }
            out_.close(declared.name.span);
        }
    }

    void write_interface(const Interface& interface) {
        out_.space();
        out_.add_comments(interface.name);
        out_.open("interface " + interface.name.text, interface.name.span);
        for (const Function& function : interface.functions) {
            const TypeRef result = names_.outcomes_of(function).value;
            out_.add(fmt::format("function {}({}) external{}{};", function.name.text,
                                 print(function.parameters, names_, "calldata"),
                                 function.is_view ? " view" : "",
                                 result ? " returns (" + print(*result, "memory") + ")" : ""),
                     function.name.span);
        }
        out_.close(interface.name.span);
    }

    void write_variables(const std::vector<Binding>& variables, std::string_view words) {
        out_.space();
        for (const Binding& declared : variables) {
            const TypeRef type = names_.resolve(declared.type);
            std::string text = fmt::format("{} {} {}", print(*type), words, declared.name.text);
            if (declared.value) {
                const Expr value =
                    Typer(names_.tokens(), names_, {.old = Usage::Old::refused, .is_code = true})
                        .expression(*declared.value, type);
                if (value.kind > Expr::Kind::context) {
                    names_.fail(declared.value->span, "this is not a constant",
                                "compute it in the constructor");
                }
                text += " = " + print(*declared.value, Dialect::code);
            }
            out_.add_comments(declared.name);
            out_.add(text + ";", declared.name.span);
        }
    }

    void write_records(const std::vector<Record>& records, std::string_view word) {
        out_.space();
        for (const Record& record : records) {
            out_.add_comments(record.name);
            out_.add(
                fmt::format("{} {}({});", word, record.name.text, print(record.fields, names_)),
                record.name.span);
        }
    }

    Names& names_;
    const Contract& contract_;
    Lines out_;
};

}  // namespace

std::string Compiled::text() const {
    std::string all;
    for (const Line& line : lines) all += line.text + "\n";
    return all;
}

Compiled compile(const Document& spec) {
    if (spec.text.size() > most_spec_bytes) {
        spec.fail({}, fmt::format("the file is longer than {} bytes", most_spec_bytes));
    }
    Tokens tokens(spec, spec.text);
    Contract contract = parse_contract(tokens);
    Names names(tokens, contract);
    return ContractWriter(names).write();
}

}  // namespace assay::lang::spec
