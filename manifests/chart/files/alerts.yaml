groups:
  - name: usher
    rules:
      - alert: UsherDown
        expr: absent(usher_connections)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No usher replica is being scraped. Pods are probably admitted without their profiles.
      - alert: UsherFailingOpen
        # The series first appears with the first failure, which increase() alone would miss.
        expr: |
          sum by (name) (
            increase(apiserver_admission_webhook_fail_open_count{name=~".+\\.usher\\.internal"}[10m]) > 0
            or (
              apiserver_admission_webhook_fail_open_count{name=~".+\\.usher\\.internal"}
              unless apiserver_admission_webhook_fail_open_count offset 10m
            )
          )
        labels: {severity: warning}
        annotations:
          summary: The API server could not call {{ $labels.name }}, and admitted objects unreviewed.
      - alert: UsherFailingClosed
        expr: |
          sum by (name) (rate(apiserver_admission_webhook_rejection_count{
            name=~".+\\.usher\\.internal", error_type="calling_webhook_error"}[5m])) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: The API server cannot call {{ $labels.name }}, and is rejecting writes.
      - alert: UsherReviewsFailing
        expr: sum by (resource) (rate(usher_reviews_total{outcome="fail"}[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Reviews of {{ $labels.resource }} are failing. See usher's log for the cause.
      - alert: UsherCacheStale
        expr: max by (resource) (usher_cache_age_seconds) > 300
        labels: {severity: warning}
        annotations:
          summary: usher's cache of {{ $labels.resource }} has not been synced for {{ $value | humanizeDuration }}.
      - alert: UsherCertificateExpiring
        expr: min by (certificate) (usher_certificate_expiry_timestamp_seconds) - time() < 7 * 86400
        for: 1h
        labels: {severity: critical}
        annotations:
          summary: usher's {{ $labels.certificate }} certificate expires within a week.
      - alert: UsherCertificateErrors
        expr: sum(rate(usher_certificate_errors_total[5m])) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: usher cannot load, renew or publish its certificate. See its log for the cause.
      - alert: UsherOverloaded
        expr: |
          sum(rate(usher_connections_shed_total[5m])) > 0
          or sum(rate(usher_refused_requests_total{code="500"}[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: usher is rejecting connections or large reviews to stay within its memory limit.
