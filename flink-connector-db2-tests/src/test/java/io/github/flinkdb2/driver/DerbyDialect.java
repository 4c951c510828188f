// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.driver;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The Db2 SQL that Derby lacks, and the errors that it numbers differently. The connector knows of
 * neither.
 */
final class DerbyDialect {

    record Db2Error(int code, String state) {}

    private record Rule(Pattern db2, String derby) {
        Rule(String db2, String derby) {
            this(Pattern.compile(db2), derby);
        }
    }

    private static final String NOTHING = "DELETE FROM DB2CAT.NOTHING";
    private static final List<Rule> RULES =
            List.of(
                    new Rule("^SET CURRENT LOCK TIMEOUT .*", NOTHING),
                    new Rule("^ALTER TABLE .* VOLATILE$", NOTHING),
                    new Rule(
                            "^COMMENT ON TABLE \"(\\w+)\"\\.\"(\\w+)\" IS (.*)",
                            "INSERT INTO DB2CAT.REMARKS VALUES ('$1', '$2', $3)"),
                    new Rule("^(TRUNCATE TABLE .*) IMMEDIATE$", "$1"),
                    new Rule(
                            "^SELECT REORG_PENDING .*",
                            "SELECT 'N' FROM SYSIBM.SYSDUMMY1 WHERE CAST(? AS VARCHAR(128)) <>"
                                    + " CAST(? AS VARCHAR(128))"),
                    new Rule("SYSCAT\\.", "DB2CAT."),
                    new Rule("NULLS, DEFAULT,", "\"NULLS\", \"DEFAULT\","),
                    new Rule(", TABLEORG, TEMPORALTYPE ", ", 'R', 'N' "),
                    new Rule(", IDENTITY FROM ", ", 'N' FROM "),
                    new Rule(" AND I.INDEXTYPE NOT IN \\(.*?\\)", ""),
                    new Rule(" ORGANIZE BY ROW| INLINE LENGTH \\d+|(?<=\\)) ENFORCED", ""),
                    new Rule(" OCTETS\\)", ")"),
                    // In its LUW mode, the driver cannot read a LOB in Derby's form.
                    new Rule("\"FLUSH\" BLOB\\(\\d+\\)", "\"FLUSH\" VARCHAR(32672) FOR BIT DATA"),
                    new Rule("TIMESTAMP\\(\\d+\\)", "TIMESTAMP"),
                    new Rule("VARBINARY\\((\\d+)\\)", "VARCHAR($1) FOR BIT DATA"));

    private static final Map<String, Db2Error> ERRORS =
            Map.ofEntries(
                    // Success. Left blank, it has the driver chain a warning for each row of a
                    // batch, in quadratic time.
                    Map.entry("     ", new Db2Error(0, "00000")),
                    Map.entry("22001", new Db2Error(-302, "22001")),
                    Map.entry("22003", new Db2Error(-413, "22003")),
                    Map.entry("23502", new Db2Error(-407, "23502")),
                    Map.entry("23503", new Db2Error(-530, "23503")),
                    Map.entry("23505", new Db2Error(-803, "23505")),
                    Map.entry("23513", new Db2Error(-545, "23513")),
                    Map.entry("40001", new Db2Error(-911, "40001")),
                    Map.entry("40XL1", new Db2Error(-911, "40001")),
                    Map.entry("42X05", new Db2Error(-204, "42704")),
                    Map.entry("42Y07", new Db2Error(-204, "42704")),
                    Map.entry("X0Y32", new Db2Error(-601, "42710")),
                    Map.entry("X0Y68", new Db2Error(-601, "42710")));

    private DerbyDialect() {}

    static String translate(String sql) {
        String translated = sql;
        for (Rule rule : RULES) {
            translated = rule.db2().matcher(translated).replaceAll(rule.derby());
        }
        return translated;
    }

    static Optional<Db2Error> db2Error(String derbyState) {
        return Optional.ofNullable(ERRORS.get(derbyState));
    }
}
