package dev.ringway.formats.map;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringway.cluster.ClusterMap;
import dev.ringway.formats.InputException;
import dev.ringway.formats.TextFile;
import dev.ringway.placement.Node;
import dev.ringway.placement.Topology;
import dev.ringway.plan.Planner;
import dev.ringway.plan.SlotTable;
import dev.ringway.testing.Checkout;
import dev.ringway.testing.Fuzz;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SlotTableJsonTest {
    // Users have maps like this one, so it must never be edited. No planner would make a table so uneven.
    private static final String FROZEN = TextFile.read(
                    Checkout.path("formats/src/test/resources/frozen/slot-table-1.json"))
            .text();

    private static SlotTable read(String text) {
        return (SlotTable) MapFile.parse(new TextFile("map.json", text)).placement();
    }

    private static String write(SlotTable table) {
        return new String(MapFile.toBytes(ClusterMap.first("test", table)), UTF_8);
    }

    @Test
    void aStoredTableIsReadAsItStands() {
        SlotTable table = read(FROZEN);
        assertThat(table.runs())
                .extracting(run -> run.slots() + " " + run.replicas())
                .containsExactly(
                        "0-99 [a, c, b]",
                        "100 [c, b, a]",
                        "101-12181 [a, é, c]",
                        "12182 [é, b, c]",
                        "12183-16383 [c, a, é]");
        assertThat(table.owner("foo").name()).isEqualTo("é");
        assertThat(read(write(table))).isEqualTo(table);
    }

    @ParameterizedTest
    @CsvSource({"1, 1", "40, 1", "40, 3", "40, 16", "1000, 3"})
    void aPlannedTableIsStoredExactlyAndCompactly(int size, int replicas) {
        Topology nodes = Topology.numbered(size);
        SlotTable table = Planner.table(nodes, replicas)
                .with(nodes.with(Node.of("\"new\": 名")).with(Node.of("idle").withWeight(0)));
        assertThat(read(write(table))).isEqualTo(table);
        assertThat(write(table).length()).isLessThan(150_000);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    0-99:2,1       | 0-98:2,1           | 11 | no node of the table owns slot 99
                    100:1,0        | 99-100:1,0         | 14 | slot 99 already belongs to a
                    100:1,0        | 100:1              | 14 | has 2 replicas instead of 3
                    100:1,0        | 100:1,4            | 14 | must number nodes from 0 to 3
                    100:1,0        | 100:1,             | 14 | must number nodes from 0 to 3
                    100:1,0        | 100:1,1            | 14 | slot 100 has two copies on b
                    100:1,0        | 100;1,0            | 14 | is not a run of slots
                    12183-16383    | 12183-16384        | 14 | is not a range of the slots
                    0-99:2,1       | 0-99:1,2           | 12 | 2 copies in rack east
                    '"b" : "",'    | '"x" : "",'        | 13 | which is not a node with weight
                    '"b" : "",'    | ''                 | 11 | lacks 'b'
                    100:1,0        | 100:0,1            | 5  | does not match its checksum
                    é              | d                  | 5  | does not match its checksum
                    '"3"'          | '"17"'             | 6  | from 1 to 16
                    """)
    void aDamagedTableIsRefusedWithItsLine(String intact, String damaged, int line, String cause) {
        assertThatThrownBy(() -> read(FROZEN.replace(intact, damaged)))
                .isInstanceOf(InputException.class)
                .hasMessageStartingWith("map.json:" + line + ": ")
                .hasMessageContaining(cause);
    }

    @Test
    void aTableWrittenByHandNeedsNoChecksum() {
        assertThat(read(FROZEN.replaceFirst("\"checksum\" : \"\\w+\",", ""))).isEqualTo(read(FROZEN));
    }

    @Test
    void damageNeverMovesAKey() {
        List<String> intact = describe(read(FROZEN));
        Fuzz.run(List.of(FROZEN.getBytes(UTF_8)), 10_000, bytes -> {
            try {
                assertThat(describe(read(TextFile.decode("map.json", bytes).text())))
                        .isEqualTo(intact);
            } catch (InputException e) {
                assertThat(e.getMessage()).startsWith("map.json:");
            }
        });
    }

    private static List<String> describe(SlotTable table) {
        return table.runs().stream().map(SlotTable.Run::toString).toList();
    }
}
