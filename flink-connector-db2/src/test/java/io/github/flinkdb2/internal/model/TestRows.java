// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.model;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.internal.model.Placement.Order;
import io.github.flinkdb2.internal.model.Placement.Scope;
import io.github.flinkdb2.internal.model.RoutedRow.Op;
import io.github.flinkdb2.internal.sql.Db2Tables;
import io.github.flinkdb2.internal.sql.TableName;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.Collectors;

/**
 * Rows of the columns ID, A and B, written as text such as {@code UPSERT 1 a -}. A dash is an
 * absent value, and an underscore is a blank.
 */
public final class TestRows {
    private TestRows() {}

    /** A shape whose key is ID, unless its scope says that it has none. */
    public static TableShape shape(String table, Scope scope, Order order) {
        return new TableShape(
                "db." + table,
                new TableName("S", table),
                Db2Tables.sourceColumns("ID INTEGER, A STRING, B STRING"),
                scope == Scope.NONE ? new int[0] : new int[] {0},
                new Placement(scope, order),
                ColumnChanges.NONE);
    }

    /** The shape after its source has widened the key. */
    public static TableShape widened(TableShape shape) {
        return new TableShape(
                shape.source(),
                shape.table(),
                Db2Tables.sourceColumns("ID BIGINT, A STRING, B STRING"),
                shape.key(),
                shape.placement(),
                ColumnChanges.NONE);
    }

    public static RoutedRow row(RowShape shape, String text) {
        return row(shape, text, null);
    }

    public static RoutedRow row(RowShape shape, String text, String origin) {
        Op op = Op.valueOf(text.split(" ")[0]);
        Object[] values = values(text.substring(op.name().length()));
        return new RoutedRow(shape.id(), shape.hash(values), op, values, origin, null);
    }

    public static Object[] values(String text) {
        return Arrays.stream(text.split(" "))
                .filter(word -> !word.isEmpty())
                .map(TestRows::value)
                .toArray();
    }

    public static String text(RoutedRow row) {
        return (row.op() + " " + text(row.values())).strip();
    }

    public static String text(Object[] values) {
        return Arrays.stream(values)
                .map(
                        value ->
                                value == Change.ABSENT
                                        ? "-"
                                        : String.valueOf(value).replace(' ', '_'))
                .collect(Collectors.joining(" "));
    }

    /** A delete, or an upsert that may lack columns, of one of a few keys. */
    public static String randomChange(Random random) {
        int key = random.nextInt(8);
        return random.nextInt(4) == 0
                ? "DELETE " + key + " - -"
                : "UPSERT " + key + " " + randomValue(random) + " " + randomValue(random);
    }

    private static String randomValue(Random random) {
        return switch (random.nextInt(6)) {
            case 0, 1 -> "-";
            case 2 -> "null";
            default -> "v" + random.nextInt(1000);
        };
    }

    private static Object value(String word) {
        return switch (word) {
            case "-" -> Change.ABSENT;
            case "null" -> null;
            default -> word.matches("\\d+") ? Integer.valueOf(word) : word.replace('_', ' ');
        };
    }
}
