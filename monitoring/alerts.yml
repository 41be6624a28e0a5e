groups:
  - name: faultgas
    rules:
      - alert: FaultgasDown
        expr: up{job="faultgas"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot be scraped."

      - alert: FaultgasUrgentDiagnosis
        expr: sum(increase(faultgas_diagnoses_total{priority="urgent"}[10m])) > 0
        labels: {severity: critical}
        annotations:
          summary: A sample was diagnosed as urgent. See /v1/assets?priority=urgent.

      - alert: FaultgasFailingRequests
        expr: >
          sum by (route) (rate(faultgas_requests_total{status=~"5.."}[5m]))
          / sum by (route) (rate(faultgas_requests_total[5m])) > 0.05
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.route }} is failing: overload, the database or a fault. See the log."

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
