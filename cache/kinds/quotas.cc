#include "cache/kinds/quotas.h"

#include "model/apimachinery/labels.h"
#include "model/koordinator/resources.h"
#include "model/kubernetes/pod.h"
#include "model/kubernetes/resources.h"

namespace usher::koordinator {

QuotaBindingStore::QuotaBindingStore()
    : SnapshotStore({.resource = GetQuotaResource(), .metadata_only = true}) {}

void QuotaBindingStore::Put(Value object) {
  SnapshotStore::Put(object);
  stale_ = stale_ || GetSyncState() == SyncState::kPending;
  if (stale_) return;
  const QuotaBinding binding(object);
  const std::shared_ptr<const QuotaBindingIndex> published = GetSnapshot();
  const QuotaBinding* before = published->Find(binding.namespace_name, binding.name);
  stale_ = before == nullptr || *before != binding;
}

void QuotaBindingStore::Erase(const ObjectId& id) {
  SnapshotStore::Erase(id);
  stale_ = true;
}

void QuotaBindingStore::EndList() {
  SnapshotStore::EndList();
  stale_ = true;
}

void QuotaBindingStore::Publish() {
  if (std::exchange(stale_, false)) SnapshotStore::Publish();
}

namespace {

constexpr std::string_view kQuotaSpecFields[] = {"min", "max"};
constexpr ConflictDomain kQuotaDomain{"elasticquotas", "quota.scheduling.koordinator.sh/", kQuotaSpecFields};

}  // namespace

QuotaStore::QuotaStore()
    : PeerStore(GetQuotaResource(), kQuotaDomain,
                [](const CachedObject<Quota>& quota) { return QuotaTree::GetIndexKeys(quota); }) {}

std::optional<QuotaTree> QuotaStore::FindTree(CacheReader& reader) const {
  if (!reader.ListPeers(*this, "")) return std::nullopt;
  return QuotaTree([this, &reader](std::string_view index_key) {
    return std::ranges::to<QuotaTree::QuotaList>(reader.ListPeers(*this, index_key).value_or(ObjectList()));
  });
}

QuotaMember::QuotaMember(Value pod) : quota(GetLabels(pod)[kQuotaNameLabel].AsString()) {}

QuotaMemberStore::QuotaMemberStore()
    : IndexedStore(
          {.resource = GetPodResource(), .metadata_only = true, .required_crds = {GetQuotaResource()}},
          [](const CachedObject<QuotaMember>& object) { return std::string_view(object.quota); }) {}

void QuotaMemberStore::Put(Value pod) {
  if (GetLabels(pod)[kQuotaNameLabel].AsString().empty()) {
    Erase(ObjectId(pod));
  } else {
    IndexedStore::Put(pod);
  }
}

PodNameStore::PodNameStore()
    : IndexedStore(
          {.resource = GetPodResource(), .metadata_only = true, .first_only = true, .is_watched = false},
          GetNamespaceKey) {}

QuotaProfile::QuotaProfile(Value object)
    : tree_id(GetLabels(object)[kQuotaTreeLabel].AsString()), requirements(Literal::MakeArray()) {
  const Value selector = object["spec"]["nodeSelector"];
  for (const auto& [key, value] : Labels(selector["matchLabels"])) {
    const MutableValue requirement = requirements.GetMutableRoot().AppendItem(Literal::MakeObject());
    requirement.AddMember("key", key);
    requirement.AddMember("operator", "In");
    requirement.EnsureArray("values").AppendItem(value);
  }
  for (const Value expression : selector["matchExpressions"].GetItems()) {
    if (!expression["key"].IsString() || !expression["operator"].IsString()) {
      throw std::invalid_argument(
          "each item of spec.nodeSelector.matchExpressions requires a key and an operator");
    }
    const MutableValue requirement = requirements.GetMutableRoot().AppendItem(Literal::MakeObject());
    requirement.AddMember("key", expression["key"]);
    requirement.AddMember("operator", expression["operator"]);
    for (const std::string& value : ReadStringList(expression["values"])) {
      requirement.EnsureArray("values").AppendItem(value);
    }
  }
}

QuotaProfileStore::QuotaProfileStore()
    : IndexedStore({.resource = GetQuotaProfileResource()}, [](const CachedObject<QuotaProfile>& object) {
        return std::string_view(object.tree_id);
      }) {}

}  // namespace usher::koordinator
