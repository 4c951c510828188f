// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.schema;

import io.github.flinkdb2.internal.config.NameTemplate;
import io.github.flinkdb2.internal.jdbc.Db2Access;
import io.github.flinkdb2.internal.sql.BookkeepingLayout;
import io.github.flinkdb2.internal.sql.Db2Table;
import io.github.flinkdb2.internal.sql.TableName;
import java.util.Locale;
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
        return db2.catalog().read(name).orElseGet(this::create);
    }

    private Db2Table create() {
        new TableCreator(db2, name, layout.columns(), layout.key()).create();
        return db2.catalog().read(name).orElseThrow();
    }
}
