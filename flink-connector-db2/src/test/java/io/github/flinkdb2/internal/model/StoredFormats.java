// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.model;

import io.github.flinkdb2.change.Change;
import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.change.TableId;
import io.github.flinkdb2.internal.sql.TableName;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/** Sample state, and the bytes that released versions wrote for it. A fixture never changes. */
public final class StoredFormats {
    public static final UUID ATTEMPT = UUID.fromString("00112233-4455-6677-8899-aabbccddeeff");

    public static final TableShape TABLE =
            new TableShape(
                    "shop.orders",
                    new TableName("SHOP", "Or\"ders"),
                    List.of(
                            Column.of("ID", ColumnType.BIGINT).notNull(),
                            Column.of("PRICE", ColumnType.decimal(10, 2))
                                    .withDefault(new BigDecimal("1.50")),
                            Column.of("AT", ColumnType.instant(6)).withDefaultNow()),
                    new int[] {0},
                    new Placement(Placement.Scope.KEY, Placement.Order.FOLDED),
                    new ColumnChanges(Set.of("PRICE")));

    public static final RowShape STATEMENT =
            new StatementShape(
                    "statement 1",
                    "CALL P(?)",
                    List.of(Column.of("?1", ColumnType.NULL)),
                    new int[0]);

    public static final ShapeSighting SIGHTING =
            new ShapeSighting(
                    ShapeSighting.Kind.CARRIED,
                    1,
                    4,
                    99,
                    TableId.of("shop", "orders"),
                    Instant.ofEpochSecond(5, 6),
                    "events.jsonl:3");

    private StoredFormats() {}

    /** One value of each class that a row can hold. */
    public static Object[] everyValue() {
        return new Object[] {
            null,
            Change.ABSENT,
            true,
            1,
            2L,
            new BigDecimal("-12.340"),
            1.5f,
            0.1,
            "\u4e8c\ud83d\ude00",
            new byte[] {0, -1},
            LocalDate.of(2024, 2, 29),
            LocalTime.of(23, 59, 59, 1),
            LocalDateTime.of(1969, 12, 31, 1, 2, 3, 4),
            Instant.ofEpochSecond(5, 6)
        };
    }

    public static byte[] fixture(String name) throws IOException {
        try (InputStream in = StoredFormats.class.getResourceAsStream("/formats/" + name)) {
            return in.readAllBytes();
        }
    }
}
