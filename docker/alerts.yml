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

      - alert: TandemChecksRanOut
        expr: max by (job) (tandem_held_messages{status="parked"}) > 0
        labels: { severity: warning }
        annotations:
          summary: "{{ $value }} prepared messages of {{ $labels.job }} got no decision"
          description: "Decide them with `tandem held commit` or `tandem held rollback`."

      - alert: TandemDeliveriesUnacknowledged
        expr: tandem_unacknowledged_deliveries > 0 and on (job, instance) sum by (job, instance) (rate(tandem_handled_total[5m])) == 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.job }} holds deliveries and applies nothing"

      - alert: TandemRequestsFailing
        expr: |
          sum by (job) (rate(tandem_http_request_duration_seconds_count{status=~"5.."}[5m]))
            / sum by (job) (rate(tandem_http_request_duration_seconds_count[5m])) > 0.05
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "{{ $value | humanizePercentage }} of the requests to {{ $labels.job }} fail"
