# promtool test rules docker/alerts.test.yml
# Each test lists every alert that fires, so it also fails on one that should not.
rule_files: [alerts.yml]
evaluation_interval: 1m
tests:
  - name: a healthy subscriber, and one gap that healed, raise nothing
    interval: 1m
    input_series:
      - { series: 'tandem_subscriber_lag_seconds{job="j",subscription="s"}', values: 2x60 }
      - { series: 'tandem_subscriber_silent_seconds{job="j",subscription="s"}', values: 2x60 }
      - { series: 'tandem_subscriber_gap_stalled_seconds{job="j",subscription="s"}', values: 0x10 5 0x48 }
      - { series: 'tandem_subscriber_missing_messages{job="j",subscription="s"}', values: 0x60 }
      - { series: 'tandem_gaps_total{job="j",subscription="s",state="opened"}', values: 1x10 2x49 }
      - { series: 'tandem_resent_total{job="j",subscription="s"}', values: 1x10 5000x49 }
      - { series: 'tandem_receipts_ignored_total{job="j"}', values: 7x60 }
      - { series: 'tandem_receipts_refused{job="j",role="relay"}', values: 0x10 1 0x48 }
      - { series: 'tandem_sender_state{job="j",state="restored"}', values: 0x60 }
      - { series: 'tandem_sender_state{job="j",state="cloned"}', values: 0x60 }
    promql_expr_test:
      - { expr: 'count_over_time(ALERTS{alertstate="firing"}[1h])', eval_time: 60m, exp_samples: [] }

  - name: each subscriber's trouble raises one alert
    interval: 1m
    input_series:
      - { series: 'tandem_subscriber_lag_seconds{job="j",subscription="slow"}', values: 0+60x10 }
      - { series: 'tandem_subscriber_lag_seconds{job="j",subscription="gone"}', values: 0+60x10 }
      - { series: 'tandem_subscriber_silent_seconds{job="j",subscription="gone"}', values: 0+60x10 }
      - { series: 'tandem_subscriber_lag_seconds{job="j",subscription="stuck"}', values: 0+60x10 }
      - { series: 'tandem_subscriber_gap_open{job="j",subscription="stuck"}', values: 1x10 }
      - { series: 'tandem_subscriber_gap_stalled_seconds{job="j",subscription="stuck"}', values: 0+60x10 }
      - { series: 'tandem_subscriber_gap_stalled_seconds{job="j",subscription="unheard"}', values: 0x10 }
      - { series: 'tandem_inbox_gap_stalled_seconds{job="j",subscription="unheard"}', values: 0+60x10 }
      - { series: 'tandem_subscriber_gap_stalled_seconds{job="j",subscription="robbed"}', values: 0+60x10 }
      - { series: 'tandem_inbox_gap_stalled_seconds{job="k",subscription="robbed"}', values: 0+60x10 }
      - { series: 'tandem_subscriber_missing_messages{job="j",subscription="robbed"}', values: 3x10 }
    promql_expr_test:
      - expr: sum by (alertname, subscription) (ALERTS{alertstate="firing"})
        eval_time: 10m
        exp_samples:
          - { labels: '{alertname="TandemSubscriberBehind",subscription="slow"}', value: 1 }
          - { labels: '{alertname="TandemSubscriberSilent",subscription="gone"}', value: 1 }
          - { labels: '{alertname="TandemGapNotClosing",subscription="stuck"}', value: 1 }
          - { labels: '{alertname="TandemGapNotClosing",subscription="unheard"}', value: 1 }
          - { labels: '{alertname="TandemGapUnfillable",subscription="robbed"}', value: 1 }
    alert_rule_test:
      - alertname: TandemGapUnfillable
        eval_time: 1m
        exp_alerts:
          - exp_labels: { job: j, subscription: robbed, severity: critical }
            exp_annotations:
              summary: robbed waits for up to 3 messages that j has deleted
              description: "To go on without them: `tandem stream accept-loss robbed`"

  - name: a sender's troubles
    interval: 1m
    input_series:
      - { series: 'tandem_gaps_total{job="capped",subscription="s",state="opened"}', values: 0+1x40 }
      - { series: 'tandem_resent_total{job="capped",subscription="s"}', values: 0+500x40 }
      - { series: 'tandem_receipts_ignored_total{job="forged"}', values: 0x35 1x4 }
      - { series: 'tandem_receipts_refused{job="locked",role="worker"}', values: 1x40 }
      - { series: 'tandem_subscription_conflict{job="second",subscription="s"}', values: 1x40 }
      - { series: 'tandem_untaken_messages{job="unwanted",type="t"}', values: 1x40 }
      - { series: 'tandem_subscriber_history_incomplete{job="late",subscription="s"}', values: 1x40 }
      - { series: 'tandem_sender_state{job="restored",state="restored"}', values: 1x40 }
      - { series: 'tandem_sender_state{job="cloned",state="restored"}', values: 0x38 1 0 }
      - { series: 'tandem_sender_state{job="cloned",state="cloned"}', values: 0x39 1 }
    promql_expr_test:
      - expr: sum by (alertname, job) (ALERTS{alertstate="firing"})
        eval_time: 40m
        exp_samples:
          - { labels: '{alertname="TandemGapsRecurring",job="capped"}', value: 1 }
          - { labels: '{alertname="TandemResending",job="capped"}', value: 1 }
          - { labels: '{alertname="TandemReceiptsIgnored",job="forged"}', value: 1 }
          - { labels: '{alertname="TandemReceiptsRefused",job="locked"}', value: 1 }
          - { labels: '{alertname="TandemSubscriptionConflict",job="second"}', value: 1 }
          - { labels: '{alertname="TandemNoSubscriber",job="unwanted"}', value: 1 }
          - { labels: '{alertname="TandemHistoryIncomplete",job="late"}', value: 1 }
          - { labels: '{alertname="TandemSenderRestored",job="restored"}', value: 1 }
          - { labels: '{alertname="TandemSenderCloned",job="cloned"}', value: 1 }

  - name: a bad release raises an alert, and a rolling deploy or the usual compensations raise none
    interval: 1m
    input_series:
      - { series: 'tandem_fuses_blown{job="j",subscription="broken"}', values: 0x29 1 }
      - { series: 'tandem_fuses_blown{job="j",subscription="usual"}', values: 0x30 }
      - {
          series: 'tandem_inbox_unknown_messages{job="j",subscription="outdated",type="t",version="2"}',
          values: 5x30,
        }
      - {
          series: 'tandem_inbox_unknown_messages{job="j",subscription="deploying",type="t",version="2"}',
          values: _x27 5x3,
        }
      - { series: 'tandem_handled_total{job="j",subscription="usual",outcome="done"}', values: 0+100x30 }
      - { series: 'tandem_handled_total{job="j",subscription="usual",outcome="compensated"}', values: 0+3x30 }
      - {
          series: 'tandem_handled_total{job="j",subscription="quiet",outcome="compensated"}',
          values: 50x25 52x4,
        }
      - { series: 'tandem_handled_total{job="j",subscription="rising",outcome="done"}', values: 0+100x30 }
      - {
          series: 'tandem_handled_total{job="j",subscription="rising",outcome="compensated"}',
          values: 1x25 50+50x4,
        }
      - { series: 'tandem_handled_total{job="j",subscription="sudden",outcome="done"}', values: 0+6x30 }
      - {
          series: 'tandem_handled_total{job="j",subscription="sudden",outcome="compensated"}',
          values: _x28 37x2,
        }
    promql_expr_test:
      - expr: sum by (alertname, subscription) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples:
          - { labels: '{alertname="TandemFuseBlown",subscription="broken"}', value: 1 }
          - { labels: '{alertname="TandemMessagesUnknown",subscription="outdated"}', value: 1 }
          - { labels: '{alertname="TandemCompensationsHigh",subscription="rising"}', value: 1 }
          - { labels: '{alertname="TandemCompensationsHigh",subscription="sudden"}', value: 1 }

  - name: stuck sagas
    interval: 1m
    input_series:
      - { series: 'tandem_sagas{job="j",saga="busy",status="running"}', values: 900x5 }
      - { series: 'tandem_sagas{job="j",saga="busy",status="stuck"}', values: 0x5 }
      - { series: 'tandem_sagas{job="j",saga="broken",status="stuck"}', values: 2x5 }
    promql_expr_test:
      - expr: sum by (alertname, saga) (ALERTS{alertstate="firing"})
        eval_time: 5m
        exp_samples:
          - { labels: '{alertname="TandemSagasStuck",saga="broken"}', value: 1 }

  - name: deliveries that a process holds while it applies nothing
    interval: 1m
    input_series:
      - { series: 'tandem_unacknowledged_deliveries{job="j",instance="busy"}', values: 9x15 }
      - { series: 'tandem_handled_total{job="j",instance="busy",outcome="done"}', values: 0+50x15 }
      - { series: 'tandem_unacknowledged_deliveries{job="j",instance="stalled"}', values: 9x15 }
      - { series: 'tandem_handled_total{job="j",instance="stalled",outcome="done"}', values: 50x15 }
      - {
          series: 'tandem_unacknowledged_deliveries{job="j",instance="new"}',
          values: 9 0 9 0 9 0 9 0 9 0 9 0 9 0 9 0,
        }
    promql_expr_test:
      - expr: sum by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 15m
        exp_samples:
          - { labels: '{alertname="TandemDeliveriesUnacknowledged",instance="stalled"}', value: 1 }
          - { labels: '{alertname="TandemDeliveriesUnacknowledged",instance="new"}', value: 1 }
