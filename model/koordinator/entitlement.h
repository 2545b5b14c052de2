#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/apimachinery/selector.h"

namespace usher::koordinator {

// The classes and quotas that pods may use in the namespaces that `namespace_selector` matches.
struct Entitlement {
  using Names = std::vector<std::string>;
  static constexpr std::string_view kAnyName = "*";

  Selector namespace_selector;
  Names qos_classes;
  Names priority_classes;      // Koordinator's priority classes, such as koord-batch.
  Names priority_class_names;  // PriorityClass objects.
  Names elastic_quotas;
};

// Parses `list`, the value of --class-entitlements. Throws std::invalid_argument with every error, so that a
// typo cannot grant more than was intended.
std::vector<Entitlement> ReadEntitlements(Value list);

}  // namespace usher::koordinator
