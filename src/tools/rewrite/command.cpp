#include <fmt/format.h>

#include <filesystem>

#include "base/timed_stop.hpp"
#include "chain/rpc/http.hpp"
#include "project/host.hpp"
#include "tools/rewrite/model.hpp"

namespace assay::rewrite {
namespace {

constexpr size_t longest_complaint = 1000;

std::string transcript_of(const Conversation& conversation) {
    std::string text = conversation.instructions;
    for (size_t i = 0; i < conversation.messages.size(); ++i) {
        text += fmt::format("\n\n# {}\n\n{}", i % 2 == 0 ? "User" : "Assistant",
                            conversation.messages[i]);
    }
    return text + "\n";
}

/// A command may quote any of the variables that it was given.
std::string without_keys(std::string text, bool is_code = false) {
    for (const std::string& variable : project::whole_environment()) {
        const std::string_view name = std::string_view(variable).substr(0, variable.find('='));
        if (name.size() == variable.size()) continue;
        const std::string value = variable.substr(name.size() + 1);
        // Code may rightly hold the address of a token, or a short word.
        const bool is_key =
            is_code ? name.ends_with("API_KEY") && value.size() >= shortest_key
                    : name.contains("KEY") || name.contains("TOKEN") || name.contains("SECRET");
        if (is_key) text = chain::without_secret(std::move(text), value);
    }
    return text;
}

}  // namespace

Model model_behind(std::string command, Patience patience) {
    return [command = std::move(command),
            patience = std::move(patience)](const Conversation& conversation) -> Reply {
        const TimedStop end(patience.timeout, patience.stop);
        const project::Completion done = project::run({.program = "/bin/sh",
                                                       .arguments = {"-c", command},
                                                       .environment = project::whole_environment(),
                                                       .folder = std::filesystem::current_path(),
                                                       .input = transcript_of(conversation),
                                                       .stop = end.token()});
        if (patience.stop.stop_requested()) throw ModelError("interrupted");
        if (end.has_struck()) throw ModelError("the model's command outlasted --model-timeout");
        if (done.status != 0) {
            throw ModelError(fmt::format("the model's command ended with status {}\n{}",
                                         done.status,
                                         without_keys(done.errors).substr(0, longest_complaint)));
        }
        if (done.output.size() > largest_reply) {
            throw ModelError(
                fmt::format("the reply is too large: the limit is {} bytes", largest_reply));
        }
        return {without_keys(done.output, true)};
    };
}

}  // namespace assay::rewrite
