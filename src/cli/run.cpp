#include <chrono>
#include <iostream>

#include "base/clock.hpp"
#include "base/error.hpp"
#include "base/hex.hpp"
#include "base/text.hpp"
#include "chain/conformance/network.hpp"
#include "chain/error_phrases.hpp"
#include "chain/json/genesis.hpp"
#include "chain/json/records.hpp"
#include "chain/printed_rules.hpp"
#include "cli/command.hpp"
#include "cli/evm_flags.hpp"
#include "cli/options.hpp"
#include "report/evm_json.hpp"

namespace assay::cli {
namespace {

// What geth takes when it is given no genesis file.
constexpr uint64_t default_chain_id = 1337;
constexpr uint64_t default_gas = 10'000'000'000;
constexpr uint64_t default_base_fee = 1'000'000'000;

constexpr std::chrono::seconds bench_duration{1};

struct Setting {
    chain::Schedule schedule = chain::single_fork_schedule("Osaka");
    evm::Header header{.base_fee = default_base_fee};
    evm::State state;
};

Setting read_genesis(const std::string& path) {
    const chain::JsonFile file(path);
    const chain::Json json = file.root();
    Setting setting{.state = chain::read_accounts(json["alloc"])};
    if (const auto config = json.find("config")) setting.schedule = chain::read_schedule(*config);
    setting.header = {.coinbase = json.value_or("coinbase", Address{}),
                      .difficulty = json.value_or("difficulty", Word{}),
                      .number = Natural{json.value_or<uint64_t>("number", 0)},
                      .gas_limit = Natural{json.value_or<uint64_t>("gasLimit", 0)},
                      .timestamp = Natural{json.value_or<uint64_t>("timestamp", 0)},
                      .prev_randao = json.value_or("mixHash", Word{}),
                      .base_fee = json.value_or("baseFeePerGas", Word{default_base_fee}),
                      .excess_blob_gas = Natural{json.value_or<uint64_t>("excessBlobGas", 0)}};
    return setting;
}

Bytes read_hex(const std::string& name, const std::string& text, const std::string& file) {
    if (file.empty()) return read_option(name, text, parse_spaced_hex);
    if (!text.empty()) throw InputError(name + " was given twice, once as a file");
    return read_option(file, read_text(file == "-" ? "/dev/stdin" : file), parse_spaced_hex);
}

/// Leading zeros may be left out.
Address parse_short_address(std::string_view text) {
    const Word word = parse_hex_word(text);
    if (byte_length(word) > Address::size()) throw InputError("an address has at most 20 bytes");
    return to_address(word);
}

class Run final : public Command {
public:
    Usage usage() override {
        std::vector<Option> options = {
            {"CODE", &code_, "The code, in hex"},
            {"--codefile", &code_file_, "A file with the code, or - for standard input", "FILE"},
            {"--input", &input_, "The call data", "HEX"},
            {"--inputfile", &input_file_, "A file with the call data, in hex", "FILE"},
            {"--create", &creates_, "Run the code and the input after it as init code"},
            {"--gas", &gas_, "The gas (default: the genesis gas limit, or 10000000000)", "N"},
            {"--price", &price_, "The gas price", "WEI"},
            {"--value", &value_, "The value, which the sender must have", "WEI"},
            {"--sender", &sender_, "The caller and origin", "ADDRESS"},
            {"--receiver", &receiver_, "The account that runs the code", "ADDRESS"},
            {"--prestate", &genesis_, "A genesis file with the accounts, block and forks", "FILE"},
            {"--fork", &fork_, "The fork (default: that of the genesis file, or Osaka)", "FORK"},
            {"--dump", &dumps_, "Print the final state"},
            {"--statdump", &prints_figures_, "Print the gas used and the time taken"},
            {"--bench", &repeats_, "The same, as the mean over a second of runs"}};
        trace_.add_to(options);
        return {"run", "Run code in one call, with no transaction around it", options};
    }

    [[nodiscard]] std::vector<Example> examples() const override {
        return {{"Return the word 42", "assay evm run 602a5f5260205ff3"},
                {"Trace a call", "assay evm run --codefile code.hex --input 0x18160ddd --trace"}};
    }

    ExitStatus run() override {
        Setting setting = read_setting();
        const Bytes code = read_hex("CODE", code_, code_file_);
        Bytes data = read_hex("--input", input_, input_file_);
        if (creates_) data.insert(data.begin(), code.begin(), code.end());
        if (code.empty() && !code_file_.empty()) throw InputError(code_file_ + ": holds no code");
        if (code_.empty() && code_file_.empty() && genesis_.empty() && data.empty()) {
            throw InputError("give the code as an argument, with --codefile or in --prestate");
        }
        const evm::Message message = make_message(setting, data);
        if (!creates_ && !code.empty()) install(setting.state, message.target, code);

        const auto tracer = trace_.tracer();
        evm::Evm evm;
        evm.set_tracer(tracer.get());
        const Clock::time_point start = Clock::now();
        evm::Outcome outcome = call(evm, setting, message);
        evm.set_tracer(nullptr);
        int64_t runs = 1;
        for (; repeats_ && Clock::now() - start < bench_duration; ++runs) {
            outcome = call(evm, setting, message);
        }
        const std::chrono::duration<double, std::micro> mean = (Clock::now() - start) / runs;

        if (dumps_) std::cout << report::dump_json(state_) << '\n';
        if (prints_figures_ || repeats_) {
            std::cerr << "EVM gas used:    " << message.gas.value - outcome.gas_left << '\n'
                      << "execution time:  " << std::to_string(mean.count()) << "µs\n";
        }
        if (!tracer) print(outcome);
        return exit_passed;
    }

private:
    [[nodiscard]] Setting read_setting() const {
        Setting setting = genesis_.empty() ? Setting{} : read_genesis(genesis_);
        if (fork_) setting.schedule.activations = chain::single_fork_schedule(*fork_).activations;
        Natural& limit = setting.header.gas_limit;
        if (limit.value == 0) limit = Natural{gas_or(default_gas)};
        return setting;
    }

    [[nodiscard]] uint64_t gas_or(uint64_t fallback) const {
        return gas_ ? read_option("--gas", *gas_, parse_uint64) : fallback;
    }

    [[nodiscard]] evm::Message make_message(const Setting& setting, ByteView data) const {
        evm::Message message{.kind = creates_ ? evm::CallKind::create : evm::CallKind::call};
        message.caller = read_option("--sender", sender_, parse_short_address);
        message.value = read_option("--value", value_, parse_word);
        message.gas = Natural{gas_or(setting.header.gas_limit.value)};
        if (creates_) {
            message.init_code = data;
        } else {
            message.target = read_option("--receiver", receiver_, parse_short_address);
            message.code_address = message.target;
            message.data = data;
        }
        return message;
    }

    static void install(evm::State& state, const Address& address, ByteView code) {
        evm::Account account;
        if (const evm::Account* present = state.account(address)) account = *present;
        account.code = evm::make_code(code);
        state.set_account(address, account);
    }

    evm::Outcome call(evm::Evm& evm, const Setting& setting, const evm::Message& message) {
        const Word price = read_option("--price", price_, parse_word);
        state_ = setting.state;
        evm.set_state(state_);
        evm.set_rules(setting.schedule.fork_of(setting.header).rules);
        evm.set_block_hashes(chain::made_up_block_hash);
        evm.enter_block(setting.schedule.chain_id.value_or(default_chain_id), setting.header);
        chain::warm_up(evm, message);
        return evm.run_message(message, {.origin = message.caller, .gas_price = price});
    }

    static void print(const evm::Outcome& outcome) {
        std::cout << to_hex(outcome.output) << '\n';
        if (outcome.exit == evm::Exit::success) return;
        std::cout << " error: " << chain::error_phrase(outcome.exit) << '\n';
    }

    std::string code_;
    std::string code_file_;
    std::string input_;
    std::string input_file_;
    bool creates_ = false;
    std::optional<std::string> gas_;
    std::string price_ = "0";
    std::string value_ = "0";
    std::string sender_ = to_hex(as_bytes("sender"));
    std::string receiver_ = to_hex(as_bytes("receiver"));
    std::string genesis_;
    std::optional<std::string> fork_;
    bool dumps_ = false;
    bool prints_figures_ = false;
    bool repeats_ = false;
    TraceFlags trace_;

    evm::State state_;
};

}  // namespace

std::unique_ptr<Command> run_command() { return std::make_unique<Run>(); }

}  // namespace assay::cli
