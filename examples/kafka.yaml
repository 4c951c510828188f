# Debezium's topics into Db2. Run with: bin/db2-sync --state-dir state examples/kafka.yaml
source:
  type: kafka
  topic-pattern: shop\..*
  properties.bootstrap.servers: ${env:KAFKA_SERVERS}

sink:
  type: db2
  # This url names the embedded test database. For Db2, change it and add the login:
  #   url: jdbc:db2://localhost:50000/SAMPLE
  #   username: db2inst1
  #   password: ${file:db2-password}
  url: jdbc:db2-embedded:../target/kafka/db
  sink.delivery-guarantee: exactly-once
  sink.transactional-id-prefix: shop

pipeline:
  name: shop-to-db2
