-- check --server sends the statements of the other files for its scratch tables, and these. Here
-- xxxxxxxx stands for random hexadecimal digits, and n for the number of a table.

-- Without --schema, it creates a schema at its start and drops it at its end.
CREATE SCHEMA "FLINK_DB2_CHECK_xxxxxxxx";
DROP SCHEMA "FLINK_DB2_CHECK_xxxxxxxx" RESTRICT;

-- It adds constraints, to try the statements that read, suspend and restore them.
ALTER TABLE "FLINK_DB2_CHECK_xxxxxxxx"."FLINK_DB2_CHECK_xxxxxxxx_n" ADD CONSTRAINT "PARENT" FOREIGN KEY ("V") REFERENCES "FLINK_DB2_CHECK_xxxxxxxx"."FLINK_DB2_CHECK_xxxxxxxx_n" ("ID");
ALTER TABLE "FLINK_DB2_CHECK_xxxxxxxx"."FLINK_DB2_CHECK_xxxxxxxx_n" ADD CONSTRAINT "ONCE" UNIQUE ("V");

-- It has the server turn NaN and the infinities into text.
SELECT CAST("V" AS VARCHAR(42))
FROM "FLINK_DB2_CHECK_xxxxxxxx"."FLINK_DB2_CHECK_xxxxxxxx_n"
ORDER BY "ID";

-- It has the server compare each date and timestamp with its text.
SELECT "ID"
FROM "FLINK_DB2_CHECK_xxxxxxxx"."FLINK_DB2_CHECK_xxxxxxxx_n"
WHERE "V" = CAST(CAST(? AS VARCHAR(42)) AS DATE);
SELECT "ID"
FROM "FLINK_DB2_CHECK_xxxxxxxx"."FLINK_DB2_CHECK_xxxxxxxx_n"
WHERE "V" = CAST(CAST(? AS VARCHAR(42)) AS TIMESTAMP(6));
SELECT "ID"
FROM "FLINK_DB2_CHECK_xxxxxxxx"."FLINK_DB2_CHECK_xxxxxxxx_n"
WHERE "V" = CAST(CAST(? AS VARCHAR(42)) AS TIMESTAMP(0));
SELECT "ID"
FROM "FLINK_DB2_CHECK_xxxxxxxx"."FLINK_DB2_CHECK_xxxxxxxx_n"
WHERE "V" = CAST(CAST(? AS VARCHAR(42)) AS TIMESTAMP(12));
