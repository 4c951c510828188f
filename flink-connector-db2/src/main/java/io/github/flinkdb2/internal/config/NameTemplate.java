// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.config;

import static org.apache.flink.util.Preconditions.checkArgument;

import io.github.flinkdb2.internal.sql.TableName;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.annotation.Internal;

/**
 * A table name as the user writes it: TABLE or SCHEMA.TABLE, with placeholders and quoted parts. It
 * is split before the placeholders are filled, so a dot or quote in a source table's name has no
 * special meaning.
 */
@Internal
public final class NameTemplate {
    private static final String PART = "(\"(?:[^\"]|\"\")++\"|[^\".]++)";
    private static final Pattern FORM = Pattern.compile("(?:" + PART + "\\.)?+" + PART);
    private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{([^}]*)}");
    private static final Set<String> SOURCE_NAMES =
            Set.of("database_name", "schema_name", "table_name");

    private final String schema;
    private final String table;

    private NameTemplate(String schema, String table) {
        this.schema = schema.strip();
        this.table = table.strip();
    }

    /** Parses a template. {@code groups} is the number of groups in the route's pattern. */
    public static NameTemplate parse(String template, int groups) {
        Matcher placeholder = PLACEHOLDER.matcher(template);
        while (placeholder.find()) {
            String name = placeholder.group(1);
            boolean isGroup = name.matches("[1-9]") && Integer.parseInt(name) <= groups;
            checkArgument(
                    isGroup || SOURCE_NAMES.contains(name),
                    "The table name '%s' has the unknown placeholder ${%s}. Use ${database_name},"
                            + " ${schema_name}, ${table_name}, or ${1} for a group of the route's"
                            + " pattern.",
                    template,
                    name);
        }
        Matcher parts = FORM.matcher(template.strip());
        checkArgument(
                parts.matches(),
                "The table name '%s' must be TABLE or SCHEMA.TABLE. Put a part that holds a dot or"
                        + " a quote in double quotes.",
                template);
        return new NameTemplate(parts.group(1) == null ? "" : parts.group(1), parts.group(2));
    }

    /** Fills the placeholders. A name without a schema gets the connection's current schema. */
    public TableName resolve(
            UnaryOperator<String> placeholders,
            UnaryOperator<String> casing,
            Supplier<String> currentSchema) {
        String schemaName = fill(schema, placeholders, casing);
        return new TableName(
                schemaName.isEmpty() ? currentSchema.get() : schemaName,
                fill(table, placeholders, casing));
    }

    private static String fill(
            String part, UnaryOperator<String> placeholders, UnaryOperator<String> casing) {
        boolean quoted = part.startsWith("\"");
        String text = quoted ? part.substring(1, part.length() - 1).replace("\"\"", "\"") : part;
        Matcher found = PLACEHOLDER.matcher(text);
        String filled =
                found.replaceAll(
                        each -> Matcher.quoteReplacement(placeholders.apply(each.group(1))));
        return quoted ? filled : casing.apply(filled);
    }
}
