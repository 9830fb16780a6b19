# Stand-ins for the official images, built by ../stand-ins. Each copies only the behaviour that we rely on.
ARG DEBIAN_IMAGE

FROM $DEBIAN_IMAGE AS debian
ARG DEBIAN_FRONTEND=noninteractive
RUN echo 'APT::Install-Recommends "false";' > /etc/apt/apt.conf.d/99lean && apt-get update

# Like python:3.13-slim-trixie, it has Python's headers but no compiler, no libpq and no package lists.
FROM debian AS python
RUN apt-get install --yes python-is-python3 python3.13-dev python3.13-venv && apt-get dist-clean
ENV PIP_CERT=/etc/ssl/certs/ca-certificates.crt
CMD ["python3"]

# Like postgres:17-trixie. Its locale matters: text sorts differently under en_US than under C.
FROM debian AS postgres
RUN apt-get install --yes locales postgresql-common \
    && localedef --inputfile en_US --charmap UTF-8 en_US.UTF-8 \
    && echo 'create_main_cluster = false' >> /etc/postgresql-common/createcluster.conf \
    && apt-get install --yes postgresql-17 \
    && install --directory --owner postgres --group postgres /var/lib/postgresql/data /var/run/postgresql
ENV LANG=en_US.utf8 PATH=$PATH:/usr/lib/postgresql/17/bin PGDATA=/var/lib/postgresql/data
COPY postgres-entrypoint /usr/local/bin/
USER postgres
VOLUME /var/lib/postgresql/data
EXPOSE 5432
STOPSIGNAL SIGINT
ENTRYPOINT ["postgres-entrypoint"]
CMD ["postgres"]

# Like redis:8-trixie.
FROM debian AS redis
RUN apt-get install --yes redis-server && install --directory --owner redis --group redis /data
COPY redis-entrypoint /usr/local/bin/
USER redis
WORKDIR /data
EXPOSE 6379
ENTRYPOINT ["redis-entrypoint"]
CMD ["redis-server"]
