FROM python:3.11-slim AS build
WORKDIR /src
COPY pyproject.toml README.md ./
COPY app app
COPY training training
COPY model_store model_store
RUN python -m venv /opt/faultgas && /opt/faultgas/bin/pip install --no-cache-dir '.[links]'

FROM python:3.11-slim
RUN useradd --system --uid 10001 faultgas && install -d -o 10001 -m 700 /data /metrics
COPY --from=build /opt/faultgas /opt/faultgas
ENV PATH=/opt/faultgas/bin:$PATH FAULTGAS_HOST=0.0.0.0 FAULTGAS_DATA_DIR=/data
USER 10001
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=10s --start-period=15s CMD ["faultgas", "ready"]
CMD ["faultgas", "serve"]
