# Both images must be of one Debian release, because the programs link its GDAL.
ARG GO_IMAGE=docker.io/library/golang:1.26-bookworm
ARG BASE_IMAGE=docker.io/library/debian:bookworm-slim

FROM ${GO_IMAGE} AS build
WORKDIR /src
COPY Makefile ./
COPY make make
RUN make build-packages
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION=dev
RUN make dist VERSION="$VERSION"

FROM ${BASE_IMAGE}
RUN --mount=type=bind,from=build,source=/src/dist,target=/dist \
    apt-get update \
    && apt-get install -y --no-install-recommends /dist/*.deb \
    && rm -r /var/lib/apt/lists/* \
    && useradd --uid 10001 --home-dir /data --create-home landcast
USER 10001
WORKDIR /data
ENV LANDCAST_ADDR=:8080 LANDCAST_LOG_JSON=true
EXPOSE 8080
ENTRYPOINT ["landcast"]
CMD ["serve", "/data/out"]
