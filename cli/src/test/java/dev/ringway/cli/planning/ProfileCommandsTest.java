package dev.ringway.cli.planning;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.ringway.cli.Cli;
import dev.ringway.testing.Checkout;
import dev.ringway.testing.Vector;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

@SuppressWarnings("NullAway.Init") // JUnit sets the folder.
class ProfileCommandsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @MethodSource("dev.ringway.testing.Vector#all")
    void locatePrintsWhatTheRealSystemAnswered(Vector vector) {
        List<Object> flags = new ArrayList<>(List.of("--like", vector.profile()));
        vector.options().forEach((name, value) -> flags.addAll(List.of("-o", name + "=" + value)));
        if (vector.text("servers.csv").lines().count() == 1) {
            assertLocates(vector, flags);
        }
        flags.addAll(List.of("--servers", vector.folder().resolve("servers.csv")));
        assertLocates(vector, flags);
        for (String config : List.of("nutcracker.yml", "upstream.conf", "haproxy.cfg")) {
            if (Files.exists(vector.folder().resolve(config))) {
                assertLocates(vector, List.of("--servers", vector.folder().resolve(config)));
            }
        }
        if (!vector.options().containsKey("output")) {
            Path map = folder.resolve("map.json");
            flags.addAll(List.of("--to-like", vector.profile(), "--samples", 10, "--out", map));
            flags.add(0, "plan");
            Cli.run(flags.toArray()).text();
            assertLocates(vector, List.of("--servers", map));
        }
    }

    private static void assertLocates(Vector vector, List<Object> flags) {
        List<Object> args = new ArrayList<>(List.of("locate", "--keys", "-"));
        args.addAll(flags);
        assertThat(Cli.runWithInput(String.join("\n", vector.keys()), args.toArray())
                        .text())
                .isEqualTo(vector.text("expected.tsv"));
    }

    @Test
    void twoConfigsNeedNothingElse() throws IOException {
        String old = Files.readString(example("nutcracker.yml"));
        write("grown.yml", old + "    - 127.0.0.1:6384:1 cache-5\n");
        write("rehashed.yml", old.replace("fnv1a_64", "murmur"));

        JsonNode grown =
                run("plan --servers @nutcracker.yml --to ~grown.yml --json").json();
        assertThat(moved(grown)).isBetween(0.12, 0.25);
        assertThat(moved(run("plan --servers @nutcracker.yml --add cache-5 --json")
                        .json()))
                .isEqualTo(moved(grown));
        assertThat(moved(run("plan --servers @nutcracker.yml --to ~rehashed.yml --samples 9000 --json")
                        .json()))
                .isGreaterThan(0.6)
                .isEqualTo(moved(run("plan --servers @nutcracker.yml --to-option hash=murmur --samples 9000 --json")
                        .json()));
    }

    @Test
    void poolsArePickedOnBothSides() throws IOException {
        write("pools.yml", "a:\n  servers: [h:1:1, h:2:1]\nb:\n  servers: [h:3:1]\n");

        run("inspect --servers ~pools.yml").assertRefused("--pool: a, b");
        assertThat(moved(run("plan --servers ~pools.yml --pool a --to ~pools.yml --json")
                        .json()))
                .isZero();
        assertThat(moved(run("plan --servers ~pools.yml --pool a --to-pool b --json")
                        .json()))
                .isCloseTo(1, within(1e-9));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --like kafka -o partitions=12 --to-count 16                      | 0.75
            --like kafka -o partitions=12 --to-option partitions=24          | 0.5
            --like kafka -o partitions=3 --add 3                             | 0.75
            --like guava-jump -o buckets=8 --to-count 10                     | 0.2
            --like kafka -o partitions=4 --to-like guava-jump --to-count 5   | 0.8
            --servers @cluster-nodes.txt --add 10.0.0.7:6379                 | 0.25
            --servers @cluster-nodes.txt --remove 10.0.0.2:6379              | 0.333
            --servers @cluster-nodes.txt --weight 10.0.0.2:6379=2            | 0.167
            --servers @cluster-nodes.txt --to-algorithm ring                 | 0.667
            --servers @upstream.conf --to-option down=10.0.0.3:8080          | 0.5
            --servers @upstream.conf --to-like twemproxy                     | 0.625
            --servers @haproxy.cfg --weight edge-1=0                         | 0.25
            --servers @nodetool-ring.txt --weight 10.0.0.1=2                 | 0
            --servers @nodetool-ring.txt -o replication_factor=3 --to @nodetool-ring.txt | 0
            """)
    void aChangeMovesWhatItShould(String flags, double share) {
        assertThat(moved(run("plan --json --samples 20000 " + flags).json())).isCloseTo(share, within(0.03));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            inspect --servers @nutcracker.yml -o hash=crc32 --samples 99          | nearly all keys go to
            plan --servers @nutcracker.yml --weight cache-4=1000                  | rounds to no points
            plan --servers @haproxy.cfg --remove edge-2                           | gives edge-3, edge-4 new ids
            plan --servers @nodetool-ring.txt --add n --rack n=rack1              | The tokens of n are random stand-ins
            plan --servers @cluster-nodes.txt --add n                             | moves no slot by itself
            plan --like kafka -o partitions=3 --to-count 2 --samples 99           | needs a new topic
            inspect --servers @racks.csv --like nginx                             | nginx ignores racks
            inspect --servers @nutcracker.yml --like ex-hash-ring                 | ex-hash-ring ignores weights
            """)
    void reportsSayWhatTheSystemDoesWithIt(String command, String warning) {
        assertThat(run(command).prose()).contains(warning);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            locate k --like ketama                                         | unknown profile 'ketama'; choose one of twemproxy
            locate k --like nginx                                          | name the servers
            locate k --like nginx --algorithm ring --servers @cache.csv    | not both
            locate k --like kafka                                          | partitions is missing
            locate k --like kafka -o partition=3                           | no option 'partition'
            locate k --like kafka -o partitions=3 --replicas 2             | kafka gives at most 1
            locate k --like guava-jump -o buckets=3 -o key_hash=long       | a key must be a whole number
            locate k --servers @upstream.conf --points 10                  | nginx has no option 'points'
            inspect --servers @nodetool-ring.txt -o output=token           | only locate takes it
            plan --like kafka -o partitions=3 --remove 1                   | only at the end
            plan --like redis-cluster --add n                              | redis-cli cluster nodes
            plan --servers @cache.csv --to-count 9                         | --to-count is for partitions
            plan --servers @cache.csv --like kafka --to-count 9            | either a new count
            plan --servers @nutcracker.yml --weight cache-1=1.5            | takes whole weights
            plan --servers @nutcracker.yml --add h:6379:1                  | reads like a line of nutcracker.yml
            plan --servers @nodetool-ring.txt --add n                      | by rack, and n has none
            plan --servers @nodetool-ring.txt --add n --rack n=Rack1       | looks like 'rack1' of 10.0.0.
            plan --servers @nodetool-ring.txt --to-option replication_factor=3 | same number of copies
            """)
    void whatCannotBeHonouredIsRefused(String command, String message) {
        run(command).assertRefused(message);
    }

    @Test
    void aPlannedNodeKeepsItsTokensOrSlotsInTheMap() {
        run("plan --servers @nodetool-ring.txt --add n --rack n=rack1 --tokens n=-8839064797231613815 --out ~c.json")
                .text();
        run("plan --servers @cluster-nodes.txt --add n --out ~r.json").text();

        assertThat(run("locate a --servers ~c.json -o output=token").text()).isEqualTo("a\t-8839064797231613815\n");
        assertThat(run("locate a --map ~c.json").text()).isEqualTo("a\tn\n");
        assertThat(run("inspect --servers ~r.json --json")
                        .json()
                        .get("max_over_mean")
                        .asDouble())
                .isCloseTo(1, within(1e-9));
    }

    // A word that starts with @ names an example, and one with ~ a file of this test.
    private Cli run(String command) {
        List<Object> args = new ArrayList<>();
        for (String word : command.split(" +", -1)) {
            String file = word.substring(1);
            args.add(word.startsWith("@") ? example(file) : word.startsWith("~") ? folder.resolve(file) : word);
        }
        return Cli.run(args.toArray());
    }

    private void write(String name, String text) throws IOException {
        Files.writeString(folder.resolve(name), text);
    }

    private static Path example(String name) {
        return Checkout.path("examples/" + name);
    }

    private static double moved(JsonNode plan) {
        return plan.get("moved").asDouble();
    }
}
