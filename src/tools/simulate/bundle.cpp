#include "tools/simulate/bundle.hpp"

#include <fmt/format.h>

#include <ranges>

#include "base/hex.hpp"
#include "base/line_ends.hpp"
#include "base/spelling.hpp"
#include "base/strings.hpp"
#include "base/text.hpp"
#include "chain/encoding.hpp"
#include "chain/json/records.hpp"
#include "lang/parse.hpp"
#include "project/abi.hpp"
#include "project/artifact.hpp"

namespace assay::simulate {
namespace {

using chain::Json;

constexpr size_t largest_file = size_t{64} << 20U;

lang::Integer parse_constant(std::string_view text, const std::string& origin) {
    const lang::Expr parsed = lang::parse_expression(text, lang::NameScope(), {.origin = origin});
    if (parsed.kind != lang::Expr::Kind::constant) {
        throw InputError(fmt::format("{}: `{}` is not a constant", origin, text));
    }
    return parsed.value;
}

void require_known_keys(const Json& object, std::initializer_list<std::string_view> known) {
    for (const chain::JsonMember& member : object.members()) {
        if (std::ranges::contains(known, member.key)) continue;
        member.value.fail("this key means nothing here" + suggestion(member.key, known));
    }
}

/// Puts the place in the file before what `read` throws.
template <class Read>
auto within(const Json& place, const Read& read) {
    try {
        return read();
    } catch (const InputError& error) {
        place.fail(error.what());
    }
}

Word amount_in(const Json& json) {
    if (!json.is_string()) return json.word();
    const std::string_view text = json.string();
    return within(json, [&] { return parse_amount(text, "amount"); });
}

Override read_override(const chain::JsonMember& account) {
    const Json& json = account.value;
    require_known_keys(json, {"balance", "nonce", "code", "storage"});
    Override read{account.key_as_address()};
    if (const auto balance = json.find("balance")) read.balance = amount_in(*balance);
    json.read("nonce", read.nonce);
    json.read("code", read.code);
    if (const auto storage = json.find("storage")) {
        for (const chain::JsonMember& slot : storage->members()) {
            const Word key = within(slot.value, [&] { return parse_amount(slot.key, "slot"); });
            read.storage[key] = amount_in(slot.value);
        }
    }
    return read;
}

Bytes calldata_in(const Json& json) {
    const auto function = json.find("function");
    const auto data = json.find("data");
    const auto input = json.find("input");
    if (data && input && data->bytes() != input->bytes()) json.fail("`data` and `input` differ");
    if (!function) {
        if (json.find("args")) json.fail("`args` needs a `function`");
        return data ? data->bytes() : json.value_or<Bytes>("input", {});
    }
    if (data || input) json.fail("give `function` or `data`, not both");
    std::vector<std::string> arguments;
    if (const auto listed = json.find("args")) {
        arguments = listed->map([](const Json& item) {
            return item.is_string() ? std::string(item.string()) : to_decimal(item.word());
        });
    }
    const std::string_view signature = function->string();
    return within(json, [&] { return encode_arguments(signature, arguments, "args"); });
}

Request from_hex(std::string_view text) {
    const Bytes bytes = parse_hex(text);
    if (bytes.size() == Hash::size()) return {.hash = from_view<Hash>(bytes)};
    return {.transaction = chain::decode_transaction(bytes), .is_signed = true};
}

/// Each starts with 0x, unless there is only one. Any of them may be wrapped.
std::vector<Request> requests_in_hex(std::string_view text) {
    std::vector<std::string> listed;
    for (const std::string_view piece : pieces_of(text, '\n')) {
        const std::string line = without_blanks(piece);
        if (line.empty()) continue;
        if (listed.empty() || hex_prefix_size(line) != 0) listed.emplace_back();
        listed.back() += line;
    }
    if (listed.empty()) throw InputError("it is empty");
    if (listed.size() > most_steps) throw InputError("a bundle may have at most 10,000 steps");
    return listed | std::views::transform(from_hex) | std::ranges::to<std::vector>();
}

/// A node may answer a batch in any order, and the order of steps matters.
void require_order_of_ids(const Json& steps) {
    std::optional<Word> last;
    for (const Json& step : steps.items()) {
        if (step.is_string() || !step.find("jsonrpc") || !step.find("id")) continue;
        const Json id = step["id"];
        if (id.is_string()) continue;
        if (last > id.word()) id.fail("the node's answers are out of order; sort them by id");
        last = id.word();
    }
}

Request read_request(const Json& json) {
    const auto listed = [](const Json& hex) {
        const std::string_view text = hex.string();
        return within(hex, [&] { return from_hex(text); });
    };
    if (json.is_string()) return listed(json);
    if (json.find("r")) return {.transaction = chain::read_transaction(json), .is_signed = true};
    // A wallet's request may also name what is filled in here.
    require_known_keys(json, {"from", "to", "value", "data", "input", "function", "args", "gas",
                              "transaction", "time", "state", "comment", "nonce", "chainId", "type",
                              "gasPrice", "maxFeePerGas", "maxPriorityFeePerGas"});
    Request request;
    if (const auto whole = json.find("transaction")) {
        request = listed(*whole);
    } else {
        chain::Transaction& transaction = request.transaction;
        json.read("from", transaction.sender);
        transaction.is_creation = !json.find("to");
        if (!transaction.is_creation) json.read("to", transaction.to);
        if (const auto value = json.find("value")) transaction.value = amount_in(*value);
        transaction.gas = Natural{json.value_or<uint64_t>("gas", 0)};
        transaction.data = calldata_in(json);
    }
    json.read("chainId", request.chain_id);
    json.read("time", request.time);
    if (const auto state = json.find("state")) {
        for (const auto& account : state->members()) {
            request.overrides.push_back(read_override(account));
        }
    }
    return request;
}

}  // namespace

Word parse_amount(std::string_view text, const std::string& origin) {
    // cast takes "1ether".
    std::string spaced(text);
    const size_t unit = spaced.find_last_of("0123456789") + 1;
    const std::string_view rest = text.substr(unit);
    if (unit > 0 && (rest == "wei" || rest == "gwei" || rest == "ether")) spaced.insert(unit, " ");
    const lang::Integer value = parse_constant(spaced, origin);
    if (value < 0 || value >= lang::power_of_two(256)) {
        throw InputError(fmt::format("{}: `{}` is not from 0 to 2**256 - 1", origin, text));
    }
    return lang::wrap_to_word(value);
}

Bytes encode_arguments(std::string_view signature, std::span<const std::string> arguments,
                       const std::string& origin) {
    const project::Signature function = project::parse_signature(signature);
    if (arguments.size() != function.inputs.size()) {
        throw InputError(fmt::format("{}: {} takes {} arguments, not {}", origin, signature,
                                     function.inputs.size(), arguments.size()));
    }
    std::vector<project::AbiValue> values;
    for (const project::AbiType& input : function.inputs) {
        const std::string& text = arguments[values.size()];
        const lang::TypeRef type = lang::type_of(input);
        if (!type->is_scalar()) {
            throw InputError(fmt::format("{}: for a {}, give the calldata, as `cast calldata` does",
                                         origin, input.canonical()));
        }
        const lang::Integer value = parse_constant(text, origin);
        if (value < type->min() || value > type->max()) {
            throw InputError(fmt::format("{}: `{}` is no {}", origin, text, input.canonical()));
        }
        values.push_back({.word = lang::to_abi_word(*type, value)});
    }
    return project::encode_call(function, values);
}

std::vector<Request> read_requests(const std::string& argument) {
    if (argument.contains("://")) throw InputError("a STEP is no URL; name the node with --rpc");
    const std::string text =
        project::is_hex_itself(argument) ? argument : read_text(argument, largest_file);
    if (text.find_first_of("{[\"") == std::string::npos) {
        try {
            return requests_in_hex(without_bare_cr(text));
        } catch (const InputError& error) {
            throw InputError(fmt::format("{}: neither a hash nor a signed transaction: {}",
                                         argument.substr(0, 80), error.what()));
        }
    }
    const chain::JsonFile file(argument, text);
    const Json root = file.root().is_array() ? file.root() : file.root().without_envelope();
    if (!root.is_array()) return {read_request(root)};
    if (root.items().size() > most_steps) root.fail("a bundle may have at most 10,000 steps");
    require_order_of_ids(root);
    return root.map([](const Json& step) { return read_request(step.without_envelope()); });
}

}  // namespace assay::simulate
