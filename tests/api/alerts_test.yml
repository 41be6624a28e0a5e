rule_files:
  - ../../monitoring/alerts.yml

tests:
  - name: every alert fires on an unhealthy service
    interval: 1m
    input_series:
      - {series: 'up{job="faultgas",instance="a"}', values: 0x60}
      - {series: 'faultgas_diagnoses_total{priority="urgent"}', values: 0x55 1x4}
      - {series: 'faultgas_requests_total{route="/v1/assets",status="503"}', values: 0+1x60}
      - {series: 'faultgas_request_seconds_bucket{route="/v1/diagnose",le="0.25"}', values: 0+9x60}
      - {series: 'faultgas_request_seconds_bucket{route="/v1/diagnose",le="1.0"}', values: 0+10x60}
      - {series: 'faultgas_request_seconds_bucket{route="/v1/diagnose",le="+Inf"}', values: 0+10x60}
      - {series: faultgas_atypical_total, values: 0+2x60}
      - {series: faultgas_uncertainty_count, values: 0+10x60}
      - {series: 'faultgas_model_info{version="a"}', values: 1x60}
      - {series: 'faultgas_model_info{version="b"}', values: 1x60}
    alert_rule_test:
      - alertname: FaultgasDown
        eval_time: 59m
        exp_alerts:
          - exp_labels: {severity: critical, job: faultgas, instance: a}
            exp_annotations:
              summary: "a cannot be scraped."
      - alertname: FaultgasUrgentDiagnosis
        eval_time: 59m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: "A sample was diagnosed as urgent. See /v1/assets?priority=urgent."
      - alertname: FaultgasFailingRequests
        eval_time: 59m
        exp_alerts:
          - exp_labels: {severity: critical, route: /v1/assets}
            exp_annotations:
              summary: "/v1/assets is failing: overload, the database or a fault. See the log."
      - alertname: FaultgasSlow
        eval_time: 59m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: "Over 1 % of single diagnoses take longer than 250 ms."
      - alertname: FaultgasDrift
        eval_time: 59m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: "Over 10 % of samples are unlike the training cases. Check units and channels."
      - alertname: FaultgasMixedModels
        eval_time: 59m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: "Instances are serving different models."

  - name: none fires on a healthy one
    interval: 1m
    input_series:
      - {series: 'up{job="faultgas",instance="a"}', values: 1x60}
      - {series: 'faultgas_diagnoses_total{priority="urgent"}', values: 3x60}
      - {series: 'faultgas_requests_total{route="/v1/diagnose",status="422"}', values: 0+1x60}
      - {series: 'faultgas_request_seconds_bucket{route="/v1/diagnose",le="0.25"}', values: 0+10x60}
      - {series: 'faultgas_request_seconds_bucket{route="/v1/diagnose",le="+Inf"}', values: 0+10x60}
      - {series: faultgas_atypical_total, values: 1x60}
      - {series: faultgas_uncertainty_count, values: 0+10x60}
      - {series: 'faultgas_model_info{version="a"}', values: 1x60}
    alert_rule_test:
      - {alertname: FaultgasDown, eval_time: 59m, exp_alerts: []}
      - {alertname: FaultgasUrgentDiagnosis, eval_time: 59m, exp_alerts: []}
      - {alertname: FaultgasFailingRequests, eval_time: 59m, exp_alerts: []}
      - {alertname: FaultgasSlow, eval_time: 59m, exp_alerts: []}
      - {alertname: FaultgasDrift, eval_time: 59m, exp_alerts: []}
      - {alertname: FaultgasMixedModels, eval_time: 59m, exp_alerts: []}
