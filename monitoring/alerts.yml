groups:
  # Every replica gives the same series, hence `max`. A shelved alarm does not alert.
  - name: transformers
    rules:
      # While no instance can be asked, a gas alert stays as it was, and does not resolve.
      - alert: FaultgasUrgent
        expr: >
          max by (asset) (
            faultgas_alarm{kind="gas", priority="urgent", state!="shelved"} == 1
            or ALERTS{alertname="FaultgasUrgent"} unless on () faultgas_database_up == 1)
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.asset }} is urgent. Its alarm says why, and what to do."

      - alert: FaultgasInvestigate
        expr: >
          max by (asset) (
            faultgas_alarm{kind="gas", priority="investigate", state!="shelved"} == 1
            or ALERTS{alertname="FaultgasInvestigate"} unless on () faultgas_database_up == 1)
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.asset }} needs investigating. Its alarm says why, and what to do."

      - alert: FaultgasEndedUnseen
        expr: max by (asset, priority) (faultgas_alarm{kind="gas", state="open"}) == 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.asset }} had a gas alarm that nobody has acknowledged."

      - alert: FaultgasMonitor
        expr: max by (asset) (faultgas_alarm{kind="monitor", state!="shelved"}) == 1
        labels: {severity: warning}
        annotations:
          summary: "The monitor of {{ $labels.asset }} is silent or cannot be trusted."

      - alert: FaultgasOverdue
        expr: max by (asset) (faultgas_alarm{kind="overdue", state!="shelved"}) == 1
        labels: {severity: info}
        annotations:
          summary: "A sample of {{ $labels.asset }} is overdue."

  - name: service
    rules:
      - alert: FaultgasDown
        expr: up{job="faultgas"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot be scraped."

      - alert: FaultgasDatabaseDown
        expr: faultgas_database_up == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot read its database, so no alarm can be raised."

      - alert: FaultgasMessagesWaiting
        expr: max by (destination) (faultgas_message_wait_seconds) > 300
        labels: {severity: critical}
        annotations:
          summary: "Alarm messages are not reaching {{ $labels.destination }}."

      - alert: FaultgasFailingRequests
        expr: >
          sum by (route) (rate(faultgas_requests_total{status=~"5.."}[5m]))
          / sum by (route) (rate(faultgas_requests_total[5m])) > 0.05
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.route }} is failing: overload, the database or a fault. See the log."

      # For posts too rare for the rule above, such as hourly ones. A counter first appears with
      # its first request already counted, which `increase` alone would miss.
      - record: faultgas:requests:increase130m
        expr: >
          (faultgas_requests_total unless last_over_time(faultgas_requests_total[1h] offset 130m))
          or increase(faultgas_requests_total[130m])

      - alert: FaultgasEveryRequestFails
        expr: >
          sum by (route, method) (faultgas:requests:increase130m{status=~"5.."}) > 1.5
          unless sum by (route, method) (faultgas:requests:increase130m{status=~"2.."}) > 0
        labels: {severity: critical}
        annotations:
          summary: "No {{ $labels.method }} to {{ $labels.route }} has succeeded for two hours."

      # A link runs on one replica, and reads 0 on the others.
      - alert: FaultgasLinkDown
        expr: max by (link) (faultgas_link_up) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "The {{ $labels.link }} link is down."

      - alert: FaultgasLinkRefusesSamples
        expr: sum by (link) (increase(faultgas_link_messages_total{outcome="refused"}[1h])) > 0
        labels: {severity: warning}
        annotations:
          summary: "Samples that come by {{ $labels.link }} are being refused. See the log."

      - alert: FaultgasSlow
        expr: >
          histogram_quantile(0.99,
            sum by (le) (rate(faultgas_request_seconds_bucket{route="/v1/diagnose"}[5m]))) > 0.25
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Over 1 % of single diagnoses take longer than 250 ms.

      - alert: FaultgasDrift
        expr: >
          sum(increase(faultgas_atypical_total[6h]))
          / sum(increase(faultgas_uncertainty_count[6h])) > 0.1
          and sum(increase(faultgas_uncertainty_count[6h])) > 20
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Over 10 % of samples are unlike the training cases. Check units and channels.

      - alert: FaultgasMixedModels
        expr: count(count by (version) (faultgas_model_info)) > 1
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Instances are serving different models.
