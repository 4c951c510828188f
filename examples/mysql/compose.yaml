# Starts the servers for shop.yaml: MySQL, loaded with the shop's tables, and Db2.
# Set MYSQL_PASSWORD and DB2_PASSWORD first. This file has not been run; see docs/testing.md.
services:
  mysql:
    image: mysql:8.0
    environment:
      MYSQL_ROOT_PASSWORD: ${MYSQL_PASSWORD:?}
      MYSQL_USER: sync
      MYSQL_PASSWORD: ${MYSQL_PASSWORD:?}
    ports:
      - 127.0.0.1:3306:3306
    volumes:
      - ../shop/1-before.sql:/docker-entrypoint-initdb.d/1-shop.sql:ro
      - ./grants.sql:/docker-entrypoint-initdb.d/2-grants.sql:ro
    healthcheck:
      test: mysqladmin ping --host=127.0.0.1
      interval: 5s
      retries: 60

  # Starting this service accepts IBM's licence for Db2 Community Edition. The first start takes minutes.
  db2:
    image: icr.io/db2_community/db2:11.5.9.0
    platform: linux/amd64
    privileged: true
    environment:
      LICENSE: accept
      DBNAME: SAMPLE
      DB2INST1_PASSWORD: ${DB2_PASSWORD:?}
      ARCHIVE_LOGS: "false"
    ports:
      - 127.0.0.1:50000:50000
    healthcheck:
      test: su - db2inst1 -c 'db2 connect to SAMPLE'
      interval: 15s
      retries: 60
