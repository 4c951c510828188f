// SPDX-License-Identifier: Apache-2.0
package io.github.flinkdb2.pipeline.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.flinkdb2.error.BadInputException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class LineSplitterTest {

    @Test
    void givesTheLinesOfAnyTextHoweverItsBytesArrive() throws IOException {
        Random random = new Random(1);
        for (int round = 0; round < 500; round++) {
            String text =
                    random.ints(random.nextInt(30), 0, 4)
                            .mapToObj(i -> List.of("a", "二", "\r", "\n").get(i))
                            .collect(Collectors.joining());
            InputStream trickle =
                    new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8)) {
                        @Override
                        public synchronized int read(byte[] into, int offset, int length) {
                            return super.read(into, offset, 1 + random.nextInt(4));
                        }
                    };
            LineSplitter splitter = new LineSplitter(trickle, "f", 100);

            List<String> lines = new ArrayList<>();
            for (byte[] line = splitter.next(); line != null; line = splitter.next()) {
                lines.add(new String(line, StandardCharsets.UTF_8));
                assertThat(splitter.lineNumber()).isEqualTo(lines.size());
            }

            assertThat(lines).isEqualTo(text.lines().toList());
        }
    }

    @Test
    void refusesALineThatNeverEnds() {
        InputStream endless =
                new InputStream() {
                    @Override
                    public int read() {
                        return 'x';
                    }
                };

        assertThatThrownBy(new LineSplitter(endless, "f", 1 << 20)::next)
                .isInstanceOf(BadInputException.class)
                .hasMessageStartingWith("f:1: ");
    }
}
