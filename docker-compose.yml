# docker compose up -d          the service alone; `docker compose logs faultgas` shows its key
# --profile postgres            adds PostgreSQL, once POSTGRES_PASSWORD is set in .env
# --profile monitoring          adds Prometheus on 127.0.0.1:9090
name: faultgas

services:
  faultgas:
    build: .
    image: faultgas
    ports: ["127.0.0.1:8000:8000"]
    environment:
      FAULTGAS_API_KEYS: ${FAULTGAS_API_KEYS:-}
      FAULTGAS_READ_KEYS: ${FAULTGAS_READ_KEYS:-}
      # Setting the password moves the fleet from SQLite to the postgres service.
      FAULTGAS_DATABASE_URL: ${POSTGRES_PASSWORD:+postgresql://faultgas@postgres/faultgas}
      PGPASSWORD: ${POSTGRES_PASSWORD:-}
    volumes: ["data:/data"]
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
      - data:/faultgas:ro
      - prometheus:/prometheus
    depends_on:
      faultgas: {condition: service_healthy}
    restart: unless-stopped

volumes:
  data:
  postgres:
  prometheus:
