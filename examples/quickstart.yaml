# Run with: bin/db2-sync examples/quickstart.yaml
source:
  type: debezium-json
  path: shop/with-source-types.jsonl

sink:
  type: db2
  # This url names the embedded test database. For Db2, change it and add the login:
  #   url: jdbc:db2://localhost:50000/SAMPLE
  #   username: db2inst1
  #   password: ${env:DB2_PASSWORD}
  url: jdbc:db2-embedded:../target/quickstart/db
  sink.delivery-guarantee: exactly-once
  sink.transactional-id-prefix: quickstart

# A Debezium event does not say which columns are the primary key, so the keys are named here.
transform:
  - source-table: shop.customers, shop.all_types
    primary-keys: id
  - source-table: shop.order_items
    primary-keys: order_id, line
  - source-table: shop.tags
    primary-keys: item, tag

pipeline:
  name: shop
  parallelism: 2
