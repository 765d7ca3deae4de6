# For `promtool test rules`, which monitoring.spec.ts runs.
rule_files: [../deploy/monitoring/alerts.yml]
tests:
  # A healthy, idle installation raises nothing.
  - interval: 1m
    input_series:
      - { series: 'hookrail_attempts_total{outcome="failure"}', values: 0+0x60 }
      - { series: 'hookrail_events_total{result="routed"}', values: 5+0x60 }
      - { series: 'hookrail_consumer_lag_records{group="router"}', values: 0+0x60 }
      - { series: 'hookrail_consumer_stalled_seconds{group="router"}', values: 0+0x60 }
      - { series: hookrail_events_expired_unread_total, values: 0+0x60 }
    promql_expr_test:
      - { expr: ALERTS, eval_time: 50m, exp_samples: [] }

  # A dispatcher finds a loss before its first scrape, and then routes from one busy source alone.
  - interval: 1m
    input_series:
      - { series: 'hookrail_attempts_total{outcome="failure"}', values: 0+0x60 }
      - { series: 'hookrail_events_total{result="routed"}', values: 5+900x60 }
      - { series: 'hookrail_consumer_stalled_seconds{group="router"}', values: 0+60x60 }
      - { series: 'hookrail_consumer_stalled_seconds{group="sender"}', values: 0+0x60 }
      - { series: 'hookrail_source_stalled_seconds{source="busy"}', values: 0+0x60 }
      - { series: 'hookrail_source_stalled_seconds{source="stuck"}', values: 0+60x60 }
      - { series: hookrail_events_expired_unread_total, values: 7+0x60 }
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - { labels: '{alertname="HookrailEventsLost"}', value: 1 }
          - { labels: '{alertname="HookrailRouterStalled"}', value: 1 }
          - { labels: '{alertname="HookrailSourceStalled"}', value: 1 }
