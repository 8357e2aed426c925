services:
  app:
    build: .
    init: true
    restart: unless-stopped
    user: "10001"
    depends_on:
      database:
        condition: service_healthy
    environment:
      DATABASE_URL: postgres://explorer:${POSTGRES_PASSWORD:-explorer}@database:5432/explorer
      # The container must listen on its own address. `ports` keeps it to this machine.
      CRD_EXPLORER_OPEN: "1"
      CRD_EXPLORER_HOSTS: ${CRD_EXPLORER_HOSTS:-}
    ports:
      - "127.0.0.1:${PORT:-8000}:8000"
    volumes:
      - home:/data
    healthcheck:
      test: ["CMD", "python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 10s
      timeout: 5s
      start_period: 60s

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_DB: explorer
      POSTGRES_USER: explorer
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-explorer}
    volumes:
      - catalog:/var/lib/postgresql/data
    healthcheck:
      test: ["CMD", "pg_isready", "--host=127.0.0.1", "--username=explorer"]
      interval: 5s
      retries: 12

volumes:
  catalog:
  home:
