// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Rewrites Db2's expressions as H2's, and notes the type that each marker is cast to. */
@Internal
public final class Translator {

    private static final Map<String, String> REGISTERS =
            Map.of("TIMESTAMP", "LOCALTIMESTAMP", "DATE", "CURRENT_DATE", "TIME", "LOCALTIME");

    private final String currentSchema;
    private final List<@Nullable Db2Type> markers = new ArrayList<>();

    public Translator(String currentSchema) {
        this.currentSchema = currentSchema;
    }

    /** One entry for each marker met so far: null for an untyped one. */
    List<@Nullable Db2Type> markers() {
        return markers;
    }

    /** Translates the remaining tokens. Markers are numbered, so that a rewrite may repeat one. */
    public String translate(Tokens sql) throws SQLException {
        StringJoiner out = new StringJoiner(" ");
        while (sql.hasNext()) {
            out.add(translateNext(sql));
        }
        return out.toString();
    }

    private String translateNext(Tokens sql) throws SQLException {
        String token = sql.next();
        switch (token) {
            case "?":
                return marker(null);
            case ";":
                throw sql.unexpected();
            case "CAST":
            case "XMLSERIALIZE":
                return cast(sql.group());
            case "XMLPARSE":
                Tokens document = sql.group();
                document.expect("DOCUMENT");
                return translate(document.until("PRESERVE", "STRIP"));
            case "CURRENT":
                if (sql.accept("SCHEMA")) {
                    return Tokens.literal(currentSchema);
                }
                return REGISTERS.containsKey(sql.peek())
                        ? requireNonNull(REGISTERS.get(sql.next()))
                        : token;
            case "CURRENT_TIMESTAMP":
                return "LOCALTIMESTAMP";
            case "TABLE":
                return sql.startsWith("(") ? tableFunction(sql.group()) : token;
            default:
                return withoutDb2Prefix(token);
        }
    }

    private static String withoutDb2Prefix(String token) {
        boolean binary = token.regionMatches(true, 0, "BX'", 0, 3);
        return binary || token.regionMatches(true, 0, "G'", 0, 2) ? token.substring(1) : token;
    }

    private String marker(@Nullable Db2Type type) {
        markers.add(type);
        return "?" + markers.size();
    }

    private String cast(Tokens inside) throws SQLException {
        inside.accept("CONTENT");
        Tokens operand = inside.until("AS");
        inside.expect("AS");
        Db2Type type = Db2Type.read(inside);
        inside.expectEnd();
        if (operand.toString().equals("?")) {
            return "CAST(" + marker(type) + " AS " + type.h2MarkerType() + ")";
        }
        return "CAST(" + translate(operand) + " AS " + type.h2Type() + ")";
    }

    private String tableFunction(Tokens inside) throws SQLException {
        if (!inside.accept("SYSPROC", ".", "ADMIN_GET_TAB_INFO")) {
            return "(" + translate(inside) + ")";
        }
        Tokens arguments = inside.group();
        String schema = translate(arguments.until(","));
        arguments.expect(",");
        return "(SELECT * FROM SYSIBMADM.ADMINTABINFO WHERE TABSCHEMA = "
                + schema
                + " AND TABNAME = "
                + translate(arguments)
                + ")";
    }
}
