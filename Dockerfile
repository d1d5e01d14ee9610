FROM python:3.14-slim AS build
WORKDIR /source
COPY pyproject.toml README.md ./
COPY api api
RUN python -m venv --without-pip /opt/kings-corner
RUN python -m pip --python /opt/kings-corner/bin/python install --no-cache-dir -c api/constraints.txt .

FROM python:3.14-slim
COPY --from=build /opt/kings-corner /opt/kings-corner
ENV PATH=/opt/kings-corner/bin:$PATH KINGS_HOST=0.0.0.0 KINGS_PORT=8000
USER 10001:10001
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=3s --start-period=10s \
    CMD ["python", "-c", "import os, urllib.request as r; r.urlopen('http://127.0.0.1:' + os.environ['KINGS_PORT'] + '/healthz')"]
CMD ["kings-corner", "serve"]
