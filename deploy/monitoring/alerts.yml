# Prometheus alert rules. They expect scrape jobs whose names start with "hookrail".
groups:
  - name: hookrail
    rules:
      - alert: HookrailProcessDown
        expr: up{job=~"hookrail.*"} == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.instance }} does not answer scrapes'
          description: Read its log, and start it again.

      - alert: HookrailNoDispatcher
        expr: absent(hookrail_attempts_total)
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No dispatcher is running
          description: Events wait in Kafka until its retention ends. Start a dispatcher.

      - alert: HookrailDatabaseUnreachable
        expr: hookrail_database_up == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.instance }} cannot read from PostgreSQL'
          description: Nothing is routed or sent meanwhile. Run hookrail doctor.

      - alert: HookrailKafkaUnreachable
        expr: hookrail_kafka_up == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.instance }} cannot read from Kafka'
          description: No new events arrive meanwhile. Run hookrail doctor.

      # The loss is found as a dispatcher starts, so its counter may never have been scraped at zero.
      - alert: HookrailEventsLost
        expr: >-
          sum(increase(hookrail_events_expired_unread_total[1h])) > 0
          or sum(hookrail_events_expired_unread_total unless hookrail_events_expired_unread_total offset 1h) > 0
        labels: { severity: critical }
        annotations:
          summary: Kafka deleted events before they were read
          description: Publish them again, and raise the topic's retention. The log names the partitions.

      - alert: HookrailRouterStalled
        expr: max(hookrail_consumer_stalled_seconds{group="router"}) > 300
        labels: { severity: critical }
        annotations:
          summary: Events wait on a partition from which none has been routed for 5 minutes
          description: Check /readyz and the log of the dispatchers that have the router role.

      - alert: HookrailSenderStalled
        expr: max(hookrail_consumer_stalled_seconds{group="sender"}) > 300
        labels: { severity: critical }
        annotations:
          summary: Deliveries wait on a partition that no sender has read for 5 minutes
          description: Check /readyz and the log of the dispatchers that have the sender role.

      - alert: HookrailConsumerLag
        expr: max by (group) (hookrail_consumer_lag_records) > 10000
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: The {{ $labels.group }} is over 10,000 records behind
          description: Check the load on the database, or add dispatchers.

      - alert: HookrailSourceDown
        expr: min by (source) (hookrail_source_up) == 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: The source {{ $labels.source }} cannot read its topic
          description: Check that the topic exists and that Hookrail may read it. The log names the cause.

      - alert: HookrailSourceStalled
        expr: max by (source) (hookrail_source_stalled_seconds) > 300
        labels: { severity: critical }
        annotations:
          summary: The source {{ $labels.source }} has routed nothing from a partition for 5 minutes
          description: Records wait there. The log of the dispatchers that have the router role names the cause.

      - alert: HookrailSourceLag
        expr: max by (source) (hookrail_source_lag_records) > 10000
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: The source {{ $labels.source }} is over 10,000 records behind
          description: Check the load on the database, or add dispatchers.

      - alert: HookrailFirstAttemptsSlow
        expr: >-
          histogram_quantile(0.5, sum by (le) (rate(hookrail_first_attempt_latency_seconds_bucket[5m]))) > 10
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Half of all first attempts start over 10 seconds after their event
          description: Look for one endpoint with a large backlog on the operator's page, or add dispatchers.

      - alert: HookrailRetriesLate
        expr: histogram_quantile(0.5, sum by (le) (rate(hookrail_retry_lateness_seconds_bucket[5m]))) > 30
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Half of all retries start over 30 seconds late
          description: Check the ladder role, and look for an endpoint that cannot keep up.

      - alert: HookrailBacklogGrowing
        expr: >-
          max(hookrail_backlog_deliveries{status="pending"}) > 10000
          and max(deriv(hookrail_backlog_deliveries{status="pending"}[15m])) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Over 10,000 deliveries wait for a first attempt, and more keep coming
          description: Look for paused or slow endpoints, and check that sending is not paused.

      - alert: HookrailSendingPaused
        expr: max(hookrail_sending_paused) == 1
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: All sending has been paused for half an hour
          description: Resume it once the incident is over. The audit log says who paused it.

      - alert: HookrailMostAttemptsFail
        expr: >-
          sum(rate(hookrail_attempts_total{outcome="failure"}[5m])) / sum(rate(hookrail_attempts_total[5m])) > 0.5
          and sum(rate(hookrail_attempts_total[5m])) > 1
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Over half of all attempts fail
          description: If many endpoints fail with one code, check your own DNS, firewall and proxy.

      - alert: HookrailEventsRejected
        expr: sum by (reason) (increase(hookrail_events_rejected_total[15m])) > 0
        labels: { severity: warning }
        annotations:
          summary: Records were rejected as {{ $labels.reason }}
          description: Fix the producer or the catalog, then replay them from the operator's page.

      - alert: HookrailSweepRescues
        expr: sum(increase(hookrail_sweep_rescues_total[10m])) > 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: Deliveries keep being found by the sweep, some seconds late
          description: Pointers are being lost or delayed. Check the deliveries and delay topics.

      - alert: HookrailMailStuck
        expr: max(hookrail_mail_queue_oldest_age_seconds) > 1800
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: An alert to a customer has been unsent for half an hour
          description: Check SMTP_URL and the mail server.

      - alert: HookrailApiErrors
        expr: >-
          sum(rate(hookrail_api_requests_total{status=~"5.."}[5m])) / sum(rate(hookrail_api_requests_total[5m])) > 0.05
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Over 5% of API requests fail
          description: Read the API's log.
