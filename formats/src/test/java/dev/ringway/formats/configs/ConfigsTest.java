package dev.ringway.formats.configs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringway.compat.Profiles;
import dev.ringway.formats.InputException;
import dev.ringway.formats.TextFile;
import dev.ringway.formats.servers.Servers;
import dev.ringway.formats.servers.ServersFile;
import dev.ringway.placement.Node;
import dev.ringway.placement.Scheme;
import dev.ringway.testing.Checkout;
import dev.ringway.testing.Fuzz;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.FieldSource;

class ConfigsTest {
    static final List<String> EXAMPLES =
            List.of("nutcracker.yml", "upstream.conf", "haproxy.cfg", "cluster-nodes.txt", "nodetool-ring.txt");

    private static final String ID = "0123456789abcdef0123456789abcdef0123456";
    private static final String RING_HEADER = "Address  Rack  Status State  Load  Owns  Token\n";

    static final List<Arguments> REFUSED = List.of(
            Arguments.of("p:\n  distribution: random\n  servers: [h:1:1]\n", "f:2: twemproxy's option distribution"),
            Arguments.of("p:\n  listen: h:1\n  map: m.json\n", "f:3: this pool takes its placement from a map"),
            Arguments.of("p:\n  hash_tags: ab\n  servers:\n  - h:1:1\n", "f:2: unknown setting 'hash_tags'"),
            Arguments.of("p:\n  redis_auth hunter2: x\n  servers: [h:1:1]\n", "f:2: unknown setting 'redis_auth'"),
            Arguments.of("p:\n  servers: [h:1:1]\nq:\n  servers: [h:1:1]\n", "choose one with --pool: p, q"),
            Arguments.of("requirepass hunter2\nport 6379\n", "f:1: the line is not one name"),
            Arguments.of("http {\n  include sites/*;\n}\n", "has no upstream block"),
            Arguments.of("upstream u {\n server a;\n}", "f:1: the upstream has no 'hash KEY consistent'"),
            Arguments.of("upstream u {\n hash $k;\n server a;\n}", "f:2: 'hash' without 'consistent'"),
            Arguments.of("upstream u {\n hash $k consistent;\n server a;\n", "f:1: the upstream block is not closed"),
            Arguments.of(upstream("least_conn;"), "f:3: 'least_conn' can change where keys go"),
            Arguments.of(upstream("include more.conf;"), "f:3: 'include' can change"),
            Arguments.of(upstream("server a route=hunter2;"), "f:3: 'route' can change"),
            Arguments.of(upstream("server a weight=0;"), "f:3: weight must be a whole number from 1"),
            Arguments.of(upstream("server a"), "f:3: a semicolon is missing"),
            Arguments.of(upstream("server a\n server b;"), "f:3: 'server' can change"),
            Arguments.of(upstream("server a;\n server a;"), "f:4: the name a is repeated"),
            Arguments.of("backend b\n balance uri\n server a h:1\n", "f:1: without 'hash-type consistent'"),
            Arguments.of(backend("balance source"), "f:5: 'balance source' can change"),
            Arguments.of(backend("balance leastconn"), "f:5: 'balance leastconn' can change"),
            Arguments.of(backend("balance uri depth 2"), "f:5: 'depth' can change"),
            Arguments.of(backend("hash-type map-based"), "f:5: 'hash-type map-based' can change"),
            Arguments.of(backend("hash-type consistent none"), "f:5: 'hash-type consistent none' can change"),
            Arguments.of(backend("hash-balance-factor 150"), "f:5: 'hash-balance-factor' can change"),
            Arguments.of(backend("server b h:2 hash-key addr"), "f:5: 'hash-key' can change"),
            Arguments.of(backend("server-template s 3 h:80"), "f:5: 'server-template' can change"),
            Arguments.of(backend("stick on src"), "f:5: 'stick' can change"),
            Arguments.of(backend("cookie hunter2 insert"), "f:5: 'cookie' can change"),
            Arguments.of(backend(".if defined(X)\n server b h:2\n.endif"), "f:6: '.if' can change"),
            Arguments.of(backend("server b h:2 weight hunter2"), "f:5: weight must be a whole number from 0 to 256"),
            Arguments.of(backend("server b h:2 id 7\n server c h:3 id 7"), "f:6: an earlier server has the id 7"),
            Arguments.of(master(1, "0-100"), "no master has slot 101, and 16283 slots in all"),
            Arguments.of(master(1, "0-16383") + master(2, "5"), "f:2: slot 5 is listed twice"),
            Arguments.of(master(1, "0-16384"), "f:1: the end of a range must be"),
            Arguments.of("Datacenter: d\nStatus=Up/Down\n", "give that of nodetool ring"),
            Arguments.of(RING_HEADER + "h r Up Normal 1 GiB ? 1" + "0".repeat(30), "f:2: this is no token of Murmur3"),
            Arguments.of(RING_HEADER + "h r Up Normal 1 GiB ? 1\nh r Up", "f:3: this is not a row"));

    @ParameterizedTest
    @FieldSource("REFUSED")
    void whatIsNotModelledIsRefusedByNameAndLine(String text, String message) {
        assertThatThrownBy(() -> parse(text))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void findsTheOneHashedUpstreamInAWholeNginxConfig() {
        Servers servers = parse("""
                events {}
                http {
                  log_format main '} upstream fake { ' "$a;";  # upstream old { hash $k consistent; }
                  upstream plain { server p:1; }
                  upstream cache {
                    hash "${host}$uri" consistent; zone z 64k;
                    server a:1 weight=3 max_fails=2;  # a comment; with { marks
                    server "b:1"
                           down;
                    server unix:/run/c.sock backup;}
                }
                """);

        assertThat(servers.scheme()).contains(Scheme.of("nginx").with("down", "b:1"));
        assertThat(servers.topology().nodes())
                .containsExactly(
                        Node.of("a:1").withWeight(3),
                        Node.of("b:1"),
                        Node.of("unix:/run/c.sock").withWeight(0));
        assertThat(servers.lines()).containsEntry("b:1", 8);
    }

    @Test
    void aBackendInheritsFromTheDefaultsThatItNames() {
        String config = """
                defaults base
                    balance hdr(X-Key)
                    hash-type consistent djb2
                    default-server weight 10
                defaults
                    balance roundrobin
                listen stats
                    stats auth admin:hunter2
                backend cache from base
                    server a h:1 cookie backup  # weight 3
                    default-server disabled
                    server b h:2 id 9
                    server "c" h:3 enabled weight 2
                peers mesh
                    server p h:4
                """;

        assertThat(parse(config).scheme().orElseThrow())
                .hasToString("haproxy (avalanche=false, hash=djb2, ids=auto,9,auto)");
        assertThat(parse(config).topology().nodes()).extracting(Node::weight).containsExactly(10.0, 0.0, 2.0);
        assertThatThrownBy(() -> parse(config, "web")).hasMessageContaining("no pool named 'web'; it has stats, cache");
    }

    @Test
    void theMastersOfAClusterHoldTheirRunsOfSlots() {
        Servers servers = parse("Warning: Using a password with '-a' may not be safe.\n"
                + master(1, "0-99 200 [200->-" + ID + "2]")
                + master(2, "100-199 201-16383")
                + master(3, "")
                + ID + "4 h:4@14,host slave " + ID + "1 0 0 1 connected\n"
                + ID + "5 :0@0 master,fail,noaddr - 0 0 1 disconnected\nvars currentEpoch 3 lastVoteEpoch 0\n");

        assertThat(servers.topology().nodes())
                .containsExactly(
                        Node.of("h:1").withTokens(99, 200),
                        Node.of("h:2").withTokens(199, 16_383),
                        Node.of("h:3").withWeight(0));
        assertThat(servers.warnings()).hasSize(2);
    }

    @Test
    void eachDataCentreOfARingIsAPool() {
        String listing = "\nDatacenter: east\n==========\n" + RING_HEADER + """
                                                                     40
                10.0.0.1  us-east-1a-longUp     Normal  1.5 GiB  50.00%  -10
                10.0.0.2  rack 2      Down   Normal  ?        ?       20
                10.0.0.3  rack 2      Up     Joining 0 bytes  ?       30
                10.0.0.1  us-east-1a-longUp     Normal  1.5 GiB  50.00%  40

                Datacenter: west
                ==========
                10.0.1.1  r           Up     Normal  1 KiB    100.00% 5

                  Warning: "nodetool ring" is used to output all the tokens of a node.
                  To view status related info of a node use "nodetool status" instead.
                  Note: Non-system keyspaces don't have the same replication settings
                """;

        Servers east = parse(listing, "east");
        assertThat(east.topology().nodes())
                .containsExactly(
                        Node.of("10.0.0.1")
                                .withRack("us-east-1a-long")
                                .withWeight(2)
                                .withTokens(-10, 40),
                        Node.of("10.0.0.2").withRack("rack 2").withTokens(20),
                        Node.of("10.0.0.3").withRack("rack 2").withWeight(0).withTokens(30));
        assertThat(east.warnings()).singleElement().asString().contains("10.0.0.3 is joining");
        assertThat(parse(listing, "west").topology().size()).isEqualTo(1);
        assertThatThrownBy(() ->
                        Profiles.of(east.scheme().orElseThrow().with("strategy", "SimpleStrategy"), east.topology()))
                .hasMessageContaining("one data centre of several");
    }

    @ParameterizedTest
    @FieldSource("EXAMPLES")
    void aConfigReadsTheSameHoweverItWasSaved(String example) {
        String text = example(example);
        for (String saved :
                List.of("\ufeff" + text.replace("\n", "\r\n"), "\n" + text.replace("\n", "  \n\n"), text.strip())) {
            assertThat(parse(saved).topology()).isEqualTo(parse(text).topology());
            assertThat(parse(saved).scheme()).isPresent().isEqualTo(parse(text).scheme());
        }
    }

    @Test
    void aDamagedConfigGivesNodesOrAnErrorThatNamesTheFile() {
        Fuzz.run(EXAMPLES.stream().map(name -> example(name).getBytes(UTF_8)).toList(), 15_000, bytes -> {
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

    private static String example(String name) {
        return TextFile.read(Checkout.path("examples/" + name)).text();
    }

    private static String upstream(String more) {
        return "upstream u {\n hash $k consistent;\n " + more + "\n}\n";
    }

    private static String backend(String more) {
        return "backend b\n balance hdr(K)\n hash-type consistent\n server a h:1\n " + more + "\n";
    }

    private static String master(int number, String slots) {
        return ID + number + " h:" + number + "@1" + number + " master - 0 0 1 connected " + slots + "\n";
    }

    private static Servers parse(String text) {
        return ServersFile.parse(new TextFile("f", text));
    }

    private static Servers parse(String text, String pool) {
        return ServersFile.parse(new TextFile("f", text), Optional.of(pool));
    }

    @Test
    void aListingFromATerminalMayHoldColourCodes() {
        TextFile plain = TextFile.read(Checkout.path("examples/nodetool-ring.txt"));
        String coloured = plain.text()
                .replace("Up", "\u001b[01;32m\u001b[KUp\u001b[m\u001b[K")
                .replace("\n", "\u001b[0m\r\n");
        assertThat(ServersFile.parse(new TextFile(plain.name(), coloured))).isEqualTo(ServersFile.parse(plain));
    }
}
