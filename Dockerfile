FROM debian:12 AS build
SHELL ["/bin/bash", "-euo", "pipefail", "-c"]
WORKDIR /src
ENV PATH=/opt/toolchain/bin:$PATH
COPY --from=mambaorg/micromamba:2.9.0 /bin/micromamba /usr/local/bin/
COPY CMakeLists.txt ./
COPY cmake cmake
COPY scripts/install.sh scripts/install-toolchain scripts/
RUN source scripts/install.sh && ensure_packages binutils ca-certificates && \
    scripts/install-toolchain /opt/toolchain && ensure_build_dependencies
COPY . .
RUN cmake --preset release -DBUILD_TESTING=OFF && cmake --build --preset release --target usher
RUN scripts/image-root build/release/usher /image

# scripts/build-image has the same configuration.
FROM scratch
COPY --from=build /image /
USER 65532:65532
EXPOSE 9443 8080
ENTRYPOINT ["/usr/bin/usher"]
CMD ["serve"]
