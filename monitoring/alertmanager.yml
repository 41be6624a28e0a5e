# Both receivers are empty, so nothing is sent until you say where to: see docs/alarms.md.
route:
  receiver: office
  # One notification lists every asset that has the alert, so an import makes no flood.
  group_by: [alertname]
  group_wait: 1m
  repeat_interval: 24h
  routes:
    - matchers: [severity = critical]
      receiver: control-room
      group_wait: 5s
      group_interval: 1m
      repeat_interval: 4h

receivers:
  - name: control-room
    # webhook_configs:
    #   - url: http://127.0.0.1:9000/alerts
  - name: office
    # email_configs:
    #   - to: transformers@example.com
    #     from: alertmanager@example.com
    #     smarthost: mail.example.com:587

inhibit_rules:
  # Without the database, every request to the fleet fails. One alert says so.
  - source_matchers: [alertname = FaultgasDatabaseDown]
    target_matchers: ['alertname =~ "FaultgasFailingRequests|FaultgasEveryRequestFails"']
