# The server or a worker, with Chromium and without Postgres. From the top of the checkout:
#
#   docker build -f deploy/Dockerfile -t swarmtab .

FROM golang:1.26-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -tags nomsgpack -trimpath -ldflags "-s -w" -o /swarmtab ./cmd/swarmtab

FROM debian:bookworm-slim
# The headless shell renders pages; the full browser is for spaces that have extensions.
RUN apt-get update \
    && apt-get install -y --no-install-recommends \
        ca-certificates chromium chromium-headless-shell fonts-liberation fonts-noto-cjk fonts-noto-color-emoji \
    && rm -rf /var/lib/apt/lists/*
RUN useradd --uid 10001 --user-group --create-home swarmtab \
    && install -d -o swarmtab -g swarmtab -m 0700 /data
COPY --from=build /swarmtab /usr/local/bin/swarmtab

USER 10001:10001
ENV SWARMTAB_DATA_DIR=/data SWARMTAB_LISTEN=0.0.0.0:7464
EXPOSE 7464
ENTRYPOINT ["swarmtab"]
CMD ["serve"]
