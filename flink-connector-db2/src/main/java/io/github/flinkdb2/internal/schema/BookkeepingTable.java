// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.schema;

import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.config.NameTemplate;
import io.github.flinkdb2.internal.jdbc.Db2Access;
import io.github.flinkdb2.internal.sql.BookkeepingLayout;
import io.github.flinkdb2.internal.sql.Db2Table;
import io.github.flinkdb2.internal.sql.TableName;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;

/** A table in which the sink keeps its own records, such as commit markers or dead letters. */
@Internal
public final class BookkeepingTable {
    private final Db2Access db2;
    private final BookkeepingLayout layout;
    private final TableName name;

    /** The name is TABLE or SCHEMA.TABLE, as the user wrote it in an option. */
    public BookkeepingTable(Db2Access db2, BookkeepingLayout layout, String name) {
        this.db2 = db2;
        this.layout = layout;
        this.name =
                NameTemplate.parse(name, 0)
                        .resolve(
                                placeholder -> "",
                                part -> part.toUpperCase(Locale.ROOT),
                                db2.catalog()::currentSchema);
    }

    public TableName name() {
        return name;
    }

    public boolean exists() {
        return db2.catalog().read(name).isPresent();
    }

    /** Creates the table if it is missing, whatever the save mode. */
    public Db2Table ensure() {
        Db2Table table = db2.catalog().read(name).orElseGet(this::create);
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

    private Db2Table create() {
        new TableCreator(db2, name, layout.columns(), layout.key()).create();
        return db2.catalog().read(name).orElseThrow();
    }
}
