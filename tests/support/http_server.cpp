#include "http_server.hpp"

#include <httplib.h>

#include <stdexcept>
#include <thread>

namespace assay::testing {

struct HttpServer::Parts {
    httplib::Server server;
    std::jthread listener;
};

HttpServer::HttpServer(std::function<Reply(const Request&)> script, int port)
    : parts_(std::make_unique<Parts>()), port_(port) {
    httplib::Server& server = parts_->server;
    server.set_tcp_nodelay(true).set_keep_alive_timeout(1);
    server.Post(".*", [script = std::move(script)](const auto& received, auto& response) {
        Request request{.path = received.target, .body = received.body};
        for (const auto& [name, value] : received.headers) {
            request.headers[httplib::detail::case_ignore::to_lower(name)] = value;
        }
        const Reply reply = script(request);
        response.status = reply.status;
        for (const auto& [name, value] : reply.headers) response.set_header(name, value);
        response.set_content(reply.body, "application/json");
    });
    if (port == 0) port_ = server.bind_to_any_port("127.0.0.1");
    if (port == 0 ? port_ < 0 : !server.bind_to_port("127.0.0.1", port)) {
        throw std::runtime_error("cannot listen on loopback");
    }
    parts_->listener = std::jthread([&server] { server.listen_after_bind(); });
    server.wait_until_ready();
}

HttpServer::~HttpServer() { parts_->server.stop(); }

}  // namespace assay::testing
