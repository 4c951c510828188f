-- These statements use the sink's bookkeeping tables, which are in the user's schema by default.
-- The other two such tables are in save-modes.sql and flink-cdc-sink.sql.

-- Creates sink.dead-letter-table if it is missing, under sink.bad-rows dead-letter.
CREATE TABLE "DB2INST1"."FLINK_DB2_DEAD_LETTERS" ("REJECTED_AT" TIMESTAMP(6),
    "TABLE_NAME" VARCHAR(400 OCTETS),
    "ORIGIN" VARCHAR(800 OCTETS),
    "ERROR" VARCHAR(2400 OCTETS),
    "EVENT" CLOB(1073741824 OCTETS)) ORGANIZE BY ROW;
ALTER TABLE "DB2INST1"."FLINK_DB2_DEAD_LETTERS" VOLATILE;
COMMENT ON TABLE "DB2INST1"."FLINK_DB2_DEAD_LETTERS" IS 'Created by flink-connector-db2';

-- Keeps a bad row.
INSERT INTO "DB2INST1"."FLINK_DB2_DEAD_LETTERS" ("REJECTED_AT", "TABLE_NAME", "ORIGIN",
    "ERROR", "EVENT")
VALUES (?, ?, ?, ?, ?);

-- Creates sink.commit-markers.table if it is missing, under exactly-once.
CREATE TABLE "DB2INST1"."FLINK_DB2_COMMITS" ("ATTEMPT" VARCHAR(144 OCTETS) NOT NULL,
    "SEQ" BIGINT NOT NULL,
    "PREFIX" VARCHAR(256 OCTETS),
    "WRITTEN_AT" TIMESTAMP(6),
    PRIMARY KEY ("ATTEMPT", "SEQ") ENFORCED) ORGANIZE BY ROW;
ALTER TABLE "DB2INST1"."FLINK_DB2_COMMITS" VOLATILE;
COMMENT ON TABLE "DB2INST1"."FLINK_DB2_COMMITS" IS 'Created by flink-connector-db2';

-- Under exactly-once, rows are written with the usual statements, inside an XA transaction.
MERGE INTO "APP"."ORDERS" AS T
USING (VALUES (CAST(? AS INTEGER), CAST(? AS VARCHAR(40 OCTETS))))
AS S ("ID", "NAME")
ON T."ID" = S."ID"
WHEN MATCHED
THEN UPDATE SET "NAME" = S."NAME"
WHEN NOT MATCHED
THEN INSERT ("ID", "NAME")
VALUES (S."ID", S."NAME");

-- Each XA transaction inserts one marker.
INSERT INTO "DB2INST1"."FLINK_DB2_COMMITS" ("ATTEMPT", "SEQ", "PREFIX", "WRITTEN_AT")
VALUES (?, ?, ?, CURRENT TIMESTAMP);

-- Removes the writer's previous marker, after the commit of its next XA transaction.
DELETE FROM "DB2INST1"."FLINK_DB2_COMMITS" WHERE "ATTEMPT" = ? AND "SEQ" = ?;

-- Sent when Db2 does not know an XA transaction that is to be committed, as after a restore. Its
-- marker proves that it was committed before.
SELECT "SEQ" FROM "DB2INST1"."FLINK_DB2_COMMITS" WHERE "ATTEMPT" = ? AND "SEQ" = ?;

-- Sent if that marker is missing. A later marker of the same attempt also proves the commit.
SELECT "SEQ"
FROM "DB2INST1"."FLINK_DB2_COMMITS"
WHERE "ATTEMPT" = ? AND "SEQ" > ?
ORDER BY "ATTEMPT", "SEQ" FETCH FIRST 1 ROWS ONLY;
