# From the repository's root:
#   docker/create-env.sh
#   docker compose -f docker/compose.yaml up --build --wait
name: tandem

x-urls:
  - &orders-database postgres://orders:${ORDERS_DATABASE_PASSWORD:?run docker/create-env.sh}@postgres:5432/orders
  - &points-database postgres://points:${POINTS_DATABASE_PASSWORD:?run docker/create-env.sh}@postgres:5432/points
  - &broker amqp://tandem:${RABBITMQ_PASSWORD:?run docker/create-env.sh}@rabbitmq:5672

x-addresses: &addresses
  ORDERS_URL: http://127.0.0.1:3000
  POINTS_URL: http://127.0.0.1:3001
  CONSOLE_URL: http://127.0.0.1:3002

# Every Tandem container inherits the image's health check, GET /readyz.
x-tandem: &tandem
  build:
    context: ..
    dockerfile: docker/Dockerfile
  init: true
  read_only: true
  cap_drop: [ALL]
  restart: unless-stopped
  stop_grace_period: 15s

x-migration: &migration
  <<: *tandem
  restart: "no"
  healthcheck:
    disable: true
  depends_on:
    postgres:
      condition: service_healthy

x-service: &service
  <<: *tandem
  depends_on:
    orders-migrate:
      condition: service_completed_successfully
    points-migrate:
      condition: service_completed_successfully
    rabbitmq:
      condition: service_healthy

services:
  postgres:
    image: postgres:18
    restart: unless-stopped
    command: ["-c", "max_connections=200"]
    shm_size: 256mb
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run docker/create-env.sh}
      ORDERS_DATABASE_PASSWORD: ${ORDERS_DATABASE_PASSWORD}
      POINTS_DATABASE_PASSWORD: ${POINTS_DATABASE_PASSWORD}
    volumes:
      - postgres:/var/lib/postgresql
      - ./create-databases.sql:/docker-entrypoint-initdb.d/create-databases.sql:ro
    healthcheck:
      # Over TCP, which the image opens only once the databases exist.
      test: ["CMD", "pg_isready", "--host=127.0.0.1", "--username=postgres"]
      interval: 5s
      start_period: 60s

  rabbitmq:
    image: rabbitmq:4.2
    restart: unless-stopped
    # RabbitMQ files its data under its host name.
    hostname: rabbitmq
    environment:
      RABBITMQ_DEFAULT_USER: tandem
      RABBITMQ_DEFAULT_PASS: ${RABBITMQ_PASSWORD}
    volumes:
      - rabbitmq:/var/lib/rabbitmq
    healthcheck:
      # The port opens last, and asking it starts no Erlang VM.
      test: ["CMD", "bash", "-c", "</dev/tcp/127.0.0.1/5672"]
      interval: 5s
      start_period: 60s

  orders-migrate:
    <<: *migration
    command: [migrate, --service, orders]
    environment:
      DATABASE_URL: *orders-database

  points-migrate:
    <<: *migration
    command: [migrate, --service, points]
    environment:
      DATABASE_URL: *points-database

  orders:
    <<: *service
    command: [serve, orders]
    ports: ["127.0.0.1:3000:3000"]
    environment:
      <<: *addresses
      DATABASE_URL: *orders-database
      AMQP_URL: *broker
      API_TOKEN: ${API_TOKEN:?run docker/create-env.sh}

  orders-relay:
    <<: *service
    command: [relay, --topology, dist/topology/orders.json]
    environment:
      DATABASE_URL: *orders-database
      AMQP_URL: *broker
      PIPELINE_KEYS: "true"

  points:
    <<: *service
    command: [serve, points]
    ports: ["127.0.0.1:3001:3000"]
    environment:
      <<: *addresses
      DATABASE_URL: *points-database
      AMQP_URL: *broker
      API_TOKEN: ${API_TOKEN}

  points-relay:
    <<: *service
    command: [relay, --source, points]
    environment:
      DATABASE_URL: *points-database
      AMQP_URL: *broker
      PIPELINE_KEYS: "true"

  console:
    <<: *service
    command: [serve, console]
    ports: ["127.0.0.1:3002:3000"]
    environment:
      ORDERS_DATABASE_URL: *orders-database
      POINTS_DATABASE_URL: *points-database
      ADMIN_TOKEN: ${ADMIN_TOKEN:?run docker/create-env.sh}

volumes:
  postgres:
  rabbitmq:
