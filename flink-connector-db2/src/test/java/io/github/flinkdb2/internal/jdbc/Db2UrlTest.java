// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.internal.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class Db2UrlTest {
    private static final List<String> VALID =
            List.of(
                    "jdbc:db2://db.example:50000/SAMPLE",
                    "jdbc:db2://[::1]:1/A:password=s3cr3t;user=me;",
                    "jdbc:db2://h/D:specialRegisters=A=x,B=y;sslTrustStorePassword=s3cr3t");

    @ParameterizedTest
    @CsvSource({
        "jdbc:db2://db-1.example:50000/SAMPLE, db2://db-1.example:50000/SAMPLE",
        "jdbc:db2://host/SAMPLE:, db2://host:446/SAMPLE",
        "' jdbc:db2://[::1]:50001/A$#:a=b; ', db2://[::1]:50001/A$#"
    })
    void readsHostPortAndDatabase(String url, String address) {
        assertThat(Db2Url.parse(url)).hasToString(address);
    }

    @Test
    void aValueMayHoldAnythingButASemicolon() {
        assertThat(Db2Url.parse("jdbc:db2://h:1/D:a=C:\\x y/z;; b =c=d,e;f=").properties())
                .isEqualTo(Map.of("a", "C:\\x y/z", "b", "c=d,e", "f", ""));
    }

    @ParameterizedTest
    @CsvSource({
        "jdbc:db2://h:1, form jdbc:db2://",
        "jdbc:db2://h:1/D?a=b, after a colon",
        "jdbc:db2://h:0/D, 1 to 65535",
        "jdbc:db2://h:65536/D, 1 to 65535",
        "jdbc:db2://h:99999999999/D, form jdbc:db2://",
        "jdbc:db2://h:1/D:a=b;c;, Property 2"
    })
    void saysWhatIsWrong(String url, String advice) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Db2Url.parse(url))
                .withMessageContaining(advice);
    }

    @Test
    void aVeryLongUrlOverflowsNoStack() {
        assertThat(
                        Db2Url.parse(
                                        "jdbc:db2://"
                                                + "h.".repeat(500_000)
                                                + "/D:"
                                                + "a=b;".repeat(200_000))
                                .properties())
                .hasSize(1);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Db2Url.parse("jdbc:db2://[" + ":".repeat(1_000_000)));
    }

    @Test
    void damagedUrlsGiveAnAddressOrOurOwnError() {
        Random random = new Random(446);
        String alphabet = ":/;=[]@?&%,.-09aZ \n\0\"\\\u0130\uD800";
        Set<String> refusals = new HashSet<>();
        int parsed = 0;
        for (int i = 0; i < 50_000; i++) {
            StringBuilder url = new StringBuilder(VALID.get(random.nextInt(VALID.size())));
            for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
                int at = random.nextInt(url.length());
                url.replace(
                        at,
                        at + random.nextInt(3),
                        String.valueOf(alphabet.charAt(random.nextInt(alphabet.length())))
                                .repeat(random.nextInt(3)));
            }
            Db2Url result;
            try {
                result = Db2Url.parse(url.toString());
            } catch (IllegalArgumentException e) {
                refusals.add(e.getMessage().replaceAll("Property [0-9]+", "Property N"));
                continue;
            }
            assertThat(result.port).as("%s", url).isBetween(1, 65_535);
            assertThat(Db2Url.parse("jdbc:" + result)).as("%s", url).hasToString(result.toString());
            assertThat(result.toString()).as("%s", url).doesNotContain("=");
            parsed++;
        }

        assertThat(parsed).isBetween(5_000, 45_000);
        // So few texts cannot be quoting their input.
        assertThat(refusals).hasSize(3).allMatch(message -> message.contains(" url "));
    }
}
