# `make publish` makes the same images without Docker, and takes its default base image from here.
#
# docker buildx build --platform linux/amd64,linux/arm64 --target extension .
# docker buildx build --platform linux/amd64,linux/arm64 --target admission .

ARG BASE_IMAGE=gcr.io/distroless/static-debian13:nonroot

# Go cross-compiles, and the final stages run nothing, so no platform needs emulation.
FROM --platform=$BUILDPLATFORM golang:1.26.8 AS build
WORKDIR /src
COPY . .
ARG TARGETOS
ARG TARGETARCH
# No `go mod download`: it would also fetch the modules that only the tests need.
RUN --mount=type=cache,target=/go/pkg/mod --mount=type=cache,target=/root/.cache/go-build \
    CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath -ldflags='-s -w' -o /out/ \
    ./cmd/gardener-extension-azure-cloud-provider ./cmd/gardener-extension-azure-cloud-provider-admission

FROM $BASE_IMAGE AS base
WORKDIR /
# A number, because the kubelet cannot check runAsNonRoot against a name.
USER 65532:65532

FROM base AS admission
COPY --from=build /out/gardener-extension-azure-cloud-provider-admission /
ENTRYPOINT ["/gardener-extension-azure-cloud-provider-admission"]

FROM base AS extension
COPY --from=build /out/gardener-extension-azure-cloud-provider /
ENTRYPOINT ["/gardener-extension-azure-cloud-provider"]
