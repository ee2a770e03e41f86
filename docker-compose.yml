# A server, its Postgres, and workers for saved jobs. See docs/deployment.md.
name: swarmtab

x-swarmtab: &swarmtab
  build:
    context: .
    dockerfile: deploy/Dockerfile
  restart: unless-stopped
  init: true # reaps Chromium's helpers
  stop_grace_period: 30s # running jobs checkpoint first
  cap_drop: [ALL]
  security_opt:
    - no-new-privileges:true
    # Docker's default filter forbids the user namespaces that Chromium's sandbox is made of.
    - seccomp:unconfined

x-database: &database
  SWARMTAB_DATABASE_URL: postgres://swarmtab@postgres/swarmtab?sslmode=disable
  PGPASSWORD: ${POSTGRES_PASSWORD:?choose one and put it in .env}

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    command: [postgres, -c, max_connections=300] # each Swarmtab process holds up to 20
    environment:
      POSTGRES_USER: swarmtab
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose one and put it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the image's set-up server answers on the socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, swarmtab]
      interval: 5s
      start_period: 2m

  server:
    <<: *swarmtab
    command: [serve, --workers, "0"]
    environment:
      <<: *database
      SWARMTAB_PUBLIC_URL: ${SWARMTAB_PUBLIC_URL:-}
    ports:
      - 127.0.0.1:7464:7464
    volumes:
      - data:/data
    depends_on:
      postgres: { condition: service_healthy }
    healthcheck:
      # It succeeds once /healthz does. Its output holds a token.
      test: [CMD-SHELL, swarmtab connect >/dev/null]
      interval: 10s
      start_period: 1m

  worker:
    <<: *swarmtab
    command: [worker, --key-file, /server/seal.key]
    environment: *database
    volumes:
      - data:/server:ro
    deploy:
      replicas: 2
    depends_on:
      server: { condition: service_healthy }
    healthcheck:
      # A worker has no port. This reaches the database and starts a sandboxed Chromium.
      test: [CMD, swarmtab, doctor]
      interval: 2m
      timeout: 1m
      start_period: 30s

volumes:
  postgres:
  data:
