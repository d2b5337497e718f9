# Targets: `cpu` (the default) and `cuda`. See docs/deployment.md.
# BASE is any Debian or Ubuntu image with Python 3.11 or later and its venv module.
ARG BASE=python:3.11-slim-bookworm

FROM ${BASE} AS build
ENV PIP_NO_CACHE_DIR=1 CLEARPOST_CACHE=/opt/clearpost/models
RUN python3 -m venv /opt/clearpost/venv
ENV PATH=/opt/clearpost/venv/bin:$PATH
COPY . /source
RUN pip install "/source[replicas]"

FROM build AS build-cuda
# The two builds of ONNX Runtime own the same files. The extras bring CUDA and cuDNN, so the base needs neither.
RUN pip uninstall -y onnxruntime onnxruntime-gpu && pip install "onnxruntime-gpu[cuda,cudnn]"
RUN clearpost prepare --device cuda && clearpost prepare --device cpu && chmod -R a+rX "$CLEARPOST_CACHE"

FROM build AS build-cpu
RUN clearpost prepare --device cpu && chmod -R a+rX "$CLEARPOST_CACHE"

FROM ${BASE} AS runtime
RUN groupadd --gid 10001 clearpost \
    && useradd --uid 10001 --gid clearpost --home-dir /data --no-create-home clearpost \
    && install -d -m 700 -o clearpost -g clearpost /data
ENV PATH=/opt/clearpost/venv/bin:$PATH \
    CLEARPOST_CACHE=/opt/clearpost/models \
    CLEARPOST_HOME=/data \
    CLEARPOST_HOST=0.0.0.0 \
    CLEARPOST_PORT=8642 \
    HF_HUB_OFFLINE=1 \
    PYTHONUNBUFFERED=1
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 8642
HEALTHCHECK --interval=30s --timeout=5s --start-period=60s CMD ["python", "-c", \
    "import http.client as h, os; c = h.HTTPConnection('127.0.0.1', int(os.environ['CLEARPOST_PORT'])); c.request('GET', '/health'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["clearpost"]

FROM runtime AS cuda
COPY --from=build-cuda /opt/clearpost /opt/clearpost
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility
CMD ["serve", "--device", "cuda"]

FROM runtime AS cpu
COPY --from=build-cpu /opt/clearpost /opt/clearpost
CMD ["serve"]
