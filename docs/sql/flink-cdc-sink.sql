-- The Flink CDC sink creates, alters and writes tables as the other files show. It also follows
-- drops, renames and truncates where the pipeline asks for that. Its writers and the JobManager
-- agree on each such change through a journal table, in which the writer -1 is the JobManager.

-- The source table was truncated.
TRUNCATE TABLE "APP"."ORDERS" IMMEDIATE;

-- The source table was truncated, and the Db2 table is the parent or the child of a foreign key.
DELETE FROM "APP"."CARTS";

-- The source has renamed a column.
ALTER TABLE "APP"."ORDERS" RENAME COLUMN "NOTE" TO "IT'S ""ODD""";

-- The source has dropped one column, or several at once.
ALTER TABLE "APP"."ORDERS" DROP COLUMN "AMOUNT";
ALTER TABLE "APP"."TAGS" DROP COLUMN "AMOUNT" DROP COLUMN "NOTE";

-- A writer reorganizes the table after a column was dropped, as in altering-tables.sql.
SET CURRENT LOCK TIMEOUT 2;
CALL SYSPROC.ADMIN_CMD(?);

-- Later rows are written to the columns that the table then has.
MERGE INTO "APP"."ORDERS" AS T
USING (VALUES (CAST(? AS INTEGER), CAST(? AS VARCHAR(48 OCTETS))))
AS S ("ID", "IT'S ""ODD""")
ON T."ID" = S."ID"
WHEN MATCHED
THEN UPDATE SET "IT'S ""ODD""" = S."IT'S ""ODD"""
WHEN NOT MATCHED
THEN INSERT ("ID", "IT'S ""ODD""")
VALUES (S."ID", S."IT'S ""ODD""");

-- The source table was dropped.
DROP TABLE "APP"."ORDERS";

-- Creates sink.schema-change.journal-table at the first such change, if it is missing.
CREATE TABLE "DB2INST1"."FLINK_DB2_SCHEMA_CHANGES" ("TARGET_ID" VARCHAR(144 OCTETS) NOT NULL,
    "WRITER" INTEGER NOT NULL,
    "TARGET" VARCHAR(1040 OCTETS),
    "RUN" VARCHAR(144 OCTETS),
    "CHANGE" BIGINT,
    "WRITERS" INTEGER,
    "DONE" SMALLINT,
    PRIMARY KEY ("TARGET_ID", "WRITER") ENFORCED) ORGANIZE BY ROW;
ALTER TABLE "DB2INST1"."FLINK_DB2_SCHEMA_CHANGES" VOLATILE;
COMMENT ON TABLE "DB2INST1"."FLINK_DB2_SCHEMA_CHANGES" IS 'Created by flink-connector-db2';

-- A writer notes that it has reached the change. The JobManager records the change with the same
-- two statements.
DELETE FROM "DB2INST1"."FLINK_DB2_SCHEMA_CHANGES" WHERE "TARGET_ID" = ? AND "WRITER" = ?;
INSERT INTO "DB2INST1"."FLINK_DB2_SCHEMA_CHANGES" ("TARGET_ID", "WRITER", "TARGET", "RUN",
    "CHANGE", "WRITERS", "DONE")
VALUES (?, ?, ?, ?, ?, ?, 0);

-- The JobManager locks and reads the journal's rows for the table, until all writers have reached
-- the change.
UPDATE "DB2INST1"."FLINK_DB2_SCHEMA_CHANGES" SET "DONE" = "DONE" WHERE "TARGET_ID" = ?;
SELECT "WRITER", "RUN", "CHANGE", "WRITERS", "DONE"
FROM "DB2INST1"."FLINK_DB2_SCHEMA_CHANGES"
WHERE "TARGET_ID" = ?;

-- The JobManager then removes the writers' rows.
DELETE FROM "DB2INST1"."FLINK_DB2_SCHEMA_CHANGES" WHERE "TARGET_ID" = ? AND "WRITER" <> ?;

-- The JobManager notes that the DDL has run.
UPDATE "DB2INST1"."FLINK_DB2_SCHEMA_CHANGES" SET "DONE" = 1 WHERE "TARGET_ID" = ? AND "WRITER" = ?;

-- A writer that starts, where the journal exists, removes the rows of its earlier attempts. It then
-- reads which changes are recorded.
DELETE FROM "DB2INST1"."FLINK_DB2_SCHEMA_CHANGES" WHERE "RUN" = ? AND "WRITER" = ?;
SELECT "TARGET", "CHANGE"
FROM "DB2INST1"."FLINK_DB2_SCHEMA_CHANGES"
WHERE "RUN" = ? AND "WRITER" = ?;
