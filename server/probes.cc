#include "server/probes.h"

#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>

namespace usher {

HttpHandler MakeProbeHandler(const prometheus::Registry& registry,
                             std::function<std::string_view()> get_unready_reason,
                             std::function<void()> before_scrape) {
  return [&registry, get_unready_reason = std::move(get_unready_reason),
          before_scrape = std::move(before_scrape)](const HttpRequest& request) -> HttpResponse {
    if (request.path == "/livez") return HttpResponse::MakeText(200, "ok");
    if (request.path == "/readyz") {
      const std::string_view message = get_unready_reason();
      return message.empty() ? HttpResponse::MakeText(200, "ok")
                             : HttpResponse::MakeText(503, std::string("waiting for ").append(message));
    }
    if (request.path != "/metrics")
      return HttpResponse::MakeText(404, "the endpoints are /metrics, /livez and /readyz");
    before_scrape();
    return {.content_type = "text/plain; version=0.0.4; charset=utf-8",
            .body = prometheus::TextSerializer().Serialize(registry.Collect())};
  };
}

}  // namespace usher
