# This file has not been run: the project's tests have no Docker.
# Put the JDBC drivers into lib, then build in the unpacked archive: docker build -f deploy/Dockerfile -t db2-sync .
FROM eclipse-temurin:17-jre
COPY . /opt/db2-sync
RUN useradd --uid 10001 db2sync && install -d -o db2sync /var/lib/db2-sync
USER 10001
VOLUME /var/lib/db2-sync
EXPOSE 9249
# A stop takes a savepoint, so give it time: docker stop --time 150
ENTRYPOINT ["/opt/db2-sync/bin/db2-sync"]
CMD ["--state-dir", "/var/lib/db2-sync", "--metrics", "0.0.0.0:9249", "/etc/db2-sync/job.yaml"]
