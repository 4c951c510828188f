-- The statements that may take the place of a one-row MERGE or INSERT. Here a statement has two rows.

-- New rows, if this form was timed as the faster one or sink.rows-per-statement pins it.
INSERT INTO "APP"."ORDERS" ("ID", "NAME") VALUES (?, ?), (?, ?);

-- New rows that fill no such statement, or whose statement failed. A duplicate key is then merged.
INSERT INTO "APP"."ORDERS" ("ID", "NAME") VALUES (?, ?);

-- Other upserts, if this form was timed as the faster one. Under XA, only if it is pinned.
MERGE INTO "APP"."ORDERS" AS T
USING (VALUES (CAST(? AS INTEGER), CAST(? AS VARCHAR(40 OCTETS))), (CAST(? AS INTEGER),
    CAST(? AS VARCHAR(40 OCTETS))))
AS S ("ID", "NAME")
ON T."ID" = S."ID"
WHEN MATCHED
THEN UPDATE SET "NAME" = S."NAME"
WHEN NOT MATCHED
THEN INSERT ("ID", "NAME")
VALUES (S."ID", S."NAME");

-- An update whose large value did not change. The hash proves that Db2 has that value.
UPDATE "APP"."DOCUMENTS" SET "VIEWS" = ?
WHERE "ID" = ? AND HASH("BODY", 2) = CAST(? AS VARBINARY(32));

-- Finds the rows that the UPDATE missed, if the driver gives no update counts.
SELECT 1 FROM "APP"."DOCUMENTS" WHERE "ID" = ? AND HASH("BODY", 2) = CAST(? AS VARBINARY(32));

-- The whole row, for each one that the UPDATE missed.
MERGE INTO "APP"."DOCUMENTS" AS T
USING (VALUES (CAST(? AS INTEGER), CAST(? AS INTEGER), CAST(? AS CLOB(1048576 OCTETS))))
AS S ("ID", "VIEWS", "BODY")
ON T."ID" = S."ID"
WHEN MATCHED
THEN UPDATE SET "VIEWS" = S."VIEWS", "BODY" = S."BODY"
WHEN NOT MATCHED
THEN INSERT ("ID", "VIEWS", "BODY")
VALUES (S."ID", S."VIEWS", S."BODY");
