// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.kafka.internal;

import static org.apache.flink.util.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.github.flinkdb2.error.BadInputException;
import io.github.flinkdb2.error.Db2SinkException;
import java.io.IOException;
import java.io.Serializable;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URL;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** A client for the REST API of Confluent's schema registry, which others also offer. */
@Internal
public final class SchemaRegistry implements Serializable {
    public static final List<String> OPTIONS =
            List.of(
                    "url",
                    "basic-auth.credentials-source",
                    "basic-auth.user-info",
                    "bearer-auth.credentials-source",
                    "bearer-auth.token");

    private static final long serialVersionUID = 1L;
    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final Pattern URL = Pattern.compile("(https?://)(?:(.*)@)?([^@\\s,]+?)/*");

    /** It holds no login. */
    private final String url;

    private final @Nullable String authorization;
    private transient @Nullable HttpClient client;

    public SchemaRegistry(Map<String, String> options) {
        options.keySet()
                .forEach(
                        key ->
                                checkArgument(
                                        OPTIONS.contains(key),
                                        "The schema registry has no option %s. Its options are %s.",
                                        key,
                                        OPTIONS));
        Matcher parts = URL.matcher(options.getOrDefault("url", "").trim());
        checkArgument(
                parts.matches(),
                "Avro needs the url of one schema registry, such as http://host:8081.");
        url = URI.create(parts.group(1) + parts.group(3)).toString();
        String login = options.getOrDefault("basic-auth.user-info", parts.group(2));
        String token = options.get("bearer-auth.token");
        checkArgument(
                token == null || token.matches("[!-~]+"),
                "bearer-auth.token may hold only ASCII without blanks.");
        authorization =
                token != null
                        ? "Bearer " + token
                        : login == null
                                ? null
                                : "Basic "
                                        + Base64.getEncoder()
                                                .encodeToString(
                                                        login.getBytes(StandardCharsets.UTF_8));
    }

    /** Throws unless the registry answers and accepts the login. Returns its address. */
    public String check() {
        get("/schemas/types");
        return url;
    }

    Schema schemaOf(int id, String origin) {
        JsonNode answer = get("/schemas/ids/" + id);
        String type = answer.path("schemaType").asText("AVRO");
        if (!answer.has("schema")) {
            throw new BadInputException(
                    String.format(
                            "%s: The schema registry at %s has no schema %s. Give the registry with"
                                    + " which the record was written.",
                            origin, url, id));
        } else if (!type.equals("AVRO")) {
            throw new BadInputException(
                    String.format(
                            "%s: The record is in %s, which is not supported. Have Debezium write"
                                    + " JSON or Avro.",
                            origin, type.equals("PROTOBUF") ? "Protobuf" : type + " Schema"));
        }
        try {
            return new Schema.Parser(NameValidator.NO_VALIDATION)
                    .setValidateDefaults(false)
                    .parse(answer.get("schema").asText());
        } catch (AvroRuntimeException e) {
            throw new BadInputException(
                    String.format(
                            "%s: The schema %s at %s cannot be read. Schemas that refer to others"
                                    + " are not supported. %s",
                            origin, id, url, e.getMessage()),
                    e);
        }
    }

    /** Gives an empty answer for what the registry does not have. */
    private JsonNode get(String path) {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(URI.create(url + path)).timeout(TIMEOUT);
        if (authorization != null) {
            request.header("Authorization", authorization);
        }
        try {
            HttpResponse<byte[]> response =
                    client().send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
            int status = response.statusCode();
            if (status == HttpURLConnection.HTTP_UNAUTHORIZED
                    || status == HttpURLConnection.HTTP_FORBIDDEN) {
                throw new BadInputException(
                        "The schema registry at "
                                + url
                                + " refused the login. Check basic-auth.user-info or"
                                + " bearer-auth.token.");
            } else if (status != HttpURLConnection.HTTP_OK
                    && status != HttpURLConnection.HTTP_NOT_FOUND) {
                throw new IOException("HTTP status " + status);
            }
            return status == HttpURLConnection.HTTP_OK
                    ? new ObjectMapper().readTree(response.body())
                    : MissingNode.getInstance();
        } catch (IOException e) {
            throw new Db2SinkException(
                    "The schema registry at "
                            + url
                            + " did not answer. Check its url and the network. "
                            + e,
                    e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Db2SinkException("Stopped while waiting for the schema registry.", e);
        }
    }

    private HttpClient client() {
        if (client == null) {
            client =
                    HttpClient.newBuilder()
                            .version(HttpClient.Version.HTTP_1_1)
                            .connectTimeout(TIMEOUT)
                            .build();
        }
        return client;
    }
}
