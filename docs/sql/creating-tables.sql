-- The sink creates a missing table when it first meets the source table, unless
-- sink.schema-save-mode forbids that. It sends three statements in one transaction. VOLATILE makes
-- Db2 use the key's index even while the table is small. The comment marks the table as one that
-- the sink may alter to fit its source.

-- A table with a key.
CREATE TABLE "APP"."ORDERS" ("ID" INTEGER NOT NULL,
    "NAME" VARCHAR(40 OCTETS),
    PRIMARY KEY ("ID") ENFORCED) ORGANIZE BY ROW;
ALTER TABLE "APP"."ORDERS" VOLATILE;
COMMENT ON TABLE "APP"."ORDERS" IS 'Created by flink-connector-db2';

-- A table with no key.
CREATE TABLE "APP"."EVENTS" ("ID" INTEGER NOT NULL, "NAME" VARCHAR(40 OCTETS)) ORGANIZE BY ROW;
ALTER TABLE "APP"."EVENTS" VOLATILE;
COMMENT ON TABLE "APP"."EVENTS" IS 'Created by flink-connector-db2';

-- A table with every source type. Each column is named after its source type and size. A column in
-- which only nulls were seen is not created yet.
CREATE TABLE "APP"."TYPES" ("ID" INTEGER NOT NULL,
    "BOOLEAN" BOOLEAN,
    "SMALLINT" SMALLINT,
    "BIGINT" BIGINT,
    "DECIMAL_12_2" DECIMAL(12,2),
    "DECIMAL_3_5" DECIMAL(5,5),
    "DECIMAL_3_MINUS_2" DECIMAL(5,0),
    "DECIMAL_65_30" DECFLOAT(34),
    "DECIMAL" DECFLOAT(34),
    "REAL" REAL,
    "DOUBLE" DOUBLE,
    "STRING_0" VARCHAR(1 OCTETS),
    "STRING_10" VARCHAR(40 OCTETS),
    "STRING_9000" CLOB(36000 OCTETS) INLINE LENGTH 512,
    "STRING" VARCHAR(32672 OCTETS),
    "TEXT" CLOB(1073741824 OCTETS) INLINE LENGTH 512,
    "BYTES_16" VARBINARY(16),
    "BYTES_40000" BLOB(40000) INLINE LENGTH 512,
    "BYTES" BLOB(1073741824) INLINE LENGTH 512,
    "BLOB" BLOB(1073741824) INLINE LENGTH 512,
    "DATE" DATE,
    "TIME" TIME,
    "TIMESTAMP_0" TIMESTAMP(0),
    "INSTANT_6" TIMESTAMP(6),
    PRIMARY KEY ("ID") ENFORCED) ORGANIZE BY ROW;
ALTER TABLE "APP"."TYPES" VOLATILE;
COMMENT ON TABLE "APP"."TYPES" IS 'Created by flink-connector-db2';

-- A table with every kind of default. These are the only values from a source that become SQL text.
CREATE TABLE "APP"."DEFAULTS" ("ID" INTEGER NOT NULL,
    "YES" BOOLEAN NOT NULL DEFAULT TRUE,
    "NO" BOOLEAN DEFAULT FALSE,
    "INTEGER" INTEGER DEFAULT -1,
    "DECIMAL" DECIMAL(12,8) DEFAULT 0.00000001,
    "DECFLOAT" DECFLOAT(34) DEFAULT 0.00000001,
    "REAL" REAL DEFAULT 1.5,
    "DOUBLE" DOUBLE DEFAULT 1.0E-5,
    "STRING" VARCHAR(40 OCTETS) DEFAULT 'it''s café',
    "BYTES" VARBINARY(2) DEFAULT BX'0aff',
    "DATE" DATE DEFAULT '2024-02-29',
    "TIME" TIME DEFAULT '13:45:00',
    "TIMESTAMP_0" TIMESTAMP(0) DEFAULT '2024-02-29 13:45:30',
    "TIMESTAMP_12" TIMESTAMP(12) DEFAULT '2024-02-29 13:45:30.000000000',
    "INSTANT_3" TIMESTAMP(3) DEFAULT '1970-01-01 00:00:00.005',
    "NOW" TIMESTAMP(6) DEFAULT CURRENT TIMESTAMP,
    PRIMARY KEY ("ID") ENFORCED) ORGANIZE BY ROW;
ALTER TABLE "APP"."DEFAULTS" VOLATILE;
COMMENT ON TABLE "APP"."DEFAULTS" IS 'Created by flink-connector-db2';

-- A default is left out if it is on a key or a LOB, is longer than 250 bytes or does not fit its
-- column. So is the current time as the default of a column that is not a TIMESTAMP.
CREATE TABLE "APP"."NO_DEFAULTS" ("ID" INTEGER NOT NULL,
    "LOB" CLOB(1073741824 OCTETS) INLINE LENGTH 1536,
    "TOO_LONG" VARCHAR(1200 OCTETS),
    "NOT_A_NUMBER" INTEGER,
    "TODAY" DATE,
    PRIMARY KEY ("ID") ENFORCED) ORGANIZE BY ROW;
ALTER TABLE "APP"."NO_DEFAULTS" VOLATILE;
COMMENT ON TABLE "APP"."NO_DEFAULTS" IS 'Created by flink-connector-db2';

-- A type from sink.column-types is sent exactly as the user wrote it, and gets no default.
CREATE TABLE "APP"."PRICES" ("ID" INTEGER NOT NULL,
    "AMOUNT" decimal(9, 2) NOT NULL,
    "BODY" XML,
    PRIMARY KEY ("ID") ENFORCED) ORGANIZE BY ROW;
ALTER TABLE "APP"."PRICES" VOLATILE;
COMMENT ON TABLE "APP"."PRICES" IS 'Created by flink-connector-db2';

-- A table under sink.table-space and sink.identifier-case preserve. Quotes in names are doubled.
CREATE TABLE "app"."it's ""odd""" ("id" INTEGER NOT NULL,
    "select" INTEGER,
    "Café?" INTEGER,
    PRIMARY KEY ("id") ENFORCED) ORGANIZE BY ROW IN "USERSPACE1";
ALTER TABLE "app"."it's ""odd""" VOLATILE;
COMMENT ON TABLE "app"."it's ""odd""" IS 'Created by flink-connector-db2';

-- A key that is too long for the largest page, here of 4 KB, is shortened. URL would need 4000
-- bytes.
CREATE TABLE "APP"."LONG_KEY" ("NAME" VARCHAR(40 OCTETS) NOT NULL,
    "URL" VARCHAR(976 OCTETS) NOT NULL,
    PRIMARY KEY ("URL", "NAME") ENFORCED) ORGANIZE BY ROW;
ALTER TABLE "APP"."LONG_KEY" VOLATILE;
COMMENT ON TABLE "APP"."LONG_KEY" IS 'Created by flink-connector-db2';

-- A key that is too long for the smallest page goes into the first table space that can hold it.
CREATE TABLE "APP"."LONGER_KEY" ("NAME" VARCHAR(40 OCTETS) NOT NULL,
    "URL" VARCHAR(1200 OCTETS) NOT NULL,
    PRIMARY KEY ("URL", "NAME") ENFORCED) ORGANIZE BY ROW IN "USERSPACE8K";
ALTER TABLE "APP"."LONGER_KEY" VOLATILE;
COMMENT ON TABLE "APP"."LONGER_KEY" IS 'Created by flink-connector-db2';

-- If Db2 then finds the row too wide for that table space, the sink tries again in the one with the
-- largest pages.
CREATE TABLE "APP"."LONG_KEY_AND_ROW" ("NAME" VARCHAR(40 OCTETS) NOT NULL,
    "URL" VARCHAR(1200 OCTETS) NOT NULL,
    "BODY" VARCHAR(12000 OCTETS),
    PRIMARY KEY ("URL", "NAME") ENFORCED) ORGANIZE BY ROW IN "USERSPACE8K";
CREATE TABLE "APP"."LONG_KEY_AND_ROW" ("NAME" VARCHAR(40 OCTETS) NOT NULL,
    "URL" VARCHAR(1200 OCTETS) NOT NULL,
    "BODY" VARCHAR(12000 OCTETS),
    PRIMARY KEY ("URL", "NAME") ENFORCED) ORGANIZE BY ROW IN "USERSPACE32K";
ALTER TABLE "APP"."LONG_KEY_AND_ROW" VOLATILE;
COMMENT ON TABLE "APP"."LONG_KEY_AND_ROW" IS 'Created by flink-connector-db2';

-- If Db2 finds a row too wide, as it may without extended_row_sz, the sink tries again with LOBs
-- for strings of unknown length.
CREATE TABLE "APP"."WIDE" ("ID" INTEGER NOT NULL,
    "C1" VARCHAR(32672 OCTETS),
    "C2" VARCHAR(32672 OCTETS),
    PRIMARY KEY ("ID") ENFORCED) ORGANIZE BY ROW;
CREATE TABLE "APP"."WIDE" ("ID" INTEGER NOT NULL,
    "C1" CLOB(1073741824 OCTETS),
    "C2" CLOB(1073741824 OCTETS),
    PRIMARY KEY ("ID") ENFORCED) ORGANIZE BY ROW;
ALTER TABLE "APP"."WIDE" VOLATILE;
COMMENT ON TABLE "APP"."WIDE" IS 'Created by flink-connector-db2';

-- Where a row would exceed even the limit of extended_row_sz, the widest strings are LOBs from the
-- start.
CREATE TABLE "APP"."VERY_WIDE" ("ID" INTEGER NOT NULL,
    "C1" VARCHAR(32672 OCTETS),
    "C2" VARCHAR(32672 OCTETS),
    "C3" VARCHAR(32672 OCTETS),
    "C4" VARCHAR(32672 OCTETS),
    "C5" VARCHAR(32672 OCTETS),
    "C6" VARCHAR(32672 OCTETS),
    "C7" VARCHAR(32672 OCTETS),
    "C8" VARCHAR(32672 OCTETS),
    "C9" VARCHAR(32672 OCTETS),
    "C10" VARCHAR(32672 OCTETS),
    "C11" VARCHAR(32672 OCTETS),
    "C12" VARCHAR(32672 OCTETS),
    "C13" VARCHAR(32672 OCTETS),
    "C14" VARCHAR(32672 OCTETS),
    "C15" VARCHAR(32672 OCTETS),
    "C16" VARCHAR(32672 OCTETS),
    "C17" VARCHAR(32672 OCTETS),
    "C18" VARCHAR(32672 OCTETS),
    "C19" VARCHAR(32672 OCTETS),
    "C20" VARCHAR(32672 OCTETS),
    "C21" VARCHAR(32672 OCTETS),
    "C22" VARCHAR(32672 OCTETS),
    "C23" VARCHAR(32672 OCTETS),
    "C24" VARCHAR(32672 OCTETS),
    "C25" VARCHAR(32672 OCTETS),
    "C26" VARCHAR(32672 OCTETS),
    "C27" VARCHAR(32672 OCTETS),
    "C28" VARCHAR(32672 OCTETS),
    "C29" VARCHAR(32672 OCTETS),
    "C30" VARCHAR(32672 OCTETS),
    "C31" VARCHAR(32672 OCTETS),
    "C32" VARCHAR(32672 OCTETS),
    "C33" CLOB(1073741824 OCTETS) INLINE LENGTH 1024,
    PRIMARY KEY ("ID") ENFORCED) ORGANIZE BY ROW;
ALTER TABLE "APP"."VERY_WIDE" VOLATILE;
COMMENT ON TABLE "APP"."VERY_WIDE" IS 'Created by flink-connector-db2';
