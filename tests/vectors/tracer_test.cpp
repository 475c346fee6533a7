// The recorder against the cases of geth's call tracer.
#include <array>
#include <utility>

#include "archives.hpp"
#include "base/hex.hpp"
#include "chain/encoding.hpp"
#include "chain/json/genesis.hpp"
#include "chain/json/records.hpp"
#include "chain/senders.hpp"
#include "evm/evm.hpp"
#include "hooks/recorder.hpp"

namespace assay::testing {
namespace {

using chain::Json;

std::vector<Json> list_in(const Json& frame, std::string_view key) {
    const std::optional<Json> list = frame.find(key);
    return list ? list->items() : std::vector<Json>{};
}

evm::Exit exit_of(const Json& frame) {
    const std::optional<Json> error = frame.find("error");
    if (!error) return evm::Exit::success;
    const std::string_view text = error->string();
    if (text == "execution reverted") return evm::Exit::revert;
    if (text == "invalid jump destination") return evm::Exit::invalid_jump;
    if (text == "insufficient balance for transfer") return evm::Exit::insufficient_balance;
    if (text.starts_with("invalid opcode")) return evm::Exit::invalid_opcode;
    EXPECT_TRUE(text.ends_with("out of gas")) << text;
    return evm::Exit::out_of_gas;
}

struct Comparison {
    const hooks::Trace& trace;
    bool has_logs = false;
    bool has_inner_calls = true;
    size_t next = 0;

    void compare_logs(size_t index, const Json& frame) const {
        std::vector<hooks::TracedLog> logs;
        for (const hooks::TracedLog& log : trace.logs) {
            if (log.call == index && !trace.calls[index].is_reverted) logs.push_back(log);
        }
        const std::vector<Json> expected = list_in(frame, "logs");
        ASSERT_EQ(logs.size(), expected.size());
        for (size_t i = 0; i < logs.size(); ++i) {
            EXPECT_EQ(logs[i].address, expected[i]["address"].as<Address>());
            EXPECT_TRUE(std::ranges::equal(logs[i].topics, expected[i]["topics"].map(&Json::slot)));
            EXPECT_EQ(to_bytes(logs[i].data), expected[i]["data"].bytes());
            EXPECT_EQ(has_inner_calls ? logs[i].position : 0, expected[i]["position"].uint64());
        }
    }

    void compare(const Json& frame, unsigned depth) {
        constexpr std::array types = {"CALL",   "CALLCODE", "DELEGATECALL", "STATICCALL",
                                      "CREATE", "CREATE2",  "SELFDESTRUCT"};
        const size_t index = next++;
        ASSERT_LT(index, trace.calls.size());
        const hooks::Call& call = trace.calls[index];
        EXPECT_EQ(call.depth, depth);
        EXPECT_EQ(types.at(std::to_underlying(call.action)), frame["type"].string());
        EXPECT_EQ(call.from, frame["from"].as<Address>());
        EXPECT_EQ(call.to, frame.value_or("to", call.creates() ? call.to : Address{}));
        EXPECT_EQ(call.value, frame.value_or("value", Word{}));
        EXPECT_EQ(call.gas, frame["gas"].uint64());
        EXPECT_EQ(call.gas_used, frame["gasUsed"].uint64());
        EXPECT_EQ(to_bytes(call.input), frame["input"].bytes());
        EXPECT_EQ(to_bytes(call.output), frame.value_or("output", Bytes{}));
        EXPECT_EQ(name_of(call.exit), name_of(exit_of(frame))) << "call " << index;
        if (has_logs) compare_logs(index, frame);
        if (!has_inner_calls) return;
        const std::vector<Json> inner = list_in(frame, "calls");
        ASSERT_EQ(call.subcalls, inner.size());
        for (const Json& child : inner) compare(child, depth + 1);
    }
};

void run_case(const Json& json, evm::Decoding decoding) {
    const Json context = json["context"];
    const evm::Header header{.coinbase = context["miner"].as<Address>(),
                             .difficulty = context["difficulty"].word(),
                             .number = Natural{context["number"].uint64()},
                             .gas_limit = Natural{context["gasLimit"].uint64()},
                             .timestamp = Natural{context["timestamp"].uint64()},
                             .base_fee = context.value_or("baseFeePerGas", Word{})};
    const chain::Schedule schedule = chain::read_schedule(json["genesis"]["config"]);
    const evm::Rules& rules = schedule.fork_of(header).rules;
    std::vector transactions{chain::decode_transaction(json["input"].bytes())};
    ASSERT_FALSE(chain::recover_senders(transactions, rules));

    evm::State state = chain::read_accounts(json["genesis"]["alloc"]);
    hooks::Recorder recorder;
    evm::Evm evm(crypto::this_cpu(), decoding);
    evm.set_state(state);
    evm.set_rules(rules);
    evm.set_interceptor(&recorder);
    evm.enter_block(schedule.chain_id.value_or(1), header);
    ASSERT_EQ(name_of(evm.process_transaction(transactions[0])), "none");

    hooks::Trace trace = recorder.take();
    // For the outermost call, geth gives the figures of the whole transaction.
    trace.calls.at(0).gas = transactions[0].gas.value;
    trace.calls.at(0).gas_used = evm.gas_used();
    const auto is_on = [&](std::string_view option) {
        const std::optional<Json> config = json.find("tracerConfig");
        const std::optional<Json> value = config ? config->find(option) : std::nullopt;
        return value && value->boolean();
    };
    Comparison{trace, is_on("withLog"), !is_on("onlyTopCall")}.compare(json["result"], 0);
}

TEST_F(Vectors, CallTracer) {
    const auto data = unpack("geth-tools", "*/call_tracer*") /
                      "go-ethereum/eth/tracers/internal/tracetest/testdata";
    size_t cases = 0;
    for (const char* folder : {"call_tracer", "call_tracer_withLog"}) {
        for (const auto& entry : std::filesystem::directory_iterator(data / folder)) {
            SCOPED_TRACE(entry.path());
            const chain::JsonFile file(entry.path());
            run_case(file.root(), evm::Decoding::when_hot);
            run_case(file.root(), evm::Decoding::at_once);
            ++cases;
        }
    }
    EXPECT_EQ(cases, 25);
}

}  // namespace
}  // namespace assay::testing
