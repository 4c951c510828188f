// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DdlSqlTest {
    @Test
    void aTemporalTableIsEmptiedByDeleting() {
        assertThat(DdlSql.empty(Db2Tables.table("ID INTEGER", Db2Table.Trait.KEEPS_HISTORY)))
                .hasToString("DELETE FROM \"S\".\"T\"");
    }
}
