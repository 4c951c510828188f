// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.sql;

import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.internal.sql.Db2Column.Filling;
import io.github.flinkdb2.internal.sql.Db2Table.Trait;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/**
 * Reads columns as tests write them: a name, a type as {@link Db2Types} reads it, perhaps NOT NULL,
 * and for a column in Db2 perhaps a {@link Filling}. Commas separate the columns.
 */
public final class Db2Tables {
    public static final TableName NAME = new TableName("S", "T");

    private Db2Tables() {}

    /** The table S.T, whose first column is its primary key. */
    public static Db2Table table(String columns, Trait... traits) {
        List<Db2Column> read = columns(columns);
        String key = read.get(0).name();
        return new Db2Table(NAME, read, List.of(key), List.of(Set.of(key)), Set.of(traits));
    }

    public static List<Db2Column> columns(String text) {
        return Arrays.stream(text.split(", ")).map(Db2Tables::column).toList();
    }

    public static List<Column> sourceColumns(String text) {
        return Arrays.stream(text.split(", ")).map(Db2Tables::sourceColumn).toList();
    }

    private static Db2Column column(String text) {
        String[] words = text.replace(" NOT NULL", "").split(" ");
        Filling filling = words.length > 2 ? Filling.valueOf(words[2]) : Filling.NONE;
        return new Db2Column(
                words[0], Db2Types.db2(words[1]), !text.contains(" NOT NULL"), filling);
    }

    private static Column sourceColumn(String text) {
        String[] words = text.split(" ");
        Column column = Column.of(words[0], Db2Types.source(words[1]));
        return text.contains(" NOT NULL") ? column.notNull() : column;
    }
}
