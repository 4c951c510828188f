// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.admin.server;

import static io.github.flinkdb2.internal.admin.server.ScratchTable.row;
import static io.github.flinkdb2.internal.admin.server.ServerProbe.expect;
import static io.github.flinkdb2.internal.admin.server.ServerProbe.refusal;
import static io.github.flinkdb2.internal.admin.server.ServerProbe.require;

import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.change.ColumnType;
import io.github.flinkdb2.internal.jdbc.Db2Session;
import io.github.flinkdb2.internal.schema.TableMirror;
import io.github.flinkdb2.internal.sql.ColumnSql;
import io.github.flinkdb2.internal.sql.ConstraintSql;
import io.github.flinkdb2.internal.sql.Db2ForeignKey;
import io.github.flinkdb2.internal.sql.Db2Type;
import io.github.flinkdb2.internal.sql.Db2UniqueKey;
import io.github.flinkdb2.internal.sql.DdlSql;
import io.github.flinkdb2.internal.sql.ServerCheckSql;
import io.github.flinkdb2.internal.sql.SqlFailure;
import io.github.flinkdb2.internal.sql.SqlText;
import io.github.flinkdb2.internal.sql.TableName;
import io.github.flinkdb2.options.TableOrganization;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Each shape of the sink's DDL, and the catalog queries that read its result. */
final class DdlProbes {
    private static final Column TEXT = Column.of("V", ColumnType.string(4));
    private static final LocalDateTime MOMENT = LocalDateTime.of(2024, 2, 29, 13, 45, 30);

    private DdlProbes() {}

    static List<ServerProbe> all() {
        return List.of(
                new ServerProbe("Tables: the catalog describes a new table", DdlProbes::described),
                new ServerProbe("Tables: a default of each type", DdlProbes::defaults),
                new ServerProbe("Tables: a hidden column", DdlProbes::hidden),
                new ServerProbe("Tables: a rollback undoes a creation", DdlProbes::rolledBack),
                new ServerProbe("Tables: adding columns and dropping a NOT NULL", DdlProbes::added),
                new ServerProbe("Tables: widening each type, with its REORG", DdlProbes::widened),
                new ServerProbe("Tables: renaming and dropping columns", DdlProbes::dropped),
                new ServerProbe(
                        "Tables: emptying one, and swapping another in", DdlProbes::swapped),
                new ServerProbe(
                        "Tables: reading, suspending and restoring a foreign key",
                        DdlProbes::foreignKey),
                new ServerProbe(
                        "Tables: reading, dropping and restoring a unique key",
                        DdlProbes::uniqueKey));
    }

    private static void described(ScratchSpace scratch) {
        ScratchTable t = scratch.keyed(TEXT.notNull());
        expect("the key", List.of("ID"), t.table.primaryKey());
        require(
                t.table.isCreatedBySink(),
                "The catalog lacks the comment that marks the sink's tables.");
        require(t.column(1).isRequired(), "The catalog does not show a NOT NULL.");
        expect("the type", Db2Type.Kind.VARCHAR, t.column(1).type().kind());
        expect("the length", 16, t.column(1).type().length());
        require(!scratch.db2.catalog().currentSchema().isEmpty(), "There is no current schema.");
    }

    private static void defaults(ScratchSpace scratch) throws SQLException {
        Column[] columns = {
            Column.of("A", ColumnType.BOOLEAN).withDefault(true),
            Column.of("B", ColumnType.INTEGER).withDefault(-1),
            Column.of("C", ColumnType.decimal(12, 8)).withDefault(new BigDecimal("1E-8")),
            Column.of("D", ColumnType.decimal(65, 30)).withDefault(BigDecimal.TEN.setScale(30)),
            Column.of("E", ColumnType.REAL).withDefault(1.5f),
            Column.of("F", ColumnType.DOUBLE).withDefault(1e-5),
            Column.of("G", ColumnType.string(4)).withDefault("it's"),
            Column.of("H", ColumnType.bytes(2)).withDefault(new byte[] {10, -1}),
            Column.of("I", ColumnType.DATE).withDefault(MOMENT.toLocalDate()),
            Column.of("J", ColumnType.TIME).withDefault(MOMENT.toLocalTime()),
            Column.of("K", ColumnType.timestamp(6)).withDefault(MOMENT),
            Column.of("NOW", ColumnType.timestamp(6)).withDefaultNow()
        };
        ScratchTable t = scratch.keyed(columns);
        t.write(t.sql().upsert(List.of(0)), row(1));
        @Nullable Object[] found = t.read().get(0);
        for (int i = 1; i < columns.length; i++) {
            TypeProbes.expectValue(t.column(i), columns[i - 1].getDefault(), found[i]);
        }
        require(
                found[columns.length] != null,
                "A column that defaults to the current time is NULL.");
    }

    private static void hidden(ScratchSpace scratch) throws SQLException {
        Db2Type type = Db2Type.of(Db2Type.Kind.INTEGER);
        ScratchTable t = scratch.declared(ColumnSql.of("V", type.toString()).notNull().hidden());
        t.write(t.upsert(), row(1, 2));
        t.expectRows("1|2");
    }

    private static void rolledBack(ScratchSpace scratch) throws SQLException {
        TableName name = scratch.newName("");
        Db2Session session = scratch.client().begin().session;
        ColumnSql column = ColumnSql.of("V", Db2Type.of(Db2Type.Kind.INTEGER).toString());
        for (SqlText ddl :
                DdlSql.createTable(
                        name,
                        List.of(column),
                        List.of(),
                        TableOrganization.ROW,
                        scratch.tableSpace())) {
            session.execute(ddl);
        }
        session.connection().rollback();
        require(scratch.db2.catalog().read(name).isEmpty(), "The table is still there.");
    }

    private static void added(ScratchSpace scratch) throws SQLException {
        ScratchTable t = scratch.keyed(TEXT.notNull());
        t.write(t.insert(), row(1, "a"));
        t =
                scratch.fit(
                        t.name,
                        TEXT,
                        Column.of("N", ColumnType.INTEGER).notNull().withDefault(7),
                        Column.of("BODY", ColumnType.TEXT));
        t.write(t.upsert(), row(2, null, 8, "b"));
        t.expectRows("1|a|7|null", "2|null|8|b");
    }

    private static void widened(ScratchSpace scratch) throws SQLException {
        ScratchTable narrow =
                scratch.keyed(
                        columnsOf(
                                ColumnType.SMALLINT,
                                ColumnType.INTEGER,
                                ColumnType.BIGINT,
                                ColumnType.decimal(5, 2),
                                ColumnType.REAL,
                                ColumnType.DATE,
                                ColumnType.timestamp(0),
                                ColumnType.string(1),
                                ColumnType.bytes(1)));
        BigDecimal half = new BigDecimal("0.5");
        @Nullable Object[] old =
                row(1, 1, 2, 3L, half, 1.5f, MOMENT.toLocalDate(), MOMENT, "a", new byte[] {1});
        narrow.write(narrow.insert(), old);
        ScratchTable wide =
                scratch.fit(
                        narrow.name,
                        columnsOf(
                                ColumnType.BIGINT,
                                ColumnType.decimal(12, 2),
                                ColumnType.DECIMAL,
                                ColumnType.decimal(9, 4),
                                ColumnType.DOUBLE,
                                ColumnType.timestamp(3),
                                ColumnType.timestamp(6),
                                ColumnType.string(10),
                                ColumnType.bytes(3)));
        @Nullable Object[] added =
                row(
                        2,
                        Long.MAX_VALUE,
                        half,
                        half,
                        new BigDecimal("12345.6789"),
                        1e300,
                        MOMENT,
                        MOMENT.withNano(1000),
                        "abcdefghij",
                        new byte[] {1, 2, 3});
        wide.write(wide.upsert(), added);
        old[6] = MOMENT.toLocalDate().atStartOfDay();
        List<@Nullable Object[]> found = wide.read();
        for (int i : wide.all()) {
            TypeProbes.expectValue(wide.column(i), old[i], found.get(0)[i]);
            TypeProbes.expectValue(wide.column(i), added[i], found.get(1)[i]);
        }
    }

    private static Column[] columnsOf(ColumnType... types) {
        return IntStream.range(0, types.length)
                .mapToObj(i -> Column.of("C" + i, types[i]))
                .toArray(Column[]::new);
    }

    private static void dropped(ScratchSpace scratch) throws SQLException {
        ScratchTable t =
                scratch.keyed(
                        columnsOf(ColumnType.string(4), ColumnType.INTEGER, ColumnType.INTEGER));
        t.write(t.insert(), row(1, "a", 1, 1));
        scratch.session()
                .executeTogether(
                        List.of(
                                DdlSql.renameColumn(t.name, t.column(1), "V"),
                                DdlSql.dropColumns(t.name, List.of(t.column(2), t.column(3)))));
        scratch.note(
                scratch.db2.catalog().isReorgPending(t.name)
                        ? "a REORG was due"
                        : "no REORG was due");
        t = scratch.fit(t.name, TEXT);
        t.write(t.upsert(), row(2, "b"));
        t.expectRows("1|a", "2|b");
    }

    private static void swapped(ScratchSpace scratch) throws SQLException {
        ScratchTable t = scratch.pairs();
        t.write(t.insert(), row(1, "old"));
        scratch.session().executeTogether(List.of(DdlSql.empty(t.table)));
        t.expectRows();
        ScratchTable replacement = scratch.fit(scratch.own(t.name.replacement()), TEXT);
        replacement.write(replacement.insert(), row(2, "new"));
        new TableMirror(scratch.db2).swapIn(t.name);
        t.expectRows("2|new");
    }

    private static void foreignKey(ScratchSpace scratch) throws SQLException {
        ScratchTable parent = scratch.pairs();
        ScratchTable child = scratch.keyed(Column.of("V", ColumnType.INTEGER));
        scratch.session().execute(ServerCheckSql.addForeignKey(child.name, parent.name));
        List<Db2ForeignKey> keys = scratch.db2.catalog().foreignKeys(child.name);
        expect(
                "the parents",
                List.of(parent.name),
                keys.stream().map(Db2ForeignKey::parent).collect(Collectors.toList()));
        scratch.session().execute(ConstraintSql.stopEnforcing(keys.get(0)));
        child.write(child.insert(), row(1, 5));
        parent.write(parent.insert(), row(5, "a"));
        scratch.session().execute(ConstraintSql.enforce(keys.get(0)));
        refusal(
                SqlFailure.Kind.BAD_ROW,
                "a row without its parent",
                () -> child.write(child.insert(), row(2, 6)));
        for (ScratchTable each : List.of(child, parent)) {
            scratch.session().executeTogether(List.of(DdlSql.empty(scratch.read(each.name).table)));
            each.expectRows();
        }
    }

    private static void uniqueKey(ScratchSpace scratch) throws SQLException {
        ScratchTable t = scratch.keyed(TEXT.notNull());
        scratch.session().execute(ServerCheckSql.addUniqueKey(t.name));
        List<Db2UniqueKey> keys = scratch.db2.catalog().uniqueKeys(t.name);
        expect(
                "the unique keys",
                List.of(List.of("V")),
                keys.stream().map(Db2UniqueKey::columns).collect(Collectors.toList()));
        scratch.session().execute(ConstraintSql.drop(keys.get(0)));
        expect("the unique keys", List.of(), scratch.db2.catalog().uniqueKeys(t.name));
        scratch.session().execute(ConstraintSql.restore(keys.get(0)));
        refusal(
                SqlFailure.Kind.BAD_ROW,
                "a value twice",
                () -> t.write(t.insert(), row(1, "a"), row(2, "a")));
    }
}
