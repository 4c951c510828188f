// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.config;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/**
 * The sections of a YAML file. The file is read as nodes and never as typed values, so that {@code
 * 007} and {@code yes} keep their spelling.
 */
@Internal
public final class PipelineFile {
    private static final int MAX_BYTES = 1 << 20;
    private static final int MAX_DEPTH = 16;
    private static final List<String> HEADINGS =
            List.of("source", "sink", "route", "transform", "pipeline");
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{(env|file):([^}]{1,4096})}");
    private static final LoadSettings YAML =
            LoadSettings.builder().setMaxAliasesForCollections(0).setBufferSize(MAX_BYTES).build();

    private final Path file;
    private final Map<String, String> environment;
    private final Map<String, Node> nodes = new HashMap<>();

    private PipelineFile(Path file, Map<String, String> environment) {
        this.file = file;
        this.environment = environment;
    }

    public static PipelineFile read(Path file, Map<String, String> environment) {
        PipelineFile result = new PipelineFile(file, environment);
        YamlSection headings = new YamlSection(file, "The file", 1);
        String empty = "The file is empty. It needs a source and a sink.";
        Node root = result.compose().orElseThrow(() -> headings.error(empty));
        for (NodeTuple entry : result.entriesOf(root, "The file")) {
            String key = result.keyOf(entry);
            headings.add(key, "", lineOf(entry.getKeyNode()));
            if (!isEmpty(entry.getValueNode())) {
                result.nodes.put(key, entry.getValueNode());
            }
        }
        headings.allowOnly(HEADINGS);
        headings.require("source");
        headings.require("sink");
        return result;
    }

    /** The settings under a heading. The section is empty if the file lacks the heading. */
    public YamlSection section(String heading) {
        Node node = nodes.get(heading);
        return node == null ? new YamlSection(file, heading, 1) : sectionOf(node, heading);
    }

    /** The entries of a heading that holds a list. */
    public List<YamlSection> list(String heading) {
        Node node = nodes.get(heading);
        if (node == null) {
            return List.of();
        }
        if (!(node instanceof SequenceNode)) {
            throw error(node, heading + " is a list. Start each of its entries with '- '.");
        }
        List<Node> entries = ((SequenceNode) node).getValue();
        return entries.stream()
                .map(entry -> sectionOf(entry, heading))
                .collect(Collectors.toList());
    }

    private Optional<Node> compose() {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new ConfigException(file + " is above 1 MiB, the limit for a pipeline file.");
            }
            refuseDeepNesting(bytes);
            return new Compose(YAML).composeInputStream(new ByteArrayInputStream(bytes));
        } catch (NoSuchFileException e) {
            throw new ConfigException("There is no file " + file + ".", e);
        } catch (IOException e) {
            throw new ConfigException("Cannot read " + file + ": " + e.getMessage(), e);
        } catch (MarkedYamlEngineException e) {
            // The exception quotes the line, which may hold a password, so it is not the cause.
            throw YamlSection.errorAt(
                    file,
                    lineOf(e.getProblemMark()),
                    "This is not YAML: "
                            + e.getProblem().replaceFirst("(undefined alias|tag handle) .*", "$1")
                            + ". Indent with spaces, and put values with special characters in"
                            + " single quotes.");
        } catch (YamlEngineException e) {
            throw new ConfigException(
                    e.getCause() instanceof CharacterCodingException
                            ? file + " is not UTF-8 text. Save it as UTF-8."
                            : file + " is not a pipeline file in UTF-8: " + e.getMessage(),
                    e);
        }
    }

    /** Composing recurses and could overflow the stack, so the parser checks the depth first. */
    private void refuseDeepNesting(byte[] bytes) {
        int depth = 0;
        for (Event event : new Parse(YAML).parseInputStream(new ByteArrayInputStream(bytes))) {
            if (event instanceof CollectionEndEvent) {
                depth--;
            } else if (event instanceof CollectionStartEvent && ++depth > MAX_DEPTH) {
                throw YamlSection.errorAt(
                        file,
                        lineOf(event.getStartMark()),
                        "Settings nest at most " + MAX_DEPTH + " levels deep.");
            }
        }
    }

    private YamlSection sectionOf(Node node, String name) {
        YamlSection section = new YamlSection(file, name, lineOf(node));
        flatten(entriesOf(node, name), "", section);
        return section;
    }

    /** Joins nested keys by dots, so {@code properties.a} may be written flat or nested. */
    private void flatten(List<NodeTuple> entries, String prefix, YamlSection into) {
        for (NodeTuple entry : entries) {
            String key = prefix + keyOf(entry);
            Node value = entry.getValueNode();
            if (value instanceof MappingNode) {
                flatten(((MappingNode) value).getValue(), key + ".", into);
            } else {
                into.add(key, joinedTextOf(key, value), lineOf(entry.getKeyNode()));
            }
        }
    }

    private String joinedTextOf(String key, Node value) {
        List<Node> items =
                value instanceof SequenceNode ? ((SequenceNode) value).getValue() : List.of(value);
        return items.stream().map(item -> textOf(key, item)).collect(Collectors.joining(","));
    }

    private String textOf(String key, Node node) {
        if (!(node instanceof ScalarNode)) {
            throw error(node, "'" + key + "' takes a value or a list of values.");
        }
        if (isEmpty(node)) {
            throw error(
                    node,
                    "'"
                            + key
                            + "' has no value. Put a value that starts with #, & or ! in single"
                            + " quotes, and write an empty one as ''.");
        }
        return VARIABLE.matcher(((ScalarNode) node).getValue())
                .replaceAll(
                        match ->
                                Matcher.quoteReplacement(
                                        match.group(1).equals("env")
                                                ? variable(match.group(2), node)
                                                : secret(match.group(2), node)));
    }

    private String variable(String name, Node usedIn) {
        String value = environment.get(name);
        if (value == null) {
            throw error(usedIn, "The environment variable " + name + " is not set.");
        }
        return value;
    }

    /** An editor's byte order mark and final line break are no part of a secret. */
    private String secret(String path, Node usedIn) {
        Path secret = file.toAbsolutePath().resolveSibling(path);
        try (InputStream in = Files.newInputStream(secret)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw error(usedIn, secret + " is above 1 MiB, the limit for a value from a file.");
            }
            String text =
                    StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
            return text.replaceAll("\\A\uFEFF|[\r\n]++\\z", "");
        } catch (CharacterCodingException e) {
            throw error(usedIn, secret + " is not UTF-8 text. Save it as UTF-8.");
        } catch (IOException e) {
            throw error(
                    usedIn,
                    "There is no readable file "
                            + secret
                            + ". Correct the path, which is relative to this file.");
        }
    }

    private List<NodeTuple> entriesOf(Node node, String name) {
        if (!(node instanceof MappingNode)) {
            throw error(node, name + " must hold lines of the form 'key: value'.");
        }
        return ((MappingNode) node).getValue();
    }

    private String keyOf(NodeTuple entry) {
        if (!(entry.getKeyNode() instanceof ScalarNode)) {
            throw error(entry.getKeyNode(), "A key must be a plain name.");
        }
        return ((ScalarNode) entry.getKeyNode()).getValue();
    }

    private static boolean isEmpty(Node node) {
        return node instanceof ScalarNode
                && ((ScalarNode) node).isPlain()
                && ((ScalarNode) node).getValue().isEmpty();
    }

    private ConfigException error(Node node, String message) {
        return YamlSection.errorAt(file, lineOf(node), message);
    }

    private static int lineOf(Node node) {
        return lineOf(node.getStartMark());
    }

    private static int lineOf(Optional<Mark> mark) {
        return mark.map(Mark::getLine).orElse(0) + 1;
    }
}
