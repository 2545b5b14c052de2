#include "model/koordinator/replace_resources.h"

#include <map>
#include <set>
#include <vector>

#include "base/text.h"
#include "model/kubernetes/pod.h"
#include "model/kubernetes/resource_list.h"

namespace usher::koordinator {

Document ReplaceRequestedResources(Value pod) {
  std::set<std::string_view> erased_names;
  std::map<std::string_view, std::string_view> new_names;
  for (const std::string_view entry :
       SplitString(GetAnnotations(pod)[kReplaceResourcesAnnotation].AsString(), ',')) {
    const std::vector<std::string_view> names = SplitString(entry, ':');
    if (names.size() != 2) continue;
    if (const std::string_view new_name = TrimWhitespace(names[1]); new_name.empty()) {
      erased_names.insert(TrimWhitespace(names[0]));
    } else {
      new_names[TrimWhitespace(names[0])] = new_name;
    }
  }
  const auto replace = [&](MutableValue requests) {
    if (!requests.IsObject()) return;
    // Erasure comes first, so another resource can take an erased name.
    ResourceList original;
    for (const auto& [name, quantity] : ResourceList(requests)) {
      if (!erased_names.contains(name)) original.Set(name, quantity);
    }
    ResourceList replaced;
    for (const auto& [name, quantity] : original) {
      const auto entry = new_names.find(name);
      if (entry == new_names.end() || original.Has(entry->second) || replaced.Has(entry->second)) {
        replaced.Set(name, quantity);
      } else {
        replaced.Set(entry->second, name == kCpu ? quantity.ToMilliQuantity() : quantity);
      }
    }
    requests.Assign(Literal::MakeObject());
    for (const auto& [name, quantity] : replaced) requests.AddMember(name, quantity.ToString());
  };
  Document copy = Document::Fork(pod);
  ForEachContainer(copy.GetMutableRoot(), [&](MutableValue container, ContainerIndex) {
    replace(container["resources"][kRequests]);
  });
  replace(copy.GetMutableRoot()["spec"]["overhead"]);
  return copy;
}

}  // namespace usher::koordinator
