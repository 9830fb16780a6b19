# PostgreSQL and Redis on the network, as on several hosts. Release 824c746 set its volume up in this way.

x-urls: &urls
  environment:
    EDGEMATCH_DATABASE_URL: postgresql://edgematch:edgematch@postgres/edgematch
    EDGEMATCH_BROKER_URL: redis://redis

services:
  api: *urls
  worker: *urls
  migrate: *urls
  postgres:
    network_mode: !reset null
    environment:
      POSTGRES_PASSWORD: edgematch
      POSTGRES_HOST_AUTH_METHOD: !reset null
  redis:
    network_mode: !reset null
    command: redis-server --save "" --unixsocket /data/redis.sock
