-- The sink sends these statements only where sink.schema-save-mode is recreate or
-- sink.data-save-mode is not append. A job applies a save mode once, and not again when it restarts.

-- Creates sink.save-mode-table if it is missing.
CREATE TABLE "DB2INST1"."FLINK_DB2_SAVE_MODES" ("CLAIM" VARCHAR(144 OCTETS) NOT NULL,
    "TARGET" VARCHAR(1040 OCTETS),
    "APPLIED_AT" TIMESTAMP(6),
    PRIMARY KEY ("CLAIM") ENFORCED) ORGANIZE BY ROW;
ALTER TABLE "DB2INST1"."FLINK_DB2_SAVE_MODES" VOLATILE;
COMMENT ON TABLE "DB2INST1"."FLINK_DB2_SAVE_MODES" IS 'Created by flink-connector-db2';

-- Claims a piece of work, so that it is done only once. One row is for the job, and one is for each
-- table that is dropped, emptied or checked.
INSERT INTO "DB2INST1"."FLINK_DB2_SAVE_MODES" ("CLAIM", "TARGET", "APPLIED_AT")
VALUES (?, ?, CURRENT TIMESTAMP);

-- A restored job checks that it began with the same save modes.
SELECT 1 FROM "DB2INST1"."FLINK_DB2_SAVE_MODES" WHERE "CLAIM" = ?;

-- Sent for a table that exists, under recreate. The table is then created as usual.
DROP TABLE "APP"."ORDERS";
CREATE TABLE "APP"."ORDERS" ("ID" INTEGER NOT NULL,
    "NAME" VARCHAR(40 OCTETS),
    PRIMARY KEY ("ID") ENFORCED) ORGANIZE BY ROW;
ALTER TABLE "APP"."ORDERS" VOLATILE;
COMMENT ON TABLE "APP"."ORDERS" IS 'Created by flink-connector-db2';

-- Empties a table, under empty-first.
TRUNCATE TABLE "APP"."ORDERS" IMMEDIATE;

-- Empties the child or the parent of a foreign key, under empty-first.
DELETE FROM "APP"."CART_ITEMS";
DELETE FROM "APP"."CARTS";

-- Checks a table, under fail-if-not-empty.
SELECT 1 FROM "APP"."ORDERS" FETCH FIRST 1 ROWS ONLY;

-- The statement of sink.custom-sql is sent exactly as the user wrote it.
delete from app.orders where id < 100;
