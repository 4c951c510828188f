-- Every job and every db2-sync command sends these statements as it needs them. The other files
-- leave them out. Where a catalog query has two markers, they are the schema and the name of a
-- table.

-- Sent on each new connection. The number is connection.lock-timeout, rounded up to whole seconds:
-- here its default, and 4500 ms.
SET CURRENT LOCK TIMEOUT 60;
SET CURRENT LOCK TIMEOUT 5;

-- Reads the database's configuration, such as the sizes of its lock list and log. The sink goes on
-- if the user may not read the view.
SELECT NAME, VALUE, VALUE_FLAGS FROM SYSIBMADM.DBCFG;

-- Finds the schema of a table whose name gives none.
SELECT CURRENT SCHEMA FROM SYSIBM.SYSDUMMY1;

-- Finds whether a table exists, whether the sink created it, and whether it has foreign keys, is
-- organized by column or is a temporal table.
SELECT REMARKS, PARENTS, CHILDREN, SELFREFS, TABLEORG, TEMPORALTYPE
FROM SYSCAT.TABLES
WHERE TABSCHEMA = ? AND TABNAME = ?;

-- Reads the columns and the primary key of a table that exists.
SELECT COLNAME, TYPENAME, LENGTH, SCALE, TYPESTRINGUNITS, STRINGUNITSLENGTH, CODEPAGE, NULLS,
    DEFAULT, KEYSEQ, GENERATED, IDENTITY
FROM SYSCAT.COLUMNS
WHERE TABSCHEMA = ? AND TABNAME = ?
ORDER BY COLNO;

-- Reads the unique indexes of a table that exists, without those that Db2 keeps for itself.
SELECT I.INDNAME, C.COLNAME
FROM SYSCAT.INDEXES I
JOIN SYSCAT.INDEXCOLUSE C
ON C.INDSCHEMA = I.INDSCHEMA AND C.INDNAME = I.INDNAME
WHERE I.TABSCHEMA = ? AND I.TABNAME = ? AND I.UNIQUERULE <> 'D' AND C.COLORDER <> 'I'
    AND I.INDEXTYPE NOT IN ('XPTH', 'XRGN', 'XVIP', 'CPMA', 'MDST');

-- Sent if a table has no columns in the catalog. The sink refuses the table if it is an alias.
SELECT TYPE FROM SYSCAT.TABLES WHERE TABSCHEMA = ? AND TABNAME = ?;

-- Sent before a writer uses a table, unless sink.schema-save-mode is ignore. It finds whether the
-- table needs a REORG. The sink goes on if the user may not call the function.
SELECT REORG_PENDING
FROM TABLE(SYSPROC.ADMIN_GET_TAB_INFO(CAST(? AS VARCHAR(128)), CAST(? AS VARCHAR(128)))) AS T;

-- Reads the page sizes before a table is created, and for db2-sync check.
SELECT TBSPACE, PAGESIZE
FROM SYSCAT.TABLESPACES
WHERE DATATYPE IN ('A', 'L')
ORDER BY PAGESIZE, TBSPACEID;
