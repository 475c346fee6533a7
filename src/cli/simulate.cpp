#include "report/simulate.hpp"

#include <iostream>
#include <ranges>

#include "cli/chain_flags.hpp"
#include "cli/options.hpp"
#include "project/artifact.hpp"

namespace assay::cli {
namespace {

using simulate::parse_amount;

class Simulate final : public Command {
public:
    Usage usage() override {
        return chain_.added_to(
            {"simulate",
             "Run transactions on a chain's state without sending them, and warn of harm",
             {{"STEP", &steps_,
               "A transaction's hash, a signed one in hex, or a JSON file of steps"},
              {"--from", &from_, "The sender of one more step, which is not signed", "ADDRESS"},
              {"--to", &to_, "Its recipient; without one, it creates a contract", "ADDRESS"},
              {"--value", &value_, "Its wei, or as in \"1.5 ether\"", "AMOUNT"},
              {"--data", &data_, "Its calldata, or as in \"approve(address,uint256) 0x… 5\"",
               "DATA"},
              {"--block", &block_, "Start after this block (default: the newest)", "N"},
              {"--before", &before_, "Start just before this past transaction", "HASH"},
              {"--code", &codes_, "Replace code with hex, or that of a file or artifact",
               "ADDRESS=CODE"},
              {"--storage", &slots_, "Replace a word of storage", "ADDRESS:SLOT=VALUE"},
              {"--balance", &balances_, "Replace a balance", "ADDRESS=AMOUNT"},
              {"--time", &time_, "Replace the block's timestamp", "SECONDS"},
              {"--wallet", &wallets_, "Guard this account's assets too, beside the sender's",
               "ADDRESS"},
              {"--call", &probes_, "Name a view's result: \"price=0x… latest()(uint256)\"", "CALL"},
              {"--expect", &plan_.expectations, "A condition to test after each step", "EXPR"},
              {"--project", &project_, "Decode with the ABIs of this project or .sol file", "PATH"},
              solc_option(loading_.solc),
              json_option(json_)}});
    }

    [[nodiscard]] std::vector<Example> examples() const override {
        return {{"What would this approval expose?",
                 R"(assay simulate --rpc "$ETH_RPC_URL" --from "$SENDER" --to "$TOKEN" )"
                 R"(--data "approve(address,uint256) $SPENDER 100")"},
                {"A bundle, decoded with this project's ABIs",
                 R"(assay simulate bundle.json --rpc "$ETH_RPC_URL" --project .)"}};
    }

    ExitStatus run() override {
        settle_steps();
        settle_overrides();
        if (block_ && before_) throw InputError("give --block or --before, not both");
        plan_.block = block_;
        if (before_) plan_.before = read_option("--before", *before_, parse_hash);
        for (const std::string& wallet : wallets_) {
            plan_.wallets.insert(read_option("--wallet", wallet, parse_address));
        }
        for (const std::string& probe : probes_) plan_.probes.push_back(hooks::parse_probe(probe));
        const simulate::Decoder decoder(project_ ? project::load(*project_, loading_)
                                                 : project::Project{});
        chain_.connect();
        const simulate::Simulation simulation =
            simulate::simulate(chain_.node(), chain_.schedule(), std::move(plan_), decoder);
        std::cout << (json_ ? report::to_json(simulation) + "\n" : report::to_text(simulation));

        using simulate::StepReport;
        if (std::ranges::any_of(simulation.steps, &StepReport::is_alarming)) return exit_failed;
        const auto succeeds = [](const StepReport& step) {
            return step.status == StepReport::Status::success;
        };
        return std::ranges::all_of(simulation.steps, succeeds) ? exit_passed : exit_undecided;
    }

private:
    static Bytes parse_data(std::string_view text) {
        const size_t end = text.rfind(')');
        if (end == std::string_view::npos) return parse_hex(text);
        std::vector<std::string> arguments;
        for (const auto word : std::views::split(text.substr(end + 1), ' ')) {
            if (!word.empty()) arguments.emplace_back(std::from_range, word);
        }
        return simulate::encode_arguments(text.substr(0, end + 1), arguments, "an argument");
    }

    void settle_steps() {
        for (const std::string& step : steps_) {
            plan_.requests.append_range(simulate::read_requests(step));
        }
        if (!from_ && (to_ || value_ || data_))
            throw InputError("--to, --value and --data need --from");
        if (from_) {
            chain::Transaction& transaction = plan_.requests.emplace_back().transaction;
            transaction.sender = read_option("--from", *from_, parse_address);
            transaction.is_creation = !to_;
            if (to_) transaction.to = read_option("--to", *to_, parse_address);
            if (value_) transaction.value = parse_amount(*value_, "--value");
            if (data_) transaction.data = read_option("--data", *data_, parse_data);
        }
        if (plan_.requests.empty()) throw InputError("give a STEP, or --from and --to");
    }

    /// They come before those of the first step.
    void settle_overrides() {
        using simulate::Override;
        std::vector<Override> given;
        given.reserve(codes_.size() + slots_.size() + balances_.size());
        for (const std::string& text : codes_) {
            given.push_back(read_option("--code", text, [&](std::string_view whole) -> Override {
                const auto [address, code] = split_option(whole, '=', "ADDRESS=CODE");
                return {.address = parse_address(address),
                        .code = project::load_artifact(code, loading_).runnable_code()};
            }));
        }
        for (const std::string& text : slots_) {
            given.push_back(read_option("--storage", text, [](std::string_view whole) -> Override {
                const auto [place, value] = split_option(whole, '=', "ADDRESS:SLOT=VALUE");
                const auto [address, slot] = split_option(place, ':', "ADDRESS:SLOT=VALUE");
                return {.address = parse_address(address),
                        .storage = {{parse_amount(slot, "SLOT"), parse_amount(value, "VALUE")}}};
            }));
        }
        for (const std::string& text : balances_) {
            given.push_back(read_option("--balance", text, [](std::string_view whole) -> Override {
                const auto [address, amount] = split_option(whole, '=', "ADDRESS=AMOUNT");
                return {parse_address(address), parse_amount(amount, "AMOUNT")};
            }));
        }
        simulate::Request& first = plan_.requests.front();
        first.overrides.insert_range(first.overrides.begin(), given);
        if (!time_ || first.time) return;
        const Word time = parse_amount(*time_, "--time");
        if (!time.fits_uint64()) throw InputError("--time must be below 2**64");
        first.time = time.low();
    }

    std::vector<std::string> steps_;
    std::optional<std::string> from_;
    std::optional<std::string> to_;
    std::optional<std::string> value_;
    std::optional<std::string> data_;
    std::optional<unsigned> block_;
    std::optional<std::string> before_;
    std::vector<std::string> codes_;
    std::vector<std::string> slots_;
    std::vector<std::string> balances_;
    std::optional<std::string> time_;
    std::vector<std::string> wallets_;
    std::vector<std::string> probes_;
    std::optional<std::string> project_;
    project::LoadOptions loading_;
    simulate::Plan plan_;
    ChainFlags chain_;
    bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> simulate_command() { return std::make_unique<Simulate>(); }

}  // namespace assay::cli
