#include "check/invariant/lists.hpp"

#include "check/machine/outside.hpp"

#include <algorithm>

#include "check/foundry/foundry.hpp"

namespace assay::check {
namespace {

using project::AbiValue;

/// Why a list cannot be used.
struct Unusable {
    std::string reason;
};

class ListReader {
public:
    ListReader(Runner& runner, const project::Contract& test, const symbolic::State& state)
        : runner_(runner), test_(test), state_(state) {}

    std::vector<AbiValue> items(const std::string& name, std::string_view item_type) {
        const project::Function* getter = test_.find_function(name + "()");
        if (getter == nullptr) return {};
        Outcomes outcomes = runner_.run(call_of(*runner_.start, *getter), state_, 1);
        if (outcomes.failure) throw Unusable{*outcomes.failure};
        std::optional<Bytes> output;
        if (outcomes.successes.size() == 1 && outcomes.stops.empty()) {
            symbolic::Reasoner nothing_known(runner_.theory.store);
            output = constant_bytes(nothing_known, outcomes.successes[0].machine.frame.output);
        }
        const std::array types{project::parse_type(std::string(item_type) + "[]")};
        auto list = output ? project::decode(types, *output) : std::nullopt;
        if (!list) throw Unusable{name + "() does not return one constant list"};
        return std::move(list->front().items);
    }

    std::vector<Address> addresses(const std::string& name) {
        std::vector<Address> found;
        for (const AbiValue& item : items(name, "address")) found.push_back(to_address(item.word));
        return found;
    }

    std::map<Address, TargetLists::Selectors> selectors(const std::string& name) {
        std::map<Address, TargetLists::Selectors> found;
        for (const AbiValue& item : items(name, "(address,bytes4[])")) {
            if (item.items[1].items.empty()) continue;
            found[to_address(item.items[0].word)].insert_range(selectors_in(item.items[1]));
        }
        return found;
    }

    static TargetLists::Selectors selectors_in(const AbiValue& list) {
        TargetLists::Selectors found;
        for (const AbiValue& item : list.items) found.insert((item.word >> 224).low());
        return found;
    }

    const project::Contract* artifact(const AbiValue& text) {
        const std::string name(as_text(text.bytes));
        const auto found = runner_.start->outside->find_contracts(*runner_.start->project, name);
        if (found.size() == 1) return found.front();
        throw Unusable{std::to_string(found.size()) + " contracts have the name " + name};
    }

private:
    Runner& runner_;
    const project::Contract& test_;
    const symbolic::State& state_;
};

TargetLists read_all(ListReader reader) {
    TargetLists lists{.contracts = reader.addresses("targetContracts"),
                      .excluded_contracts = reader.addresses("excludeContracts"),
                      .senders = reader.addresses("targetSenders"),
                      .excluded_senders = reader.addresses("excludeSenders"),
                      .selectors = reader.selectors("targetSelectors"),
                      .excluded_selectors = reader.selectors("excludeSelectors")};
    for (const AbiValue& item : reader.items("targetArtifactSelectors", "(string,bytes4[])")) {
        lists.artifacts[reader.artifact(item.items[0])].insert_range(
            ListReader::selectors_in(item.items[1]));
    }
    for (const AbiValue& name : reader.items("excludeArtifacts", "string")) {
        lists.excluded_artifacts.insert(reader.artifact(name));
    }
    for (const AbiValue& name : reader.items("targetArtifacts", "string")) {
        const project::Contract* artifact = reader.artifact(name);
        if (!lists.excluded_artifacts.contains(artifact)) lists.artifacts.try_emplace(artifact);
    }
    for (const AbiValue& item : reader.items("targetInterfaces", "(address,string[])")) {
        for (const AbiValue& name : item.items[1].items) {
            lists.interfaces[to_address(item.items[0].word)].push_back(reader.artifact(name));
        }
    }
    return lists;
}

}  // namespace

std::expected<TargetLists, std::string> read_lists(Runner& runner, const project::Contract& test,
                                                   const symbolic::State& state) {
    try {
        return read_all({runner, test, state});
    } catch (const Unusable& unusable) {
        return std::unexpected(unusable.reason);
    }
}

}  // namespace assay::check
