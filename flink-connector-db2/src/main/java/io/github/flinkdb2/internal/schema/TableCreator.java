// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.schema;

import io.github.flinkdb2.change.Column;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.internal.jdbc.Db2Access;
import io.github.flinkdb2.internal.jdbc.Db2Session;
import io.github.flinkdb2.internal.sql.SqlCondition;
import io.github.flinkdb2.internal.sql.SqlFailure;
import io.github.flinkdb2.internal.sql.SqlText;
import io.github.flinkdb2.internal.sql.TableName;
import io.github.flinkdb2.options.TableOrganization;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Creates a table, and retries with a narrower row if Db2 refuses the row as too wide. */
final class TableCreator {
    private static final Logger LOG = LoggerFactory.getLogger(TableCreator.class);

    private final Db2Access db2;
    private final TableName name;
    private final CreateTablePlan plan;

    TableCreator(
            Db2Access db2,
            TableName name,
            List<Column> columns,
            int[] key,
            TableOrganization organization) {
        this.db2 = db2;
        this.name = name;
        List<Column> wanted =
                db2.catalog().isOracleMode()
                        ? columns.stream().map(NewColumn::inOracleMode).collect(Collectors.toList())
                        : columns;
        this.plan =
                new CreateTablePlan(
                        name, wanted, key, organization, db2.catalog().pageSizes(), db2.config());
    }

    List<SqlText> statements() {
        return plan.statements();
    }

    /** Returns false if no column has a type yet. It does no harm if the table exists. */
    boolean create() {
        if (plan.hasColumns()) {
            db2.connection().run("Creating " + name, this::create);
        }
        return plan.hasColumns();
    }

    private void create(Db2Session session) throws SQLException {
        while (true) {
            try {
                session.executeTogether(plan.statements());
                plan.warnings().forEach(LOG::warn);
                return;
            } catch (SQLException e) {
                SqlFailure failure = SqlFailure.of(e);
                if (failure.is(SqlCondition.TABLE_EXISTS) || db2.catalog().read(name).isPresent()) {
                    return;
                } else if (!failure.is(SqlCondition.NO_TABLE_SPACE_FITS)
                        && !failure.is(SqlCondition.ROW_TOO_WIDE)) {
                    throw e;
                } else if (!plan.fitRowIntoPage()) {
                    String advice = plan.pageAdvice() + " " + failure.describe();
                    throw new BadInputException("Creating " + name + " failed. " + advice, e);
                }
            }
        }
    }
}
