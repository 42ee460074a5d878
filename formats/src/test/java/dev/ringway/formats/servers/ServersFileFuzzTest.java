package dev.ringway.formats.servers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ringway.formats.InputException;
import dev.ringway.formats.TextFile;
import dev.ringway.testing.Fuzz;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ServersFileFuzzTest {
    @Test
    void aDamagedTableOrListGivesNodesOrAnErrorThatNamesTheFile() {
        Stream<String> samples = Stream.of(
                "Title\n\nname,address,weight,rack,tokens\na,h:1,1.5,east,1 -2\n\"b\",h:2,2,west,\n",
                "NAME;Weight;notes\r\na;1,5;\"x;\ny\"\r\n# c\r\n",
                "rack\tname|weight\nr\ta|1\n",
                "a:1\n\"b\", # c\n");
        Fuzz.run(samples.map(sample -> sample.getBytes(UTF_8)).toList(), 20_000, bytes -> {
            try {
                assertThat(ServersFile.parse(TextFile.decode("f", bytes))
                                .topology()
                                .activeCount())
                        .isPositive();
            } catch (InputException e) {
                assertThat(e.getMessage()).startsWith("f:").doesNotContainPattern("\\p{Cc}");
            }
        });
    }
}
