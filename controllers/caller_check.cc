#include "controllers/caller_check.h"

#include <algorithm>

#include <spdlog/spdlog.h>

#include "cluster/url.h"
#include "json/document.h"
#include "json/list_splitter.h"
#include "model/kubernetes/resources.h"

namespace usher {

Plugin MakeCallerCheckPlugin(PluginContext& /*context*/) {
  return {.name = kCallerCheckName,
          .summary =
              "Refuses connections from pods outside kube-system, usher's namespace and --caller-namespaces",
          .policy_rules = {{.resource = "pods", .verbs = {"list"}}}};
}

CallerCheck::CallerCheck(ApiClient& client, const std::string& own_namespace,
                         std::vector<std::string> extra_namespaces)
    : client_(client), allowed_namespaces_(std::move(extra_namespaces)) {
  allowed_namespaces_.emplace_back("kube-system");
  allowed_namespaces_.push_back(own_namespace);
}

bool CallerCheck::IsAddressAllowed(const std::string& address, const std::stop_token& stop) const {
  size_t pod_count = 0;
  std::string untrusted_pod;
  ListSplitter splitter([&](Value pod) {
    ++pod_count;
    const ObjectId id(pod);
    if (pod["status"]["podIP"].AsString() == address && pod["spec"]["hostNetwork"].AsBool() != true &&
        !std::ranges::contains(allowed_namespaces_, id.GetNamespace()))
      untrusted_pod = id.GetKey();
  });
  // A Pending pod counts, because its init containers run. With resourceVersion=0 the API server filters its
  // watch cache, instead of reading every pod from etcd.
  const std::string selector = "status.podIP=" + address + ",status.phase!=Succeeded,status.phase!=Failed";
  client_.SendRequestOrThrow({.target = BuildApiPath(GetPodResource()) +
                                        "?resourceVersion=0&fieldSelector=" + EncodeUrlComponent(selector),
                              .deadline = MakeDeadline(std::chrono::seconds(5)),
                              .stop_token = stop,
                              .on_body_chunk = [&splitter](std::string_view chunk) {
                                splitter.ParseChunk(chunk);
                                return true;
                              }});
  splitter.ParseEnvelope();  // Throws if the list is incomplete.
  if (pod_count != 1 || untrusted_pod.empty()) return true;
  spdlog::warn(
      "refusing connections from {}, the address of pod {}; if that pod runs or proxies for the API server, "
      "add its namespace to --caller-namespaces",
      address, untrusted_pod);
  return false;
}

}  // namespace usher
