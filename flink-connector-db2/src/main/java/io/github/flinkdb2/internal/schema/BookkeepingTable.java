// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.schema;

import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.error.Db2SinkException;
import io.github.flinkdb2.internal.config.NameTemplate;
import io.github.flinkdb2.internal.jdbc.Db2Access;
import io.github.flinkdb2.internal.sql.BookkeepingLayout;
import io.github.flinkdb2.internal.sql.Db2Table;
import io.github.flinkdb2.internal.sql.TableName;
import io.github.flinkdb2.options.Db2SinkOptions;
import io.github.flinkdb2.options.TableOrganization;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;

/** A table in which the sink keeps its own records, such as commit markers or dead letters. */
@Internal
public final class BookkeepingTable {
    private static final int MAX_CREATES = 5;

    private final Db2Access db2;
    private final BookkeepingLayout layout;
    private final TableName name;

    /** The name is TABLE or SCHEMA.TABLE, as the user wrote it in an option. */
    public BookkeepingTable(Db2Access db2, BookkeepingLayout layout, String name) {
        this(
                db2,
                layout,
                NameTemplate.parse(name, 0)
                        .resolve(
                                placeholder -> "",
                                part -> part.toUpperCase(Locale.ROOT),
                                db2.catalog()::currentSchema));
    }

    public BookkeepingTable(Db2Access db2, BookkeepingLayout layout, TableName name) {
        this.db2 = db2;
        this.layout = layout;
        this.name = name;
    }

    public static BookkeepingTable ofMarkers(Db2Access db2) {
        String name = db2.config().get(Db2SinkOptions.COMMIT_MARKER_TABLE);
        return new BookkeepingTable(db2, BookkeepingLayout.COMMIT_MARKERS, name);
    }

    public static BookkeepingTable ofDeadLetters(Db2Access db2) {
        String name = db2.config().get(Db2SinkOptions.DEAD_LETTER_TABLE);
        return new BookkeepingTable(db2, BookkeepingLayout.DEAD_LETTERS, name);
    }

    public TableName name() {
        return name;
    }

    public boolean exists() {
        return db2.catalog().read(name).isPresent();
    }

    /** Creates the table if it is missing, whatever the save mode. */
    public Db2Table ensure() {
        Optional<Db2Table> found = db2.catalog().read(name);
        // A subtask that ends can drop a staging table right after another has created it.
        for (int tries = 0; found.isEmpty() && tries < MAX_CREATES; tries++) {
            new TableCreator(db2, name, layout.columns(), layout.key(), TableOrganization.ROW)
                    .create();
            found = db2.catalog().read(name);
        }
        Db2Table table =
                found.orElseThrow(
                        () ->
                                new Db2SinkException(
                                        "The sink's table "
                                                + name
                                                + " is dropped as soon as it is created. Look for"
                                                + " another job that uses it."));
        if (layout == BookkeepingLayout.COMMIT_MARKERS
                || layout == BookkeepingLayout.DEAD_LETTERS) {
            TableKeeper.checkGuarantee(table, db2.config());
        }
        checkKey(table);
        return table;
    }

    /** Without the index, every subtask would win a claim, and writers would block each other. */
    private void checkKey(Db2Table table) {
        List<String> key =
                Arrays.stream(layout.key())
                        .mapToObj(position -> layout.columns().get(position).getName())
                        .collect(Collectors.toList());
        if (!key.isEmpty() && !table.uniqueIndexes().contains(Set.copyOf(key))) {
            throw new BadInputException(
                    String.format(
                            "The sink's table %s has no unique index on %s. Its key may be NOT"
                                    + " ENFORCED. Create that index.",
                            name, key));
        }
    }
}
