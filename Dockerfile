# UNTESTED: this file has never been through `docker build`. See docs/installing.md.
#
#   docker build -t santoku .
#   docker run -d -p 127.0.0.1:6379:6379 -v santoku:/data santoku --requirepass PASSWORD

FROM maven:3-eclipse-temurin-25 AS build
RUN apt-get update && apt-get install -y --no-install-recommends unzip
WORKDIR /source
COPY . .
RUN scripts/package tar \
  && mkdir /opt/santoku \
  && tar -xzf target/packages/*.tar.gz -C /opt/santoku --strip-components 1

FROM debian:13-slim
COPY --from=build /opt/santoku /opt/santoku

# The server listens on every address, since a published port does not lead to the loopback one.
# Protected mode stays on, so it turns away clients from outside until it has a password.
RUN useradd --uid 10001 --user-group --home-dir /data --shell /usr/sbin/nologin santoku \
  && mkdir /data /etc/santoku \
  && sed 's|^# Listen on.*|# Listen on every address.|; s|^bind .*|bind * -::*|; s|^dir .*|dir /data|' \
    /opt/santoku/santoku.conf >/etc/santoku/santoku.conf \
  && chown -R santoku: /data /etc/santoku \
  && chmod 640 /etc/santoku/santoku.conf \
  && ln -s /opt/santoku/bin/santoku /usr/local/bin/santoku

USER 10001:10001
WORKDIR /data
VOLUME /data
# Redis, Memcached, Tarantool and HTTP.
EXPOSE 6379 11211 3301 8379

# The image has no curl, and a JVM for each probe would be wasteful.
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s CMD ["bash", "-c", \
  "exec 3<>/dev/tcp/127.0.0.1/8379 && printf 'GET /health HTTP/1.1\\r\\nhost: localhost\\r\\n\\r\\n' >&3 && read -r _ status _ <&3 && [[ $status == 200 ]]"]

ENTRYPOINT ["santoku", "/etc/santoku/santoku.conf"]
