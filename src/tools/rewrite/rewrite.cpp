#include "tools/rewrite/rewrite.hpp"

#include "base/error.hpp"
#include "base/line_ends.hpp"
#include "base/strings.hpp"
#include "base/text.hpp"
#include "project/host.hpp"
#include "tools/rewrite/prompt.hpp"

namespace assay::rewrite {
namespace {

/// The conversation is sent whole each time, so a flood of compiler errors would be paid for often.
constexpr size_t longest_objection = 12'000;

/// A project may hold a file's text with LF where the file has CR LF, since Forge compiles it so.
std::string with_line_ends_of_file(const Subject& subject, const std::string& text) {
    if (!subject.has_lost_line_ends) return text;
    return replace_all(std::string(text), "\n", "\r\n");
}

/// With its byte-order mark and line ends, as a diff must apply to it. If the file has been edited
/// meanwhile, the diff is of the text that was proved, so that it cannot undo the edit.
std::string text_as_saved(const Subject& subject) {
    const auto plain = [](std::string_view text) {
        return without_bare_cr(
            replace_all(std::string(without_byte_order_mark(text)), "\r\n", "\n"));
    };
    const std::string& proved = subject.source().text;
    std::string saved =
        read_file(std::filesystem::path(subject.project->root) / subject.source().path);
    return plain(saved) == plain(proved) ? saved : with_line_ends_of_file(subject, proved);
}

}  // namespace

Outcome rewrite(const Subject& subject, const Model& model, const Task& task) {
    Conversation conversation = first_request(subject, task.goal);
    Outcome outcome;
    while (outcome.attempts.size() < task.attempts && !task.effort.stop.stop_requested()) {
        Reply reply;
        try {
            reply = model(conversation);
        } catch (const ModelError& error) {
            outcome.failure = error.what();
            break;
        }
        const auto text = apply_reply(subject, reply);
        Attempt& attempt = outcome.attempts.emplace_back(text ? judge(subject, *text, task)
                                                              : Attempt{.objection = text.error()});
        attempt.text = with_line_ends_of_file(subject, attempt.text);
        task.on_attempt(attempt);
        if (attempt.verdict == check::Verdict::proved) break;
        // Anthropic's API refuses a message that is blank.
        const bool is_blank = trimmed(reply.text).empty();
        conversation.messages.push_back(is_blank ? "(nothing)" : reply.text);
        conversation.messages.push_back(attempt.objection.substr(0, longest_objection) +
                                        "\n\nTry again, from the original.");
    }
    return outcome;
}

std::string unified_diff(const Subject& subject, const std::string& text) {
    const project::ScratchFolder folder;
    project::write_file(folder.path() / "before", text_as_saved(subject));
    project::write_file(folder.path() / "after", text);
    const std::string& path = subject.source().path;
    // The tab tells `patch` where a name with spaces ends.
    const project::Completion done =
        project::run({.program = "/usr/bin/env",
                      .arguments = {"diff", "-u", "--label", "a/" + path + "\t", "--label",
                                    "b/" + path + "\t", "before", "after"},
                      .folder = folder.path()});
    if (done.status > 1) throw InputError("diff failed: " + done.errors);
    return done.output;
}

}  // namespace assay::rewrite
