// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.sql;

import java.sql.SQLException;
import java.util.Arrays;
import org.apache.flink.annotation.Internal;

/** Db2's data types, each with the H2 type that stores it. */
@Internal
public enum SqlTypeKind {
    BOOLEAN(Family.BOOLEAN, "BOOLEAN", 1, 0),
    SMALLINT(Family.NUMBER, "SMALLINT", 2, 0),
    INTEGER(Family.NUMBER, "INTEGER", 4, 0),
    BIGINT(Family.NUMBER, "BIGINT", 8, 0),
    DECIMAL(Family.NUMBER, "DECIMAL", 5, 31),
    DECFLOAT(Family.NUMBER, "DECFLOAT", 34, 34),
    REAL(Family.NUMBER, "REAL", 4, 0),
    DOUBLE(Family.NUMBER, "DOUBLE PRECISION", 8, 0),
    DATE(Family.DATETIME, "DATE", 4, 0),
    TIME(Family.TIME, "TIME", 3, 0),
    TIMESTAMP(Family.DATETIME, "TIMESTAMP", 6, 12),
    CHARACTER(Family.TEXT, "CHAR", 1, 255),
    VARCHAR(Family.TEXT, "VARCHAR", 0, 32_672),
    LONG_VARCHAR(Family.TEXT, "VARCHAR", 32_700, 0),
    CLOB(Family.TEXT, "CLOB", 1 << 20, Integer.MAX_VALUE),
    GRAPHIC(Family.GRAPHIC, "CHAR", 1, 127),
    VARGRAPHIC(Family.GRAPHIC, "VARCHAR", 0, 16_336),
    LONG_VARGRAPHIC(Family.GRAPHIC, "VARCHAR", 16_350, 0),
    DBCLOB(Family.GRAPHIC, "CLOB", 1 << 20, Integer.MAX_VALUE / 2),
    BINARY(Family.BYTES, "BINARY", 1, 255),
    VARBINARY(Family.BYTES, "VARBINARY", 0, 32_672),
    BLOB(Family.BYTES, "BLOB", 1 << 20, Integer.MAX_VALUE),
    XML(Family.XML, "CLOB", 0, 0);

    /** Types between which a column can be altered. */
    public enum Family {
        BOOLEAN,
        NUMBER,
        DATETIME,
        TIME,
        TEXT,
        GRAPHIC,
        BYTES,
        XML
    }

    public final Family family;
    final String h2Name;
    final int defaultLength;

    /** Zero for a type that takes no length. */
    public final int maxLength;

    SqlTypeKind(Family family, String h2Name, int defaultLength, int maxLength) {
        this.family = family;
        this.h2Name = h2Name;
        this.defaultLength = defaultLength;
        this.maxLength = maxLength;
    }

    public String db2Name() {
        return name().replace('_', ' ');
    }

    public boolean isLob() {
        return h2Name.endsWith("LOB");
    }

    public boolean isVarying() {
        return h2Name.startsWith("VAR");
    }

    public boolean isString() {
        return family == Family.TEXT || family == Family.GRAPHIC || family == Family.BYTES;
    }

    static SqlTypeKind read(SqlTokens sql) throws SQLException {
        if (sql.accept("CHARACTER", "VARYING") || sql.accept("CHAR", "VARYING")) {
            return VARCHAR;
        }
        String word = sql.accept("LONG") ? "LONG_" + sql.next() : sql.next();
        switch (word) {
            case "INT":
                return INTEGER;
            case "DEC":
            case "NUMERIC":
                return DECIMAL;
            case "CHAR":
                return CHARACTER;
            case "FLOAT":
                return sql.startsWith("(") && sql.group().number() <= 24 ? REAL : DOUBLE;
            case "DOUBLE":
                sql.accept("PRECISION");
                return DOUBLE;
            default:
                return Arrays.stream(values())
                        .filter(kind -> kind.name().equals(word))
                        .findFirst()
                        .orElseThrow(() -> SqlCode.UNDEFINED_NAME.error(word));
        }
    }
}
