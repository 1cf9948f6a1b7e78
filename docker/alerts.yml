# Prometheus alert rules for every Tandem process. They expect scrape jobs whose names start with "tandem",
# one for each service and each relay. Processes that share a database report the same backlog, so each of
# them raises its alerts; group them in Alertmanager.
groups:
  - name: tandem
    rules:
      - alert: TandemProcessDown
        expr: up{job=~"tandem.*"} == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.job }} at {{ $labels.instance }} does not answer"

      - alert: TandemDatabaseUnreachable
        expr: tandem_database_up == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.job }} cannot read its database"

      - alert: TandemBrokerUnreachable
        expr: tandem_broker_connected == 0
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.job }} cannot use RabbitMQ; messages wait in the outbox"

      - alert: TandemRelayStalled
        expr: time() - max by (job) (tandem_relay_heartbeat_timestamp_seconds) > 60
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "No relay of {{ $labels.job }} has finished a pass for a minute"

      - alert: TandemMessagesLate
        expr: max by (job, table, subscription) (tandem_backlog_oldest_age_seconds) > 120
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: "A message has waited {{ $value | humanizeDuration }} in the {{ $labels.table }} of {{ $labels.job }}"
          description: "Run `tandem status`, then `tandem trace` on the oldest message."

      - alert: TandemQueueRefused
        expr: max by (job, queue) (tandem_queue_refused) > 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "RabbitMQ refuses {{ $labels.job }} the queue {{ $labels.queue }}"
          description: "Its messages wait in the outbox. `tandem status` gives the reason and the cure."

      - alert: TandemMessagesRefused
        expr: max by (job) (tandem_outbox_backlog{status="refused"}) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "RabbitMQ keeps refusing {{ $value }} messages of {{ $labels.job }}"
          description: "`tandem outbox list --status pending` shows why."

      - alert: TandemMessagesParked
        expr: max by (job, subscription) (tandem_inbox_parked) > 0
        labels: { severity: critical }
        annotations:
          summary: "{{ $value }} messages of {{ $labels.subscription }} are parked, and hold up their keys"
          description: "`tandem inbox list --status parked` shows why."

      - alert: TandemFuseBlown
        expr: max by (job, subscription) (tandem_fuses_blown) > 0
        labels: { severity: critical }
        annotations:
          summary: "A handler of {{ $labels.subscription }} keeps failing, and its messages wait for a fix"
          description: "`tandem fuse list` gives the error. Roll back or fix it, and they run by themselves."

      - alert: TandemSagasStuck
        expr: max by (job, saga) (tandem_sagas{status="stuck"}) > 0
        for: 1m
        labels: { severity: warning }
        annotations:
          summary: "Sagas of {{ $labels.saga }} can neither go on nor be undone"
          description: "`tandem saga list --status stuck` gives the reason for each."

      - alert: TandemMessagesUnknown
        expr: max by (job, subscription, type, version) (tandem_inbox_unknown_messages) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "No process of {{ $labels.subscription }} knows version {{ $labels.version }} of {{ $labels.type }}"
          description: "Deploy one that does. `tandem status` says when the messages will be parked."

      - record: job_subscription_outcome:tandem_handled:increase10m
        # A counter appears with its first count, which increase() alone would miss.
        expr: |
          sum by (job, subscription, outcome) (
            (tandem_handled_total unless last_over_time(tandem_handled_total[1h] offset 10m))
              or increase(tandem_handled_total[10m]))

      - alert: TandemCompensationsHigh
        # Some are the business's own. Set both limits above what is usual for yours.
        expr: |
          sum by (job, subscription) (job_subscription_outcome:tandem_handled:increase10m{outcome="compensated"} >= 10)
            / sum by (job, subscription) (job_subscription_outcome:tandem_handled:increase10m{outcome=~"done|compensated"}) > 0.1
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.subscription }} compensates {{ $value | humanizePercentage }} of its messages"
          description: "That cannot be undone. If a release is at fault: `tandem inbox pause {{ $labels.subscription }}`"

      - alert: TandemChecksRanOut
        expr: max by (job) (tandem_held_messages{status="parked"}) > 0
        labels: { severity: warning }
        annotations:
          summary: "{{ $value }} prepared messages of {{ $labels.job }} got no decision"
          description: "Decide them with `tandem held commit` or `tandem held rollback`."

      - alert: TandemDeliveriesUnacknowledged
        # The gauge falls to 0 each time that the intake gives up and reconnects. And a process that has never
        # applied a message has no such counter, hence `unless`.
        expr: max_over_time(tandem_unacknowledged_deliveries[3m]) > 0 unless on (job, instance) rate(tandem_handled_total[5m]) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.job }} holds deliveries and applies nothing"

      - alert: TandemSubscriberBehind
        # A silent subscriber, and one with a gap, have alerts of their own.
        expr: |
          max by (job, subscription) (tandem_subscriber_lag_seconds) > 120
            unless max by (job, subscription) (tandem_subscriber_silent_seconds) > 60
            unless max by (job, subscription) (tandem_subscriber_gap_open) > 0
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.subscription }} is {{ $value | humanizeDuration }} behind {{ $labels.job }}"

      - alert: TandemSubscriberSilent
        expr: max by (job, subscription) (tandem_subscriber_silent_seconds) > 60
        for: 4m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.subscription }} has stopped acknowledging, and {{ $labels.job }} keeps rows for it"
          description: "Start it, or if it has gone for good: `tandem stream retire {{ $labels.subscription }}`"

      - alert: TandemGapNotClosing
        expr: |
          max by (job, subscription) (tandem_subscriber_gap_stalled_seconds > 60 or tandem_inbox_gap_stalled_seconds > 60)
            unless on (subscription) tandem_subscriber_missing_messages > 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.subscription }} waits for a resend that does not come"
          description: "`tandem status` on the sender's database says why."

      - alert: TandemGapUnfillable
        expr: max by (job, subscription) (tandem_subscriber_missing_messages) > 0
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.subscription }} waits for up to {{ $value }} messages that {{ $labels.job }} has deleted"
          description: "To go on without them: `tandem stream accept-loss {{ $labels.subscription }}`"

      - alert: TandemGapsRecurring
        expr: sum by (job, subscription) (increase(tandem_gaps_total{state="opened"}[1h])) > 3
        labels: { severity: warning }
        annotations:
          summary: "The broker keeps losing messages of {{ $labels.subscription }}, and {{ $labels.job }} sends them again"
          description: "Look for a length or TTL policy on its queue."

      - alert: TandemResending
        expr: sum by (job, subscription) (increase(tandem_resent_total[5m])) > 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.job }} has been resending to {{ $labels.subscription }} for half an hour"

      - alert: TandemReceiptsIgnored
        expr: sum by (job) (increase(tandem_receipts_ignored_total[15m])) > 0
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.job }} gets receipts that are malformed or absurd"
          description: "Its log gives the reason, under `receipt ignored`."

      - alert: TandemReceiptsRefused
        expr: max by (job, role) (tandem_receipts_refused) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "A {{ $labels.role }} of {{ $labels.job }} cannot use receipts, so what the broker loses stays lost"
          description: "`tandem status` gives the reason."

      - alert: TandemSubscriptionConflict
        expr: max by (job, subscription) (tandem_subscription_conflict) > 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.subscription }} of {{ $labels.job }} takes no messages: its name is another database's"
          description: "Rename it, or to move the name: `tandem stream take-over {{ $labels.subscription }}`"

      - alert: TandemNoSubscriber
        expr: max by (job, type) (tandem_untaken_messages) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "Nobody takes {{ $labels.type }}, so {{ $labels.job }} keeps them all"
          description: "Start a subscriber, or list the type in the relay's `unsubscribedTypes`."

      - alert: TandemHistoryIncomplete
        expr: max by (job, subscription) (tandem_subscriber_history_incomplete) > 0
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.subscription }} asked {{ $labels.job }} for messages that had expired"
          description: "Give it what it lacks, and then: `tandem stream accept-loss {{ $labels.subscription }}`"

      - alert: TandemSenderRestored
        expr: max by (job) (tandem_sender_state{state="restored"}) > 0
        # A clone looks restored for its first few seconds.
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "The database of {{ $labels.job }} has forgotten messages that it sent"
          description: "Mend what `tandem reconcile` lists, and then: `tandem stream accept-loss`"

      - alert: TandemSenderCloned
        expr: max by (job) (tandem_sender_state{state="cloned"}) > 0
        labels: { severity: critical }
        annotations:
          summary: "Another live database has the stream id of {{ $labels.job }}"
          description: "Stop the copy's relay, or run on the copy: `tandem stream renew-id`"

      - alert: TandemRequestsFailing
        expr: |
          sum by (job) (rate(tandem_http_request_duration_seconds_count{status=~"5.."}[5m]))
            / sum by (job) (rate(tandem_http_request_duration_seconds_count[5m])) > 0.05
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "{{ $value | humanizePercentage }} of the requests to {{ $labels.job }} fail"
