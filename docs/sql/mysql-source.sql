-- What a db2-sync job with a MySQL source sends besides its rows, and what the commands status and
-- repair send.

-- The job creates its status table if it is missing.
CREATE TABLE "DB2INST1"."FLINK_DB2_SYNC_STATUS" ("ID" VARCHAR(144 OCTETS) NOT NULL,
    "RUN" VARCHAR(144 OCTETS),
    "SOURCE_TABLE" VARCHAR(520 OCTETS),
    "TARGET_TABLE" VARCHAR(1040 OCTETS),
    "STATE" VARCHAR(48 OCTETS),
    "NEEDS_ATTENTION" SMALLINT,
    "REASON" CLOB(1073741824 OCTETS) INLINE LENGTH 512,
    "LAG_MS" BIGINT,
    "ROWS_KEPT" BIGINT,
    "UPDATED_AT" TIMESTAMP(6),
    "REPAIRED_AT_UTC" TIMESTAMP(6),
    "REPAIR_REASON" CLOB(1073741824 OCTETS) INLINE LENGTH 512,
    "ROWS_WRITTEN" BIGINT,
    "ROWS_DELETED" BIGINT,
    "REQUESTED" BIGINT,
    "SERVED" BIGINT,
    PRIMARY KEY ("ID") ENFORCED) ORGANIZE BY ROW;
ALTER TABLE "DB2INST1"."FLINK_DB2_SYNC_STATUS" VOLATILE;
COMMENT ON TABLE "DB2INST1"."FLINK_DB2_SYNC_STATUS" IS 'Created by flink-connector-db2';

-- The job reads the status table when it starts, and so do status, verify and repair.
SELECT "ID", "RUN", "SOURCE_TABLE", "TARGET_TABLE", "STATE", "NEEDS_ATTENTION", "REASON",
    "LAG_MS", "ROWS_KEPT", "UPDATED_AT", "REPAIRED_AT_UTC", "REPAIR_REASON", "ROWS_WRITTEN",
    "ROWS_DELETED", "REQUESTED", "SERVED", CURRENT TIMESTAMP
FROM "DB2INST1"."FLINK_DB2_SYNC_STATUS";

-- Twice a second, the job writes the row of its run and the rows of the tables whose state has
-- changed. It inserts a row if the update finds none.
UPDATE "DB2INST1"."FLINK_DB2_SYNC_STATUS" SET "RUN" = ?, "STATE" = ?, "NEEDS_ATTENTION" = ?,
    "REASON" = ?, "LAG_MS" = ?, "ROWS_KEPT" = ?, "UPDATED_AT" = CURRENT TIMESTAMP
WHERE "ID" = ?;
INSERT INTO "DB2INST1"."FLINK_DB2_SYNC_STATUS" ("ID", "SOURCE_TABLE", "TARGET_TABLE",
    "REQUESTED", "SERVED")
VALUES (?, ?, ?, 0, 0);

-- In the same transaction, it writes the result of the last repair, and the number of the last
-- request that it has served.
UPDATE "DB2INST1"."FLINK_DB2_SYNC_STATUS" SET "REPAIRED_AT_UTC" = ?, "REPAIR_REASON" = ?,
    "ROWS_WRITTEN" = ?, "ROWS_DELETED" = ?
WHERE "ID" = ?;
UPDATE "DB2INST1"."FLINK_DB2_SYNC_STATUS" SET "SERVED" = ? WHERE "ID" = ?;

-- It deletes the rows of tables that are gone, and those of earlier runs.
DELETE FROM "DB2INST1"."FLINK_DB2_SYNC_STATUS" WHERE "ID" = ?;

-- To have a table repaired, or to wait until the job has caught up, a command adds a request to
-- the row of the table or of the run. The job looks for open requests twice a second.
UPDATE "DB2INST1"."FLINK_DB2_SYNC_STATUS" SET "REQUESTED" = "REQUESTED" + 1 WHERE "ID" = ?;
SELECT "ID", "REQUESTED"
FROM "DB2INST1"."FLINK_DB2_SYNC_STATUS"
WHERE "RUN" = ? AND "REQUESTED" > "SERVED";

-- A repair that runs without the job counts its own rows, to notice if the job has started
-- meanwhile.
SELECT COUNT(*) FROM "DB2INST1"."FLINK_DB2_SYNC_STATUS" WHERE "RUN" = ?;

-- Under sink.bad-rows dead-letter, the sink creates its table as in bookkeeping.sql, and status
-- reads it to count the dead letters of each table.
CREATE TABLE "DB2INST1"."FLINK_DB2_DEAD_LETTERS" ("REJECTED_AT" TIMESTAMP(6),
    "TABLE_NAME" VARCHAR(400 OCTETS),
    "ORIGIN" VARCHAR(800 OCTETS),
    "ERROR" VARCHAR(2400 OCTETS),
    "EVENT" CLOB(1073741824 OCTETS)) ORGANIZE BY ROW;
ALTER TABLE "DB2INST1"."FLINK_DB2_DEAD_LETTERS" VOLATILE;
COMMENT ON TABLE "DB2INST1"."FLINK_DB2_DEAD_LETTERS" IS 'Created by flink-connector-db2';
SELECT "ORIGIN", "REJECTED_AT" FROM "DB2INST1"."FLINK_DB2_DEAD_LETTERS";

-- Reads the foreign keys of a table that has some, to copy parents first and for check.
SELECT R.CONSTNAME, C.COLNAME, R.REFTABSCHEMA, R.REFTABNAME, P.COLNAME, R.DELETERULE,
    T.ENFORCED
FROM SYSCAT.REFERENCES R
JOIN SYSCAT.TABCONST T
ON T.TABSCHEMA = R.TABSCHEMA AND T.TABNAME = R.TABNAME AND T.CONSTNAME = R.CONSTNAME
JOIN SYSCAT.KEYCOLUSE C
ON C.TABSCHEMA = R.TABSCHEMA AND C.TABNAME = R.TABNAME AND C.CONSTNAME = R.CONSTNAME
JOIN SYSCAT.KEYCOLUSE P
ON P.TABSCHEMA = R.REFTABSCHEMA AND P.TABNAME = R.REFTABNAME AND P.CONSTNAME = R.REFKEYNAME
    AND P.COLSEQ = C.COLSEQ
WHERE R.TABSCHEMA = ? AND R.TABNAME = ?
ORDER BY R.CONSTNAME, C.COLSEQ;

-- For a table with more than one unique index, check and a first start read the names of the
-- indexes and of their constraints.
SELECT I.INDSCHEMA, I.INDNAME, C.COLNAME, I.NULLKEYS, (SELECT MIN(T.CONSTNAME)
FROM SYSCAT.CONSTDEP D
JOIN SYSCAT.TABCONST T
ON T.TABSCHEMA = D.TABSCHEMA AND T.TABNAME = D.TABNAME AND T.CONSTNAME = D.CONSTNAME
WHERE T.TYPE = 'U' AND D.BTYPE = 'I' AND D.BSCHEMA = I.INDSCHEMA AND D.BNAME = I.INDNAME)
FROM SYSCAT.INDEXES I
JOIN SYSCAT.INDEXCOLUSE C
ON C.INDSCHEMA = I.INDSCHEMA AND C.INDNAME = I.INDNAME
WHERE I.TABSCHEMA = ? AND I.TABNAME = ? AND I.UNIQUERULE = 'U' AND C.COLORDER <> 'I'
    AND I.INDEXTYPE NOT IN ('XPTH', 'XRGN', 'XVIP', 'CPMA', 'MDST')
ORDER BY I.INDSCHEMA, I.INDNAME, C.COLSEQ;

-- Finds whether an existing table has rows. If it has, it is repaired and not copied.
SELECT 1 FROM "APP"."STAFF" FETCH FIRST 1 ROWS ONLY;

-- A repair compares the whole table. It then looks again at the keys that differed. If these are
-- whole numbers, and few, there is a marker for each.
SELECT "ID", "BOSS" FROM "APP"."STAFF";
SELECT "ID", "BOSS" FROM "APP"."STAFF" WHERE "ID" IN (CAST(? AS BIGINT));

-- A missing table is created as in creating-tables.sql.
CREATE TABLE "APP"."ORDERS" ("ID" INTEGER NOT NULL,
    "NAME" VARCHAR(40 OCTETS),
    "GONE" INTEGER,
    PRIMARY KEY ("ID") ENFORCED) ORGANIZE BY ROW;
ALTER TABLE "APP"."ORDERS" VOLATILE;
COMMENT ON TABLE "APP"."ORDERS" IS 'Created by flink-connector-db2';

-- All that follows is sent under schema.change.behavior evolve. A table with no key gets two
-- hidden columns as its key: a hash of the row, and the number of the copy.
CREATE TABLE "APP"."VISITS" ("PAGE" INTEGER,
    "FLINK_DB2_ROW_HASH" VARBINARY(16) NOT NULL IMPLICITLY HIDDEN,
    "FLINK_DB2_ROW_COPY" BIGINT NOT NULL IMPLICITLY HIDDEN,
    PRIMARY KEY ("FLINK_DB2_ROW_HASH", "FLINK_DB2_ROW_COPY") ENFORCED) ORGANIZE BY ROW;
ALTER TABLE "APP"."VISITS" VOLATILE;
COMMENT ON TABLE "APP"."VISITS" IS 'Created by flink-connector-db2';

-- DDL waits only briefly for its locks, and is tried again, since writers queue behind it.
SET CURRENT LOCK TIMEOUT 2;

-- MySQL has renamed a column.
ALTER TABLE "APP"."ORDERS" RENAME COLUMN "NAME" TO "NOTE";

-- MySQL has dropped a column. Db2 then needs a REORG, whose command is the parameter.
ALTER TABLE "APP"."ORDERS" DROP COLUMN "GONE";
CALL SYSPROC.ADMIN_CMD(?);

-- MySQL has made a change that Db2 cannot make in place, here to the key. If the sink created the
-- table, a replacement is created and filled beside it.
CREATE TABLE "APP"."ORDERS__FLINK_DB2_NEW" ("ID" INTEGER NOT NULL,
    "NOTE" VARCHAR(40 OCTETS) NOT NULL,
    PRIMARY KEY ("ID", "NOTE") ENFORCED) ORGANIZE BY ROW;
ALTER TABLE "APP"."ORDERS__FLINK_DB2_NEW" VOLATILE;
COMMENT ON TABLE "APP"."ORDERS__FLINK_DB2_NEW" IS 'Created by flink-connector-db2';

-- Once its rows are committed, the replacement is swapped in.
DROP TABLE "APP"."ORDERS";
RENAME TABLE "APP"."ORDERS__FLINK_DB2_NEW" TO "ORDERS";

-- MySQL has truncated a table.
TRUNCATE TABLE "APP"."ORDERS" IMMEDIATE;

-- MySQL has renamed a table.
RENAME TABLE "APP"."ORDERS" TO "SALES";

-- MySQL has dropped a table, and the sink had created it in Db2.
DROP TABLE "APP"."VISITS";
