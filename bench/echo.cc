// The benchmark baseline: usher's HTTPS server with a constant response. Usage: usher_echo HOST:PORT
#include <iostream>

#include "certs/issuer.h"
#include "cli/serve/process.h"
#include "server/http_server.h"

int main(int argc, char** argv) {
  using namespace usher;
  try {
    if (argc != 2) throw std::invalid_argument("usage: usher_echo HOST:PORT");
    const StopSignal stop_signal;
    const ListenAddress address = ListenAddress::Parse(argv[1]);
    const HttpServer server(
        {.address = address, .tls = IssueServingCertificate(CreateCa(), {&address.host, 1})},
        [](const HttpRequest&) {
          return HttpResponse::MakeJson(
              R"({"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview","response":{"allowed":true}})");
        });
    stop_signal.WaitForSignal();
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
