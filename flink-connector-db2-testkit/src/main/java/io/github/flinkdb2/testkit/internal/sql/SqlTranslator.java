// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.sql;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Rewrites Db2's expressions as H2's, and notes the type that each marker is cast to. */
@Internal
public final class SqlTranslator {

    private final String currentSchema;
    private final List<@Nullable SqlDataType> markers = new ArrayList<>();

    public SqlTranslator(String currentSchema) {
        this.currentSchema = currentSchema;
    }

    /** One entry for each marker met so far: null for an untyped one. */
    List<@Nullable SqlDataType> markers() {
        return markers;
    }

    /** Translates the remaining tokens. Markers are numbered, so that a rewrite may repeat one. */
    public String translate(SqlTokens sql) throws SQLException {
        StringJoiner out = new StringJoiner(" ");
        while (sql.hasNext()) {
            out.add(translateNext(sql));
        }
        return out.toString();
    }

    private String translateNext(SqlTokens sql) throws SQLException {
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
                SqlTokens document = sql.group();
                document.expect("DOCUMENT");
                return translate(document.until("PRESERVE", "STRIP"));
            case "CHAR":
                return sql.startsWith("(") ? charFunction(sql.group()) : token;
            case "HASH":
                return sql.startsWith("(") ? hashFunction(sql.group()) : token;
            case "CURRENT":
                return register(sql);
            case "CURRENT_TIMESTAMP":
                return "LOCALTIMESTAMP";
            case "TABLE":
                return sql.startsWith("(") ? tableFunction(sql.group()) : token;
            default:
                return withoutDb2Prefix(token);
        }
    }

    private String register(SqlTokens sql) {
        if (sql.accept("SCHEMA")) {
            return SqlTokens.literal(currentSchema);
        } else if (sql.accept("TIMESTAMP")) {
            return "LOCALTIMESTAMP";
        } else if (sql.accept("DATE")) {
            return "CURRENT_DATE";
        }
        return sql.accept("TIME") ? "LOCALTIME" : "CURRENT";
    }

    private static String withoutDb2Prefix(String token) {
        boolean binary = token.regionMatches(true, 0, "BX'", 0, 3);
        return binary || token.regionMatches(true, 0, "G'", 0, 2) ? token.substring(1) : token;
    }

    private String marker(@Nullable SqlDataType type) {
        markers.add(type);
        return "?" + markers.size();
    }

    private String cast(SqlTokens inside) throws SQLException {
        inside.accept("CONTENT");
        SqlTokens operand = inside.until("AS");
        inside.expect("AS");
        SqlDataType type = SqlDataType.read(inside);
        inside.expectEnd();
        if (operand.toString().equals("?")) {
            return "CAST(" + marker(type) + " AS " + type.h2MarkerType() + ")";
        }
        if (type.kind == SqlTypeKind.TIME
                && operand.startsWith("CAST", "(", "?", "AS", "VARCHAR")) {
            return EndOfDay.toTime(translate(operand));
        }
        return "CAST(" + translate(operand) + " AS " + type.h2Type() + ")";
    }

    private String charFunction(SqlTokens inside) throws SQLException {
        return inside.contains(",", "JIS")
                ? EndOfDay.toText(translate(inside.until(",")))
                : "CHAR(" + translate(inside) + ")";
    }

    /** Of Db2's algorithms, only number 2 is supported. */
    private String hashFunction(SqlTokens inside) throws SQLException {
        String value = translate(inside.until(","));
        inside.expect(",", "2");
        return "HASH('SHA-256', " + value + ")";
    }

    private String tableFunction(SqlTokens inside) throws SQLException {
        if (!inside.accept("SYSPROC", ".", "ADMIN_GET_TAB_INFO")) {
            return "(" + translate(inside) + ")";
        }
        SqlTokens arguments = inside.group();
        String schema = translate(arguments.until(","));
        arguments.expect(",");
        return "(SELECT * FROM SYSIBMADM.ADMINTABINFO WHERE TABSCHEMA = "
                + schema
                + " AND TABNAME = "
                + translate(arguments)
                + ")";
    }
}
