// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.config;

import static org.apache.flink.util.Preconditions.checkArgument;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.flink.annotation.Internal;

/** The columns that a {@code projection} chooses and renames. Names match in any letter case. */
@Internal
public final class Projection implements Serializable {
    static final String USE_FLINK_CDC = "Flink CDC runs such a file, with flink-cdc-db2-sink.";
    static final Projection ALL = new Projection(List.of(), List.of());

    private static final long serialVersionUID = 1L;
    private static final String NAME = "(`(?:[^`]|``)++`|[\\p{L}_$][\\p{L}\\p{N}_$]*+)";
    private static final Pattern ITEM =
            Pattern.compile(
                    "\\G\\s*+" + NAME + "(?:\\s++(?:(?i:AS)\\s++)?" + NAME + ")?\\s*+(,|$)");

    /** What Flink CDC computes, although it looks like a column. */
    private static final Pattern COMPUTED =
            Pattern.compile(
                    "(?i)__(namespace_name|schema_name|table_name|data_event_type)__|true|false|null|localtime(stamp)?|current_(date|time|timestamp)|not|distinct");

    /** Empty if all columns are kept. */
    private final List<String> sources;

    private final List<String> names;

    private Projection(List<String> sources, List<String> names) {
        this.sources = sources;
        this.names = names;
    }

    static Projection parse(String text) {
        if (text.trim().matches("\\\\?\\*")) {
            return ALL;
        }
        List<String> sources = new ArrayList<>();
        List<String> names = new ArrayList<>();
        Matcher item = ITEM.matcher(text);
        int end = 0;
        do {
            String rest = text.substring(end).trim();
            checkArgument(
                    !rest.matches("(?s)\\\\?\\*.*"),
                    "* stands only alone. To rename or leave out a column, list all that you"
                            + " want.");
            checkArgument(
                    item.find() && !COMPUTED.matcher(item.group(1)).matches(),
                    "db2-sync only chooses and renames columns, as in 'id, name AS title', and"
                            + " cannot compute '%s'. %s",
                    rest,
                    USE_FLINK_CDC);
            add(unquoted(item.group(1)), sources);
            add(unquoted(item.group(item.group(2) == null ? 1 : 2)), names);
            end = item.end();
        } while (!item.group(3).isEmpty());
        return new Projection(sources, names);
    }

    private static void add(String name, List<String> list) {
        checkArgument(
                indexOf(name, list) < 0, "'%s' stands in it twice. Name each column once.", name);
        list.add(name);
    }

    private static String unquoted(String name) {
        return name.startsWith("`")
                ? name.substring(1, name.length() - 1).replace("``", "`")
                : name;
    }

    private static int indexOf(String name, List<String> list) {
        return IntStream.range(0, list.size())
                .filter(i -> list.get(i).equalsIgnoreCase(name))
                .findFirst()
                .orElse(-1);
    }

    public boolean keepsAll() {
        return sources.isEmpty();
    }

    /** The source's columns that it names, in its order. */
    public List<String> sources() {
        return sources;
    }

    /** The new name of a source's column, unless the column is left out. */
    public Optional<String> nameOf(String source) {
        return translate(source, sources, names);
    }

    public Optional<String> sourceOf(String name) {
        return translate(name, names, sources);
    }

    private Optional<String> translate(String name, List<String> from, List<String> to) {
        int index = indexOf(name, from);
        return keepsAll()
                ? Optional.of(name)
                : index < 0 ? Optional.empty() : Optional.of(to.get(index));
    }
}
