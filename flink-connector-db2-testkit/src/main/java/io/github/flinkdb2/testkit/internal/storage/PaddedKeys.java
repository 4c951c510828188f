// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.testkit.internal.storage;

import io.github.flinkdb2.testkit.internal.sql.ParsedSql;
import io.github.flinkdb2.testkit.internal.sql.QualifiedName;
import io.github.flinkdb2.testkit.internal.sql.SqlCode;
import io.github.flinkdb2.testkit.internal.sql.SqlDataType;
import io.github.flinkdb2.testkit.internal.sql.SqlTokens;
import io.github.flinkdb2.testkit.internal.storage.TableDefinition.Index;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * Makes {@code 'a'} and {@code 'a '} one key of a table, as they are in Db2. H2 has no such
 * setting, so statements are rewritten. That is slow, so it starts only once a string that ends in
 * a blank may have been used as a key of the table.
 */
@Internal
public final class PaddedKeys {

    private static final String NAME = "(?:\"(?:[^\"]|\"\")++\"|[\\p{L}_][\\p{L}\\p{N}_]*+)";
    private static final String LITERAL = "'(?:[^']|'')*+'";
    private static final String DOTTED_NAME = NAME + "(?: \\. " + NAME + ")*+";
    private static final String OPERAND =
            "(?:CAST\\(\\?\\d++ AS \\w++\\)|\\?\\d++|" + LITERAL + "|" + DOTTED_NAME + ")";
    private static final String PREDICATE =
            "(?<=WHERE |ON |AND |OR |\\( )(%1$s) = (%1$s)(?=$| \\)| AND | OR | WHEN )";

    /**
     * Matches an equality predicate but no assignment, which follows SET or a comma. It also
     * matches other quoted text, so that the text is skipped.
     */
    private static final Pattern EQUALITY =
            Pattern.compile(String.format(PREDICATE, OPERAND) + "|" + LITERAL + "|" + NAME);

    private final QualifiedName table;
    private final Set<String> columns = new HashSet<>();
    private final Set<String> otherColumns;
    private final List<String> duplicateQueries = new ArrayList<>();
    private final Map<String, String> rewritten = new ConcurrentHashMap<>();
    private volatile boolean scanned;
    private volatile boolean blanksSeen;

    PaddedKeys(TableDefinition definition) throws SQLException {
        table = definition.name;
        for (Index index : definition.indexes) {
            if (index.uniqueRule.equals(Index.DUPLICATES)) {
                continue;
            }
            List<String> key = new ArrayList<>();
            for (String name : index.columns) {
                SqlDataType type = definition.column(name).type;
                boolean text = type.units != null && !type.bitData && type.kind.isVarying();
                key.add(text ? "RTRIM(" + SqlTokens.quote(name) + ")" : SqlTokens.quote(name));
                if (text) {
                    columns.add(name);
                }
            }
            if (index.columns.stream().anyMatch(columns::contains)) {
                String query = "SELECT 1 FROM %s GROUP BY %s HAVING COUNT(*) > 1";
                duplicateQueries.add(String.format(query, table.sql(), String.join(", ", key)));
            }
        }
        otherColumns = new HashSet<>(definition.columns.keySet());
        otherColumns.removeAll(columns);
    }

    /** Looks for trailing blanks in what is about to be written and, once, in what is stored. */
    public void notice(H2Storage storage, ParsedSql command, List<@Nullable Object[]> rows)
            throws SQLException {
        if (columns.isEmpty() || blanksSeen) {
            return;
        }
        boolean found =
                command.h2Sql.contains(" ' ")
                        || command.h2Sql.endsWith(" '")
                        || rows.stream()
                                .anyMatch(row -> hasTrailingBlank(row, command.markerNames));
        if (!found && !scanned) {
            String anyBlank =
                    columns.stream()
                            .map(name -> SqlTokens.quote(name) + " LIKE '% '")
                            .collect(Collectors.joining(" OR "));
            String sql = "SELECT 1 FROM " + table.sql() + " WHERE " + anyBlank;
            ParsedSql scan = new ParsedSql(sql + " FETCH FIRST ROW ONLY", command.currentSchema);
            found = storage.findsUncommitted(scan, scan.h2Sql, new Object[0]);
        }
        if (found) {
            blanksSeen = true;
        }
        scanned = true;
    }

    private boolean hasTrailingBlank(@Nullable Object[] row, List<String> names) {
        for (int i = 0; i < row.length; i++) {
            Object value = row[i];
            if (value instanceof String
                    && ((String) value).endsWith(" ")
                    && (names.isEmpty() || !otherColumns.contains(names.get(i)))) {
                return true;
            }
        }
        return false;
    }

    public String sqlFor(ParsedSql command) {
        if (!blanksSeen) {
            return command.h2Sql;
        }
        return command.markers.isEmpty()
                ? rewrite(command.h2Sql)
                : rewritten.computeIfAbsent(command.h2Sql, this::rewrite);
    }

    private String rewrite(String h2Sql) {
        return EQUALITY.matcher(h2Sql).replaceAll(match -> Matcher.quoteReplacement(padded(match)));
    }

    private String padded(MatchResult equality) {
        String column = equality.group(1);
        if (column == null || columns.stream().noneMatch(name -> refersTo(column, name))) {
            return equality.group();
        }
        // The range lets H2 use the index. '!' is the character after the blank.
        String range = "(%1$s >= %2$s AND %1$s < %2$s || '!' AND RTRIM(%1$s) = %2$s)";
        return String.format(range, column, "RTRIM(" + equality.group(2) + ")");
    }

    private static boolean refersTo(String operand, String column) {
        return (" " + operand).endsWith(" " + column)
                || (" " + operand).endsWith(" " + SqlTokens.quote(column));
    }

    /** A MERGE has already matched its own key, so only other unique keys need the check. */
    public boolean needsDuplicateCheck(ParsedSql command) {
        return blanksSeen
                && !command.verb.equals("DELETE")
                && !(command.verb.equals("MERGE") && matchesOnlyKey(command));
    }

    private boolean matchesOnlyKey(ParsedSql merge) {
        return duplicateQueries.size() == 1 && !sqlFor(merge).equals(merge.h2Sql);
    }

    public void checkDuplicates(H2Session session, ParsedSql command) throws SQLException {
        if (!needsDuplicateCheck(command)) {
            return;
        }
        for (String query : duplicateQueries) {
            if (!session.query(row -> true, query).isEmpty()) {
                throw SqlCode.DUPLICATE_KEY.error("1;" + table);
            }
        }
    }
}
