FROM python:3.12-slim AS build
WORKDIR /src
COPY pyproject.toml constraints.txt README.md ./
COPY config config
COPY bot bot
RUN python -m venv /opt/whyred \
    && /opt/whyred/bin/pip install --no-cache-dir -c constraints.txt ".[alerts,postgres]"

FROM python:3.12-slim
RUN useradd --uid 10001 --no-create-home whyred && install -d -o whyred -m 700 /data
COPY --from=build /opt/whyred /opt/whyred
ENV PATH=/opt/whyred/bin:$PATH PORT=8080 PYTHONUNBUFFERED=1
USER 10001
# The SQLite file and the .env that setup writes are both in the working directory.
WORKDIR /data
VOLUME /data
EXPOSE 8080
HEALTHCHECK --start-period=20s CMD ["python", "-c", "import http.client, os, sys; c = http.client.HTTPConnection('127.0.0.1', int(os.environ['PORT']), timeout=5); c.request('GET', '/healthz'); sys.exit(c.getresponse().status != 200)"]
ENTRYPOINT ["whyred"]
CMD ["serve"]
