// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.production;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkdb2.Db2Sink;
import io.github.flinkdb2.internal.config.SinkConfig;
import io.github.flinkdb2.internal.jdbc.Db2Access;
import io.github.flinkdb2.internal.sql.ServerSettings;
import io.github.flinkdb2.support.TestDatabase;
import io.github.flinkdb2.testkit.EmbeddedDb2;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ServerSettingsTest {
    @RegisterExtension final TestDatabase db = new TestDatabase();

    @Test
    void readsValuesAndWhetherTheyAreAutomatic() {
        db.embedded().configure("LOCKLIST", "8192 automatic");
        db.embedded().configure("maxlocks", "22");
        db.embedded().configure("dft_table_org", "column");

        ServerSettings settings = read();

        assertThat(settings.whyUnknown()).isEmpty();
        assertThat(settings.number("locklist")).hasValue(8192);
        assertThat(settings.isAutomatic("locklist")).isTrue();
        assertThat(settings.number("maxlocks")).hasValue(22);
        assertThat(settings.isAutomatic("maxlocks")).isFalse();
        assertThat(settings.is("dft_table_org", "COLUMN")).isTrue();
        assertThat(settings.value("codeset")).hasValue("UTF-8");
        assertThat(settings.number("codeset")).isEmpty();
    }

    @Test
    void areUnknownToAUserWithoutThePrivilege() {
        db.embedded().setConfigReadable(false);

        ServerSettings settings = read();

        assertThat(settings.whyUnknown().orElseThrow()).contains("SQLCODE=-551", "DBCFG");
        assertThat(settings.value("locklist")).isEmpty();
        assertThat(settings.is("dft_table_org", "ROW")).isFalse();
    }

    @Test
    void theEmbeddedDatabaseRefusesAMisspeltSetting() {
        EmbeddedDb2 embedded = db.embedded();

        assertThatThrownBy(() -> embedded.configure("locklst", "1"))
                .hasMessageContaining("locklist");
        assertThatThrownBy(() -> embedded.configure("locklist", "many"))
                .hasMessageContaining("whole number");
    }

    private ServerSettings read() {
        SinkConfig config =
                Db2Sink.builder()
                        .setUrl(db.url())
                        .setUsername(db.username())
                        .setPassword(db.password())
                        .buildConfig();
        try (Db2Access db2 = new Db2Access(config)) {
            return db2.settings();
        }
    }
}
