// A scripted server on loopback. Link assay_http_server.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

namespace assay::testing {

class HttpServer {
public:
    struct Request {
        /// With its query.
        std::string path;
        /// Their names are in lower case.
        std::map<std::string, std::string> headers;
        std::string body;
    };

    struct Reply {
        std::string body;
        int status = 200;
        std::map<std::string, std::string> headers{};
    };

    /// Answers every POST. Several threads may call the script at once. Port 0 is any free one.
    explicit HttpServer(std::function<Reply(const Request&)> script, int port = 0);
    ~HttpServer();

    [[nodiscard]] int port() const { return port_; }
    [[nodiscard]] std::string url() const { return "http://127.0.0.1:" + std::to_string(port_); }

private:
    struct Parts;

    std::unique_ptr<Parts> parts_;
    int port_;
};

}  // namespace assay::testing
