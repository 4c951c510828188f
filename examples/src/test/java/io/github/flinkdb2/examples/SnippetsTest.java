// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A Java block in the docs that follows a snippet comment is a copy of code that tests run. */
class SnippetsTest {
    private static final Pattern IN_CODE =
            Pattern.compile("// snippet-start: (\\S+)\\R(.*?)// snippet-end", Pattern.DOTALL);

    /** The block is optional here, so that a comment with none is found too. */
    private static final Pattern IN_DOCS =
            Pattern.compile(
                    "<!--\\s*snippet:\\s*(\\S+)\\s*-->\\s*(?:```java\\R(.*?)```)?", Pattern.DOTALL);

    static Stream<Arguments> blocksInDocs() throws IOException {
        List<Path> pages = new ArrayList<>(filesIn("../docs", 1, ".md"));
        pages.addAll(filesIn("..", 1, "README.md"));
        return pages.stream()
                .flatMap(
                        page ->
                                matches(IN_DOCS, page)
                                        .map(
                                                block ->
                                                        Arguments.of(
                                                                page,
                                                                block.group(1),
                                                                block.group(2))));
    }

    @ParameterizedTest(name = "{1} in {0}")
    @MethodSource("blocksInDocs")
    void equalsItsSnippet(Path page, String name, String block) throws IOException {
        Map<String, String> snippets =
                filesIn("src", Integer.MAX_VALUE, ".java").stream()
                        .flatMap(source -> matches(IN_CODE, source))
                        .collect(
                                Collectors.toMap(found -> found.group(1), found -> found.group(2)));

        assertThat(snippets.keySet()).as("the snippets that %s can use", page).contains(name);
        assertThat(block).as("the java block after the comment in %s", page).isNotNull();
        assertThat(unindented(block)).isEqualTo(unindented(snippets.get(name)));
    }

    private static String unindented(String code) {
        return code.strip().lines().map(String::strip).collect(Collectors.joining("\n"));
    }

    private static List<Path> filesIn(String folder, int depth, String ending) throws IOException {
        try (Stream<Path> files = Files.walk(Path.of(folder), depth)) {
            return files.filter(file -> file.toString().endsWith(ending)).toList();
        }
    }

    private static Stream<MatchResult> matches(Pattern pattern, Path file) {
        try {
            return pattern.matcher(Files.readString(file)).results();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
