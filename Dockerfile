# The build runs on the builder's own architecture and cross-compiles, so amd64 and arm64 need no emulator.
FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
# go.mod may ask for a later patch release than the image has.
ENV GOTOOLCHAIN=auto
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH VERSION
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -tags grpcnotrace -trimpath -ldflags "-s -w -X main.version=$VERSION" -o /out/unstick ./cmd/unstick

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /out/unstick /usr/local/bin/
ENV PATH=/usr/local/bin
USER 65532:65532
ENTRYPOINT ["unstick"]
CMD ["run"]
