# PostgreSQL, a web process and two workers. Put POSTGRES_PASSWORD in .env, then:
#   docker compose up --build --detach && docker compose logs --follow web
name: whyred

x-whyred: &whyred
  build: .
  restart: unless-stopped
  env_file: .env
  environment:
    DATABASE_URL: postgresql://whyred@database/whyred
    # Apart from the URL, where some characters would need escaping.
    PGPASSWORD: ${POSTGRES_PASSWORD:?put POSTGRES_PASSWORD in .env}
    HOST: 0.0.0.0
    PORT: "8080"
    WHYRED_WORKER_PORT: "8080" # for the image's health check, and /metrics
  volumes:
    - settings:/data # setup saves the credentials here
  depends_on:
    database:
      condition: service_healthy

services:
  web:
    <<: *whyred
    command: [serve, --no-worker]
    ports:
      - "${PORT:-8080}:8080"

  # Until setup has saved the credentials, a worker exits and is started again.
  worker:
    <<: *whyred
    command: [worker]
    deploy:
      replicas: 2

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: whyred
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put POSTGRES_PASSWORD in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP: while it first fills the volume, PostgreSQL answers on its socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=whyred]
      interval: 5s
      retries: 12

volumes:
  database:
  settings:
