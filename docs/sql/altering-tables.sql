-- The sink sends these statements when a table no longer fits its source, under
-- sink.schema-change.behavior lenient. All ALTERs for one change of a table are in one transaction.
-- In a table that the user created, a column is changed only after the source has changed it.

-- Sent before the ALTERs and before a REORG, since a waiting ALTER holds up every other user of the
-- table.
SET CURRENT LOCK TIMEOUT 2;

-- The source has a new column. Without a default it is nullable, even where the source requires a
-- value.
ALTER TABLE "APP"."ORDERS" ADD COLUMN "NAME" VARCHAR(40 OCTETS);
ALTER TABLE "APP"."ORDERS" ADD COLUMN "REQUIRED" INTEGER;

-- The source has a new column with a default.
ALTER TABLE "APP"."ORDERS" ADD COLUMN "AMOUNT" INTEGER NOT NULL DEFAULT 0;
ALTER TABLE "APP"."ORDERS" ADD COLUMN "STATE" VARCHAR(40 OCTETS) DEFAULT 'new';

-- The source has a new column whose type sink.column-types gives.
ALTER TABLE "APP"."ORDERS" ADD COLUMN "BODY" XML;

-- The source has a new string column of unknown length. If Db2 finds the row too wide, the sink
-- tries again with a LOB.
ALTER TABLE "APP"."NARROW" ADD COLUMN "NOTE" VARCHAR(32672 OCTETS);
ALTER TABLE "APP"."NARROW" ADD COLUMN "NOTE" CLOB(1073741824 OCTETS);

-- The source has made a column nullable.
ALTER TABLE "APP"."ACCOUNTS" ALTER COLUMN "OWNER" DROP NOT NULL;

-- The source has dropped a required column, which stays in Db2.
ALTER TABLE "APP"."ACCOUNTS" ALTER COLUMN "CREDIT" DROP NOT NULL;

-- The source type of a number has become wider. Each column is named after the type that it had.
ALTER TABLE "APP"."TYPES" ALTER COLUMN "WAS_SMALLINT" SET DATA TYPE BIGINT;
ALTER TABLE "APP"."TYPES" ALTER COLUMN "WAS_INTEGER" SET DATA TYPE DECIMAL(12,2);
ALTER TABLE "APP"."TYPES" ALTER COLUMN "WAS_BIGINT" SET DATA TYPE DECFLOAT(34);
ALTER TABLE "APP"."TYPES" ALTER COLUMN "WAS_DECIMAL" SET DATA TYPE DECIMAL(7,4);
ALTER TABLE "APP"."TYPES" ALTER COLUMN "WAS_DECFLOAT_16" SET DATA TYPE DECFLOAT(34);
ALTER TABLE "APP"."TYPES" ALTER COLUMN "WAS_REAL" SET DATA TYPE DOUBLE;

-- The source type of a date or a timestamp has become more precise.
ALTER TABLE "APP"."TYPES" ALTER COLUMN "WAS_DATE" SET DATA TYPE TIMESTAMP(3);
ALTER TABLE "APP"."TYPES" ALTER COLUMN "WAS_TIMESTAMP_0" SET DATA TYPE TIMESTAMP(6);

-- The source type of a string has become longer. The column keeps its units, and a fixed length
-- becomes a varying one.
ALTER TABLE "APP"."TYPES" ALTER COLUMN "WAS_CHAR" SET DATA TYPE VARCHAR(40 OCTETS);
ALTER TABLE "APP"."TYPES" ALTER COLUMN "WAS_CODEUNITS32" SET DATA TYPE VARCHAR(10 CODEUNITS32);
ALTER TABLE "APP"."TYPES" ALTER COLUMN "WAS_GRAPHIC" SET DATA TYPE VARGRAPHIC(20 CODEUNITS16);
ALTER TABLE "APP"."TYPES" ALTER COLUMN "WAS_BINARY" SET DATA TYPE VARBINARY(16);
ALTER TABLE "APP"."TYPES" ALTER COLUMN "WAS_BIT_DATA" SET DATA TYPE VARCHAR(16) FOR BIT DATA;

-- The source type of a string has become longer, in a database whose code page is not UTF-8.
ALTER TABLE "APP"."LATIN1" ALTER COLUMN "NAME" SET DATA TYPE VARCHAR(80);

-- The source type has become a LOB. A VARCHAR cannot become one in place, so it grows to its limit.
ALTER TABLE "APP"."TYPES" ALTER COLUMN "WAS_VARCHAR" SET DATA TYPE VARCHAR(32672 OCTETS);

-- The source type of a key column has become longer. The column grows only as far as a 4 KB page
-- allows.
ALTER TABLE "APP"."URLS" ALTER COLUMN "URL" SET DATA TYPE VARCHAR(1020 OCTETS);

-- The source type of a LOB has become longer.
ALTER TABLE "APP"."TYPES" ALTER COLUMN "WAS_CLOB" SET DATA TYPE CLOB(1073741824 OCTETS);
ALTER TABLE "APP"."TYPES" ALTER COLUMN "WAS_DBCLOB" SET DATA TYPE DBCLOB(536870912 CODEUNITS16);
ALTER TABLE "APP"."TYPES" ALTER COLUMN "WAS_BLOB" SET DATA TYPE BLOB(1073741824);

-- Sent when Db2 reports that a table is waiting for a REORG.
CALL SYSPROC.ADMIN_CMD(?);

-- These commands are the parameter of that call. They are not sent as statements.
REORG TABLE "APP"."ACCOUNTS";
REORG TABLE "APP"."TYPES";
