# For the `monitoring` profile of docker-compose.yml. Elsewhere, change the targets and the key.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

alerting:
  alertmanagers:
    - static_configs:
        - targets: ["alertmanager:9093"]

scrape_configs:
  - job_name: faultgas
    authorization:
      credentials_file: /faultgas/metrics-key
    static_configs:
      - targets: ["faultgas:8000"]
