-- What db2-sync replay sends, besides the statements of session.sql.

-- Reads the dead letters, and afterwards looks which are left.
SELECT "ORIGIN", "REJECTED_AT", "EVENT" FROM "DB2INST1"."FLINK_DB2_DEAD_LETTERS";
SELECT "ORIGIN", "REJECTED_AT" FROM "DB2INST1"."FLINK_DB2_DEAD_LETTERS";

-- Reads the rows that the letters change, to see whether something else has written them.
SELECT "ID", "NAME" FROM "APP"."T" WHERE "ID" IN (CAST(? AS BIGINT));

-- Writes the change as any job does, and removes its letter in the same transaction.
MERGE INTO "APP"."T" AS T USING (VALUES (CAST(? AS INTEGER), CAST(? AS VARCHAR(8 OCTETS)))) AS S
    ("ID", "NAME") ON T."ID" = S."ID" WHEN MATCHED THEN UPDATE SET "NAME" = S."NAME"
    WHEN NOT MATCHED THEN INSERT ("ID", "NAME") VALUES (S."ID", S."NAME");
DELETE FROM "DB2INST1"."FLINK_DB2_DEAD_LETTERS" WHERE "ORIGIN" = ? AND "REJECTED_AT" = ?;
