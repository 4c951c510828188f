// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.cdc;

import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.flink.cdc.common.event.TableId;
import org.apache.flink.cdc.common.route.RouteRule;
import org.jspecify.annotations.Nullable;

/** The names that one of Flink CDC's routes gives to tables. */
final class RouteNames {
    private static final Pattern ONE_TABLE = Pattern.compile("\\w+(\\.\\w+){1,2}");

    /** In a route's pattern, a dot without a backslash separates the parts of a name. */
    private static final Pattern ONE_SCHEMA =
            Pattern.compile("((?:\\w+\\.){1,2})(?:\\\\\\.|[^.,])+");

    private final RouteRule route;
    private final String[] fixedParts;
    private final Pattern targets;

    RouteNames(RouteRule route) {
        this.route = route;
        String symbol = route.replaceSymbol == null ? "" : "|" + Pattern.quote(route.replaceSymbol);
        this.fixedParts = route.sinkTable.split("\\$\\d" + symbol, -1);
        this.targets = Pattern.compile(targetPattern("(.*)"));
    }

    /** A pattern of every name that the route can give. */
    String targetPattern() {
        return targetPattern(".*");
    }

    private String targetPattern(String variablePart) {
        return Arrays.stream(fixedParts)
                .map(Pattern::quote)
                .collect(Collectors.joining(variablePart));
    }

    boolean namesOneDb2Table() {
        return fixedParts.length == 1 && route.sinkTable.split("\\.").length <= 2;
    }

    boolean mayLeadTo(TableId target) {
        return targets.matcher(target.identifier()).matches();
    }

    /** The only table that the route can send to the target, or null if there may be several. */
    @Nullable TableId sourceOf(TableId target) {
        if (ONE_TABLE.matcher(route.sourceTable).matches()) {
            return TableId.parse(route.sourceTable);
        }
        Matcher schema = ONE_SCHEMA.matcher(route.sourceTable);
        Matcher name = targets.matcher(target.identifier());
        boolean keepsName = route.replaceSymbol != null && fixedParts.length == 2;
        return keepsName && schema.matches() && name.matches() && name.group(1).matches("[^.]+")
                ? TableId.parse(schema.group(1) + name.group(1))
                : null;
    }
}
