# A variable with no value here is passed on from the environment or .env, if it is set there.
x-explorer: &explorer
  build: .
  init: true
  restart: unless-stopped
  user: "10001"

x-environment: &environment
  DATABASE_URL: postgres://explorer@%2Fvar%2Frun%2Fpostgresql/explorer
  CRD_EXPLORER_IMPORT_HOSTS:

services:
  app:
    <<: *explorer
    command: ["crd-explorer", "serve", "--host", "0.0.0.0", "--port", "8000", "--no-worker"]
    depends_on:
      database:
        condition: service_healthy
      worker:
        condition: service_started
    environment:
      <<: *environment
      # The container must listen on its own address. `ports` keeps it to this machine.
      CRD_EXPLORER_OPEN: ${CRD_EXPLORER_OPEN:-local}
      CRD_EXPLORER_HOSTS: ${CRD_EXPLORER_HOSTS:-}
      CRD_EXPLORER_LOGIN:
      CRD_EXPLORER_READS:
      CRD_EXPLORER_TLS:
      CRD_EXPLORER_PROXY:
      CRD_EXPLORER_PROXY_COUNT:
      CRD_EXPLORER_RATE_LIMIT:
      CRD_EXPLORER_TIME_LIMIT:
      CRD_EXPLORER_SIGN_IN_LIMIT:
      CRD_EXPLORER_SECRET_KEY:
    ports:
      # With a range, as in PORT=8000-8001, each copy of the service takes one.
      - "127.0.0.1:${PORT:-8000}:8000"
    volumes:
      - home:/data
      - socket:/var/run/postgresql
    healthcheck:
      test: ["CMD", "python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 10s
      timeout: 5s
      start_period: 60s

  worker:
    <<: *explorer
    command: ["crd-explorer", "worker"]
    depends_on:
      database:
        condition: service_healthy
    environment: *environment
    volumes:
      - socket:/var/run/postgresql

  database:
    image: postgres:17
    restart: unless-stopped
    # The only way in is the socket, which needs no password and which only these services mount.
    network_mode: none
    # The image insists on a password at its first start, so it gets one that nobody knows.
    command:
      - sh
      - -c
      - POSTGRES_PASSWORD="$$(head -c 24 /dev/urandom | base64)" exec docker-entrypoint.sh postgres
    environment:
      POSTGRES_DB: explorer
      POSTGRES_USER: explorer
    volumes:
      - catalog:/var/lib/postgresql/data
      - socket:/var/run/postgresql
    healthcheck:
      # Not the socket, on which the image also listens while it makes the database.
      test: ["CMD", "pg_isready", "--host=127.0.0.1", "--username=explorer"]
      interval: 5s
      retries: 12

volumes:
  catalog:
  home:
  socket:
