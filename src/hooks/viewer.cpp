#include "hooks/viewer.hpp"

#include "chain/replay/history.hpp"

namespace assay::hooks {
namespace {

class NotingSource final : public evm::Source {
public:
    NotingSource(evm::Source& state, View& view) : state_(state), view_(view) {}

    std::optional<evm::Account> account(const Address& address) override {
        return or_nothing([&] { return state_.account(address); });
    }

    Word storage(const Address& address, const Word& key) override {
        const Word value = or_nothing([&] { return state_.storage(address, key); });
        view_.reads.emplace_back(address, key, value);
        return value;
    }

private:
    template <typename Read>
    std::invoke_result_t<Read> or_nothing(const Read& read) {
        try {
            return read();
        } catch (const chain::UnknownState& unknown) {
            if (!view_.unknown) view_.unknown = unknown.what();
            return {};
        }
    }

    evm::Source& state_;
    View& view_;
};

}  // namespace

std::optional<Word> View::word() const {
    if (exit != evm::Exit::success || output.size() < sizeof(Word)) return std::nullopt;
    return Word::load(output.data());
}

View view(evm::Evm& evm, evm::Source& state, const Address& contract, ByteView calldata,
          uint64_t gas) {
    View seen;
    NotingSource source(state, seen);
    evm::State scratch(source);
    evm.set_state(scratch);
    // This kind reads nothing of the caller. It may still write, as old "constant" functions do.
    const evm::Outcome outcome = evm.run_message({.kind = evm::CallKind::static_call,
                                                  .target = contract,
                                                  .code_address = contract,
                                                  .gas = Natural{gas},
                                                  .data = calldata},
                                                 {});
    seen.exit = outcome.exit;
    seen.output = to_bytes(outcome.output);
    return seen;
}

}  // namespace assay::hooks
