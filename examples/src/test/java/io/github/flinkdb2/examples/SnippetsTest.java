// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.examples;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Checks that each Java block in the docs is a copy of code that tests run, with exactly the
 * imports that it needs, and that each block of Maven dependencies is a copy from a POM that CI
 * builds.
 */
class SnippetsTest {
    private static final Path CONSUMER_POM = Path.of("../.ci/consumer/pom.xml");

    private static final Pattern IN_JAVA =
            Pattern.compile("// snippet-start: (\\S+)\\R(.*?)// snippet-end", Pattern.DOTALL);
    private static final Pattern IN_POM =
            Pattern.compile(
                    "<!-- snippet-start: (\\S+) -->(.*?)<!-- snippet-end -->", Pattern.DOTALL);

    /** The comment is optional here, so that a block without one is found, and fails. */
    private static final Pattern IN_DOCS =
            Pattern.compile(
                    "(?:<!--\\s*snippet:\\s*(\\S+)\\s*-->\\s*)?```(java|xml)\\R(.*?)```",
                    Pattern.DOTALL);

    private static final Pattern IMPORT = Pattern.compile("(?m)^import [\\w. ]+\\.(\\w+);$");
    private static final Pattern STRING_OR_COMMENT = Pattern.compile("\"(?:\\\\.|[^\"])*\"|//.*");
    private static final Pattern UNQUALIFIED_NAME = Pattern.compile("(?<![.\\w])\\w+");
    private static final Pattern VERSION_PROPERTY =
            Pattern.compile("<([\\w.]+\\.version)>([^<]+)<");

    static Stream<Block> javaBlocks() throws IOException {
        return blocksIn("java");
    }

    static Stream<Block> dependencyBlocks() throws IOException {
        return blocksIn("xml").filter(block -> block.text().contains("<dependency>"));
    }

    static Stream<Block> copiedDependencyBlocks() throws IOException {
        return dependencyBlocks().filter(block -> !block.namesAPom());
    }

    @ParameterizedTest
    @MethodSource("javaBlocks")
    void aJavaBlockIsItsSnippetWithTheImportsThatItNeeds(Block block) throws IOException {
        Map<String, String> snippets =
                filesIn("src", Integer.MAX_VALUE, ".java").stream()
                        .map(SnippetsTest::read)
                        .flatMap(SnippetsTest::snippetsWithImports)
                        .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));

        assertIsACopy(block, snippets);
    }

    @ParameterizedTest
    @MethodSource("copiedDependencyBlocks")
    void aDependencyBlockIsACopyFromTheConsumersPom(Block block) {
        Map<String, String> snippets =
                matches(IN_POM, withVersionsFilledIn(read(CONSUMER_POM)))
                        .collect(toMap(found -> found.group(1), found -> found.group(2)));

        assertIsACopy(block, snippets);
    }

    @ParameterizedTest
    @MethodSource("dependencyBlocks")
    void aDependencyBlockNamesTheVersionsOfThisBuild(Block block) {
        String module = block.namesAPom() ? read(Path.of("..", block.snippet())) : "";
        String poms = read(Path.of("../pom.xml")) + module;

        assertThat(valuesOf("version", block.text()))
                .isNotEmpty()
                .isSubsetOf(valuesOf("version", poms));
        if (block.namesAPom()) {
            assertThat(valuesOf("artifactId", block.text()))
                    .isSubsetOf(valuesOf("artifactId", module));
        }
    }

    private static List<String> valuesOf(String element, String xml) {
        return matches(Pattern.compile(element + ">([^<\\s]+)</"), xml)
                .map(found -> found.group(1))
                .toList();
    }

    private static void assertIsACopy(Block block, Map<String, String> snippets) {
        assertThat(block.snippet())
                .as("the name in the snippet comment before a block of %s", block.page())
                .isIn(snippets.keySet());
        assertThat(unindented(block.text())).isEqualTo(unindented(snippets.get(block.snippet())));
    }

    private static Stream<Map.Entry<String, String>> snippetsWithImports(String source) {
        return matches(IN_JAVA, source)
                .map(
                        found ->
                                Map.entry(
                                        found.group(1),
                                        importsFor(found.group(2), source) + found.group(2)));
    }

    private static String importsFor(String code, String source) {
        Set<String> names =
                matches(UNQUALIFIED_NAME, STRING_OR_COMMENT.matcher(code).replaceAll(" "))
                        .map(MatchResult::group)
                        .collect(toSet());
        return matches(IMPORT, source)
                .filter(found -> names.contains(found.group(1)))
                .map(found -> found.group() + "\n")
                .collect(joining());
    }

    /** The first value of a property wins, because profiles come later in the file. */
    private static String withVersionsFilledIn(String pom) {
        String filled = pom;
        for (MatchResult property : matches(VERSION_PROPERTY, pom).toList()) {
            filled = filled.replace("${" + property.group(1) + "}", property.group(2));
        }
        return filled;
    }

    private static Stream<Block> blocksIn(String language) throws IOException {
        return Stream.concat(
                        Stream.of(Path.of("../README.md")), filesIn("../docs", 1, ".md").stream())
                .flatMap(
                        page ->
                                matches(IN_DOCS, read(page))
                                        .filter(found -> found.group(2).equals(language))
                                        .map(found -> new Block(page, found)));
    }

    private static String unindented(String code) {
        return code.lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty())
                .collect(joining("\n"));
    }

    private static List<Path> filesIn(String folder, int depth, String ending) throws IOException {
        try (Stream<Path> files = Files.walk(Path.of(folder), depth)) {
            return files.filter(file -> file.toString().endsWith(ending)).toList();
        }
    }

    private static Stream<MatchResult> matches(Pattern pattern, String text) {
        return pattern.matcher(text).results();
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A fenced block of a page, and the snippet that the comment before it names. */
    record Block(Path page, String snippet, String text) {
        Block(Path page, MatchResult found) {
            this(page, String.valueOf(found.group(1)), found.group(3));
        }

        /**
         * Such a block lists what a module's example needs, with inherited versions written out.
         */
        boolean namesAPom() {
            return snippet.endsWith("/pom.xml");
        }

        @Override
        public String toString() {
            return snippet + " in " + page;
        }
    }
}
