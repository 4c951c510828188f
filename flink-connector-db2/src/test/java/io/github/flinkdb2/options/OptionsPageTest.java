// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.options;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.flinkdb2.internal.config.OptionKeys;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.description.HtmlFormatter;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.util.TimeUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OptionsPageTest {
    private static final Path PAGE = Path.of("..", "docs", "options.md");

    @Test
    void thePageHasEveryOptionWithItsDefaultAndDescription() throws IOException {
        List<String> expected = OptionKeys.all().stream().map(OptionsPageTest::rowOf).toList();

        assertThat(Files.readAllLines(PAGE))
                .filteredOn(line -> line.startsWith("| `"))
                .containsExactlyInAnyOrderElementsOf(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"options.md", "operations.md", "migrating.md"})
    void pagesNameOnlyOptionsThatExist(String page) throws IOException {
        List<String> known =
                new ArrayList<>(List.of("sink.parallelism", "connection.max-retry-timeout"));
        OptionKeys.all().forEach(option -> known.add(option.key()));
        String text = Files.readString(PAGE.resolveSibling(page));

        assertThat(
                        Pattern.compile("`((?:sink|connection)(?:\\.[a-z-]+)+)")
                                .matcher(text)
                                .results()
                                .map(key -> key.group(1)))
                .isNotEmpty()
                .isSubsetOf(known);
    }

    private static String rowOf(ConfigOption<?> option) {
        Object value = option.defaultValue();
        Object example = option.equals(Db2SinkOptions.TRUNCATES) ? TruncatePolicy.IGNORE : value;
        String choices =
                example instanceof Enum<?> choice
                        ? Arrays.stream(choice.getDeclaringClass().getEnumConstants())
                                .filter(each -> each != DeliveryGuarantee.NONE)
                                .map(each -> "`" + each + "`")
                                .collect(Collectors.joining(", ", " One of ", "."))
                        : "";
        String shown =
                value instanceof Duration time
                        ? TimeUtils.formatWithHighestUnit(time)
                        : String.valueOf(value);
        return "| `"
                + option.key()
                + "` | "
                + (value == null || value instanceof Map ? "none" : "`" + shown + "`")
                + " | "
                + new HtmlFormatter().format(option.description()).replaceAll("\\$\\{\\w+}", "`$0`")
                + choices
                + " |";
    }
}
