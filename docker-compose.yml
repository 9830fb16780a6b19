# `docker compose up` serves http://127.0.0.1:8000. Set any variable below in your shell or in a .env file.

name: edgematch

x-edgematch: &edgematch
  # Built once, under `migrate`, which the others wait for.
  image: ${COMPOSE_PROJECT_NAME}-app
  pull_policy: never
  environment:
    EDGEMATCH_DATABASE_URL: ${EDGEMATCH_DATABASE_URL:-postgresql://edgematch@/edgematch?host=/run/postgresql}
    EDGEMATCH_BROKER_URL: ${EDGEMATCH_BROKER_URL:-redis+socket:///run/redis/redis.sock}
    EDGEMATCH_HEARTBEAT_FILE: /tmp/heartbeat
    # Without keys, two things keep others out: the port is published on loopback only, and a foreign Host
    # is refused, which stops a web page that points its own name at this machine.
    EDGEMATCH_ALLOW_ANONYMOUS: ${EDGEMATCH_ALLOW_ANONYMOUS:-true}
    EDGEMATCH_ALLOWED_HOSTS: ${EDGEMATCH_ALLOWED_HOSTS:-localhost,127.0.0.1}
    # These are passed on when they are set.
    EDGEMATCH_API_KEYS:
    EDGEMATCH_CALLBACK_SECRET:
    EDGEMATCH_CALLBACK_URLS:
    EDGEMATCH_JOBS_PER_MESSAGE:
    EDGEMATCH_LEASE_SECONDS:
    EDGEMATCH_MAX_BATCH_BYTES:
    EDGEMATCH_MAX_BODY_BYTES:
    EDGEMATCH_MAX_LABEL_LENGTH:
    EDGEMATCH_MAX_NAME_LENGTH:
    EDGEMATCH_MAX_PIECES:
    EDGEMATCH_MAX_PROBLEMS:
    EDGEMATCH_MAX_SOLUTIONS:
    EDGEMATCH_MAX_SOLUTIONS_CEILING:
    EDGEMATCH_MAX_TEAM_BYTES:
    EDGEMATCH_MAX_WAITING_JOBS:
    EDGEMATCH_REQUEST_TIME_LIMIT:
    EDGEMATCH_TEAM_CALLBACK_SECRETS:
    EDGEMATCH_TEAM_CALLBACK_URLS:
    EDGEMATCH_TEAM_KEYS:
    EDGEMATCH_TIME_LIMIT:
    EDGEMATCH_TIME_LIMIT_CEILING:
  volumes: ["postgres-socket:/run/postgresql:ro", "redis-socket:/run/redis:ro"]
  depends_on:
    migrate:
      condition: service_completed_successfully
    redis:
      condition: service_healthy
  restart: unless-stopped
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  api:
    <<: *edgematch
    ports: ["127.0.0.1:${EDGEMATCH_PORT:-8000}:8000"]
    healthcheck:
      # Docker can put proxy variables into every container, and a proxy cannot reach this address.
      test:
        - CMD
        - python
        - -c
        - from urllib.request import *; build_opener(ProxyHandler({})).open('http://127.0.0.1:8000/readyz')
      interval: 5s
      timeout: 10s
      start_period: 60s

  worker:
    <<: *edgematch
    # For example WORKER_OPTIONS='--concurrency 4'. For more workers, `docker compose up --scale worker=3`.
    command: worker ${WORKER_OPTIONS:-}
    healthcheck:
      test: find "$$EDGEMATCH_HEARTBEAT_FILE" -newermt '15 seconds ago' | grep .
      interval: 5s
      start_period: 60s

  migrate:
    <<: *edgematch
    build:
      context: .
      args:
        PYTHON_IMAGE:
    command: [migrate]
    depends_on:
      postgres:
        condition: service_healthy
    restart: "no"

  # Any user of this machine can reach a container's network, so these two have none: only their sockets.
  postgres:
    image: ${POSTGRES_IMAGE:-postgres:17-trixie}
    network_mode: none
    environment:
      POSTGRES_USER: edgematch
      POSTGRES_DB: edgematch
      # The image insists on a password for a new volume. It opens nothing, as every login over TCP is rejected.
      POSTGRES_PASSWORD: unused
      POSTGRES_HOST_AUTH_METHOD: reject
      # Said outright, because the image's default moves off this volume from version 18 on.
      PGDATA: /var/lib/postgresql/data
    volumes: ["postgres:/var/lib/postgresql/data", "postgres-socket:/var/run/postgresql"]
    shm_size: 256mb
    healthcheck:
      # Over TCP: while the image sets up a new database, a passing server answers on the socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=edgematch]
      interval: 2s
      start_period: 60s
    restart: unless-stopped
    stop_grace_period: 60s

  redis:
    image: ${REDIS_IMAGE:-redis:8-trixie}
    network_mode: none
    # Nothing is saved: the API sends lost messages again from what the database holds.
    command: redis-server --save "" --appendonly no --port 0 --unixsocket /data/redis.sock --unixsocketperm 666
    # The image gives this folder to its own user.
    volumes: ["redis-socket:/data"]
    healthcheck:
      test: redis-cli -s /data/redis.sock ping | grep PONG
      interval: 2s
    restart: unless-stopped

volumes:
  postgres:
  postgres-socket:
  redis-socket:
