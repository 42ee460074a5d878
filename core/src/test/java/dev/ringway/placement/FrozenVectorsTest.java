package dev.ringway.placement;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Where a placement puts a key is stored data. If this fails, mend the code, never the vectors. */
class FrozenVectorsTest {
    private static final Path FOLDER = Path.of("src/test/resources/frozen");

    static Stream<Named<List<String>>> cases() throws IOException {
        return Files.readAllLines(FOLDER.resolve("owners.tsv")).stream()
                .map(line -> List.of(line.split("\t", -1)))
                .map(fields -> Named.of(fields.subList(0, 3).toString(), fields));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void everyKeyStaysWhereItWas(List<String> fields) throws IOException {
        Scheme scheme = Scheme.of(fields.get(0));
        for (String option : words(fields.get(1))) {
            scheme = scheme.with(option.substring(0, option.indexOf('=')), option.substring(option.indexOf('=') + 1));
        }
        Topology nodes = Topology.of(Files.readAllLines(FOLDER.resolve(fields.get(2))).stream()
                .skip(1)
                .map(line -> line.split(",", -1))
                .map(row -> Node.of(row[0])
                        .withWeight(Double.parseDouble(row[1]))
                        .withRack(row[2])
                        .withTokens(words(row[3]).stream()
                                .mapToLong(Long::parseUnsignedLong)
                                .toArray()))
                .toList());
        Placement fresh = Placements.of(scheme, nodes);
        Placement placement = fields.get(3).isEmpty()
                ? fresh
                : new JumpPlacement(
                        nodes, fresh.keyHash(), List.of(fields.get(3).split(",", -1)));
        List<String> keys = Files.readAllLines(FOLDER.resolve("keys.txt"));
        assertThat(keys)
                .map(key -> placement.replicas(key, 5).stream()
                        .map(node -> Integer.toString(nodes.indexOf(node.name())))
                        .collect(Collectors.joining(",")))
                .isEqualTo(words(fields.get(4)));
        assertThat(keys)
                .allMatch(key ->
                        placement.owner(key).equals(placement.replicas(key, 5).get(0)));
    }

    private static List<String> words(String text) {
        return Arrays.stream(text.split(" ", -1))
                .filter(word -> !word.isEmpty())
                .toList();
    }
}
