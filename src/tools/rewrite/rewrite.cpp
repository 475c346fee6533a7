#include "tools/rewrite/rewrite.hpp"

#include "base/error.hpp"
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
    // The project's text has no byte-order mark, and the diff must apply to the file.
    std::string mark =
        read_file(std::filesystem::path(subject.project->root) / subject.source().path);
    mark.resize(mark.size() - without_byte_order_mark(mark).size());
    project::write_file(folder.path() / "before",
                        mark + with_line_ends_of_file(subject, subject.source().text));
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
