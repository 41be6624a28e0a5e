# For the `monitoring` profile of docker-compose.yml. Elsewhere, change the target and the key.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: faultgas
    authorization:
      credentials_file: /faultgas/api-key
    static_configs:
      - targets: ["faultgas:8000"]
