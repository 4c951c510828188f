-- A db2-sync job sends what the other files show. These are the statements of its commands. The
-- transactions command sends no SQL of its own, since it uses XA calls.

-- Under exactly-once, check creates the table of commit markers if it is missing.
CREATE TABLE "DB2INST1"."FLINK_DB2_COMMITS" ("ATTEMPT" VARCHAR(144 OCTETS) NOT NULL,
    "SEQ" BIGINT NOT NULL,
    "PREFIX" VARCHAR(256 OCTETS),
    "WRITTEN_AT" TIMESTAMP(6),
    PRIMARY KEY ("ATTEMPT", "SEQ") ENFORCED) ORGANIZE BY ROW;
ALTER TABLE "DB2INST1"."FLINK_DB2_COMMITS" VOLATILE;
COMMENT ON TABLE "DB2INST1"."FLINK_DB2_COMMITS" IS 'Created by flink-connector-db2';

-- Then check inserts a marker in an XA transaction, which it prepares and rolls back.
INSERT INTO "DB2INST1"."FLINK_DB2_COMMITS" ("ATTEMPT", "SEQ", "PREFIX", "WRITTEN_AT")
VALUES (?, ?, ?, CURRENT TIMESTAMP);

-- For a missing table, check tries the CREATE TABLE under another name, in a transaction that it
-- rolls back. Here xxxxxxxx stands for random hexadecimal digits.
CREATE TABLE "APP"."FLINK_DB2_CHECK_xxxxxxxx" ("ID" INTEGER NOT NULL,
    "NAME" VARCHAR(40 OCTETS),
    PRIMARY KEY ("ID") ENFORCED) ORGANIZE BY ROW;
DROP TABLE "APP"."FLINK_DB2_CHECK_xxxxxxxx";

-- For a table that exists, check tries the privileges on its first writable column, in a
-- transaction that it rolls back.
INSERT INTO "APP"."ORDERS" ("ID") SELECT "ID" FROM "APP"."ORDERS" WHERE 1 = 0;
UPDATE "APP"."ORDERS" SET "ID" = "ID" WHERE 1 = 0;
DELETE FROM "APP"."ORDERS" WHERE 1 = 0;

-- To compare a table, verify reads all of its rows, with the columns that the source has.
SELECT "ID", "NAME" FROM "APP"."ORDERS";

-- Under sink.deletes soft, verify also reads the column that marks deleted rows.
SELECT "ID", "NAME", "IS_DELETED" FROM "APP"."ORDERS";

-- Under sink.metadata.source-table-column, verify also reads that column.
SELECT "ID", "NAME", "ORIGIN" FROM "APP"."ORDERS";

-- A job writes rows as in writing-rows.sql.
MERGE INTO "APP"."LINES" AS T
USING (VALUES (CAST(? AS INTEGER), CAST(? AS INTEGER)))
AS S ("ID", "LINE")
ON T."ID" = S."ID" AND T."LINE" = S."LINE"
WHEN NOT MATCHED
THEN INSERT ("ID", "LINE")
VALUES (S."ID", S."LINE");
INSERT INTO "APP"."EVENTS" ("A") VALUES (?);

-- When a job reaches the end of its input, db2-sync counts the rows of each table that it wrote.
SELECT COUNT(*) FROM "APP"."LINES";
SELECT COUNT(*) FROM "APP"."EVENTS";

-- It then shows the first rows of up to ten of those tables, in the order of the key.
SELECT "ID", "LINE" FROM "APP"."LINES" ORDER BY "ID", "LINE" FETCH FIRST 5 ROWS ONLY;

-- A table with no key is shown in any order. At most eight columns are read.
SELECT "A", "B", "C", "D", "E", "F", "G", "H" FROM "APP"."EVENTS" FETCH FIRST 5 ROWS ONLY;
