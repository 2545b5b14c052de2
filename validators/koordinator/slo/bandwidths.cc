#include <algorithm>

#include "base/text.h"
#include "model/apimachinery/decode.h"
#include "model/apimachinery/quantity.h"
#include "validators/koordinator/slo/node_entries.h"
#include "validators/koordinator/slo/rules.h"

namespace usher::koordinator::slo {
namespace {

// The QoS classes that share a node's bandwidth.
constexpr std::string_view kNetworkClasses[] = {"lsrClass", "lsClass", "beClass"};

// The totalNetworkBandwidth of each strategy in system-config.
class TotalBandwidths {
 public:
  explicit TotalBandwidths(std::string_view system_config) {
    const auto get_total = [](const Strategy& strategy) {
      return Quantity::FromJsonOrZero(strategy.fields["totalNetworkBandwidth"]);
    };
    const ConfigKey& key = *std::ranges::find(GetConfigKeys(), kSystemKey, &ConfigKey::name);
    const DecodeResult decoded = DecodeJson(system_config, key.schema);
    const Strategies strategies = key.GetStrategies(decoded.is_malformed ? Value() : decoded.GetValue());
    cluster_ = get_total(strategies.cluster);
    for (const Strategy& entry : strategies.entries) {
      const std::string selector = CanonicalizeSelector(entry.fields["nodeSelector"]);
      if (!selector.empty() && !get_total(entry).IsZero())
        by_selector_.try_emplace(selector, get_total(entry));
    }
  }

  // Returns the total of the entry that has the selector of `strategy`, else the cluster's, else zero.
  Quantity GetTotal(const Strategy& strategy) const {
    const auto found = by_selector_.find(CanonicalizeSelector(strategy.fields["nodeSelector"]));
    return found == by_selector_.end() ? cluster_ : found->second;
  }

 private:
  Quantity cluster_;
  StringMap<Quantity> by_selector_;
};

void ValidateBandwidthSyntax(const Strategy& strategy, Findings& findings) {
  for (const std::string_view name : kNetworkClasses) {
    for (const Value field : strategy.fields[name]["networkQOS"].GetMembers()) {
      const int64_t percent = field.AsInteger().value_or(0);
      if (field.IsString() ? Quantity::Parse(field.AsString()).has_value() : percent >= 0 && percent <= 100)
        continue;
      findings.Deny(kNet, strategy.path.Child(name).Child("networkQOS").Child(field.GetKey()), field,
                    R"(must be a percent from 0 to 100, without quotes or %, or a quantity such as "50M")");
    }
  }
}

// The sum of one request field over kNetworkClasses, in each unit that is used.
struct RequestSum {
  RequestSum(const Strategy& strategy, std::string_view field_name)
      : path(strategy.path.Child("*.networkQOS").Child(field_name)) {
    for (const std::string_view name : kNetworkClasses) {
      const Value request = strategy.fields[name]["networkQOS"][field_name];
      if (const auto term = request.AsInteger()) percent = percent.value_or(0) + *term;
      if (const auto term = Quantity::Parse(request.AsString()))
        quantity = quantity.value_or(Quantity()) + *term;
    }
  }

  FieldPath path;
  std::optional<int64_t> percent;
  std::optional<Quantity> quantity;
};

void ValidateRequestSums(const Strategy& strategy, const TotalBandwidths& totals, Findings& findings) {
  const RequestSum sums[] = {{strategy, "ingressRequest"}, {strategy, "egressRequest"}};
  if ((sums[0].percent || sums[1].percent) && (sums[0].quantity || sums[1].quantity)) {
    findings.Deny(kNet, strategy.path, {},
                  "Forbidden: ingressRequest and egressRequest may not mix percents and quantities");
  }
  for (const auto& [path, percent, quantity] : sums) {
    if (percent > 100)
      findings.Deny(kNet, path, Literal(*percent),
                    "must sum to at most 100 over lsrClass, lsClass and beClass");
    if (!quantity) continue;
    if (const Quantity total = totals.GetTotal(strategy); !total.IsZero() && *quantity > total) {
      findings.Warn(kNet, path, quantity->ToString(),
                    "the sum exceeds totalNetworkBandwidth in system-config (" + total.ToString() + ")");
    }
  }
}

}  // namespace

void ValidateBandwidths(const Strategies& strategies, std::string_view system_config, Findings& findings) {
  const TotalBandwidths totals(system_config);
  strategies.ForEach([&](const Strategy& strategy, Value /*inherited*/) {
    ValidateBandwidthSyntax(strategy, findings);
    ValidateRequestSums(strategy, totals, findings);
  });
}

}  // namespace usher::koordinator::slo
