-- The sink prepares these statements and sends them in batches. A statement names only the columns
-- for which the change has a value.

-- An insert or an update, for a table with a key.
MERGE INTO "APP"."ORDERS" AS T
USING (VALUES (CAST(? AS INTEGER), CAST(? AS VARCHAR(40 OCTETS))))
AS S ("ID", "NAME")
ON T."ID" = S."ID"
WHEN MATCHED
THEN UPDATE SET "NAME" = S."NAME"
WHEN NOT MATCHED
THEN INSERT ("ID", "NAME")
VALUES (S."ID", S."NAME");

-- A delete.
DELETE FROM "APP"."ORDERS" WHERE "ID" = ?;

-- An insert or an update, and a delete, where the key has two columns.
MERGE INTO "APP"."ORDER_LINES" AS T
USING (VALUES (CAST(? AS INTEGER), CAST(? AS INTEGER), CAST(? AS INTEGER)))
AS S ("ID", "LINE", "AMOUNT")
ON T."ID" = S."ID" AND T."LINE" = S."LINE"
WHEN MATCHED
THEN UPDATE SET "AMOUNT" = S."AMOUNT"
WHEN NOT MATCHED
THEN INSERT ("ID", "LINE", "AMOUNT")
VALUES (S."ID", S."LINE", S."AMOUNT");
DELETE FROM "APP"."ORDER_LINES" WHERE "ID" = ? AND "LINE" = ?;

-- An insert or an update, where every column is in the key.
MERGE INTO "APP"."TAGS" AS T
USING (VALUES (CAST(? AS INTEGER)))
AS S ("ID")
ON T."ID" = S."ID"
WHEN NOT MATCHED
THEN INSERT ("ID")
VALUES (S."ID");

-- An insert or an update, where the table also has a GENERATED ALWAYS column, which is left out.
MERGE INTO "APP"."TICKETS" AS T
USING (VALUES (CAST(? AS INTEGER), CAST(? AS VARCHAR(40 OCTETS))))
AS S ("ID", "NAME")
ON T."ID" = S."ID"
WHEN MATCHED
THEN UPDATE SET "NAME" = S."NAME"
WHEN NOT MATCHED
THEN INSERT ("ID", "NAME")
VALUES (S."ID", S."NAME");

-- Names are always quoted, and quotes in them are doubled.
MERGE INTO "APP"."IT'S ""ODD""" AS T
USING (VALUES (CAST(? AS INTEGER), CAST(? AS INTEGER), CAST(? AS INTEGER)))
AS S ("ID", "SELECT", "CAFÉ?")
ON T."ID" = S."ID"
WHEN MATCHED
THEN UPDATE SET "SELECT" = S."SELECT", "CAFÉ?" = S."CAFÉ?"
WHEN NOT MATCHED
THEN INSERT ("ID", "SELECT", "CAFÉ?")
VALUES (S."ID", S."SELECT", S."CAFÉ?");

-- An insert into a table with no key, with all values and without NAME.
INSERT INTO "APP"."EVENTS" ("ID", "NAME") VALUES (?, ?);
INSERT INTO "APP"."EVENTS" ("ID") VALUES (?);

-- An insert into a table with a key, under sink.write-mode insert.
INSERT INTO "APP"."IMPORTS" ("ID", "NAME") VALUES (?, ?);

-- The statement of sink.statement is sent exactly as the user wrote it.
insert into app.imports values (?, upper(?));

-- A truncate in the source, under sink.truncates apply, for a table without and with a foreign key.
-- TRUNCATE could not be rolled back or be part of an XA transaction.
DELETE FROM "APP"."SESSIONS";
DELETE FROM "APP"."CART_ITEMS";

-- A partial row that has no value for the nullable column NAME.
MERGE INTO "APP"."ACCOUNTS" AS T
USING (VALUES (CAST(? AS INTEGER), CAST(? AS INTEGER), CAST(? AS INTEGER)))
AS S ("ID", "OWNER", "CREDIT")
ON T."ID" = S."ID"
WHEN MATCHED
THEN UPDATE SET "OWNER" = S."OWNER", "CREDIT" = S."CREDIT"
WHEN NOT MATCHED
THEN INSERT ("ID", "OWNER", "CREDIT")
VALUES (S."ID", S."OWNER", S."CREDIT");

-- A partial row that has no value for the required column OWNER. It can only update a row that
-- exists.
UPDATE "APP"."ACCOUNTS" SET "NAME" = ?, "CREDIT" = ? WHERE "ID" = ?;

-- A partial row that has only its key, where OWNER is required. It checks that the row exists.
UPDATE "APP"."ACCOUNTS" SET "ID" = ? WHERE "ID" = ?;

-- An insert or an update, under sink.version-column.
MERGE INTO "APP"."STOCK" AS T
USING (VALUES (CAST(? AS INTEGER), CAST(? AS INTEGER), CAST(? AS INTEGER), CAST(? AS INTEGER)))
AS S ("ID", "SHELF", "AMOUNT", "VERSION")
ON T."ID" = S."ID"
WHEN MATCHED AND (T."VERSION" IS NULL OR T."VERSION" < S."VERSION")
THEN UPDATE SET "SHELF" = S."SHELF", "AMOUNT" = S."AMOUNT", "VERSION" = S."VERSION"
WHEN NOT MATCHED
THEN INSERT ("ID", "SHELF", "AMOUNT", "VERSION")
VALUES (S."ID", S."SHELF", S."AMOUNT", S."VERSION");

-- A partial row that has no value for the required column SHELF, under sink.version-column. The
-- version is tested in SET, so that a count of 0 means that the row is missing.
UPDATE "APP"."STOCK" SET "AMOUNT" = CASE WHEN "VERSION" IS NULL
    OR "VERSION" < ? THEN CAST(? AS INTEGER) ELSE "AMOUNT" END,
    "VERSION" = CASE WHEN "VERSION" IS NULL
    OR "VERSION" < ? THEN CAST(? AS INTEGER) ELSE "VERSION" END
WHERE "ID" = ?;

-- A delete under sink.version-column, with a version and without one.
DELETE FROM "APP"."STOCK" WHERE "ID" = ? AND ("VERSION" IS NULL OR "VERSION" <= ?);
DELETE FROM "APP"."STOCK" WHERE "ID" = ?;

-- An insert or an update, under sink.deletes soft, sink.version-column and all the sink.metadata
-- options. ORIGIN names the source table and is part of the key.
MERGE INTO "APP"."USERS" AS T
USING (VALUES (CAST(? AS INTEGER), CAST(? AS INTEGER), CAST(? AS VARCHAR(6 OCTETS)),
    CAST(? AS VARCHAR(100 OCTETS)), CAST(? AS TIMESTAMP(6)), CAST(? AS BOOLEAN)))
AS S ("ID", "VERSION", "OP", "ORIGIN", "CHANGED_AT", "IS_DELETED")
ON T."ID" = S."ID" AND T."ORIGIN" = S."ORIGIN"
WHEN MATCHED AND (T."VERSION" IS NULL OR T."VERSION" < S."VERSION")
THEN UPDATE SET "VERSION" = S."VERSION", "OP" = S."OP", "CHANGED_AT" = S."CHANGED_AT",
    "IS_DELETED" = S."IS_DELETED"
WHEN NOT MATCHED
THEN INSERT ("ID", "VERSION", "OP", "ORIGIN", "CHANGED_AT", "IS_DELETED")
VALUES (S."ID", S."VERSION", S."OP", S."ORIGIN", S."CHANGED_AT", S."IS_DELETED");

-- A delete under the same options, without a version and with one.
UPDATE "APP"."USERS" SET "OP" = ?, "CHANGED_AT" = ?, "IS_DELETED" = ?
WHERE "ID" = ? AND "ORIGIN" = ?;
UPDATE "APP"."USERS" SET "VERSION" = ?, "OP" = ?, "CHANGED_AT" = ?, "IS_DELETED" = ?
WHERE "ID" = ? AND "ORIGIN" = ? AND ("VERSION" IS NULL OR "VERSION" <= ?);

-- An insert or an update, under sink.skip-unchanged. The operation and source time columns, OP and
-- CHANGED_AT, are not compared. The lengths tell apart values that differ only in trailing blanks.
MERGE INTO "APP"."PRICES" AS T
USING (VALUES (CAST(? AS INTEGER), CAST(? AS VARCHAR(40 OCTETS)), CAST(? AS CHAR(3 OCTETS)),
    CAST(? AS VARBINARY(8)), CAST(? AS VARCHAR(6 OCTETS)), CAST(? AS TIMESTAMP(6))))
AS S ("ID", "NAME", "CODE", "HASH", "OP", "CHANGED_AT")
ON T."ID" = S."ID"
WHEN MATCHED AND (T."NAME" IS DISTINCT FROM S."NAME" OR LENGTH(T."NAME") <> LENGTH(S."NAME")
    OR T."CODE" IS DISTINCT FROM S."CODE" OR T."HASH" IS DISTINCT FROM S."HASH"
    OR LENGTH(T."HASH") <> LENGTH(S."HASH"))
THEN UPDATE SET "NAME" = S."NAME", "CODE" = S."CODE", "HASH" = S."HASH", "OP" = S."OP",
    "CHANGED_AT" = S."CHANGED_AT"
WHEN NOT MATCHED
THEN INSERT ("ID", "NAME", "CODE", "HASH", "OP", "CHANGED_AT")
VALUES (S."ID", S."NAME", S."CODE", S."HASH", S."OP", S."CHANGED_AT");

-- An insert or an update, under both sink.skip-unchanged and sink.version-column.
MERGE INTO "APP"."RATES" AS T
USING (VALUES (CAST(? AS INTEGER), CAST(? AS INTEGER), CAST(? AS VARCHAR(6 OCTETS)),
    CAST(? AS TIMESTAMP(6))))
AS S ("ID", "VERSION", "OP", "CHANGED_AT")
ON T."ID" = S."ID"
WHEN MATCHED AND (T."VERSION" IS NULL OR T."VERSION" < S."VERSION")
    AND (T."VERSION" IS DISTINCT FROM S."VERSION")
THEN UPDATE SET "VERSION" = S."VERSION", "OP" = S."OP", "CHANGED_AT" = S."CHANGED_AT"
WHEN NOT MATCHED
THEN INSERT ("ID", "VERSION", "OP", "CHANGED_AT")
VALUES (S."ID", S."VERSION", S."OP", S."CHANGED_AT");

-- Under sink.skip-unchanged, a row with a LOB or XML value always counts as changed.
MERGE INTO "APP"."DOCUMENTS" AS T
USING (VALUES (CAST(? AS INTEGER), CAST(? AS CLOB(1048576 OCTETS)),
    CAST(? AS VARCHAR(6 OCTETS)), CAST(? AS TIMESTAMP(6))))
AS S ("ID", "BODY", "OP", "CHANGED_AT")
ON T."ID" = S."ID"
WHEN MATCHED
THEN UPDATE SET "BODY" = S."BODY", "OP" = S."OP", "CHANGED_AT" = S."CHANGED_AT"
WHEN NOT MATCHED
THEN INSERT ("ID", "BODY", "OP", "CHANGED_AT")
VALUES (S."ID", S."BODY", S."OP", S."CHANGED_AT");

-- Under sink.skip-unchanged, a row with no column to compare always counts as changed.
MERGE INTO "APP"."FLAGS" AS T
USING (VALUES (CAST(? AS INTEGER), CAST(? AS VARCHAR(6 OCTETS)), CAST(? AS TIMESTAMP(6))))
AS S ("ID", "OP", "CHANGED_AT")
ON T."ID" = S."ID"
WHEN MATCHED
THEN UPDATE SET "OP" = S."OP", "CHANGED_AT" = S."CHANGED_AT"
WHEN NOT MATCHED
THEN INSERT ("ID", "OP", "CHANGED_AT")
VALUES (S."ID", S."OP", S."CHANGED_AT");

-- A MERGE casts each value to the type that its column has in the catalog. These are Booleans and
-- numbers.
MERGE INTO "APP"."NUMBERS" AS T
USING (VALUES (CAST(? AS INTEGER), CAST(? AS BOOLEAN), CAST(? AS SMALLINT), CAST(? AS BIGINT),
    CAST(? AS DECIMAL(12,2)), CAST(CAST(? AS VARCHAR(42)) AS DECFLOAT(16)),
    CAST(CAST(? AS VARCHAR(42)) AS DECFLOAT(34)), CAST(? AS REAL), CAST(? AS DOUBLE)))
AS S ("ID", "C1", "C2", "C3", "C4", "C5", "C6", "C7", "C8")
ON T."ID" = S."ID"
WHEN MATCHED
THEN UPDATE SET "C1" = S."C1", "C2" = S."C2", "C3" = S."C3", "C4" = S."C4", "C5" = S."C5",
    "C6" = S."C6", "C7" = S."C7", "C8" = S."C8"
WHEN NOT MATCHED
THEN INSERT ("ID", "C1", "C2", "C3", "C4", "C5", "C6", "C7", "C8")
VALUES (S."ID", S."C1", S."C2", S."C3", S."C4", S."C5", S."C6", S."C7", S."C8");

-- The casts for dates and times.
MERGE INTO "APP"."TIMES" AS T
USING (VALUES (CAST(? AS INTEGER), CAST(? AS DATE), CAST(? AS TIME), CAST(? AS TIMESTAMP(0)),
    CAST(? AS TIMESTAMP(6)), CAST(? AS TIMESTAMP(12))))
AS S ("ID", "C1", "C2", "C3", "C4", "C5")
ON T."ID" = S."ID"
WHEN MATCHED
THEN UPDATE SET "C1" = S."C1", "C2" = S."C2", "C3" = S."C3", "C4" = S."C4", "C5" = S."C5"
WHEN NOT MATCHED
THEN INSERT ("ID", "C1", "C2", "C3", "C4", "C5")
VALUES (S."ID", S."C1", S."C2", S."C3", S."C4", S."C5");

-- The casts for text in a UTF-8 database.
MERGE INTO "APP"."TEXTS" AS T
USING (VALUES (CAST(? AS INTEGER), CAST(? AS CHAR(3 OCTETS)), CAST(? AS VARCHAR(20 OCTETS)),
    CAST(? AS CLOB(1048576 OCTETS)), CAST(? AS CHAR(3 CODEUNITS32)),
    CAST(? AS VARCHAR(20 CODEUNITS32)), CAST(? AS CLOB(1000 CODEUNITS32)),
    CAST(? AS VARCHAR(32672 OCTETS)), CAST(? AS XML)))
AS S ("ID", "C1", "C2", "C3", "C4", "C5", "C6", "C7", "C8")
ON T."ID" = S."ID"
WHEN MATCHED
THEN UPDATE SET "C1" = S."C1", "C2" = S."C2", "C3" = S."C3", "C4" = S."C4", "C5" = S."C5",
    "C6" = S."C6", "C7" = S."C7", "C8" = S."C8"
WHEN NOT MATCHED
THEN INSERT ("ID", "C1", "C2", "C3", "C4", "C5", "C6", "C7", "C8")
VALUES (S."ID", S."C1", S."C2", S."C3", S."C4", S."C5", S."C6", S."C7", S."C8");

-- The casts for text in a database with another code page.
MERGE INTO "APP"."LATIN1" AS T
USING (VALUES (CAST(? AS INTEGER), CAST(? AS CHAR(3)), CAST(? AS VARCHAR(20)),
    CAST(? AS CLOB(1048576))))
AS S ("ID", "C1", "C2", "C3")
ON T."ID" = S."ID"
WHEN MATCHED
THEN UPDATE SET "C1" = S."C1", "C2" = S."C2", "C3" = S."C3"
WHEN NOT MATCHED
THEN INSERT ("ID", "C1", "C2", "C3")
VALUES (S."ID", S."C1", S."C2", S."C3");

-- The casts for graphic strings.
MERGE INTO "APP"."GRAPHICS" AS T
USING (VALUES (CAST(? AS INTEGER), CAST(? AS GRAPHIC(3 CODEUNITS16)),
    CAST(? AS VARGRAPHIC(20 CODEUNITS16)), CAST(? AS DBCLOB(1000 CODEUNITS16)),
    CAST(? AS GRAPHIC(3 CODEUNITS32)), CAST(? AS VARGRAPHIC(20 CODEUNITS32)),
    CAST(? AS DBCLOB(1000 CODEUNITS32)), CAST(? AS VARGRAPHIC(16336 CODEUNITS16))))
AS S ("ID", "C1", "C2", "C3", "C4", "C5", "C6", "C7")
ON T."ID" = S."ID"
WHEN MATCHED
THEN UPDATE SET "C1" = S."C1", "C2" = S."C2", "C3" = S."C3", "C4" = S."C4", "C5" = S."C5",
    "C6" = S."C6", "C7" = S."C7"
WHEN NOT MATCHED
THEN INSERT ("ID", "C1", "C2", "C3", "C4", "C5", "C6", "C7")
VALUES (S."ID", S."C1", S."C2", S."C3", S."C4", S."C5", S."C6", S."C7");

-- The casts for binary strings.
MERGE INTO "APP"."BYTES" AS T
USING (VALUES (CAST(? AS INTEGER), CAST(? AS BINARY(16)), CAST(? AS VARBINARY(20)),
    CAST(? AS BLOB(1048576)), CAST(? AS CHAR(16) FOR BIT DATA),
    CAST(? AS VARCHAR(20) FOR BIT DATA), CAST(? AS VARCHAR(32672) FOR BIT DATA)))
AS S ("ID", "C1", "C2", "C3", "C4", "C5", "C6")
ON T."ID" = S."ID"
WHEN MATCHED
THEN UPDATE SET "C1" = S."C1", "C2" = S."C2", "C3" = S."C3", "C4" = S."C4", "C5" = S."C5",
    "C6" = S."C6"
WHEN NOT MATCHED
THEN INSERT ("ID", "C1", "C2", "C3", "C4", "C5", "C6")
VALUES (S."ID", S."C1", S."C2", S."C3", S."C4", S."C5", S."C6");

-- Sent for each row of an UPDATE that stands in for a MERGE, if the batch does not say how many rows
-- it changed. A row that is not found is a bad row.
SELECT 1 FROM "APP"."STOCK" WHERE "ID" = ?;
