# docker compose up -d          the service alone; `docker compose logs faultgas` shows its key
# --profile postgres            adds PostgreSQL; docs/operations.md has the two lines for .env
# --profile monitoring          adds Prometheus and Alertmanager on 127.0.0.1:9090 and :9093
# --profile mqtt                adds a broker on 127.0.0.1:1883
name: faultgas

services:
  faultgas:
    build: .
    image: faultgas
    ports: ["127.0.0.1:8000:8000"]
    env_file: [{path: .env, required: false}]
    environment:
      # The ports and volumes here rely on these, whatever .env says.
      FAULTGAS_HOST: 0.0.0.0
      FAULTGAS_PORT: "8000"
      FAULTGAS_DATA_DIR: /data
      FAULTGAS_METRICS_KEY_FILE: /metrics/metrics-key
      # These may also come from the shell.
      FAULTGAS_API_KEYS: ${FAULTGAS_API_KEYS:-}
      FAULTGAS_READ_KEYS: ${FAULTGAS_READ_KEYS:-}
      PGPASSWORD: ${POSTGRES_PASSWORD:-}
    # With PostgreSQL beside it and no URL, it would begin an empty fleet in SQLite.
    command:
      - sh
      - -c
      - |
        if [ -z "$$FAULTGAS_DATABASE_URL" ] && [ -n "$$PGPASSWORD" ] && getent hosts postgres; then
          echo "Add to .env: FAULTGAS_DATABASE_URL=postgresql://faultgas@postgres/faultgas" >&2
          exit 2
        fi
        exec faultgas serve
    depends_on:
      postgres: {condition: service_started, required: false}
    volumes: ["data:/data", "metrics-key:/metrics"]
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 65s
    restart: unless-stopped

  postgres:
    profiles: [postgres]
    image: postgres:17
    environment:
      POSTGRES_USER: faultgas
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    volumes: ["postgres:/var/lib/postgresql/data"]
    restart: unless-stopped

  prometheus:
    profiles: [monitoring]
    image: prom/prometheus:v3.5.0
    # The service's user, to read the key that it generated; the image's group, to write its data.
    user: "10001:65534"
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./monitoring:/etc/prometheus:ro
      - metrics-key:/faultgas:ro
      - prometheus:/prometheus
    depends_on:
      faultgas: {condition: service_healthy}
    restart: unless-stopped

  alertmanager:
    profiles: [monitoring]
    image: prom/alertmanager:v0.28.1
    ports: ["127.0.0.1:9093:9093"]
    volumes: ["./monitoring:/etc/alertmanager:ro", "alertmanager:/alertmanager"]
    restart: unless-stopped

  mosquitto:
    profiles: [mqtt]
    image: eclipse-mosquitto:2.0
    ports: ["127.0.0.1:1883:1883"]
    environment:
      MQTT_PASSWORD: ${MQTT_PASSWORD:-}
      MQTT_GATEWAY_PASSWORD: ${MQTT_GATEWAY_PASSWORD:-}
    command:
      - sh
      - -euc
      - |
        umask 077 && cd /mosquitto/data && rm -f passwords && touch passwords
        mosquitto_passwd -b passwords faultgas "$${MQTT_PASSWORD:?set it in .env}"
        mosquitto_passwd -b passwords gateway "$${MQTT_GATEWAY_PASSWORD:?set it in .env}"
        chown mosquitto passwords
        exec mosquitto -c /mosquitto/config/mosquitto.conf
    volumes: ["./mosquitto:/mosquitto/config:ro", "mosquitto:/mosquitto/data"]
    restart: unless-stopped

volumes:
  alertmanager:
  data:
  metrics-key:
  mosquitto:
  postgres:
  prometheus:
