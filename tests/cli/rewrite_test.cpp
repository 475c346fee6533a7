#include <fmt/format.h>

#include <mutex>
#include <thread>

#include "base/environment.hpp"
#include "base/file.hpp"
#include "http_server.hpp"
#include "prove.hpp"

namespace assay::test {
namespace {

using nlohmann::json;
using Server = assay::testing::HttpServer;

constexpr std::string_view key = "sk-0123456789abcdefghij";

std::string fenced(const std::string& code) { return "Here:\n```solidity\n" + code + "\n```\n"; }

Server::Reply openai(const std::string& text, const std::string& finish = "stop") {
    const json choice{{"message", {{"content", text}}}, {"finish_reason", finish}};
    return {json{{"choices", {choice}}}.dump()};
}

Server::Reply anthropic(const std::string& text) {
    const json blocks{{{"type", "thinking"}}, {{"type", "text"}, {"text", text}}};
    return {json{{"content", blocks}, {"stop_reason", "end_turn"}}.dump()};
}

/// Gives its replies in order. One with no status comes too late.
class ScriptedModel {
public:
    explicit ScriptedModel(std::vector<Server::Reply> replies) : replies_(std::move(replies)) {}

    [[nodiscard]] std::string url() const { return server_.url(); }

    /// What the nth request said last.
    [[nodiscard]] std::string told(size_t request) const {
        return json::parse(requests.at(request).body).at("messages").back().at("content");
    }

    std::vector<Server::Request> requests;

private:
    Server::Reply answer(const Server::Request& request) {
        std::unique_lock lock(mutex_);
        requests.push_back(request);
        Server::Reply reply = replies_.at(requests.size() - 1);
        lock.unlock();
        if (reply.status != 0) return reply;
        std::this_thread::sleep_for(std::chrono::milliseconds(2500));
        return {"late"};
    }

    std::vector<Server::Reply> replies_;
    std::mutex mutex_;
    Server server_{[this](const Server::Request& request) { return answer(request); }};
};

project::Completion rewrite(const Folder& folder, std::vector<std::string> arguments) {
    project::Invocation invocation = prove_invocation(std::move(arguments));
    invocation.arguments.front() = "rewrite";
    invocation.folder = folder.path();
    for (const char* name : {"OPENAI_API_KEY", "ANTHROPIC_API_KEY"}) {
        invocation.environment.push_back(fmt::format("{}={}", name, key));
    }
    const project::Completion done = project::run(invocation);
    EXPECT_FALSE(has(done.output + done.errors, key));
    return done;
}

const std::string counter = R"(// SPDX-License-Identifier: MIT
pragma solidity ^0.8.0;

contract Counter {
    uint256 public count = 1;

    /// Halves the count.
    function halve() external {
        uint256 before = count;
        count = before / 2;
    }
}
)";

const std::string good_halve = "function halve() external { count >>= 1; }";

std::string pull(std::string_view verdict) {
    return fenced(fmt::format(R"sol(contract Pull {{
    error TransferFromFailed();

    function pull(address token, address from, address to, uint256 amount) external {{
        (bool ok, bytes memory data) = token.call(
            abi.encodeWithSignature("transferFrom(address,address,uint256)", from, to, amount));
        if (!ok || !(data.length == 0 ? token.code.length > 0 : {})) revert TransferFromFailed();
    }}
}})sol",
                              verdict));
}

TEST(Rewrite, TheDifferenceFromSoladyReachesTheModelWhoseNextAttemptIsProved) {
    const Folder folder({{"Pull.sol", R"(pragma solidity ^0.8.4;
import {SafeTransferLib} from "solady/src/utils/SafeTransferLib.sol";
contract Pull {
    function pull(address token, address from, address to, uint256 amount) external {
        SafeTransferLib.safeTransferFrom(token, from, to, amount);
    }
}
)"}});
    std::filesystem::create_symlink(environment_variable("ASSAY_LIBRARIES").value(),
                                    folder / "node_modules");
    ScriptedModel model({openai(pull("abi.decode(data, (bool))")),
                         openai(pull("data.length >= 32 && abi.decode(data, (uint256)) == 1"))});
    const auto done = rewrite(folder, {"Pull.sol", "--endpoint", model.url() + "/v1", "--model",
                                       "m", "--output", "New.sol", "--json"});
    ASSERT_EQ(done.status, 0) << done.errors;
    ASSERT_EQ(model.requests.size(), 2);
    EXPECT_EQ(model.requests[0].path, "/v1/chat/completions");
    EXPECT_EQ(model.requests[0].headers["authorization"], fmt::format("Bearer {}", key));
    EXPECT_TRUE(has(model.told(1), "behaves differently in Pull.pull"));
    EXPECT_TRUE(has(model.told(1), "returns 0x"));
    EXPECT_TRUE(has(model.told(1), "TransferFromFailed"));
    EXPECT_TRUE(has(read_file(folder / "New.sol"), "(uint256)) == 1"));

    const json report = json::parse(done.output);
    EXPECT_EQ(report["attempts"][0]["verdict"], "refuted");
    EXPECT_EQ(report["verdict"], "proved");
    for (const char* measure : {"sizes", "gas"}) {
        const json& change = report["rewrite"][measure].at(0);
        EXPECT_LT(change["before"], change["after"]) << change;
    }
}

TEST(Rewrite, OutlastsAFaultyServerAndUselessReplies) {
    const Folder folder({{"Counter.sol", counter}});
    ScriptedModel model({{fmt::format("slow down, {}", key), 429, {{"Retry-After", "1"}}},
                         {"", 0},
                         openai("I would rather not."),
                         openai("```solidity\nfunction halve() ext", "length"),
                         openai(fenced("function halve() external { count = half; }")),
                         openai(fenced(good_halve))});
    const auto done = rewrite(folder, {"Counter.sol:Counter", "--function", "halve", "--endpoint",
                                       model.url(), "--model", "m", "--model-timeout", "2"});
    ASSERT_EQ(done.status, 0) << done.errors;
    EXPECT_TRUE(has(done.errors, "HTTP 429"));
    EXPECT_TRUE(has(model.told(3), "held no code"));
    EXPECT_TRUE(has(model.told(4), "cut off"));
    EXPECT_TRUE(has(model.told(5), "Undeclared identifier"));
    EXPECT_EQ(read_file(folder / "Counter.sol"), counter);

    ASSERT_EQ(project::run({.program = "/usr/bin/env",
                            .arguments = {"patch", "-p1"},
                            .folder = folder.path(),
                            .input = done.output})
                  .status,
              0);
    EXPECT_TRUE(has(read_file(folder / "Counter.sol"), "Halves the count.\n    " + good_halve));
}

TEST(Rewrite, WritesNothingThatChangesTheConstructorOrAnHeirOrAnUnusedFunction) {
    const std::string base = R"(contract Base {
    uint256 public count = 1;
    function step() internal pure virtual returns (uint256) { return 1; }
    function spare() internal pure returns (uint256) { return 7; }
    function next() external view returns (uint256) { return count ^ step(); }
})";
    const auto changed = [&](std::string_view from, std::string_view to) {
        return anthropic(fenced(std::string(base).replace(base.find(from), from.size(), to)));
    };
    const Folder folder({{"Base.sol", base + R"(
contract Heir is Base { function step() internal pure override returns (uint256) { return 2; } }
)"}});
    ScriptedModel model(
        {changed("return 7", "return 8"), changed("= 1", "= 2"), changed("^ step()", "^ 1")});
    const auto done = rewrite(folder, {"Base.sol:Base", "--endpoint", model.url(), "--api",
                                       "anthropic", "--model", "m", "--attempts", "3", "-o", "n"});
    EXPECT_EQ(done.status, 1) << done.errors;
    EXPECT_EQ(model.requests.at(0).path, "/v1/messages");
    EXPECT_EQ(model.requests.at(0).headers["x-api-key"], key);
    EXPECT_TRUE(has(model.told(1), "`spare`"));
    EXPECT_TRUE(has(model.told(2), "differently in Base.constructor"));
    EXPECT_TRUE(has(done.errors, "differently in Heir.next"));
    EXPECT_EQ(done.output, "");
    EXPECT_FALSE(std::filesystem::exists(folder / "n"));
}

TEST(Rewrite, AReplyReadsNoFileOutsideTheProjectAndNoSecretWithinIt) {
    const Folder folder({{"project/Counter.sol", counter},
                         {"project/.env", "private_words_here"},
                         {"Outside.sol", "private_words_here"}});
    std::vector<Server::Reply> replies;
    for (const std::string& path : {std::string("../Outside.sol"), std::string("./.en\\x76"),
                                    (folder / "Outside.sol").string()}) {
        replies.push_back(openai(fenced(counter + "import \"" + path + "\";")));
    }
    ScriptedModel model(replies);
    const auto done = rewrite(folder, {"project/Counter.sol", "--endpoint", model.url(), "--model",
                                       "m", "--attempts", "3"});
    EXPECT_EQ(done.status, 3);
    EXPECT_EQ(model.requests.size(), 3);
    EXPECT_TRUE(has(done.errors, "does not compile"));
    EXPECT_FALSE(has(done.errors, "private_words_here"));
}

TEST(Rewrite, ACommandReadsTheConversationAndLineEndsAreKept) {
    std::string crlf;
    for (const char letter : counter) crlf += letter == '\n' ? "\r\n" : std::string(1, letter);
    const Folder folder({{"Counter.sol", crlf},
                         {"reply",
                          "function halve() external {\n"
                          "count >>= 1; }"}});
    const auto done =
        rewrite(folder, {"Counter.sol", "--function", "halve", "--goal", "$(id) it",
                         "--model-command", "cat >asked; cat reply", "-o", "New.sol"});
    ASSERT_EQ(done.status, 0) << done.errors;
    EXPECT_TRUE(has(read_file(folder / "asked"), "The goal: $(id) it"));
    EXPECT_TRUE(has(read_file(folder / "New.sol"), "external {\r\ncount >>= 1; }\r\n}"));
}

TEST(Rewrite, TheDiffIsAgainstTheFileAsItIsSaved) {
    const Folder folder({{"A.sol", "contract A {\rfunction f() external {}\r}\n"},
                         {"reply", "function f() external { return; }"}});
    const auto done = rewrite(folder, {"A.sol", "--function", "f", "--model-command", "cat reply"});
    EXPECT_TRUE(has(done.output, "\n-contract A {\rfunction f() external {}\r}\n")) << done.errors;
}

TEST(Rewrite, WritesNothingThatTheBytecodeWouldNotShow) {
    const std::string original = R"(contract Safe {
    uint256 constant SPARE = 7;
    uint256 count;
    function spare() internal pure returns (uint256) { return SPARE; }
    function read() external view returns (uint256) { return count; }
})";
    const auto changed = [&](std::string_view from, std::string_view to) {
        return openai(fenced(std::string(original).replace(original.find(from), from.size(), to)));
    };
    const Folder folder({{"Safe.sol", original}});
    ScriptedModel model({changed("= 7", "= 8"),
                         changed("count;", "count; constructor() { assembly { return(0, 1) } }"),
                         changed("return count;",
                                 "uint256 n = count; if (n == 0) return 0; "
                                 "assembly { mstore(0, 0) if sload(keccak256(0, 32)) { n := and(n, "
                                 "not(shl(99, 1))) } } return n;")});
    const auto done =
        rewrite(folder, {"Safe.sol", "--endpoint", model.url(), "--model", "m", "--attempts", "3"});
    EXPECT_TRUE(has(model.told(1), "`SPARE`"));
    EXPECT_TRUE(has(model.told(2), "not its runtime code"));
    EXPECT_TRUE(has(done.errors, "the length of an array"));
    EXPECT_EQ(done.output, "");
}

TEST(Rewrite, SaysWhyItCannotGoOn) {
    const Folder folder({{"Counter.sol", counter}});
    const auto fails = [&](int status, std::string_view why, std::vector<std::string> arguments) {
        arguments.insert(arguments.begin(), "Counter.sol");
        const auto done = rewrite(folder, arguments);
        EXPECT_EQ(done.status, status) << done.errors;
        EXPECT_TRUE(has(done.errors, why));
    };
    fails(2, "name one model", {});
    fails(2, "writes only a new file", {"--model-command", "true", "-o", "Counter.sol"});
    fails(2, "did you mean `halve`", {"--model-command", "true", "--function", "half"});
    fails(3, "status 7", {"--model-command", "echo $OPENAI_API_KEY >&2; exit 7"});
    fails(3, "outlasted", {"--model-command", "sleep 60", "--model-timeout", "0.1"});

    ScriptedModel model({{fmt::format("bad key {}", key), 401}, {"<html>"}});
    fails(3, "HTTP 401: bad key [hidden]", {"--endpoint", model.url(), "--model", "m"});
    fails(3, "no reply of OpenAI's API", {"--endpoint", model.url(), "--model", "m"});
    // This reaches our own server too, though not by a name that shows it to be loopback.
    const std::string disguised = fmt::format("http://a.localhost{}", model.url().substr(16));
    fails(2, "unencrypted", {"--endpoint", disguised, "--model", "m"});
    EXPECT_EQ(model.requests.size(), 2);
}

}  // namespace
}  // namespace assay::test
