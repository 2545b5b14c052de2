#include "controllers/writes/lease_write_coordinator.h"

namespace usher {

void LeaseWriteCoordinator::Submit(CoordinatedReview review) {
  {
    const std::scoped_lock lock(mutex_);
    submitted_.push_back(std::move(review));
  }
  notifier_.Notify();
}

void LeaseWriteCoordinator::RunUntilStopped(const std::stop_token& stop) {
  std::optional<WriteLifetimes> lifetimes;
  std::map<const ConflictDomain*, DomainCoordinator> coordinators;
  Deadline next_pass = Deadline::max();
  for (uint64_t generation = 0; notifier_.WaitForChange(generation, stop, next_pass);) {
    std::unique_lock lock(mutex_);
    std::vector<CoordinatedReview> reviews = std::exchange(submitted_, {});
    lock.unlock();
    for (CoordinatedReview& review : reviews) {
      if (!lifetimes) lifetimes.emplace(client_, metrics_, stop);
      const ConflictDomain& domain = *review.domain;
      coordinators.try_emplace(&domain, client_, namespace_name_, domain, *lifetimes, metrics_, notifier_)
          .first->second.AddReview(std::move(review));
    }
    next_pass = Deadline::max();
    for (auto& [domain, coordinator] : coordinators)
      next_pass = std::min(next_pass, coordinator.Reconcile(stop));
  }
}

}  // namespace usher
