// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.sql;

import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.internal.sql.Db2Type.Kind;
import io.github.flinkdb2.internal.sql.Db2Type.Units;

/** Reads types as tests write them: DECIMAL(10/2), VARCHAR(8), or VARCHAR(8/CODEUNITS32). */
public final class Db2Types {
    private Db2Types() {}

    public static Db2Type db2(String text) {
        String[] parts = text.split("[(/)]");
        Kind kind = Kind.valueOf(parts[0]);
        int size = parts.length > 1 ? Integer.parseInt(parts[1]) : 0;
        return switch (kind) {
            case TIMESTAMP -> Db2Type.of(kind, 0, size);
            case DECIMAL -> Db2Type.of(kind, size, Integer.parseInt(parts[2]));
            case CHARACTER, VARCHAR, CLOB ->
                    new Db2Type(
                            kind,
                            size,
                            0,
                            parts.length > 2 ? Units.valueOf(parts[2]) : Units.OCTETS);
            case GRAPHIC, VARGRAPHIC, DBCLOB -> new Db2Type(kind, size, 0, Units.CODEUNITS16);
            case BINARY, VARBINARY, BLOB -> new Db2Type(kind, size, 0, Units.BYTES);
            default -> Db2Type.of(kind, size, 0);
        };
    }

    public static ColumnType source(String text) {
        String[] parts = text.split("[(/)]");
        ColumnType.Kind kind = ColumnType.Kind.valueOf(parts[0]);
        int size = parts.length > 1 ? Integer.parseInt(parts[1]) : ColumnType.UNKNOWN_SIZE;
        return switch (kind) {
            case TIMESTAMP -> ColumnType.timestamp(size);
            case INSTANT -> ColumnType.instant(size);
            default -> ColumnType.of(kind, size, parts.length > 2 ? Integer.parseInt(parts[2]) : 0);
        };
    }
}
