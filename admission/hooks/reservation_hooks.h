#pragma once

#include "admission/plugin.h"
#include "model/koordinator/resources.h"

namespace usher::koordinator {

// Fails open, because controllers write Reservations.
inline Webhook MakeReservationWebhook() { return {.name = "reservations"}; }

inline ResourceRule MakeReservationRule(Operations operations) {
  return ResourceRule::FromResource(GetReservationResource(), operations);
}

}  // namespace usher::koordinator
