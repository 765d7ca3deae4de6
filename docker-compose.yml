# Hookrail with one Kafka broker, one PostgreSQL and a mail catcher. It needs three secrets: see docs/deploying.md.
name: hookrail

x-settings: &settings
  DATABASE_URL: postgres://hookrail:${POSTGRES_PASSWORD:?make one with openssl rand -hex 24}@postgres:5432/hookrail
  KAFKA_BROKERS: kafka:9092
  HOOKRAIL_ENCRYPTION_KEY: ${HOOKRAIL_ENCRYPTION_KEY:?make one with openssl rand -base64 32}
  HOOKRAIL_ALLOWED_NETWORKS: ${HOOKRAIL_ALLOWED_NETWORKS:-}
  SMTP_URL: ${SMTP_URL:-smtp://mailpit:1025}
  HOOKRAIL_MAIL_FROM: ${HOOKRAIL_MAIL_FROM:-}
  HOOKRAIL_ALERT_URL: ${HOOKRAIL_ALERT_URL:-}

x-hookrail: &hookrail
  build: .
  init: true
  read_only: true
  tmpfs: [/tmp]
  environment: *settings

x-server: &server
  <<: *hookrail
  restart: unless-stopped
  # Time for the requests under way to finish.
  stop_grace_period: 45s
  depends_on:
    migrate: { condition: service_completed_successfully }
  healthcheck:
    test:
      - CMD
      - node
      - -e
      - "fetch('http://127.0.0.1:' + process.env.PORT + '/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"
    interval: 10s
    timeout: 5s
    start_period: 30s

services:
  kafka:
    image: apache/kafka:4.4.0
    restart: unless-stopped
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: INTERNAL://:9092,HOST://:29092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: INTERNAL://kafka:9092,HOST://127.0.0.1:29092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INTERNAL:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INTERNAL
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: 'false'
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
    ports: ['127.0.0.1:29092:29092']
    volumes: ['kafka:/var/lib/kafka/data']
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-broker-api-versions.sh, --bootstrap-server, 'kafka:9092']
      interval: 15s
      timeout: 15s
      start_period: 60s

  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    # The default of 100 connections would serve only four dispatchers.
    command: [postgres, -c, max_connections=300, -c, shared_buffers=1GB, -c, max_wal_size=8GB]
    environment:
      POSTGRES_USER: hookrail
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?make one with openssl rand -hex 24}
    volumes: ['postgres:/var/lib/postgresql/data']
    healthcheck:
      # Over TCP, since the server that sets up a new volume listens on its socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=hookrail]
      interval: 5s
      start_period: 30s

  # It shows alerts in a browser and passes none on. Set SMTP_URL to have them really sent.
  mailpit:
    image: axllent/mailpit:v1.27
    restart: unless-stopped
    ports: ['127.0.0.1:8025:8025']

  migrate:
    <<: *hookrail
    command: [migrate]
    depends_on:
      kafka: { condition: service_healthy }
      postgres: { condition: service_healthy }

  api:
    <<: *server
    command: [api]
    environment:
      <<: *settings
      PORT: 3000
      HOOKRAIL_PUBLIC_URL: ${HOOKRAIL_PUBLIC_URL:-}
      HOOKRAIL_PORTAL_NAME: ${HOOKRAIL_PORTAL_NAME:-}
      HOOKRAIL_PORTAL_FRAME_ORIGINS: ${HOOKRAIL_PORTAL_FRAME_ORIGINS:-}
      HOOKRAIL_OPERATOR_KEY: ${HOOKRAIL_OPERATOR_KEY:?make one with openssl rand -hex 24}
    ports: ['127.0.0.1:3000:3000']

  # It publishes no port, so that `--scale dispatcher=3` works.
  dispatcher:
    <<: *server
    command: [dispatcher]
    environment:
      <<: *settings
      PORT: 3001

volumes:
  kafka:
  postgres:
